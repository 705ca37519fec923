"""A connection to a SQLite file of a collection: transactions, and errors as messages."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from operator import methodcaller
from pathlib import Path
from typing import Any

from repository.errors import AlphacutError, CollectionGone

TEXT = "CAST(? AS TEXT)"
"""Stands for a string in SQL. One outside ASCII is bound as bytes, since a file's name need not be valid Unicode."""
RUINED = "Restore the file from a backup, or delete the collection and add its sources again."

_PAGE_BYTES = 16384
_BUSY_SECONDS = 60
_CHECKPOINT_SECONDS = 5
_SETTINGS = (
    "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA cache_size = -16000;"
    "PRAGMA journal_size_limit = 33554432; PRAGMA secure_delete = ON;"
)


class CannotWrite(AlphacutError):
    """The disk is full or read-only."""


class Database:
    """One connection, which threads take in turn. It raises CollectionGone once its file has been deleted."""

    def __init__(self, path: Path) -> None:
        self.path, self.folder = path, path.parent
        self.is_copy = False
        self._connection: sqlite3.Connection
        self._lock = threading.RLock()
        self._file = self._file_identity()
        with self._guarded():
            try:
                self._connect("mode=rw")
            except sqlite3.OperationalError as error:
                # Processes share the file through a second one beside it, which cannot be made on every disk.
                if error.sqlite_errorname.startswith("SQLITE_IOERR_SHM"):
                    self._connect("mode=rw", locking="EXCLUSIVE")
                elif not os.access(self.folder, os.W_OK) and not Path(f"{path}-wal").exists():
                    self._connect("immutable=1")
                else:
                    raise

    @staticmethod
    def create(path: Path, statements: Iterable[str], format: int) -> None:
        layout = f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"
        with _explained(path), closing(sqlite3.connect(path)) as connection:
            connection.executescript(f"{layout}; BEGIN; {';'.join(statements)}; PRAGMA user_version = {format}; COMMIT")

    @property
    def format(self) -> int:
        return self.value("PRAGMA user_version")

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._guarded():
            return self._connection.execute(sql, _bound(values)).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.rows(sql, *values)), [None])[0]

    def each(self, sql: str, rows: Iterable[Iterable[object]]) -> None:
        with self._guarded():
            self._connection.executemany(sql, map(_bound, rows))

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """All that is read inside is of one moment. All that is written is on disk afterwards, or none of it."""
        with self._guarded():
            if self._connection.in_transaction:
                yield
                return
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                yield

    def changes(self) -> int:
        """How many rows this connection has changed so far."""
        return self._connection.total_changes

    def shrink(self) -> bool:
        """Frees the space of deleted rows, and empties the log that holds them. False if a reader prevents that."""
        with self._guarded():
            self._connection.executescript(f"PRAGMA incremental_vacuum; PRAGMA busy_timeout = {_CHECKPOINT_SECONDS}000")
            try:
                return not self.value("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                self._connection.execute(f"PRAGMA busy_timeout = {_BUSY_SECONDS}000")

    def switch_to_copy(self) -> None:
        """From now on reads and writes a copy in memory, which goes when it is closed."""
        with self._guarded(), closing(self._connection) as original:
            self._connection = _connection(":memory:")
            self._connection.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA temp_store = MEMORY")
            original.backup(self._connection)
            self._connection.executescript(_SETTINGS)
            self.is_copy = True

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _connect(self, options: str, locking: str = "NORMAL") -> None:
        self._connection = _connection(f"{self.path.absolute().as_uri()}?{options}")
        try:
            self._connection.executescript(f"PRAGMA locking_mode = {locking}; PRAGMA user_version; {_SETTINGS}")
        except sqlite3.Error:
            self._connection.close()
            raise

    def _file_identity(self) -> tuple[int, int] | None:
        with suppress(FileNotFoundError):
            status = self.path.stat()
            return status.st_dev, status.st_ino
        return None

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        if self._file is None or self._file_identity() != self._file:
            raise CollectionGone(f"The collection {self.folder.name} was deleted.")
        with self._lock, _explained(self.path):
            yield


def _connection(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(
        address, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False, uri=True
    )
    connection.text_factory = methodcaller("decode", "utf-8", "surrogatepass")
    return connection


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        code, message = getattr(error, "sqlite_errorname", ""), f"Cannot use {path}: {error}."
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = "Is the disk full? What was saved is safe, and the same command finishes the job."
            raise CannotWrite(f"{message} {advice}") from error
        if code.startswith("SQLITE_READONLY"):
            raise CannotWrite(message) from error
        is_ruined = code.startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))
        raise AlphacutError(f"{message} {RUINED}" if is_ruined else message) from error


def _bound(values: Iterable[object]) -> list[object]:
    return [
        value.encode("utf-8", "surrogatepass") if isinstance(value, str) and not value.isascii() else value
        for value in values
    ]
