"""Reads a workbook: a sheet of records as a CSV is read, and the other sheets as the pages of one document."""

import datetime
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from html import escape

import python_calamine

from repository.documents import PAGE_BREAK, Document, Skipped, Zone
from repository.errors import UnreadableError
from repository.readers.columns import field_key
from repository.readers.office import legacy_office, ooxml, opendocument
from repository.readers.office.embedded import read_embedded
from repository.readers.office.office_document import Converted, office_document, read_misnamed, type_of
from repository.readers.raw import RawDocument
from repository.readers.records import delimited
from repository.readers.records.csv_rows import Row
from repository.readers.records.delimited import TOP_ROWS
from repository.readers.records.record_documents import TEXT_NAMES, left_out_for_passwords
from repository.readers.web.markup import Content, joined

TYPES = ("xls", "xlsx", "ods")
MAX_CELLS_WITH_EXTRAS = 200_000
"""Outside xlsx, comments and charts take a second reading, which needs far more memory for each cell."""
_MAX_PREVIEWED_CELLS = 20_000
_REMARK_WORDS, _REMARK_SHARE = 5, 0.6


@dataclass(frozen=True)
class Worksheet:
    name: str
    rows: list[Row]
    """Those that are not empty. Numbers have a decimal point, and dates are in ISO form."""


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    if (type := type_of(raw)) not in TYPES:
        yield from read_misnamed(raw)
        return
    try:
        sheets = _worksheets(raw)
    except UnreadableError:
        if type == "ods":
            raise
        whole = legacy_office.convert(raw, type)  # it also reads Excel 2 to 4, and early xlsb
        yield office_document(raw, type, whole.metadata.title, joined(whole.parts, PAGE_BREAK), whole)
        return

    if not raw.named and any(delimited.lists_passwords(sheet.rows[:TOP_ROWS]) for sheet in sheets):
        yield from left_out_for_passwords(raw)
        return
    with_records = [sheet for sheet in sheets if _holds_records(sheet, raw.text_column)]
    for sheet in with_records:
        yield from _records(raw, sheet, is_named=len(with_records) > 1)
    extras = _outside_cells(raw, type, sheets)
    pages = []
    for number, sheet in enumerate(sheets):
        beside = extras.parts[number : number + 1 if number + 1 < len(sheets) else None]  # charts come last
        cells = Content() if sheet in with_records else _cells(sheet.rows)
        pages.append(_page(sheet.name, [part for part in (cells, *beside) if part.text]))
    embedded = list(read_embedded(raw))
    if any(page.text for page in pages) or not (with_records or embedded):
        names = [sheet.name for sheet in sheets]
        metadata = replace(extras.metadata, fields={**extras.metadata.fields, "sheets": names})
        title = "" if metadata.title in names else metadata.title
        yield office_document(raw, type, title, joined(pages, PAGE_BREAK), replace(extras, metadata=metadata))
    yield from embedded


def main_sheet(raw: RawDocument) -> tuple[Worksheet | None, list[str]]:
    """The sheet with the most rows, and the names of the others that hold anything. None if it is no workbook."""
    sheets = [sheet for sheet in _worksheets(raw) if sheet.rows] if type_of(raw) in TYPES else []
    raw.stream.seek(0)
    if not sheets:
        return None, []
    fullest = max(sheets, key=lambda sheet: len(sheet.rows))
    return fullest, [sheet.name for sheet in sheets if sheet is not fullest]


def _worksheets(raw: RawDocument) -> list[Worksheet]:
    raw.stream.seek(0)
    try:
        with python_calamine.CalamineWorkbook.from_filelike(raw.stream) as book:
            return [
                Worksheet(name, list(_rows(book.get_sheet_by_name(name, load_merged_cells=False))))
                for name in book.sheet_names
            ]
    except python_calamine.PasswordError as error:
        raise UnreadableError("encrypted") from error
    except python_calamine.CalamineError as error:
        raise UnreadableError(f"damaged: {error}") from error


def _rows(sheet: python_calamine.CalamineSheet) -> Iterator[Row]:
    for line, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        if values.count("") == len(values):  # a stray cell may lie a million rows down
            continue
        cells = [value.strip() if isinstance(value, str) else _spelled(value) for value in values]
        if any(cells):
            yield Row(line, cells)


def _spelled(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as Excel shows it, without the noise of binary fractions
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    return str(value).upper() if isinstance(value, bool) else str(value)


def _holds_records(sheet: Worksheet, text_column: str | None) -> bool:
    """Whether a header names a column of text. A budget's few words under "Notes" make no records."""
    top = sheet.rows[:TOP_ROWS]
    if not text_column and delimited.header_of_references(top) is not None:
        return True
    if (found := delimited.header_with_text(top, text_column)) is None:
        return False
    header, column = found
    filled = [sum(map(bool, row.cells)) for row in top[: header + 1]]
    if header > 2 and max(filled[:-1]) >= filled[-1]:  # a cell amid the data that happens to say "text"
        return False
    texts = [row.cells[column] for row in top[header + 1 :]]
    if text_column or field_key(top[header].cells[column]) in TEXT_NAMES:
        return any(texts)
    # Only a record's text is found by plain words, so the other columns must not hold more of them.
    letters = sum(sum(map(str.isalpha, cell)) for row in top[header + 1 :] for cell in row.cells)
    is_prose = sum(len(text.split()) >= _REMARK_WORDS for text in texts) > len(texts) / 2
    return is_prose and sum(map(len, texts)) > _REMARK_SHARE * letters


def _records(raw: RawDocument, sheet: Worksheet, is_named: bool) -> Iterator[Document | Skipped]:
    """`is_named` puts the sheet's name in the ids, so that those of several sheets do not collide."""
    for found in delimited.documents_in(raw, iter(sheet.rows)):
        if isinstance(found, Document):
            holder = f"{raw.member}#" if raw.member else ""
            name = f"{holder}{sheet.name}!{found.id.removeprefix(holder)}" if is_named else found.id
            found = replace(found, id=name, fields={**found.fields, "sheets": (sheet.name,)})
        yield found


def _outside_cells(raw: RawDocument, type: str, sheets: list[Worksheet]) -> Converted:
    is_small = sum(len(row.cells) for sheet in sheets for row in sheet.rows) <= MAX_CELLS_WITH_EXTRAS
    with suppress(UnreadableError):  # the cells are read, and are not to be lost for a chart
        if type == "xlsx":
            return ooxml.convert(raw, type)
    with suppress(UnreadableError):
        if is_small:  # an xlsb is an xlsx whose parts are not XML
            return opendocument.outside_cells(raw) if type == "ods" else legacy_office.convert(raw, type, False)
    return Converted()


def _cells(rows: list[Row]) -> Content:
    rows = list(delimited.without_keys(rows[:TOP_ROWS], rows))
    text = "\n".join("\t".join(filter(None, row.cells)) for row in rows).replace(PAGE_BREAK, " ")
    used = sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})
    if len(used) * len(rows) > _MAX_PREVIEWED_CELLS:
        return Content(text, html=f"<pre>{escape(text)}</pre>")
    lines = ("".join(f"<td>{escape(row.cells[column])}</td>" for column in used) for row in rows)
    return Content(text, html=f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>")


def _page(name: str, parts: list[Content]) -> Content:
    """A sheet under its name, which is boilerplate because it is so often "Sheet1"."""
    heading = Content(name, (Zone(0, len(name), "boilerplate"),), f"<h2>{escape(name)}</h2>")
    return joined([heading, *parts]) if parts else Content()
