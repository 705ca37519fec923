"""Splits CSV and TSV into rows, however a spreadsheet or a program saved them."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from repository.readers.columns import field_key
from repository.readers.raw import MAX_BYTES, RawDocument
from repository.readers.records.record_documents import text_names

_SEPARATORS = "\t;,|"  # by preference: a comma may be a decimal one
_NO_ROW = re.compile("\x1a|```\\w*")  # the end-of-file mark of DOS, or a fence pasted from Markdown
_DIGIT = re.compile(r"\d")
_ID = re.compile(r"\S*\d")
_SAMPLED_LINES = 300
_MAX_LINES_TO_CLOSE = 20_000


class Row(NamedTuple):
    line: int
    cells: list[str]


def csv_rows(raw: RawDocument) -> tuple[str, Iterator[Row]]:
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
    quoted = next((at for at, cell in enumerate(rows[0]) if cell.lstrip().startswith('"')), 0)
    others = [row[:quoted] + row[quoted + 1 :] for row in rows]
    if len(rows) < 2 or not others[0]:
        return False
    if separator == "\t" and width > 1:
        # A text seldom has as many tabs on each of its lines. They may indent it, or follow what is no id.
        is_id = [bool(_ID.fullmatch(cells[0].strip())) for cells in others if cells]
        is_indented = width == 2 and not any(row[0] for row in rows[1:])
        is_text = is_indented or (is_id[0] and not (all(is_id) if width == 2 else any(is_id[1:])))
        return all(len(row) == width for row in rows) and not is_text
    # Prose has commas, so they need more evidence than tabs: numbered rows, or three with a column of numbers.
    shapes = {tuple(bool(_DIGIT.search(cell)) for cell in cells) for cells in others}
    return len(shapes) == 1 and any(shapes.pop()) and (len(rows) > 2 or all(row[0].isdigit() for row in rows))


def _cells_of_line(line: str, separator: str) -> list[str]:
    """A quote that is never closed is text. A cell over the size limit is left for its record to be refused."""
    try:
        quote = None if line.count('"') % 2 else '"'
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=quote))
    except csv.Error:
        return line.split(separator)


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
            cells = _cells_of_line(taken[0], separator)
            reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
        if separator == "\t" and len(cells) < width == taken[0].count("\t") + 1:  # stray quotes joined two cells
            cells = taken[0].split("\t")
            again.extendleft(reversed(taken[1:]))
            del taken[1:]
        cells = list(map(str.strip, cells))
        if any(cells) and not (len(cells) == 1 and _NO_ROW.fullmatch(cells[0])):
            yield Row(number, cells)
            width = len(cells)
        number += len(taken)
        taken.clear()
