"""Turns records, from JSON, a spreadsheet or a bibliography, into documents."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain, islice
from typing import Any

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.fields import make_fields
from repository.logins import mask_logins, without_login
from repository.readers import secrets
from repository.readers.columns import Columns, field_key, holds_passwords, other_fields
from repository.readers.dates import is_ambiguous, is_day_first, publication_date
from repository.readers.ids import Ids
from repository.readers.plain.message_zones import looks_like_message, message_zones, subject_zones
from repository.readers.raw import MAX_BYTES, NoRecords, RawDocument, as_title, too_large
from repository.readers.records import exported
from repository.readers.zones import address_zones, common_zones, merged

TEXT_NAMES = ("text", "fulltext", "body", "content", "contents", "pagecontent", "abstract", "texto", "message")
REMARK_NAMES = ("description", "summary", "snippet", "review", "comment", "comments", "notes", "note")
"""These hold the text where no better column does. A table of numbers may have one too."""
_ID_NAMES = ("id", "docid", "documentid")
_TITLE_NAMES = ("title", "subject", "headline", "título", "titulo", "títol", "name")
_URL_NAMES = ("url", "link")
_DATE_NAMES = ("date", "published", "publishedat", "publicationdate", "created", "createdat", "timestamp", "fecha")
_YEAR_NAMES = ("year", "publicationyear", "pubyear", "año")
_PLACE = re.compile(r"\w+://|/|[A-Za-z]:\\")
_AMBIGUOUS = "the date {} can be read two ways, so such dates are left out: write them as YYYY-MM-DD"
_LOOK_AHEAD = 1000
_LOOK_AHEAD_CHARACTERS = 10_000_000

Record = Mapping[str, Any]
Placed = tuple[str, Record | str]
"""Where a record stands in its file, as in "line 3", and the record, or the reason why it is unreadable."""


def text_names(text_column: str | None) -> tuple[str, ...]:
    return (field_key(text_column),) if text_column else TEXT_NAMES + REMARK_NAMES


def no_text_column(names: Iterable[str], text_column: str | None) -> NoRecords:
    listed = ", ".join(as_title(name)[:40] for name in islice(filter(None, names), 20))
    if text_column:
        return NoRecords(f'no column "{text_column}" among: {listed}')
    return NoRecords(f"no text column: give --text-column with one of: {listed}")


def left_out_for_passwords(raw: RawDocument) -> Iterator[Skipped]:
    if raw.share.is_first:
        yield Skipped(raw.id, "it has a column of passwords: name the file itself to read it", secrets.KIND)


def documents(raw: RawDocument, placed: Iterable[Placed], type: str = "record") -> Iterator[Document | Skipped]:
    """A document for each record. The first records tell whether there is a text field, and the dates' order.

    Every share of a file goes through all of its records, so that each gives them the same ids.
    """
    placed, wanted = iter(placed), text_names(raw.text_column)
    first = _first(placed)
    sample = [record for _, record in first if not isinstance(record, str)]
    if not raw.named and holds_passwords([record for record in sample if exported.MARK not in record]):
        yield from left_out_for_passwords(raw)
        return
    if not sample:
        raise NoRecords(f"no records: {first[0][0]}: {first[0][1]}" if first else "no records")
    names = dict.fromkeys(chain.from_iterable(sample))
    if {*wanted, exported.MARK, *(() if raw.text_column else ("title",))}.isdisjoint(map(field_key, names)):
        raise no_text_column(names, raw.text_column)
    day_first = is_day_first(Columns(record).take(_DATE_NAMES) for record in sample)

    ids, warns = Ids(), day_first is None
    for number, (place, record) in enumerate(chain(first, placed), 1):
        is_mine, where = raw.share.holds(number), f"{raw.id}, {place}"
        try:
            if isinstance(record, str):
                raise UnreadableError(record)
            # Anyone can attach a file, so only one of the user's own may bring its sources, identities and marks.
            is_export, columns = exported.MARK in record and not raw.member, Columns(record)
            stated, date = without_login(columns.take(_ID_NAMES)), columns.take(_DATE_NAMES)
            # An export's ids are unique only within their sources, which it keeps.
            own = None if is_export and stated and record.get("source") else ids.unique(stated or str(number))
            if warns and is_ambiguous(date):
                warns = False
                if is_mine:
                    yield Skipped(where, _AMBIGUOUS.format(date))
            if is_mine and is_export:
                yield _restored(record, own)
            elif is_mine and own:
                day = publication_date(date, day_first) or publication_date(_year(columns))
                yield _document(raw, columns, wanted, type, own, day, numbered=own != stated)
        except (UnreadableError, RecursionError) as error:
            if is_mine:
                yield Skipped(where, "nested too deeply" if isinstance(error, RecursionError) else str(error))


def _first(placed: Iterator[Placed]) -> list[Placed]:
    first, size = [], 0
    for place, record in islice(placed, _LOOK_AHEAD):
        first.append((place, record))
        size += 0 if isinstance(record, str) else sum(len(value) for value in record.values() if isinstance(value, str))
        if size > _LOOK_AHEAD_CHARACTERS:
            break
    return first


def _document(
    raw: RawDocument, columns: Columns, wanted: tuple[str, ...], type: str, own: str, day: str, *, numbered: bool
) -> Document:
    title, text = columns.peek(_TITLE_NAMES), mask_logins(columns.take(wanted))
    if not (text or title or (not numbered and columns.has(wanted))):
        raise UnreadableError("no text")
    if len(text) > MAX_BYTES:
        raise too_large()
    columns.take(_TITLE_NAMES)
    title = as_title(mask_logins(title) if columns.has(_TITLE_NAMES) else opening_words(text))
    location = columns.take(_URL_NAMES)
    if not location and _PLACE.match(columns.peek(("location",))):  # else it is a town
        location = columns.take(("location",))
    fields = make_fields(other_fields(columns.rest)) if columns.rest else {}
    is_message = looks_like_message(text)
    zones = message_zones(text, " ".join(fields.get("author", ())), title) if is_message else []
    return Document(
        f"{raw.member}#{own}" if raw.member else own,
        title,
        text,
        without_login(location) or raw.location,
        type=type,
        date=day,
        fields=fields,
        zones=merged(zones + common_zones(text)),
        title_zones=merged([*address_zones(title), *(subject_zones(title) if is_message or ":" in title[:4] else ())]),
        parent=raw.parent,
        numbered=numbered or raw.numbered,
        reader=raw.reader,
    )


def _year(columns: Columns) -> str:
    """A column such as "Year" stays a field if it holds no date, as a pupil's year does not."""
    return columns.take(_YEAR_NAMES) if publication_date(columns.peek(_YEAR_NAMES)) else ""


def opening_words(text: str, most: int = 80) -> str:
    line = text[: most + 1].partition("\n")[0]
    return line if len(line) <= most else f"{line.rpartition(' ')[0] or line[:most]}…"


def _restored(record: Record, own: str | None) -> Document:
    document = exported.restored(record)
    return replace(document, id=own or without_login(document.id), location=without_login(document.location))
