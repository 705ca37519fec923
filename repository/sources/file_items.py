"""Turns files into the manifest's items, in batches of bounded size. This runs in a worker process."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple

from repository.documents import Document, Skipped
from repository.readers import formats, secrets
from repository.readers.guard.worker_process import as_unreadable, keep_alive
from repository.readers.guard.workers import WorkerFailed
from repository.readers.ocr import Ocr
from repository.readers.raw import WHOLE, Share
from repository.readers.registry import unread_kind
from repository.sources.signatures import OCR_OF_PICTURES, OCR_OF_SCANS, signature_of, size_and_time
from repository.sources.walk import Found
from repository.store.manifest import Item

_BATCH_CHARACTERS, _BATCH_DOCUMENTS, _BATCH_SECONDS = 1_000_000, 5000, 2
HUGE_CHARACTERS = 8 * _BATCH_CHARACTERS
_DATED_BY_FILE_TIME = ("text", "markdown", "rst", "html", "email", "picture")
"""When they state no date. The time of an undated PDF or office file is only that of its copying."""


class Task(NamedTuple):
    """A file to read, and how."""

    file: Found
    source: str
    text_column: str | None = None
    earlier_signature: str | None = None
    """None if the file is new."""
    share: Share = WHOLE
    ocr: Ocr | None = None

    @property
    def is_named(self) -> bool:
        """Whether the user named this very file, and not a folder that holds it."""
        return self.file.path == self.source

    @property
    def is_unchanged(self) -> bool:
        """Whether the file is as it was when it was last read."""
        return size_and_time(self.earlier_signature or "") == size_and_time(signature_of(self.file))

    @property
    def unread_kind(self) -> str:
        """What it is counted as, if its name says that there is no use in opening it."""
        return "" if self.is_named or self.ocr else unread_kind(self.file.path)

    @property
    def size(self) -> int:
        """How many bytes there are to read."""
        return 0 if self.unread_kind else self.file.size

    @property
    def signature(self) -> str:
        if self.ocr is None:
            return signature_of(self.file)
        return signature_of(self.file) + (OCR_OF_PICTURES if self.ocr.pictures else OCR_OF_SCANS)


Read = Callable[[Task], Iterator[Document | Skipped]]
Prepare = Callable[[Sequence[Document]], Any]


def read_task(task: Task) -> Iterator[Document | Skipped]:
    if kind := task.unread_kind:
        yield Skipped(task.file.path, f"{kind}s are not read", kind)
        return
    path = Path(task.file.path)
    for found in formats.read_file(path, task.text_column, named=task.is_named, share=task.share, ocr=task.ocr):
        if isinstance(found, Skipped):
            yield found
            continue
        # Naming an archive or a mailbox does not name the keys in it.
        document = found if task.is_named and found.id == task.file.path else secrets.without_private_keys(found)
        if document is not found:
            yield Skipped(found.id, "a private key in it is masked, and the rest is read", secrets.KIND)
        yield _with_source_and_date(secrets.without_logins(document), task)


def batches(tasks: list[Task], read: Read, prepare: Prepare | None, is_alone: bool) -> Iterator[tuple[list[Item], Any]]:
    """Yields items, with what `prepare` makes of their documents. Only the last item of a batch can have `more`."""
    items: list[Item] = []
    characters, count, due = 0, 0, time.monotonic() + _BATCH_SECONDS
    for task in tasks:
        for item, size in _parts(task, read):
            if size > HUGE_CHARACTERS and not is_alone:
                raise WorkerFailed("it needs the memory to itself")
            items.append(item)
            characters, count = characters + size, count + len(item.documents)
            is_full = characters >= _BATCH_CHARACTERS or count >= _BATCH_DOCUMENTS or time.monotonic() > due
            if is_full or item.more or task is tasks[-1]:
                documents = [document for item in items for document in item.documents]
                yield items, prepare(documents) if prepare else None
                items, characters, count, due = [], 0, 0, time.monotonic() + _BATCH_SECONDS


def _parts(task: Task, read: Read) -> Iterator[tuple[Item, int]]:
    """Yields a file as one item or, if it holds many documents, as several. Each comes with its size in characters."""
    path, signature = task.file.path, task.signature
    documents: list[Document] = []
    skipped: list[Skipped] = []
    size, continued, keep = 0, False, False
    try:
        for found in read(task):
            if size >= _BATCH_CHARACTERS or len(documents) + len(skipped) >= _BATCH_DOCUMENTS:
                yield Item(path, signature, documents, skipped, more=True, continued=continued), size
                documents, skipped, size, continued = [], [], 0, True
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                documents.append(found)
                size += len(found.title) + len(found.text) + len(found.html) // 4
            keep_alive()
    except Exception as error:
        skipped.append(Skipped(path, str(as_unreadable(error))))
        keep = task.is_unchanged  # what an earlier reader made of it is better than nothing
        if getattr(error.__cause__, "errno", None) or isinstance(error, ImportError | MemoryError):
            signature, keep = "", True  # no fault of its content, so the next update tries it again
    yield Item(path, signature, documents, skipped, keep=keep, continued=continued), size


def _with_source_and_date(document: Document, task: Task) -> Document:
    """Fills in what only the file system knows. A record's id is unique only in its file, so that is its source."""
    if document.source:
        return document
    if not document.id.startswith(task.file.path):
        return replace(document, source=task.file.path)
    day = document.date
    if not day and document.type in _DATED_BY_FILE_TIME:
        with suppress(ValueError, OverflowError, OSError):
            day = date.fromtimestamp(task.file.mtime_ns / 1e9).isoformat()
    return replace(document, source=task.source, date=day)
