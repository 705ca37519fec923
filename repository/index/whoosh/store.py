"""Puts documents into the store, and their words into the index."""

import time
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any

from repository.documents import Document
from repository.index.whoosh import segments
from repository.index.whoosh.rows import LAST_NUMBER, batches, collisions
from repository.progress import Progress
from repository.store.database import TEXT, Database
from repository.store.locks import repairing
from repository.store.manifest import Item

if TYPE_CHECKING:
    from repository.index.whoosh.postings import Prepared, SegmentBuilder

_MAX_SECONDS_BEHIND = 15


def prepare(documents: Sequence[Document]) -> "Prepared":
    from repository.index.whoosh import postings

    return postings.prepare(documents)


class LocalStore:
    """A `writer.DocumentStore`."""

    def __init__(self, database: Database) -> None:
        self.prepare: Callable[[Sequence[Document]], Any] = prepare
        self._database = database
        self._segments = segments.Segments(database)
        self._builder: SegmentBuilder | None = None
        self._saved: tuple[range, Prepared] | None = None
        self._behind_since = 0.0
        self._begun_after: dict[str, int] = {}
        self._checked = False
        self._opened_at = self._revision()

    def put(self, items: Sequence[Item], prepared: "Prepared") -> None:
        self._saved = None
        newest = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = 'documents'") or 0
        # What an item held before is what has a number from before its first part.
        before = {i.location: self._begun_after.pop(i.location) if i.continued else newest for i in items}
        self._begun_after |= {item.location: before[item.location] for item in items if item.more}
        changes = self._database.changes()
        self._database.each(
            f"DELETE FROM documents WHERE id = {TEXT} AND item = {TEXT} AND number <= ?",
            ((d.id, i.location, before[i.location]) for i in items if i.more or i.keep for d in i.documents),
        )
        self._database.each(
            f"DELETE FROM documents WHERE item = {TEXT} AND number <= ?",
            ((item.location, before[item.location]) for item in items if not (item.more or item.keep)),
        )

        held = [(item.location, document) for item in items for document in item.documents]
        numbers = range(newest + 1, newest + 1 + len(held))
        self._database.each(
            f"INSERT INTO documents VALUES (?{f', {TEXT}' * 8})",
            (
                (number, item, d.id, d.title, d.location, d.source, d.type, language, d.date)
                for number, (item, d), language in zip(numbers, held, prepared.languages, strict=True)
            ),
        )
        texts = ((number, d.text, d.html) for number, (_, d) in zip(numbers, held, strict=True))
        self._database.each(f"INSERT INTO texts VALUES (?, {TEXT}, {TEXT})", texts)
        self._database.each("INSERT INTO words VALUES (?, ?)", zip(numbers, prepared.words, strict=True))
        self._revise(changes)
        self._saved = (numbers, prepared) if held else None

    def delete(self, locations: Sequence[str]) -> None:
        changes = self._database.changes()
        self._database.each(f"DELETE FROM documents WHERE item = {TEXT}", zip(locations))
        self._revise(changes)

    def everything(self) -> Iterator[Document]:
        with self._database.transaction():
            copies = collisions(self._database).copies
            for numbers, documents in batches(self._database, 1, LAST_NUMBER):
                yield from (each for number, each in zip(numbers, documents, strict=True) if number not in copies)

    def count(self) -> int:
        with self._database.transaction():
            return self._database.value("SELECT count(*) FROM documents") - len(collisions(self._database).copies)

    def commit(self, progress: Progress, *, finished: bool) -> None:
        if self._saved:
            from repository.index.whoosh.postings import SegmentBuilder

            (numbers, prepared), self._saved = self._saved, None
            if self._builder and not self._builder.fits(len(numbers)):
                self._flush(progress)
            if self._builder is None:
                self._builder, self._behind_since = SegmentBuilder(), time.monotonic()
            self._builder.add(numbers, prepared)
        overdue = time.monotonic() - self._behind_since > _MAX_SECONDS_BEHIND
        if self._builder and (finished or overdue or self._builder.weight >= segments.FULL):
            self._flush(progress)
        if finished:
            with repairing(self._database.folder):
                self._segments.heal(progress, thorough=not self._checked)
            self._checked = True
            if self._revision() != self._opened_at:
                self._segments.prune(progress)
                self._database.shrink()

    def rebuild(self, progress: Progress) -> None:
        def store_words(numbers: Sequence[int], prepared: "Prepared") -> None:
            with self._database.transaction(write=True):
                changes = self._database.changes()
                rows = zip(prepared.words, numbers, strict=True)
                self._database.each("UPDATE words SET words = ?1 WHERE number = ?2 AND words != ?1", rows)
                self._revise(changes)

        self._segments.reindex(1, LAST_NUMBER, progress, store_words)

    def _flush(self, progress: Progress) -> None:
        builder, self._builder = self._builder, None
        assert builder is not None
        self._segments.add(builder)
        self._segments.merge(progress)

    def _revision(self) -> str:
        return self._database.value("SELECT revision FROM state")

    def _revise(self, changes_before: int) -> None:
        if self._database.changes() != changes_before:
            self._database.rows("UPDATE state SET revision = lower(hex(randomblob(8)))")
