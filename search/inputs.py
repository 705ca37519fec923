"""Tells what a file that `cluster` is given holds: a result list, records, a table, or documents. Runs in a worker."""

from collections.abc import Iterable
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers import formats
from repository.readers.charsets import storable
from repository.readers.columns import field_key
from repository.readers.raw import RawDocument
from repository.readers.records import delimited, json, references
from repository.readers.records.csv_rows import Row, csv_rows, usual_width
from repository.readers.records.numbers import number
from repository.readers.records.record_documents import TEXT_NAMES

if TYPE_CHECKING:  # it loads NumPy, which documents do without
    from repository.readers.records.table import Table

MAX_CHARACTERS = 500_000_000
"""Of all the documents of one answer: they are held in memory."""
WORKBOOKS = ("xls", "xlsx", "ods")
_PROSE_WORDS = 8


class InputFile(NamedTuple):
    path: Path
    text_column: str | None
    data: bytes | None
    """The content of a pipe, which a worker cannot open."""
    is_alone: bool
    """Whether it is the only path."""


@dataclass(frozen=True)
class Contents:
    found: list[Document | Skipped]
    is_answer: bool = False
    """Whether it is a result list or records, which are grouped apart from other files."""
    query: str = ""


def read_input(file: InputFile) -> "Contents | Table | None":
    """None for a file of ordinary documents, which is left to be read as `add` reads it."""
    with formats.opened(file.path, file.text_column, named=True, data=file.data) as (reader, raw):
        if reader == "json":
            return _result_list(raw)
        if reader == "delimited":
            return _sheet(raw)
        if reader == "npy":
            from repository.readers.records.npy import read_array

            return read_array(raw.stream)
        # These may be data or a document. One document makes no groups, so alone they must be sound as data.
        with nullcontext() if file.is_alone else suppress(UnreadableError):
            if reader == "text" and (data := _data_in_text(raw)):
                return data
            if reader in WORKBOOKS and (table := _table_in_workbook(raw)):
                return table
        may_be_records = reader in ("jsonl", *WORKBOOKS)
        if file.data is None and not may_be_records:
            return None
        found = _within_limit(formats.read(reader, raw))
        has_records = any(isinstance(each, Document) and each.type == "record" for each in found)
        return Contents(found, is_answer=reader == "jsonl" or (may_be_records and has_records))


def check_size(characters: int) -> None:
    if characters > MAX_CHARACTERS:
        raise UnreadableError(f"over {MAX_CHARACTERS:,} characters: use `alphacut add`, then search")


def _within_limit(found: Iterable[Document | Skipped]) -> list[Document | Skipped]:
    kept, size = [], 0
    for each in found:
        size += len(each.text) if isinstance(each, Document) else 0
        check_size(size)
        kept.append(each)
    return kept


def _result_list(raw: RawDocument) -> Contents:
    value = json.load(raw)
    if not (isinstance(value, dict) and "documents" in value):
        return Contents(_within_limit(json.documents_in(raw, value)), is_answer=True)
    found = json.documents_in(raw, value) if value["documents"] != [] else ()
    # A result has its URL for a location, or none.
    found = (replace(each, location="") if each.location == raw.location else each for each in found)
    return Contents(_within_limit(found), is_answer=True, query=storable(str(value.get("query") or "")))


def _sheet(raw: RawDocument) -> "Contents | Table":
    separator, rows = csv_rows(raw)
    top = list(islice(rows, delimited.TOP_ROWS))
    if raw.text_column or _holds_records(top):
        return Contents(_within_limit(delimited.documents_in(raw, chain(top, rows))), is_answer=True)
    from repository.readers.records.table import read_table

    return read_table(separator, chain(top, rows))


def _table_in_workbook(raw: RawDocument) -> "Table | None":
    """The fullest sheet, if it is a table of numbers."""
    from repository.readers.office import workbook
    from repository.readers.records.table import read_table

    sheet, others = workbook.main_sheet(raw)
    if not sheet or raw.text_column or not _has_numbers(top := sheet.rows[: delimited.TOP_ROWS]) or _holds_records(top):
        return None
    table = read_table(",", iter(sheet.rows))
    note = f'Only the sheet "{sheet.name}" is grouped, not: {", ".join(others)}.'
    return replace(table, notes=(*table.notes, note)) if others else table


def _has_numbers(top: list[Row]) -> bool:
    return 2 * sum(any(number(cell) is not None for cell in row.cells) for row in top) > len(top)


def _holds_records(top: list[Row]) -> bool:
    """Whether the sheet is a bibliography or has a text column. Brief remarks beside columns of numbers are not one."""
    if top and references.is_header(top[0].cells):
        return True
    if (found := delimited.header_with_text(top, None)) is None:
        return False
    header, body = top[found[0]].cells, top[found[0] + 1 :]
    columns = [[row.cells[at] for row in body if at < len(row.cells) and row.cells[at]] for at in range(len(header))]
    numeric = [2 * sum(number(cell) is not None for cell in column) > len(column) for column in columns]
    if numeric[found[1]]:
        return False
    measures = sum(is_numeric and field_key(name) != "id" for name, is_numeric in zip(header, numeric, strict=True))
    words = sum(len(cell.split()) for cell in columns[found[1]])
    return field_key(header[found[1]]) in TEXT_NAMES or measures < 2 or words >= _PROSE_WORDS * len(body)


def _data_in_text(raw: RawDocument) -> "Contents | Table | None":
    first = next(filter(None, map(str.strip, raw.lines())), "")
    if first in ("{", "[") or first.startswith(('{"', "[{")):
        return _result_list(raw)
    top = list(islice(csv_rows(raw)[1], delimited.TOP_ROWS))
    width = usual_width(top)
    even = [row for row in top if len(row.cells) == width]
    is_table = len(even) > max(2, len(top) / 2) and _has_numbers(even)
    return _sheet(raw) if raw.text_column or is_table or (width > 1 and _holds_records(top)) else None
