"""Compares folders and files with what the collection holds of them.

The files that were found wait in a temporary table, so that memory does not grow with their number.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from repository.progress import Progress
from repository.readers.formats import is_readable
from repository.sources.walk import Found, Unlisted, walk
from repository.store.database import TEXT, Database
from repository.store.manifest import SOURCE_NUMBER, Source, signature

_AT_ONCE = 2000
_DUE = (
    "FROM found LEFT JOIN items ON location = path "
    "WHERE (items.stamp IS NOT found.stamp OR (? AND path IN (SELECT item FROM skipped)))"
)


@dataclass(frozen=True)
class Findings:
    """What a walk of one source showed, apart from its files."""

    source: Source
    """With what the next survey needs to know in its settings."""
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
    """With `retry`, a file of which anything was skipped is due even if it is unchanged."""

    def __init__(self, database: Database, progress: Progress, *, retry: bool) -> None:
        self.count = 0
        self._database = database
        self._progress = progress
        self._retry = retry
        database.rows("DROP TABLE IF EXISTS temp.found")
        database.rows("CREATE TEMP TABLE found (path TEXT UNIQUE, source TEXT, stamp TEXT, size INTEGER)")

    def look(self, source: Source, beside: Sequence[str]) -> Findings:
        """Walks a source, less the paths `beside`."""
        unlisted: list[Unlisted] = []
        filled: set[str] = set()
        files = _files(source, beside, unlisted)
        while some := list(islice(files, _AT_ONCE)):
            with self._database.transaction():
                rows = ((file.path, source.name, signature(file), file.size) for file in some)
                self._database.each(f"INSERT INTO found VALUES ({TEXT}, {TEXT}, {TEXT}, ?)", rows)
            for folder in {file.path.rpartition(os.sep)[0] for file in some}:
                while folder not in filled and len(folder) >= len(source.name):
                    filled.add(folder)
                    folder = folder.rpartition(os.sep)[0]
            filled.add(source.name)
            self.count += len(some)
            self._progress.step("Looking for files", self.count, None)

        missing = self._database.rows(
            f"SELECT location, stamp FROM items WHERE source = {SOURCE_NUMBER} "
            "AND location NOT IN (SELECT path FROM found)",
            source.name,
        )
        if missing:
            reason = "it is empty, so its drive may not be mounted"
            unlisted += [Unlisted(folder, reason) for folder in _doubted(source) - filled if Path(folder).is_dir()]
        is_unlisted = within(each.path for each in unlisted)
        if not is_unlisted(source.name):
            mounts = {*filter(os.path.ismount, filled), *filter(is_unlisted, source.settings.get("mounts", ()))}
            noted = {"mounts": sorted(mounts), "identity": _identity(source.name)}
            source = replace(source, settings=source.settings | noted)
        kept = [path for path, had in missing if had and is_unlisted(path)]
        stranded = [each for each in unlisted if each.path == source.name or any(map(within([each.path]), kept))]
        return Findings(source, {path: had for path, had in missing if not is_unlisted(path)}, unlisted, stranded)

    def work(self) -> tuple[int, float]:
        """How many files are due to be read, and their size in bytes."""
        return self._database.rows(f"SELECT count(*), total(size) {_DUE}", self._retry)[0]

    def due(self) -> Iterator[tuple[Found, str, bool]]:
        """Each file to read, the name of its source, and whether it is new."""
        columns, last = "found.rowid, path, found.stamp, found.source, location IS NULL", 0
        page = f"SELECT {columns} {_DUE} AND found.rowid > ? ORDER BY found.rowid LIMIT {_AT_ONCE}"
        while rows := self._database.rows(page, self._retry, last):
            for _, path, mark, source, is_new in rows:
                yield Found(path, *map(int, mark.split())), source, bool(is_new)
            last = rows[-1][0]


def _files(source: Source, beside: Sequence[str], unlisted: list[Unlisted]) -> Iterator[Found]:
    is_beside = within(beside)
    for entry in walk(Path(source.name), source.settings.get("exclude", ())):
        if beside and is_beside(entry.path):
            continue
        if isinstance(entry, Unlisted):
            unlisted.append(entry)
        elif entry.path == source.name or is_readable(entry.path):
            yield entry


def _doubted(source: Source) -> set[str]:
    """The folders that are not what they were. If empty, such a folder is the mount point of a missing drive."""
    folders = {folder for folder in source.settings.get("mounts", ()) if not os.path.ismount(folder)}
    if source.settings.get("identity", "") not in ("", _identity(source.name)):
        folders.add(source.name)
    return folders


def _identity(path: str) -> str:
    with suppress(OSError):
        status = Path(path).stat()
        return f"{status.st_dev} {status.st_ino}"
    return ""
