"""Writes and reads the stored documents."""

import hashlib
import json
import struct
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import Any, Final, NamedTuple

import zstandard

from repository.batching import batched_by_size
from repository.documents import Document, Entry, Fields, Zone
from repository.errors import AlphacutError
from repository.store.database import RUINED, TEXT, Database

LAST_NUMBER = 2**63 - 1
_ENTRY = "d.id, title, coalesce(location, d.id), uid, d.type, language, date, d.parent, fields"
_AS_READ = "id", "title", "source", "type", "date", "parent", "reader"
_AS_READ_OF = attrgetter(*_AS_READ)
_PLAIN = *_AS_READ, "language", "uid"
"""The attributes of a document that are columns as they are."""
_DOCUMENT = (
    f"text, html, zones, fields, numbered, coalesce(location, d.id), {', '.join(f'd.{name}' for name in _PLAIN)}"
)
_ZONE = struct.Struct("<IIB?")  # its start, its end, its kind, and whether it lies in the title
_ZONE_KINDS: Final = "heading", "quoted", "boilerplate"
BATCH_CHARACTERS = 1_000_000
_BATCH_DOCUMENTS = 5000


class Packed(NamedTuple):
    """A document's rows, less what only the collection can give it."""

    id: str
    in_documents: tuple[object, ...]
    in_texts: tuple[int, bytes, bytes, bytes]


def pack(documents: Sequence[Document], languages: Sequence[str]) -> list[Packed]:
    of_text, of_markup = zstandard.ZstdCompressor(), zstandard.ZstdCompressor(level=1)  # markup packs well even so
    packed = []
    for each, language in zip(documents, languages, strict=True):
        title, text, html = (part.encode("utf-8", "surrogatepass") for part in (each.title, each.text, each.html))
        digest = hashlib.sha1(b"\0".join((title, text)), usedforsecurity=False).digest()
        fields = json.dumps(each.fields, ensure_ascii=False, separators=(",", ":")) if each.fields else ""
        zones = _packed_zones(each.zones, False) + _packed_zones(each.title_zones, True)
        columns = digest, int(each.numbered), _unless(each.id, each.location), fields, language, *_AS_READ_OF(each)
        texts = len(each.text), text and of_text.compress(text), html and of_markup.compress(html), zones
        packed.append(Packed(each.id, columns, texts))
    return packed


def insert(
    database: Database, numbers: Sequence[int], items: Sequence[str], uids: Sequence[str], packed: Sequence[Packed]
) -> None:
    """Stores each document under its number and uid, as a part of the item at that location."""
    rows = list(zip(numbers, items, uids, packed, strict=True))
    database.each(
        "INSERT INTO documents (number, item, uid, digest, numbered, location, fields, language, "
        f"{', '.join(_AS_READ)}) VALUES (?, {TEXT}, {TEXT}, ?, ?{f', {TEXT}' * (3 + len(_AS_READ))})",
        ((number, _unless(own.id, item), uid, *own.in_documents) for number, item, uid, own in rows),
    )
    database.each("INSERT INTO texts VALUES (?, ?, ?, ?, ?)", ((number, *own.in_texts) for number, _, _, own in rows))


def documents(database: Database, numbers: Sequence[int]) -> dict[int, Document]:
    """Those of the documents that exist, by number."""
    decompressor = zstandard.ZstdDecompressor()

    def expanded(data: bytes) -> str:
        return decompressor.decompress(data).decode("utf-8", "surrogatepass") if data else ""

    found = {}
    try:
        for row in _select(database, _DOCUMENT, "documents AS d JOIN texts USING (number)", numbers):
            number, text, html, spans, fields, numbered, location, *plain = row
            found[number] = Document(
                text=expanded(text),
                html=expanded(html),
                location=location,
                zones=_zones(spans, False),
                title_zones=_zones(spans, True),
                fields=_fields(fields),
                numbered=bool(numbered),
                **dict(zip(_PLAIN, plain, strict=True)),
            )
    except (zstandard.ZstdError, ValueError, IndexError, struct.error) as error:
        raise AlphacutError(f"Cannot use {database.path}: a text in it is damaged. {RUINED}") from error
    return found


def entries(database: Database, words: dict[int, bytes], shown_ids: dict[int, str]) -> dict[str, Entry]:
    """An entry, by key, for each document that `words` has and that exists."""
    found = {}
    for row in _select(database, _ENTRY, "documents AS d", sorted(words)):
        number, own, title, location, uid, type, language, date, parent, fields = row
        key, shown = str(number), shown_ids.get(number, own)
        found[key] = Entry(
            key, shown, title, location, words[number], uid, type, language, date, parent, _fields(fields)
        )
    return found


def batches(database: Database, first: int, last: int) -> Iterator[dict[int, Document]]:
    """A range of the documents by number, about a megabyte of text at a time."""
    sizes = f"SELECT number, characters FROM texts WHERE number BETWEEN ? AND ? LIMIT {_BATCH_DOCUMENTS}"
    while rows := database.rows(sizes, first, last):
        for batch in batched_by_size(rows, lambda row: row[1], BATCH_CHARACTERS):
            yield documents(database, [number for number, _ in batch])
        first = rows[-1][0] + 1


def _select(database: Database, columns: str, tables: str, numbers: Sequence[int]) -> list[Any]:
    """The number and the columns of each document that exists, in the order given."""
    wanted = f"json_each({TEXT}) AS wanted CROSS JOIN {tables}"
    return database.rows(f"SELECT number, {columns} FROM {wanted} WHERE d.number = value", json.dumps(numbers))


def _unless(same: str, value: str) -> str | None:
    return None if value == same else value


def _packed_zones(zones: Sequence[Zone], in_title: bool) -> bytes:
    return b"".join([_ZONE.pack(start, end, _ZONE_KINDS.index(kind), in_title) for start, end, kind in zones])


def _zones(packed: bytes, in_title: bool) -> tuple[Zone, ...]:
    rows = _ZONE.iter_unpack(packed)
    return tuple([Zone(start, end, _ZONE_KINDS[kind]) for start, end, kind, where in rows if where == in_title])


def _fields(stored: str) -> Fields:
    return {name: tuple(values) for name, values in json.loads(stored).items()} if stored else {}
