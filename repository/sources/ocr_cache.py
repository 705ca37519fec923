"""Keeps the text that OCR found on each page, for as long as the page's file is in the collection."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from os import fsdecode, fsencode
from pathlib import Path

from repository.errors import UnreadableError
from repository.readers.guard.worker_process import keep_alive

FILE = "ocr.sqlite"
_SCHEMA = """
PRAGMA secure_delete = ON;
CREATE TABLE IF NOT EXISTS pages (
    key TEXT NOT NULL, path BLOB NOT NULL, version TEXT NOT NULL, text TEXT NOT NULL, PRIMARY KEY (key, path));
"""


@dataclass(frozen=True)
class OcrCache:
    """An `ocr.PageCache` for one file. It also finds the pages of other files, so that a move costs no OCR."""

    folder: Path
    path: str
    version: str
    """The file's size and time."""

    def get(self, key: str) -> str | None:
        keep_alive()
        with _opened(self.folder) as database:
            row = database.execute("SELECT text FROM pages WHERE key = ?", (key,)).fetchone()
        if row is None:
            return None
        self.put(key, row[0])  # this version of this file now holds the page too
        return row[0]

    def put(self, key: str, text: str) -> None:
        keep_alive()
        with _opened(self.folder) as database:
            database.execute("REPLACE INTO pages VALUES (?, ?, ?, ?)", (key, fsencode(self.path), self.version, text))


def prune(folder: Path, is_current: Callable[[str, str], bool]) -> None:
    """Erases the pages of each path and version that is no longer in the collection."""
    if (folder / FILE).exists():
        with _opened(folder) as database:
            held = database.execute("SELECT DISTINCT path, version FROM pages").fetchall()
            database.execute("CREATE TEMP TABLE stale (path, version)")
            stale = [(path, version) for path, version in held if not is_current(fsdecode(path), version)]
            database.executemany("INSERT INTO stale VALUES (?, ?)", stale)
            database.execute("DELETE FROM pages WHERE (path, version) IN stale")


@contextmanager
def _opened(folder: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, on a connection of its own, since pages are recognised on several threads and processes."""
    try:
        with closing(sqlite3.connect(folder / FILE, timeout=60)) as database, database:
            database.executescript(_SCHEMA)
            yield database
    except sqlite3.Error as error:
        advice = "Unless the disk is full, delete that file and run: alphacut update --retry"
        raise UnreadableError(f"cannot use {folder / FILE}: {error}. {advice}") from error
