"""Reads stored documents, their words and their metadata."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from repository.documents import Document, qualified_ids
from repository.store.database import Database

LAST_NUMBER = 2**63 - 1
_DOCUMENT = "d.id, title, text, location, source, d.type, language, date, html"
_WANTED = "json_each(CAST(? AS TEXT)) AS wanted CROSS JOIN"
_BATCH_WORD_BYTES = 1_000_000
_BATCH_DOCUMENTS = 2000
_COMPARED_AT_ONCE = 100


@dataclass(frozen=True)
class Collisions:
    """What becomes of the documents that share an id."""

    copies: set[int]
    """Those with the source, id, title and text of an earlier one, as from its export. They count once it goes."""
    shown: dict[str, str]
    """The id to show for each of the others, by key."""


def documents(database: Database, numbers: Sequence[int]) -> dict[int, Document]:
    found = select(database, f"number, {_DOCUMENT}", "documents AS d JOIN texts USING (number)", numbers)
    return {number: Document(*fields) for number, *fields in found}


def select(database: Database, columns: str, tables: str, numbers: Sequence[int]) -> list[Any]:
    """A row for each of the documents that exists, in the order given. The first table must be named `d`."""
    return database.rows(f"SELECT {columns} FROM {_WANTED} {tables} WHERE d.number = value", json.dumps(numbers))


def batches(database: Database, first: int, last: int) -> Iterator[tuple[list[int], list[Document]]]:
    """A range of the documents, about a megabyte of text at a time, with their numbers."""
    sizes = f"SELECT number, length(words) FROM words WHERE number BETWEEN ? AND ? LIMIT {_BATCH_DOCUMENTS}"
    while rows := database.rows(sizes, first, last):
        for numbers in portions(rows):
            found = documents(database, numbers)
            yield list(found), list(found.values())
        first = rows[-1][0] + 1


def portions(sizes: Sequence[tuple[int, int]]) -> Iterator[list[int]]:
    """Divides pairs of a document's number and the bytes that its words take."""
    numbers: list[int] = []
    filled = 0
    for number, size in sizes:
        if numbers and filled + size > _BATCH_WORD_BYTES:
            yield numbers
            numbers, filled = [], 0
        numbers.append(number)
        filled += size
    if numbers:
        yield numbers


def collisions(database: Database) -> Collisions:
    shared = "SELECT id FROM documents GROUP BY id HAVING count(*) > 1"
    rows = database.rows(f"SELECT number, id, source FROM documents WHERE id IN ({shared}) ORDER BY id, item, number")
    copies = set()
    times = Counter(row[1:] for row in rows)
    if alike := sorted(number for number, own, source in rows if times[own, source] > 1):
        seen = set()
        for start in range(0, len(alike), _COMPARED_AT_ONCE):
            for number, document in documents(database, alike[start : start + _COMPARED_AT_ONCE]).items():
                if (mark := hash((document.id, document.source, document.title, document.text))) in seen:
                    copies.add(number)
                seen.add(mark)
    ids = Counter(own for number, own, _ in rows if number not in copies)
    rows = [row for row in rows if row[0] not in copies and ids[row[1]] > 1]
    return Collisions(
        copies, dict(zip((str(row[0]) for row in rows), qualified_ids(row[1:] for row in rows), strict=True))
    )
