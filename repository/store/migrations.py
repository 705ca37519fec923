"""Opens a collection's store, and brings one that an earlier release wrote up to the current format."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from repository.batching import batched_by_size
from repository.documents import Document
from repository.errors import AlphacutError, check_format
from repository.logins import without_login
from repository.progress import Progress
from repository.store import rows, schema
from repository.store.database import RUINED, CannotWrite, Database
from repository.store.identities import Identities
from repository.store.locks import repairing

FILE = "store.sqlite"


def create_store(folder: Path) -> None:
    Database.create(folder / FILE, [*schema.MANIFEST, *schema.DOCUMENTS], schema.FORMAT)


def open_store(folder: Path, progress: Progress, *, for_writing: bool = False) -> Database:
    """Where an old store cannot be upgraded, as on a read-only or full disk, a reader gets an upgraded copy."""
    database = Database(folder / FILE)
    with ExitStack() as unless_opened:
        unless_opened.callback(database.close)
        if not database.format:
            raise AlphacutError(f"Cannot use {database.path}: it holds no collection. {RUINED}")
        check_format(database.format, schema.FORMAT, f"The collection {folder.name}")
        if database.format < schema.FORMAT:
            try:
                with repairing(folder):
                    _upgrade(database, progress)
            except (OSError, CannotWrite):
                if for_writing:
                    raise
                progress.say(f"{folder.name} cannot be written, so it is upgraded in memory for this command.")
                database.switch_to_copy()
                _upgrade(database, progress)
        unless_opened.pop_all()
    return database


def _upgrade(database: Database, progress: Progress) -> None:
    """All the steps are one transaction, so a kill or a full disk leaves the store as the earlier release wrote it."""
    with database.transaction(write=True):
        if database.format == schema.FORMAT:  # another process has just done it
            return
        progress.say(f"Upgrading the collection {database.folder.name} to format {schema.FORMAT}. This is done once.")
        for step in _STEPS[database.format - 1 :]:
            step(database, progress)
        database.rows(f"PRAGMA user_version = {schema.FORMAT}")
    database.shrink()


def _from_format_1(database: Database, progress: Progress) -> None:
    """Compresses the texts, and gives each document an identity. The index is then made again from the texts."""
    for statement in (
        "ALTER TABLE items RENAME COLUMN stamp TO signature",
        "ALTER TABLE skipped ADD COLUMN kind TEXT NOT NULL DEFAULT 'unreadable'",
        *(f"DROP TABLE {table}" for table in ("words", "segments", "state")),
        *(f"DROP INDEX documents_by_{column}" for column in ("item", "id")),
        *(f"ALTER TABLE {table} RENAME TO old_{table}" for table in ("documents", "texts")),
        *schema.DOCUMENTS,
        "UPDATE state SET traces = 1",  # format 1 left the words of removed documents in the cache
    ):
        database.rows(statement)
    columns = "number, item, id, title, text, location, source, type, language, date, html"
    sizes = database.rows("SELECT number, length(CAST(text AS BLOB)) FROM old_texts")
    done = 0
    for batch in batched_by_size(sizes, lambda row: row[1], rows.BATCH_CHARACTERS):
        old = database.rows(
            f"SELECT {columns} FROM old_documents JOIN old_texts USING (number) WHERE number BETWEEN ? AND ?",
            *(batch[0][0], batch[-1][0]),
        )
        held = [(item, _without_logins(Document(*values))) for _, item, *values in old]
        uids, _ = Identities(database).assign(held)
        packed = rows.pack([document for _, document in held], [document.language for _, document in held])
        rows.insert(database, [row[0] for row in old], [item for item, _ in held], uids, packed)
        progress.step("Upgrading", done := done + len(old), len(sizes))
    database.rows("DROP TABLE old_texts")
    database.rows("DROP TABLE old_documents")


def _without_logins(document: Document) -> Document:
    """Format 1 kept a name and password that stood in a record's URL."""
    return replace(document, id=without_login(document.id), location=without_login(document.location))


_STEPS: list[Callable[[Database, Progress], None]] = [_from_format_1]
"""Step i takes a store from format i + 1 to the next."""
