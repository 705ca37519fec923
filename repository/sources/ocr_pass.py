"""Reads scans and pictures by OCR, once all else is searchable."""

import math
import os
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from repository.cores import core_count
from repository.counting import counted
from repository.progress import Progress
from repository.readers import ocr
from repository.readers.registry import suffix_of
from repository.sources import ocr_cache
from repository.sources.changes import PICTURE, SCAN, Changes
from repository.sources.files import read_and_save
from repository.sources.signatures import OCR_OF_PICTURES, OCR_OF_SCANS, file_of, signature_of, size_and_time
from repository.sources.walk import Found
from repository.store.manifest import Source
from repository.writer import Writer

if TYPE_CHECKING:
    from repository.sources.file_items import Task


def recognise(writer: Writer, sources: Sequence[Source], progress: Progress, changes: Changes) -> None:
    """Reads again, with OCR, each file in which a scan was skipped, or a picture if its source asks for those."""
    waiting = _waiting(writer, sources)
    if waiting and not ocr.is_installed():
        verb = "waits" if len(waiting) == 1 else "wait"
        progress.say(f"{counted(len(waiting), 'file')} {verb} for OCR. {ocr.HOW_TO_INSTALL}")
    elif waiting:
        writer.store.commit(progress, finished=True)
        progress.say(f"Reading {counted(len(waiting), 'file')} by OCR. All else can be searched already.")
        size = sum(file.size for file in waiting)
        tasks = _tasks(writer, waiting, size)
        for task, skipped, was_read in read_and_save(writer, tasks, len(waiting), size, "Reading by OCR", progress):
            changes.note(skipped)
            changes.files["read by OCR"] += was_read
            changes.files["skipped"] -= was_read and task.file.path in changes.awaiting_ocr
    forget_stale_pages(writer)


def forget_stale_pages(writer: Writer) -> None:
    """Erases what OCR found in files that have since changed or left the collection."""

    def is_current(path: str, version: str) -> bool:
        signature = writer.manifest.signature(path)
        return signature is not None and size_and_time(signature) in ("", version)

    ocr_cache.prune(writer.database.folder, is_current)


def _waiting(writer: Writer, sources: Sequence[Source]) -> dict[Found, Source]:
    by_name = {source.name: source for source in sources}
    with_pictures = {source.name for source in sources if source.settings.get("ocr")}
    skips = [skip for skip in writer.manifest.skips_of_kind(SCAN) if not skip.signature.endswith(OCR_OF_SCANS)]
    for skip in writer.manifest.skips_of_kind(PICTURE) if with_pictures else ():
        if skip.source in with_pictures and suffix_of(skip.location) in ocr.PICTURE_SUFFIXES.split():
            skips.append(skip)
    return {
        file_of(skip.item, skip.signature): by_name[skip.source]
        for skip in skips
        if skip.source in by_name and skip.signature and not skip.signature.endswith(OCR_OF_PICTURES)
        if os.path.isfile(skip.item)  # noqa: PTH113 - Path.is_file raises where access is denied
    }


def _tasks(writer: Writer, waiting: dict[Found, Source], size: int) -> Iterator["Task"]:
    """Many files get a core each, and a file that is most of the work gets most of the cores."""
    from repository.readers.guard.worker_pool import worker_count
    from repository.sources.file_items import Task

    cores = core_count()
    for file in sorted(waiting, key=lambda file: file.size):
        source = waiting[file]
        processes = max(cores // min(len(waiting), worker_count()), math.ceil(cores * file.size / max(size, 1)))
        cache = ocr_cache.OcrCache(writer.database.folder, file.path, size_and_time(signature_of(file)))
        how = ocr.Ocr(cache, bool(source.settings.get("ocr")), processes)
        yield Task(file, source.name, source.settings.get("text_column"), signature_of(file), ocr=how)
