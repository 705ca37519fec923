"""Brings a collection into step with its folders and files."""

import os
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from repository.documents import Skipped
from repository.progress import Progress
from repository.sources.changes import PICTURE, SCAN, Changes
from repository.sources.scanner import ChangeScanner, Findings
from repository.sources.signatures import signature_of, size_and_time
from repository.store.manifest import Item, Source
from repository.writer import Writer

if TYPE_CHECKING:  # an update that finds no change does without the readers
    from repository.sources.file_items import Task

KIND = "files"
Moved = dict[str, list[str]]
"""The old paths of files that may have moved, by their size and time. They stay until the new ones are read."""


def enclosing(path: str, folders: Container[str]) -> str | None:
    """The innermost of the folders that the path lies under."""
    return next((folder for folder in map(str, Path(path).parents) if folder in folders), None)


def synchronise(
    writer: Writer, sources: Sequence[Source], progress: Progress, *, claimed: Iterable[str], retry: bool
) -> Changes:
    """Reads what changed and, with `retry`, what was skipped. A source leaves out the `claimed` paths under it."""
    inner: dict[str, list[str]] = {source.name: [] for source in sources}
    for path in claimed:
        if outer := enclosing(path, inner):
            inner[outer].append(path)
    scanner, changes = ChangeScanner(writer.database, progress, retry=retry), Changes()
    findings = [scanner.scan(source, inner[source.name]) for source in sources]
    gone = {path: signature for found in findings for path, signature in found.gone.items()}
    moved = _possibly_moved(gone, scanner)
    kept = set(chain.from_iterable(moved.values()))
    writer.delete([path for path in gone if path not in kept])
    for found in findings:
        _record_unlisted(writer, found, progress, changes)
        changes.left_out.update(found.source.settings.get("left_out", {}))
    with writer.database.transaction(write=True):
        for found in findings:
            writer.manifest.save(found.source)
    _read_due(writer, scanner, findings, moved, progress, changes)
    with writer.database.transaction(write=True):
        for found in findings:
            if not any(each.path == found.source.name for each in found.unlisted):
                writer.manifest.finish(found.source.name)
    return changes


def read_and_save(
    writer: Writer,
    tasks: Iterable["Task"],
    total: int,
    size: float,
    title: str,
    progress: Progress,
    moved: Moved | None = None,
) -> Iterator[tuple["Task", list[Skipped], bool]]:
    """Yields each of the `total` tasks once it is saved, with its first skips and whether it gave a document."""
    from repository.sources.reading import read_files

    first_skips: dict[str, list[Skipped]] = {}
    documents: Counter[str] = Counter()
    done = records = 0
    with closing(read_files(tasks, size, writer.store.prepare)) as batches:
        for batch in batches:
            if moved:  # the old places go first, so that the documents take over their identities
                writer.delete([path for task in batch.tasks for path in moved.pop(size_and_time(task.signature), ())])
            if batch.items:
                writer.put_each([task.source for task in batch.tasks], batch.items, batch.prepared)
            for task, item in zip(batch.tasks, batch.items, strict=True):
                first_skips[item.location] = first_skips.get(item.location) or list(item.skipped)
                documents[item.location] += len(item.documents)
                records += len(item.documents) if item.more or item.continued else 0
                if not item.more:
                    done += 1
                    yield task, first_skips.pop(item.location), documents.pop(item.location) > 0
            if records:
                progress.step("Reading records", records, None)
            progress.step(title, done, total)


def _possibly_moved(gone: Mapping[str, str], scanner: ChangeScanner) -> Moved:
    """The files that went and have the size and time of a new one."""
    paths: Moved = {}
    for path, signature in gone.items():
        if not os.path.lexists(path):  # else it is only excluded now, or belongs to another source
            paths.setdefault(size_and_time(signature), []).append(path)
    new = (size_and_time(signature_of(file)) for file, _, earlier in (scanner.due() if gone else ()) if earlier is None)
    return {key: paths[key] for key in new if key in paths}


def _record_unlisted(writer: Writer, found: Findings, progress: Progress, changes: Changes) -> None:
    for path, reason in found.stranded:
        progress.say(f"Cannot reach {path}: {reason}. Its documents stay in the collection.")
    if found.unlisted:
        items = [Item(path, skipped=[Skipped(path, reason)], keep=True) for path, reason in found.unlisted]
        writer.put(found.source.name, items)
        changes.files["skipped"] += len(items)
        changes.note(Skipped(*each) for each in found.unlisted if each not in found.stranded)


def _read_due(
    writer: Writer,
    scanner: ChangeScanner,
    findings: Sequence[Findings],
    moved: Moved,
    progress: Progress,
    changes: Changes,
) -> None:
    """Reads the files of all the sources together, since each of thousands of sources may be one file."""
    gone = Counter(size_and_time(signature) for found in findings for signature in found.gone.values() if signature)
    total, size = scanner.work()
    changes.files["unchanged"] = scanner.count - total
    if total:
        from repository.sources.file_items import Task

        columns = {found.source.name: found.source.settings.get("text_column") for found in findings}
        tasks = (Task(file, source, columns[source], earlier) for file, source, earlier in scanner.due())
        for task, skipped, was_read in read_and_save(writer, tasks, total, size, "Reading files", progress, moved):
            changes.note(skipped)
            outcome = _outcome(task, was_read, gone)
            changes.files[outcome] += 1
            if outcome == "skipped" and any(skip.kind in (SCAN, PICTURE) for skip in skipped):
                changes.awaiting_ocr.add(task.file.path)
    changes.files["removed"] = gone.total()


def _outcome(task: "Task", was_read: bool, gone: Counter[str]) -> str:
    """`gone` counts the sizes and times of the files that went. A new file that has one of them takes it."""
    own = size_and_time(task.signature)
    if task.earlier_signature is None and gone[own]:
        gone[own] -= 1
        return "moved"
    if not was_read:
        return "skipped"
    if task.earlier_signature is None:
        return "added"
    return "read again" if task.is_unchanged else "changed"
