"""Puts documents into the store on this machine, and their words into its index."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from repository.documents import Document
from repository.index.whoosh import segments
from repository.progress import Progress
from repository.store import rows
from repository.store.collisions import collisions
from repository.store.database import TEXT, Database
from repository.store.locks import repairing
from repository.store.manifest import Item

if TYPE_CHECKING:
    from repository.index.whoosh.batch import Batch
    from repository.index.whoosh.inversion import SegmentBuilder

_MAX_SECONDS_BEHIND = 15
_IN_ITEM = "(item = CAST(?1 AS TEXT) OR (id = CAST(?1 AS TEXT) AND item IS NULL))"


def prepare(documents: Sequence[Document]) -> tuple["Batch", list[rows.Packed]]:
    from repository.index.whoosh.batch import analysed_batch

    batch = analysed_batch(documents)
    return batch, rows.pack(documents, batch.languages)


class LocalStore:
    """A `writer.DocumentStore`."""

    def __init__(self, database: Database) -> None:
        self.prepare: Callable[[Sequence[Document]], Any] = prepare
        self._database = database
        self._segments = segments.Segments(database)
        self._builder: SegmentBuilder | None = None
        self._saved: Batch | None = None
        self._behind_since = 0.0
        self._begun_after: dict[str, int] = {}
        self._checked = False

    def put(self, items: Sequence[Item], uids: Sequence[str], prepared: tuple["Batch", list[rows.Packed]]) -> None:
        self._saved = None
        batch, packed = prepared
        newest = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'") or 0
        changes = self._database.changes()
        self._delete_replaced(items, newest)
        numbers = range(newest + 1, newest + 1 + len(packed))
        locations = [item.location for item in items for _ in item.documents]
        rows.insert(self._database, numbers, locations, uids, packed)
        self._revise(changes)
        self._saved = batch.stored_as(numbers, uids) if packed else None

    def delete(self, locations: Sequence[str]) -> None:
        changes = self._database.changes()
        self._database.each(f"DELETE FROM documents WHERE {_IN_ITEM}", zip(locations))
        self._revise(changes)

    def everything(self) -> Iterator[Document]:
        with self._database.transaction():
            copies = collisions(self._database).copies
            for batch in rows.batches(self._database, 1, rows.LAST_NUMBER):
                yield from (document for number, document in batch.items() if number not in copies)

    def documents_at(self, location: str) -> list[Document]:
        numbers = self._database.rows(f"SELECT number FROM documents WHERE {_IN_ITEM}", location)
        return list(rows.documents(self._database, [number for (number,) in numbers]).values())

    def count(self) -> int:
        with self._database.transaction():
            return self._database.value("SELECT count(*) FROM documents") - len(collisions(self._database).copies)

    def commit(self, progress: Progress, *, finished: bool) -> None:
        if self._saved:
            from repository.index.whoosh.inversion import SegmentBuilder

            if self._builder is None:
                self._builder, self._behind_since = SegmentBuilder(), time.monotonic()
            self._builder.add(self._saved)
            self._saved = None
        overdue = time.monotonic() - self._behind_since > _MAX_SECONDS_BEHIND
        if self._builder and (finished or overdue or self._builder.weight >= segments.FULL):
            builder, self._builder = self._builder, None
            self._segments.add(builder)
        if finished:
            with repairing(self._database.folder):
                self._segments.heal(progress, thorough=not self._checked)
                self._segments.purge(progress)
            self._checked = True

    def rebuild(self, progress: Progress) -> None:
        self._segments.rebuild(progress)

    def _delete_replaced(self, items: Sequence[Item], newest: int) -> None:
        """What an item held before has a number from before its first part. All of it goes with the last part."""
        before = {i.location: self._begun_after.pop(i.location) if i.continued else newest for i in items}
        self._begun_after |= {item.location: before[item.location] for item in items if item.more}
        self._database.each(
            f"DELETE FROM documents WHERE id = {TEXT} AND coalesce(item, id) = {TEXT} AND +number <= ?",
            ((d.id, i.location, before[i.location]) for i in items if i.more or i.keep for d in i.documents),
        )
        self._database.each(
            f"DELETE FROM documents WHERE {_IN_ITEM} AND +number <= ?2",
            ((item.location, before[item.location]) for item in items if not (item.more or item.keep)),
        )

    def _revise(self, changes_before: int) -> None:
        if self._database.changes() != changes_before:
            self._database.rows("UPDATE state SET revision = lower(hex(randomblob(8)))")
