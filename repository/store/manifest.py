"""What a collection knows of its sources: their settings, the state of each file or page, and what was skipped."""

import json
import os
import time
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from repository.documents import Document, Skipped
from repository.store.database import TEXT, Database

SOURCE_NUMBER = f"(SELECT number FROM sources WHERE name = {TEXT})"
_SKIPS = "FROM skipped JOIN items ON items.location = item JOIN sources ON sources.number = items.source"
_INSERT_SKIP = f"INSERT INTO skipped (item, location, reason, kind) VALUES ({TEXT}, {TEXT}, {TEXT}, {TEXT})"


@dataclass(frozen=True)
class Source:
    """A folder, a file, a crawl, or anything else that documents were added from."""

    name: str
    """An absolute path or a URL."""
    kind: str
    """`update` reads "files" and "crawl" again, and leaves other kinds as they are."""
    settings: dict[str, Any] = field(default_factory=dict)
    updated: float | None = None
    """When it was last read to its end, in seconds since 1970."""


@dataclass(frozen=True)
class Item:
    """A file or a page as it was just read. It replaces all that its location held."""

    location: str
    signature: str = ""
    """Whatever tells its source later that it is unchanged, such as an ETag."""
    documents: Sequence[Document] = ()
    skipped: Sequence[Skipped] = ()
    keep: bool = False
    """It could not be read this time: the documents that it had stay."""
    more: bool = False
    """It is long, and further items with this location follow."""
    continued: bool = False
    """It follows one that said `more`."""


class SkipInItem(NamedTuple):
    """Something that was skipped, with the file or page that holds it."""

    location: str
    item: str
    signature: str
    source: str


class Manifest:
    """Reads and writes the tables of sources and items. They stay on this machine, wherever the documents are kept."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def sources(self) -> list[Source]:
        rows = self._database.rows("SELECT name, kind, settings, updated FROM sources ORDER BY name")
        return [Source(name, kind, json.loads(settings), updated) for name, kind, settings, updated in rows]

    def save(self, source: Source) -> None:
        """Adds a source, or changes its kind and settings."""
        self._database.rows(
            f"INSERT INTO sources (name, kind, settings) VALUES ({TEXT}, {TEXT}, {TEXT}) "
            "ON CONFLICT (name) DO UPDATE SET kind = excluded.kind, settings = excluded.settings",
            source.name,
            source.kind,
            json.dumps(source.settings),
        )

    def finish(self, source: str) -> None:
        """Notes that the source has just been read to its end."""
        self._database.rows(f"UPDATE sources SET updated = ? WHERE name = {TEXT}", time.time(), source)

    def signatures(self, source: str) -> dict[str, str]:
        """The signature of each of the source's files or pages, by location."""
        sql = f"SELECT location, signature FROM items WHERE source = {SOURCE_NUMBER}"
        return dict(self._database.rows(sql, source))

    def count(self, source: str) -> int:
        return int(self._database.value(f"SELECT total(documents) FROM items WHERE source = {SOURCE_NUMBER}", source))

    def skipped(self) -> list[Skipped]:
        rows = self._database.rows("SELECT location, reason, kind FROM skipped ORDER BY item")
        return [Skipped(*row) for row in rows]

    def skipped_counts(self, sources: Container[str]) -> Counter[str]:
        """How many things of each kind are skipped in these sources."""
        counts: Counter[str] = Counter()
        for source, kind, count in self._database.rows(f"SELECT name, skipped.kind, count(*) {_SKIPS} GROUP BY 1, 2"):
            if source in sources:
                counts[kind] += count
        return counts

    def skips_of_kind(self, kind: str) -> list[SkipInItem]:
        sql = f"SELECT skipped.location, item, signature, name {_SKIPS} WHERE skipped.kind = {TEXT}"
        return list(map(SkipInItem._make, self._database.rows(sql, kind)))

    def signature(self, location: str) -> str | None:
        return self._database.value(f"SELECT signature FROM items WHERE location = {TEXT}", location)

    def has(self, location: str) -> bool:
        return self.signature(location) is not None

    def refuse(self, location: str, skip: Skipped) -> None:
        """Notes that one of an item's documents could not be kept after all."""
        self._database.rows(_INSERT_SKIP, location, skip.location, skip.reason, skip.kind)
        self._database.rows(f"UPDATE items SET documents = documents - 1 WHERE location = {TEXT}", location)

    def invalidate(self, source: str) -> None:
        """Marks every file of the source as changed."""
        self._database.rows(f"UPDATE items SET signature = '' WHERE source = {SOURCE_NUMBER}", source)

    def invalidate_if_skipped(self, location: str) -> None:
        """Marks a file as changed if anything of it was skipped."""
        self._database.rows(
            f"UPDATE items SET signature = '' WHERE location = {TEXT} AND location IN (SELECT item FROM skipped)",
            location,
        )

    def hand_over(self, inner: str, outer: str) -> None:
        """Moves the files under the inner source's path from the outer source to it."""
        self._database.rows(
            f"UPDATE items SET source = {SOURCE_NUMBER} WHERE +source = {SOURCE_NUMBER} AND location >= {TEXT} "
            f"AND location < {TEXT} AND (location = {TEXT} OR location >= {TEXT})",
            *(inner, outer, inner, inner + chr(ord(os.sep) + 1), inner, inner + os.sep),
        )

    # The Writer calls the rest, in step with the documents.

    def record(self, sources: Sequence[str], items: Sequence[Item]) -> None:
        self._database.each(
            f"INSERT INTO items VALUES ({TEXT}, {SOURCE_NUMBER}, {TEXT}, ?) ON CONFLICT (location) DO UPDATE SET "
            "source = excluded.source, signature = excluded.signature, documents = excluded.documents + documents * ?",
            # An item gets its signature only with its last part, so one that was cut short is read again.
            (
                (i.location, source, "" if i.more else i.signature, len(i.documents), i.keep or i.continued)
                for source, i in zip(sources, items, strict=True)
            ),
        )
        self._database.each(
            f"DELETE FROM skipped WHERE item = {TEXT}", ([i.location] for i in items if not i.continued)
        )
        skips = ((item.location, skip.location, skip.reason, skip.kind) for item in items for skip in item.skipped)
        self._database.each(_INSERT_SKIP, skips)

    def forget(self, locations: Iterable[str]) -> None:
        self._database.each(f"DELETE FROM items WHERE location = {TEXT}", zip(locations))

    def drop(self, source: str) -> None:
        self._database.rows(f"DELETE FROM sources WHERE name = {TEXT}", source)
