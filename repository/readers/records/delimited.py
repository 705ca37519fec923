"""Finds the header of a CSV or of a workbook's sheet, and reads the records under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice

from repository.documents import Document, Skipped
from repository.readers.charsets import tidied
from repository.readers.columns import field_key, holds_passwords, is_credential
from repository.readers.ids import Ids
from repository.readers.raw import MAX_BYTES, NoRecords, RawDocument
from repository.readers.records import references
from repository.readers.records.csv_rows import Row, csv_rows, usual_width
from repository.readers.records.record_documents import (
    Placed,
    documents,
    left_out_for_passwords,
    no_text_column,
    text_names,
)

TOP_ROWS = 50
"""A header stands among so many rows."""
TOTALS = frozenset({"total", "totals", "grandtotal", "subtotal", "sum", "totales", "summe", "gesamt"})
"""What a row of sums has in its first cell."""
_TITLE_ROWS = 10
_WORD = re.compile(r"[^\W\d_]{2}")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    """A document for each row or, with no text column, one for the sheet. For a named file, that is an error."""
    try:
        return documents_in(raw, csv_rows(raw)[1])
    except NoRecords as error:
        if raw.named:
            raise
        return _as_one_text(raw, error)


def header_with_text(top: Sequence[Row], text_column: str | None) -> tuple[int, int] | None:
    """The row and the column at which a header names the text."""
    wanted = text_names(text_column)
    min_cells = min(2, usual_width([Row(line, list(filter(None, cells))) for line, cells in top]))
    for index, row in enumerate(top):
        keys = list(map(field_key, row.cells))
        named = [keys.index(name) for name in wanted if name in keys]
        if named and (sum(map(bool, keys)) >= min_cells or (len(keys) == 2 and named[0] == 1)):
            return index, named[0]
        if index and all(row.cells) and all(top[index - 1].cells) and len(keys) == len(top[index - 1].cells) > 2:
            return None  # two full rows: the data has begun, and "note" or "review" is only a value
    return None


def header_of_references(top: Sequence[Row]) -> int | None:
    """The row that heads a bibliographic database's export."""
    return next((at for at, row in enumerate(top[:_TITLE_ROWS]) if references.is_header(row.cells)), None)


def lists_passwords(top: Sequence[Row]) -> bool:
    """Whether the header, which is the first row with several cells, names a column of passwords that has any."""
    header, *rows = list(dropwhile(lambda row: sum(map(bool, row.cells)) < 2, top)) or top or [Row(0, [])]
    return holds_passwords([dict(zip(header.cells, row.cells, strict=False)) for row in rows])


def documents_in(raw: RawDocument, rows: Iterator[Row]) -> Iterator[Document | Skipped]:
    top = list(islice(rows, TOP_ROWS))
    if not top:
        raise NoRecords("no records")
    if not raw.named and lists_passwords(top):  # it may have no text column
        return left_out_for_passwords(raw)
    if not raw.text_column and (at := header_of_references(top)) is not None:
        return references.from_rows(raw, _records(top[at].cells, chain(top[at + 1 :], rows), None))
    if (found := header_with_text(top, raw.text_column)) is None:
        raise no_text_column(_fullest(top).cells, raw.text_column)
    return documents(raw, _records(top[found[0]].cells, chain(top[found[0] + 1 :], rows), found[1]))


def without_keys(top: Sequence[Row], rows: Iterable[Row]) -> Iterator[Row]:
    """The rows, with the columns emptied that the header in `top` names as passwords, keys or tokens."""
    secret = {at for at, name in enumerate(_fullest(top).cells) if is_credential(name)} if top else set()
    for row in rows:
        yield Row(row.line, ["" if at in secret else cell for at, cell in enumerate(row.cells)]) if secret else row


def _as_one_text(raw: RawDocument, no_records: NoRecords) -> Iterator[Document | Skipped]:
    """Raises `no_records` for a sheet that is too large for one document, or is not worth indexing."""
    if not raw.share.is_first:
        return
    rows = csv_rows(raw)[1]
    top = list(islice(rows, TOP_ROWS))
    if not top or _are_measurements(top):
        raise no_records
    lines, size = [], 0
    for row in without_keys(top, chain(top, rows)):
        lines.append("\t".join(filter(None, row.cells)))
        if (size := size + len(lines[-1]) + 1) > MAX_BYTES:
            raise no_records
    yield raw.document("text", "", tidied("\n".join(lines)))
    if not raw.member:  # nobody can name the text column of each attachment
        yield Skipped(raw.id, f"its rows are searched as one text, since it has {no_records}", "unsplit sheet")


def _are_measurements(top: Sequence[Row]) -> bool:
    """Whether a long table has no word under its header."""
    return len(top) == TOP_ROWS and not any(_WORD.search(cell) for row in top[_TITLE_ROWS:] for cell in row.cells)


def _fullest(top: Sequence[Row]) -> Row:
    """The likely header, where no name gives it away."""
    width = usual_width(top)
    return max(top[:_TITLE_ROWS], key=lambda row: min(sum(map(bool, row.cells)), width))


def _records(header: list[str], rows: Iterable[Row], text_at: int | None) -> Iterator[Placed]:
    names = list(map(Ids().unique, header))
    for line, cells in rows:
        if cells == header:  # files joined end to end
            continue
        if text_at is not None and not any(cells[text_at : text_at + 1]) and _is_total(cells):
            continue
        if any(cells[len(names) :]):
            if text_at is None or text_at != len(names) - 1:
                yield f"line {line}", f"{len(cells)} cells under {len(names)} columns: put its text in quotes"
                continue
            cells = [*cells[:text_at], ", ".join(cells[text_at:])]
        yield f"line {line}", dict(zip(names, chain(cells, [""] * len(names)), strict=False))


def _is_total(cells: list[str]) -> bool:
    label, *sums = filter(None, cells)
    return field_key(label) in TOTALS and all(re.search(r"\d", cell) for cell in sums)
