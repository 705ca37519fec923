"""Brings a collection into step with its folders and files, and counts what changed."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from repository.counting import counted
from repository.documents import Skipped
from repository.progress import Progress
from repository.sources.scanner import ChangeScanner, Findings
from repository.store.manifest import Item, Source
from repository.writer import Writer

KIND = "files"
_REASONS_SHOWN = 5


@dataclass
class Changes:
    """What a run did, and how many documents the collection then held."""

    files: Counter[str] = field(default_factory=Counter)
    """How many were added, changed, moved, removed, unchanged and skipped."""
    reasons: list[Skipped] = field(default_factory=list)
    """The first few of the files and records that were skipped."""
    documents: int = 0

    def note(self, skipped: Sequence[Skipped]) -> None:
        self.reasons += skipped[: _REASONS_SHOWN + 1 - len(self.reasons)]

    def __str__(self) -> str:
        lines = [f"Skipped {skip.location}: {skip.reason}" for skip in self.reasons[:_REASONS_SHOWN]]
        if len(self.reasons) > _REASONS_SHOWN:
            lines.append("More was skipped. To list it all: alphacut status")
        kinds = "added", "changed", "moved", "removed", "unchanged", "skipped"
        counts = ", ".join(f"{self.files[kind]:,} {kind}" for kind in kinds if self.files[kind])
        total = f"The collection holds {counted(self.documents, 'document')}."
        return "\n".join([*lines, f"Files: {counts}. {total}" if counts else total])


def enclosing(path: str, folders: Container[str]) -> str | None:
    """The innermost of the folders that the path lies under."""
    return next((folder for folder in map(str, Path(path).parents) if folder in folders), None)


def synchronise(
    writer: Writer, sources: Sequence[Source], progress: Progress, *, claimed: Iterable[str], retry: bool
) -> Changes:
    """A source leaves out the `claimed` paths under it. With `retry`, what was skipped is read again."""
    inner: dict[str, list[str]] = {source.name: [] for source in sources}
    for path in claimed:
        if outer := enclosing(path, inner):
            inner[outer].append(path)
    scanner, changes = ChangeScanner(writer.database, progress, retry=retry), Changes()
    findings = [scanner.look(source, inner[source.name]) for source in sources]
    writer.delete([path for found in findings for path in found.gone])
    for found in findings:
        _record_unlisted(writer, found, progress, changes)
    with writer.database.transaction(write=True):
        for found in findings:
            writer.manifest.save(found.source)
    _read(writer, scanner, findings, progress, changes)
    with writer.database.transaction(write=True):
        for found in findings:
            if not any(each.path == found.source.name for each in found.unlisted):
                writer.manifest.finish(found.source.name)
    return changes


def _record_unlisted(writer: Writer, found: Findings, progress: Progress, changes: Changes) -> None:
    for path, reason in found.stranded:
        progress.say(f"Cannot reach {path}: {reason}. Its documents stay in the collection.")
    if found.unlisted:
        items = [Item(path, skipped=[Skipped(path, reason)], keep=True) for path, reason in found.unlisted]
        writer.put(found.source.name, items)
        changes.files["skipped"] += len(items)
        changes.note([Skipped(*each) for each in found.unlisted if each not in found.stranded])


def _read(
    writer: Writer, scanner: ChangeScanner, findings: Sequence[Findings], progress: Progress, changes: Changes
) -> None:
    """Reads the files of all the sources together, since each of thousands of sources may be one file."""
    left = Counter(had for found in findings for had in found.gone.values() if had)
    total, size = scanner.work()
    changes.files.update(removed=left.total(), unchanged=scanner.count - total)
    if not total:
        return
    from repository.sources.reading import Task, read_files  # an update that finds no change does without

    columns = {found.source.name: found.source.settings.get("text_column") for found in findings}
    due = (Task(file, source, columns[source], is_new) for file, source, is_new in scanner.due())
    done = records = 0
    with closing(read_files(due, size, writer.store.prepare)) as batches:
        for tasks, items, prepared in batches:
            if items:
                writer.put_each([task.source for task in tasks], items, prepared)
            changes.note([skip for item in items for skip in item.skipped])
            changes.files.update(_outcome(i, t.is_new, left) for t, i in zip(tasks, items, strict=True) if not i.more)
            records += sum(len(item.documents) for item in items if item.more or item.continued)
            done += sum(not item.more for item in items)
            if records:
                progress.step("Reading records", records, None)
            progress.step("Reading files", done, total)
    changes.files["removed"] = left.total()


def _outcome(item: Item, is_new: bool, left: Counter[str]) -> str:
    """`left` counts the signatures of the files that went. A new file that has one of them takes it."""
    if not (item.documents or item.continued):
        return "skipped"
    if is_new and left[item.signature]:
        left[item.signature] -= 1
        return "moved"
    return "added" if is_new else "changed"
