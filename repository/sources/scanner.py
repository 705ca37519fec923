"""Compares folders and files with what the collection holds of them.

The files that were found wait in a temporary table, so that memory does not grow with their number.
"""

import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from repository.progress import Progress
from repository.readers.registry import unread_kind
from repository.sources.signatures import file_of, signature_of
from repository.sources.walk import Found, Unlisted, walk
from repository.store.database import TEXT, Database
from repository.store.manifest import SOURCE_NUMBER, Source

_AT_ONCE = 2000
# What OCR has looked at may follow the signature that the manifest has.
_DUE = (
    "FROM found LEFT JOIN items ON location = path "
    "WHERE (instr(items.signature || ' ', found.signature || ' ') IS NOT 1 "
    "OR (? AND path IN (SELECT item FROM skipped)))"
)


@dataclass(frozen=True)
class Findings:
    """What a walk of one source showed, apart from its files."""

    source: Source
    """With what the next scan needs to know in its settings."""
    gone: dict[str, str]
    """The signature that each file had, by its path."""
    unlisted: list[Unlisted]
    stranded: list[Unlisted]
    """Those of `unlisted` that documents came from."""


def within(folders: Iterable[str]) -> Callable[[str], bool]:
    """Tells whether a path is one of the folders, or lies under one."""
    starts = tuple(folder.rstrip(os.sep) + os.sep for folder in folders)
    return lambda path: (path + os.sep).startswith(starts)


class ChangeScanner:
    """Finds the files that are due to be read: the new, the changed and, with `retry`, those with anything skipped."""

    def __init__(self, database: Database, progress: Progress, *, retry: bool) -> None:
        self.count = 0
        self._database = database
        self._progress = progress
        self._retry = retry
        database.rows("DROP TABLE IF EXISTS temp.found")
        database.rows("CREATE TEMP TABLE found (path TEXT UNIQUE, source TEXT, signature TEXT, size INTEGER)")

    def scan(self, source: Source, claimed: Sequence[str]) -> Findings:
        """Walks a source, less the `claimed` paths, which belong to other sources."""
        unlisted: list[Unlisted] = []
        nonempty: set[str] = set()
        left_out: Counter[str] = Counter()
        files = _files(source, claimed, unlisted, left_out)
        while some := list(islice(files, _AT_ONCE)):
            with self._database.transaction():
                rows = ((f.path, source.name, signature_of(f), 0 if unread_kind(f.path) else f.size) for f in some)
                self._database.each(f"INSERT INTO found VALUES ({TEXT}, {TEXT}, {TEXT}, ?)", rows)
            for folder in {file.path.rpartition(os.sep)[0] for file in some}:
                while folder not in nonempty and len(folder) >= len(source.name):
                    nonempty.add(folder)
                    folder = folder.rpartition(os.sep)[0]
            nonempty.add(source.name)
            self.count += len(some)
            self._progress.step("Looking for files", self.count, None)

        missing = self._database.rows(
            f"SELECT location, signature FROM items WHERE source = {SOURCE_NUMBER} "
            "AND location NOT IN (SELECT path FROM found)",
            source.name,
        )
        if missing:
            reason = "it is empty, so its drive may not be mounted"
            unlisted += [
                Unlisted(folder, reason) for folder in _possibly_unmounted(source) - nonempty if Path(folder).is_dir()
            ]
        is_unlisted = within(each.path for each in unlisted)
        if not is_unlisted(source.name):
            mounts = {*filter(os.path.ismount, nonempty), *filter(is_unlisted, source.settings.get("mounts", ()))}
            noted = {"mounts": sorted(mounts), "identity": _identity(source.name), "left_out": dict(left_out)}
            source = replace(source, settings=source.settings | noted)
        kept = [path for path, signature in missing if signature and is_unlisted(path)]
        stranded = [each for each in unlisted if each.path == source.name or any(map(within([each.path]), kept))]
        gone = {path: signature for path, signature in missing if not is_unlisted(path)}
        return Findings(source, gone, unlisted, stranded)

    def work(self) -> tuple[int, float]:
        """How many files are due to be read, and their size in bytes."""
        return self._database.rows(f"SELECT count(*), total(size) {_DUE}", self._retry)[0]

    def due(self) -> Iterator[tuple[Found, str, str | None]]:
        """Each file to read, the name of its source, and the signature that it had unless it is new."""
        columns, last = "found.rowid, path, found.signature, found.source, items.signature", 0
        page = f"SELECT {columns} {_DUE} AND found.rowid > ? ORDER BY found.rowid LIMIT {_AT_ONCE}"
        while rows := self._database.rows(page, self._retry, last):
            for _, path, signature, source, earlier in rows:
                yield file_of(path, signature), source, earlier
            last = rows[-1][0]


def _files(source: Source, claimed: Sequence[str], unlisted: list[Unlisted], left_out: Counter[str]) -> Iterator[Found]:
    is_claimed = within(claimed)
    for entry in walk(Path(source.name), source.settings.get("exclude", ()), left_out):
        if claimed and is_claimed(entry.path):
            continue
        if isinstance(entry, Unlisted):
            unlisted.append(entry)
        else:
            yield entry


def _possibly_unmounted(source: Source) -> set[str]:
    """The folders that were mount points, or were replaced. If one is empty, its drive is probably missing."""
    folders = {folder for folder in source.settings.get("mounts", ()) if not os.path.ismount(folder)}
    if source.settings.get("identity", "") not in ("", _identity(source.name)):
        folders.add(source.name)
    return folders


def _identity(path: str) -> str:
    with suppress(OSError):
        status = Path(path).stat()
        return f"{status.st_dev} {status.st_ino}"
    return ""
