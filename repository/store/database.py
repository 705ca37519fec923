"""A collection's SQLite file: its format and version, transactions, and errors as messages."""

import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from operator import methodcaller
from pathlib import Path
from typing import Any

from repository.errors import AlphacutError

FILE = "store.sqlite"
FORMAT = 1
TEXT = "CAST(? AS TEXT)"
"""Stands for a string in SQL. Strings are bound as bytes, since a file's name need not be valid Unicode."""

_RUINED = "Restore the file from a backup, or delete the collection and add its sources again."
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = INCREMENTAL;
PRAGMA journal_mode = WAL;
BEGIN;
CREATE TABLE sources (
    number INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE, kind TEXT NOT NULL,
    settings TEXT NOT NULL, updated REAL);
CREATE TABLE items (
    location TEXT PRIMARY KEY, source INTEGER NOT NULL REFERENCES sources ON DELETE CASCADE,
    stamp TEXT NOT NULL, documents INTEGER NOT NULL) WITHOUT ROWID;
CREATE INDEX items_by_source ON items (source);
CREATE TABLE skipped (
    item TEXT NOT NULL REFERENCES items ON DELETE CASCADE, location TEXT NOT NULL, reason TEXT NOT NULL);
CREATE INDEX skipped_by_item ON skipped (item);

CREATE TABLE documents (
    number INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT NOT NULL, id TEXT NOT NULL, title TEXT NOT NULL,
    location TEXT NOT NULL, source TEXT NOT NULL, type TEXT NOT NULL, language TEXT NOT NULL, date TEXT NOT NULL);
CREATE INDEX documents_by_item ON documents (item);
CREATE INDEX documents_by_id ON documents (id, item);
CREATE TABLE texts (
    number INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, text TEXT NOT NULL, html TEXT NOT NULL);
CREATE TABLE words (number INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE, words BLOB NOT NULL);
CREATE TABLE segments (
    name TEXT PRIMARY KEY, first INTEGER NOT NULL, last INTEGER NOT NULL, count INTEGER NOT NULL,
    weight INTEGER NOT NULL, modified INTEGER NOT NULL, size INTEGER NOT NULL, checksum INTEGER NOT NULL,
    documents BLOB NOT NULL);
CREATE TABLE state (revision TEXT NOT NULL);
INSERT INTO state VALUES (lower(hex(randomblob(8))));
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Database:
    """One connection, which threads take in turn."""

    def __init__(self, folder: Path, *, new: bool = False) -> None:
        self.folder = folder
        self._lock = threading.RLock()
        with self._explained(), ExitStack() as unless_opened:
            try:
                self._connect("NORMAL", unless_opened)
            except sqlite3.OperationalError as error:
                if not error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
                    raise
                # Sharing the file takes a few pages of disk. Where there are none, one process can still open it.
                unless_opened.close()
                self._connect("EXCLUSIVE", unless_opened)
            if new:
                self._connection.executescript(_SCHEMA)
            elif not self.value("PRAGMA user_version"):
                raise AlphacutError(f"Cannot use {folder / FILE}: it holds no collection. {_RUINED}")
            unless_opened.pop_all()

    def _connect(self, locking: str, cleanup: ExitStack) -> None:
        self._connection = sqlite3.connect(
            self.folder / FILE, timeout=60, isolation_level=None, check_same_thread=False
        )
        cleanup.callback(self._connection.close)
        self._connection.text_factory = methodcaller("decode", "utf-8", "surrogatepass")
        self._connection.execute(f"PRAGMA locking_mode = {locking}")
        version = self._connection.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise AlphacutError(
                f"The collection {self.folder.name} has format {version}, and this alphacut reads up to {FORMAT}. "
                "Upgrade alphacut to open it."
            )
        self._connection.executescript(
            "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000;"
            "PRAGMA journal_size_limit = 33554432; PRAGMA secure_delete = ON;"
        )

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._lock, self._explained():
            return self._connection.execute(sql, _bound(values)).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.rows(sql, *values)), [None])[0]

    def each(self, sql: str, rows: Iterable[Iterable[object]]) -> None:
        with self._lock, self._explained():
            self._connection.executemany(sql, map(_bound, rows))

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All that is read inside is of one moment. All that is written is on disk afterwards, or none of it."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield

    def changes(self) -> int:
        """How many rows this connection has changed so far."""
        return self._connection.total_changes

    def shrink(self) -> None:
        """Gives the space of deleted rows back to the disk."""
        with self._lock, self._explained():
            self._connection.executescript("PRAGMA incremental_vacuum")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "")
            if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
                advice = "Is the disk full? What was saved is safe, and the same command finishes the job."
            elif code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB")):
                advice = _RUINED
            else:
                advice = ""
            raise AlphacutError(f"Cannot use {self.folder / FILE}: {error}. {advice}".strip()) from error


def _bound(values: Iterable[object]) -> list[object]:
    return [value.encode("utf-8", "surrogatepass") if isinstance(value, str) else value for value in values]
