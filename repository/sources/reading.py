"""Reads and analyses files on several cores, and gives them back in batches of bounded size."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from queue import Empty, Queue
from typing import Any, NamedTuple

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.formats import read_file
from repository.readers.workers import Worker, WorkerFailed
from repository.sources.walk import Found
from repository.store.manifest import Item, signature

MAX_WORKERS = 4  # as many as fit in their memory, and as the one process that writes can keep up with
PARSER_SECONDS = 30
PARSER_SECONDS_PER_MB = 3

_JOB_BYTES, _JOB_FILES = 6_000_000, 1000
_BATCH_CHARACTERS, _BATCH_DOCUMENTS = 1_000_000, 5000
_HUGE_CHARACTERS = 8 * _BATCH_CHARACTERS


class Task(NamedTuple):
    file: Found
    source: str
    text_column: str | None
    is_new: bool


Batch = tuple[list[Task], list[Item], Any]
"""Items, each with the task that it came from, and what `DocumentStore.prepare` made of their documents."""


@dataclass(frozen=True)
class _Steps:
    read: Callable[[Path, str | None], Iterator[Document | Skipped]]
    prepare: Callable[[Sequence[Document]], Any]
    alone: bool = False


def read_files(
    tasks: Iterable[Task], size: float, prepare: Callable[[Sequence[Document]], Any]
) -> Generator[Batch, None, None]:
    """Every file comes back, read or skipped. Empty batches come while it waits, so that the caller can cancel."""
    steps, count = _Steps(read_file, prepare), min(os.cpu_count() or 1, MAX_WORKERS)
    suspects: list[Task] = []
    yield from _run(_jobs(tasks, min(_JOB_BYTES, max(size / (2 * count), _JOB_BYTES / 20))), steps, count, suspects)
    # A worker that failed had several files, or shared the memory. Now each file has all of it.
    yield from _run(([task] for task in suspects), replace(steps, alone=True), 1, None)


def _jobs(tasks: Iterable[Task], size: float) -> Iterator[list[Task]]:
    job: list[Task] = []
    filled = 0
    for task in tasks:
        if job and (filled + task.file.size > size or len(job) == _JOB_FILES):
            yield job
            job, filled = [], 0
        job.append(task)
        filled += task.file.size
    if job:
        yield job


def _run(jobs: Iterator[list[Task]], steps: _Steps, count: int, suspects: list[Task] | None) -> Iterator[Batch]:
    arrived: Queue[Batch | BaseException | None] = Queue(2)
    turn = threading.Lock()

    def next_job() -> list[Task] | None:
        with turn:
            return next(jobs, None)

    def serve(worker: Worker) -> None:
        try:
            with worker:
                while job := next_job():
                    for batch in _attempt(worker, job, steps, suspects):
                        arrived.put(batch)
                        is_huge = sum(len(each.text) for item in batch[1] for each in item.documents) > _HUGE_CHARACTERS
                        del batch
                        if is_huge:  # it is saved before this worker makes another
                            arrived.join()
            arrived.put(None)
        except BaseException as error:
            arrived.put(error)

    workers = [Worker() for _ in range(count)]
    threads = [threading.Thread(target=serve, args=(worker,), daemon=True) for worker in workers]
    running = len(workers)
    try:
        for thread in threads:
            thread.start()
        while running:
            try:
                batch = arrived.get(timeout=0.2)
            except Empty:
                yield [], [], None
                continue
            try:
                if isinstance(batch, BaseException):
                    raise batch
                if batch is None:
                    running -= 1
                else:
                    yield batch
            finally:
                del batch
                arrived.task_done()
    finally:
        for worker in workers:
            worker.close()
        while any(thread.is_alive() for thread in threads):
            with suppress(Empty):
                arrived.get(timeout=0.01)
                arrived.task_done()


def _attempt(worker: Worker, tasks: list[Task], steps: _Steps, suspects: list[Task] | None) -> Iterator[Batch]:
    file = tasks[0].file
    seconds = PARSER_SECONDS + PARSER_SECONDS_PER_MB * file.size / 1e6 if len(tasks) == 1 else PARSER_SECONDS / 2
    done = 0
    try:
        for items, prepared in worker.results(_batches, (tasks, steps), seconds):
            own = tasks[done : done + len(items)]
            done += sum(not item.more for item in items)
            yield own, items, prepared
    except WorkerFailed as failure:
        if suspects is not None:
            suspects += tasks[done:]
        elif not done:
            yield tasks, [Item(file.path, signature(file), skipped=[Skipped(file.path, str(failure))], keep=True)], None


def _batches(tasks: list[Task], steps: _Steps) -> Iterator[tuple[list[Item], Any]]:
    """Runs in the worker."""
    items: list[Item] = []
    characters = count = 0
    for task in tasks:
        for item, size in _parts(task, steps):
            if size > _HUGE_CHARACTERS and not steps.alone:
                raise WorkerFailed("it needs the memory to itself")
            items.append(item)
            characters, count = characters + size, count + len(item.documents)
            is_last = task is tasks[-1] and not item.more
            if is_last or item.more or characters >= _BATCH_CHARACTERS or count >= _BATCH_DOCUMENTS:
                yield items, steps.prepare([document for item in items for document in item.documents])
                items, characters, count = [], 0, 0


def _parts(task: Task, steps: _Steps) -> Iterator[tuple[Item, int]]:
    """A file as one item or, if it has many records, as several. Each comes with its size in characters."""
    path, mark = task.file.path, signature(task.file)
    documents: list[Document] = []
    skipped: list[Skipped] = []
    size, continued, keep = 0, False, False
    try:
        for found in steps.read(Path(path), task.text_column):
            if size >= _BATCH_CHARACTERS or len(documents) + len(skipped) >= _BATCH_DOCUMENTS:
                yield Item(path, mark, documents, skipped, more=True, continued=continued), size
                documents, skipped, size, continued = [], [], 0, True
            if isinstance(found, Skipped):
                skipped.append(found)
            else:
                documents.append(_placed(found, task))
                size += len(found.title) + len(found.text) + len(found.html) // 4
    except Exception as error:  # a parser may raise anything at a damaged file
        skipped.append(Skipped(path, str(error) if isinstance(error, UnreadableError) else f"damaged: {error!r}"[:200]))
        if getattr(error.__cause__, "errno", None):  # no fault of its content: keep what it held, and try it again
            mark, keep = "", True
    yield Item(path, mark, documents, skipped, keep=keep, continued=continued), size


def _placed(document: Document, task: Task) -> Document:
    """Fills in what only the file system knows. A record's id is unique only in its file, so that is its source."""
    if document.source:
        return document
    if not document.id.startswith(task.file.path):
        return replace(document, source=task.file.path)
    day = document.date
    with suppress(ValueError, OverflowError, OSError):
        day = day or date.fromtimestamp(task.file.mtime_ns / 1e9).isoformat()
    return replace(document, source=task.source, date=day)
