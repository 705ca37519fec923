"""Reads CSV and TSV as spreadsheets save them: the rows, and the records that they hold."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, dropwhile, islice
from typing import NamedTuple

from repository.documents import Document, Skipped
from repository.readers.columns import field_key, holds_passwords
from repository.readers.ids import Ids
from repository.readers.raw import MAX_BYTES, NoRecords, RawDocument
from repository.readers.records import references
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
_SEPARATORS = "\t;,|"  # by preference: a comma may be a decimal one
_NO_ROW = re.compile("\x1a|```\\w*")  # the end-of-file mark of DOS, or a fence pasted from Markdown
_DIGIT = re.compile(r"\d")
_SAMPLED_LINES = 300
_MAX_LINES_TO_CLOSE = 20_000
_TITLE_ROWS = 10


class Row(NamedTuple):
    line: int
    cells: list[str]


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return documents_in(raw, sheet(raw)[1])


def sheet(raw: RawDocument) -> tuple[str, Iterator[Row]]:
    """The separator, and the rows that are not empty."""
    csv.field_size_limit(MAX_BYTES)
    lines = raw.lines()
    top = _first_lines(lines)
    if top and (stated := re.fullmatch(r'"?sep=([^"\r\n])"?\s*', top[0], re.IGNORECASE)):
        separator, top[0] = stated[1], "\n"
    else:
        fits = {candidate: _fit(list(_rows(top, candidate))) for candidate in _SEPARATORS}
        separator = max(fits, key=fits.__getitem__)
        if not fits[separator]:  # one column: its commas are part of its values
            separator = "\t"
        if _is_aligned(top):
            separator, top, lines = " ", list(map(_spaced, top)), map(_spaced, lines)
    return separator, _rows(chain(top, lines), separator)


def _first_lines(lines: Iterator[str]) -> list[str]:
    """Enough lines to tell the separator. They go on to the end of a quoted cell, which may hold a whole book."""
    top = list(islice(lines, _SAMPLED_LINES))
    quotes = sum(line.count('"') for line in top)
    while quotes % 2 and len(top) < _MAX_LINES_TO_CLOSE and (line := next(lines, "")):
        top.append(line)
        quotes += line.count('"')
    return top


def _is_aligned(lines: list[str]) -> bool:
    """Whether spaces part the numbers, as in what NumPy's savetxt and R's write.table make."""
    rows = list(filter(None, map(str.split, lines)))[1:]
    if not rows or any(separator in line for line in lines for separator in _SEPARATORS):
        return False
    numbers = [cell for row in rows for cell in row if re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", cell)]
    thousands = all(re.fullmatch(r"\d{3}(\.\d*)?", cell) for row in rows for cell in row[1:])
    return (
        len(set(map(len, rows))) == 1 and len(numbers) > max(len(rows), len(rows) * len(rows[0]) / 2) and not thousands
    )


def _spaced(line: str) -> str:
    return line.strip() + "\n"


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.cells) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=0)


def header_with_text(top: Sequence[Row], text_column: str | None) -> tuple[int, int] | None:
    """The row and the column at which a header names the text."""
    wanted = text_names(text_column)
    least = min(2, usual_width([Row(line, list(filter(None, cells))) for line, cells in top]))
    for index, row in enumerate(top):
        keys = list(map(field_key, row.cells))
        named = [keys.index(name) for name in wanted if name in keys]
        if named and (sum(map(bool, keys)) >= least or (len(keys) == 2 and named[0] == 1)):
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
        width = usual_width(top)
        fullest = max(top[:10], key=lambda row: min(sum(map(bool, row.cells)), width))
        raise no_text_column(fullest.cells, raw.text_column)
    return documents(raw, _records(top[found[0]].cells, chain(top[found[0] + 1 :], rows), found[1]))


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
    return field_key(label) in TOTALS and all(map(_DIGIT.search, sums))


def _fit(rows: list[Row]) -> tuple[float, ...]:
    """How well a separator divides the rows into equal numbers of cells. Empty if it does not."""
    width = usual_width([row for row in rows if len(row.cells) > 1])
    even = sum(len(row.cells) == width for row in rows)
    parted = sum(len(row.cells) > 1 for row in rows)
    if width < 2 or (parted <= len(rows) / 2 and len(rows[-1].cells) < 2):
        return ()
    if len(rows[0].cells) == 1 and field_key(rows[0].cells[0]) in text_names(None) and even < len(rows) - 1:
        return ()
    stray_quotes = sum(cell.count('"') % 2 for row in rows for cell in row.cells)
    return round(even / len(rows), 2), -stray_quotes


def _are_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether the lines of what passed for one row are rows alike, which two stray quotes joined.

    `width` is that of the row above. A line that has fewer cells is only a part of a row.
    """
    rows = [line.split(separator) for line in lines if line.strip()]
    if any(len(row) < width for row in rows):
        return False
    if separator == "\t" and len(rows) > 1 and width > 2:  # no text has as many tabs on each of its lines by chance
        return all(len(row) == width for row in rows)
    quoted = next((at for at, cell in enumerate(rows[0]) if cell.lstrip().startswith('"')), 0)
    shapes = {tuple(bool(_DIGIT.search(cell)) for at, cell in enumerate(row) if at != quoted) for row in rows}
    if len(shapes) > 1 or len(rows) < 2 or not (shape := shapes.pop()) or quoted > len(shape):
        return False
    # Prose has commas, so they need more evidence than tabs: numbered rows, or three with a column of numbers.
    return separator == "\t" or (any(shape) and (len(rows) > 2 or all(row[0].isdigit() for row in rows)))


def _rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    """A row with a stray quote is read as a line by itself, so that it cannot swallow those after it."""
    source = iter(lines)
    again: deque[str] = deque()
    taken: list[str] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(source, ""):
            taken.append(line)
            yield line

    number, width = 1, 0
    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        try:
            cells = next(reader)
            if len(taken) > 1 and _are_rows(taken, separator, width):
                raise csv.Error
        except StopIteration:
            return
        except csv.Error:
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
            unclosed = taken[0].count('"') % 2
            cells = next(
                csv.reader(taken, delimiter=separator, skipinitialspace=True, quotechar=None if unclosed else '"')
            )
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
        cells = list(map(str.strip, cells))
        if any(cells) and not (len(cells) == 1 and _NO_ROW.fullmatch(cells[0])):
            yield Row(number, cells)
            width = len(cells)
        number += len(taken)
        taken.clear()
