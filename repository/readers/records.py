"""Turns records, from JSON or a spreadsheet, into documents, and documents into the records of an export."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, fields, replace
from functools import lru_cache
from itertools import chain, islice
from typing import Any

from repository.documents import Document, Skipped, document_from_json
from repository.errors import UnreadableError
from repository.readers.dates import is_day_first, iso_date
from repository.readers.ids import Ids as Ids
from repository.readers.raw import MAX_BYTES, NoRecords, RawDocument, as_title, storable, too_large

EXPORT_VERSION = 2
_EXPORT_MARK = "alphacut"  # other files mean other things by "type", "source" or "language"

TEXT_NAMES = ("text", "fulltext", "body", "content", "contents", "pagecontent", "abstract", "texto", "message")
REMARK_NAMES = ("description", "summary", "snippet", "review", "comment", "comments", "notes", "note")
"""These hold the text where no better column does. A table of numbers may have one too."""
_ID_NAMES = ("id", "docid", "documentid")
_TITLE_NAMES = ("title", "subject", "headline", "título", "titulo", "títol", "name")
_URL_NAMES = ("url", "link")
_DATE_NAMES = ("date", "published", "publishedat", "created", "createdat", "timestamp", "fecha")
_PLACE = re.compile(r"\w+://|/|[A-Za-z]:\\")
_LOOK_AHEAD = 1000
_LOOK_AHEAD_CHARACTERS = 10_000_000

Record = Mapping[str, Any]
Placed = tuple[str, Record | str]
"""Where a record stands in its file, as in "line 3", and the record, or the reason why it is unreadable."""


def as_record(document: Document) -> dict[str, Any]:
    """The record from which the JSONL reader restores every field."""
    return {**asdict(document), _EXPORT_MARK: EXPORT_VERSION}


@lru_cache(4096)
def field_key(name: str) -> str:
    """Names of fields and columns compare without case, spaces or punctuation."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name


def text_names(text_column: str | None) -> tuple[str, ...]:
    return (field_key(text_column),) if text_column else TEXT_NAMES + REMARK_NAMES


def no_text_column(names: Iterable[str], text_column: str | None) -> UnreadableError:
    listed = ", ".join(as_title(name)[:40] for name in islice(filter(None, names), 20))
    if text_column:
        return NoRecords(f'no column "{text_column}" among: {listed}')
    return NoRecords(f"no text column: give --text-column with one of: {listed}")


def documents(raw: RawDocument, placed: Iterable[Placed]) -> Iterator[Document | Skipped]:
    """A document for each record. The first records tell whether there is a text field, and the dates' order."""
    placed, wanted = iter(placed), text_names(raw.text_column)
    first = _first(placed)
    sample = [_keyed(record) for _, record in first if not isinstance(record, str)]
    if not sample:
        raise UnreadableError(f"no records: {first[0][0]}: {first[0][1]}" if first else "no records")
    enough = (*wanted, _EXPORT_MARK, *(() if raw.text_column else ("title",)))
    if not any(name in record for record in sample for name in enough):
        names = (name for _, record in first if not isinstance(record, str) for name in record)
        raise no_text_column(dict.fromkeys(names), raw.text_column)
    day_first = is_day_first(_field(record, _DATE_NAMES) for record in sample)

    ids, told = Ids(), False
    for number, (place, record) in enumerate(chain(first, placed), 1):
        try:
            if isinstance(record, str):
                raise UnreadableError(record)
            keyed = _keyed(record)
            document = _restored(keyed) if _EXPORT_MARK in keyed else _document(keyed, wanted, day_first, raw)
            if len(document.text) > MAX_BYTES:
                raise too_large()
        except UnreadableError as error:
            yield Skipped(f"{raw.location}, {place}", str(error))
            continue
        if not (document.date or told) and iso_date(date := _field(keyed, _DATE_NAMES), day_first=True):
            told = True
            reason = f"the date {date} can be read two ways, so such dates are left out: write them as YYYY-MM-DD"
            yield Skipped(f"{raw.location}, {place}", reason)
        # The ids of an export are unique only within their sources, which it keeps.
        name = document.id if document.source and document.id else ids.unique(document.id or str(number))
        yield document if name == document.id else replace(document, id=name)


def _first(placed: Iterator[Placed]) -> list[Placed]:
    first, size = [], 0
    for place, record in islice(placed, _LOOK_AHEAD):
        first.append((place, record))
        size += 0 if isinstance(record, str) else sum(len(value) for value in record.values() if isinstance(value, str))
        if size > _LOOK_AHEAD_CHARACTERS:
            break
    return first


def _keyed(record: Record) -> Record:
    keyed = {field_key(name): value for name, value in record.items()}
    return keyed if len(keyed) == len(record) else {**keyed, **record}  # "id" wins over "_id"


def _field(record: Record, names: tuple[str, ...]) -> str:
    for name in names:
        if name in record and (value := _as_text(record[name]).strip()):
            return value
    return ""


def _as_text(value: object) -> str:
    if isinstance(value, str):
        return storable(value.replace("\r\n", "\n") if "\r" in value else value)
    if isinstance(value, list | dict):
        return "\n".join(map(_as_text, value.values() if isinstance(value, dict) else value))
    return "" if value is None else str(value)


def _document(record: Record, wanted: tuple[str, ...], day_first: bool | None, raw: RawDocument) -> Document:
    name, text, title = _field(record, _ID_NAMES), _field(record, wanted), _field(record, _TITLE_NAMES)
    if not (text or title or (name and any(key in record for key in wanted))):
        raise UnreadableError("no text")
    if not any(key in record for key in _TITLE_NAMES):
        title = opening_words(text)
    location = _field(record, ("location",))  # may be a town
    location = _field(record, _URL_NAMES) or (location if _PLACE.match(location) else raw.location)
    date = _field(record, _DATE_NAMES)
    return Document(name, as_title(title), text, location, type="record", date=date and iso_date(date, day_first))


def opening_words(text: str, most: int = 80) -> str:
    line = text[: most + 1].partition("\n")[0]
    return line if len(line) <= most else f"{line.rpartition(' ')[0] or line[:most]}…"


def _restored(record: Record) -> Document:
    if record[_EXPORT_MARK] not in range(1, EXPORT_VERSION + 1):
        raise UnreadableError("exported by a newer alphacut")
    known = {field.name: record[field.name] for field in fields(Document) if field.name in record}
    try:
        document = document_from_json({"id": "", "title": "", "text": ""} | known)
    except (TypeError, AttributeError):
        raise UnreadableError("a field of an exported record has the wrong type") from None
    texts = {name: getattr(document, name) for name in ("title", "text", "html", "type", "language", "date")}
    paths = document.id, document.location, document.source  # may spell bytes that are not UTF-8
    if not all(isinstance(value, str) for value in (*texts.values(), *paths)):
        raise UnreadableError("a field of an exported record is not a string")
    return replace(document, **{name: storable(value) for name, value in texts.items()})  # type: ignore[arg-type]
