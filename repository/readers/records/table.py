"""Reads a table of numbers from a spreadsheet's rows: its header, its columns of numbers, and the others."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

import numpy as np

from repository.errors import UnreadableError
from repository.readers.columns import field_key
from repository.readers.ids import Ids
from repository.readers.records.csv_rows import Row, usual_width
from repository.readers.records.delimited import TOP_ROWS, TOTALS
from repository.readers.records.numbers import Number, is_missing, number

MAX_CELLS = 10_000_000
_STRAY_SHARE = 0.1  # a column with no more words than this was meant to be numbers
_SURE_POINT = re.compile(r"\.(?!\d{3}\b)\d|\b0\.")
_NOT_PLAIN = re.compile(r"[^-+\d.eE\n]|^0\d", re.MULTILINE)


@dataclass(frozen=True)
class Table:
    names: tuple[str, ...]
    rows: Sequence[Sequence[str]] | np.ndarray
    """The cells as they are written."""
    measured: tuple[int, ...]
    """Which columns are numbers."""
    values: np.ndarray
    """Rows × measured columns, NaN where a value is missing."""
    id_column: int | None = None
    notes: tuple[str, ...] = ()


def check_size(cells: int, limit: int = MAX_CELLS) -> None:
    if cells > limit:
        raise UnreadableError(f"over the limit of {limit:,} cells")


def read_table(separator: str, found: Iterable[Row]) -> Table:
    """Parses rows as a table. Raises UnreadableError, with the line and the fix, for an ambiguous or bad value."""
    rows, size = [], 0
    for row in found:
        size += len(row.cells)
        check_size(size)
        rows.append(row)
    if not rows:
        raise UnreadableError("no rows")
    header, start = _header(rows[:TOP_ROWS], usual_width(rows))
    rows = [row for row in rows[start:] if row.cells != header]
    notes = _drop_footer(rows)
    if not rows:
        raise UnreadableError("no rows under the header")
    width = len(header) or usual_width(rows)
    if header and usual_width(rows) == width + 1 and all(row.cells[-1] for row in rows[:TOP_ROWS]):
        header, width = ["", *header], width + 1  # R gives the row names no heading
    for line, cells in rows:
        if any(cells[width:]):
            raise UnreadableError(
                f"line {line} has {len(cells)} cells under {width} columns: quote any with a separator"
            )
        cells[:] = cells[:width] + [""] * (width - len(cells))

    columns = list(zip(*(row.cells for row in rows), strict=True))
    used = [index for index in range(width) if any(columns[index]) or (header and header[index])]
    if len(used) < width:
        header, columns = header and [header[index] for index in used], [columns[index] for index in used]
        rows = [Row(line, [cells[index] for index in used]) for line, cells in rows]
    given = header or [""] * len(used)
    names = tuple(map(Ids().unique, (" ".join(name.split()) or f"column {n}" for n, name in enumerate(given, 1))))
    id_column = next((index for index, name in enumerate(given) if field_key(name) == "id"), None)
    # pandas and R number the rows in a first column with no name.
    unmeasured = {id_column, 0 if header and not header[0] else None}
    lines = [row.line for row in rows]
    readings = {
        index: reading
        for index, column in enumerate(columns)
        if index not in unmeasured and (reading := _readings(names[index], column, lines)) is not None
    }
    marks = {_mark(reading) for reading in readings.values()} - {None}
    values = np.empty((len(rows), len(readings)))
    for place, (index, reading) in enumerate(readings.items()):
        values[:, place] = _values(reading, marks, separator, names[index], columns[index], lines)
    return Table(names, [row.cells for row in rows], tuple(readings), values, id_column, notes)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _header(top: list[Row], width: int) -> tuple[list[str], int]:
    """The header, empty if there is none, and the index of the first row of data. Titles may stand above both."""
    numeric = [[number(cell) is not None for cell in row.cells] for row in top]
    lower = numeric[len(top) // 2 :]
    columns = [c for c in range(width) if 2 * sum(c < len(row) and row[c] for row in lower) > len(lower)]
    usual = sorted(map(_filled, top))[len(top) // 2]

    def is_data(index: int) -> bool:
        cells = top[index].cells
        words = sum(not numeric[index][c] and not is_missing(cells[c]) for c in columns if c < len(cells))
        numbers = sum(numeric[index][c] for c in columns if c < len(cells))
        return numbers > words and 2 * _filled(top[index]) > usual

    start = next(filter(is_data, range(len(top))), min(1, len(top)))
    # Of the rows above, the last that is about as full as the fullest and has the fewest numbers.
    fullest = max(map(_filled, top[:start]), default=0)
    if 2 * fullest > usual or (fullest and usual == 2 and not top[start - 1].cells[0]):
        words = [sum(bool(cell) and not number(cell) and not is_missing(cell) for cell in r.cells) for r in top[:start]]
        at = words.index(max(words))
        while at + 1 < start and words[at + 1] == words[at] and not _is_units(top[at + 1], columns, top[start]):
            at += 1
        return top[at].cells, at + 1 + (at + 1 < start and _is_units(top[at + 1], columns, top[start]))
    if start + 1 < len(top) and _is_labels(top[start].cells, top[start + 1].cells):
        return top[start].cells, start + 1
    return [], start


def _is_units(row: Row, columns: list[int], data: Row) -> bool:
    """Whether a row under the header only gives the numbers' units, as in (cm), or in cm with no name beside it."""
    if all(re.fullmatch(r"-*|\(\D*\)|\[\D*\]", cell) for cell in row.cells):
        return True
    others = [index for index in range(min(len(row.cells), len(data.cells))) if index not in columns]
    if others:
        return not any(row.cells[index].strip("-") for index in others)
    return all(0 < len(cell) <= 4 and not number(cell) and not is_missing(cell) for cell in row.cells)


def _is_labels(cells: list[str], below: list[str]) -> bool:
    """Whether numbers name the columns: years, or 0, 1, 2 as pandas writes them."""

    def counts_up(row: list[str]) -> bool:
        labels = [int(cell) for cell in row if re.fullmatch(r"\d{1,4}", cell)]
        if len(labels) < max(2, sum(number(cell) is not None for cell in row)):
            return False
        years = all(1800 <= a < b <= 2200 for a, b in pairwise(labels))
        return years or ((len(labels) > 2 or not row[0]) and labels == list(range(len(labels))))

    return "id" in map(field_key, cells) or (counts_up(cells) and not counts_up(below))


def _drop_footer(rows: list[Row]) -> tuple[str, ...]:
    """Removes the remarks and totals under the table, and says so."""
    notes = []
    usual = max(map(_filled, rows[:TOP_ROWS]), default=0)
    while rows:
        first = next(filter(None, rows[-1].cells))
        is_remark = usual > 1 and _filled(rows[-1]) == 1 and not number(first) and (" " in first or first[0] == "#")
        if not is_remark and field_key(first) not in TOTALS:
            break
        notes.append(f'Line {rows.pop().line} ("{first[:40]}") is taken for a footer, and left out.')
    return tuple(notes)


def _readings(name: str, cells: Sequence[str], lines: list[int]) -> np.ndarray | None:
    """Rows × 2: each value by either decimal mark, infinite where it cannot have that one. None for text."""
    joined = "\n".join(cells)
    whole = "." not in joined and any(cells)
    if not _NOT_PLAIN.search(joined) and (whole or _SURE_POINT.search(joined)):
        try:  # the usual column, as programs write it
            plain = np.array([float(cell or "nan") for cell in cells])
        except ValueError:
            pass
        else:
            return np.column_stack((plain, plain if whole else np.full(len(cells), np.inf)))
    parsed = list(map(_parse, cells))
    strays = [index for index, value in enumerate(parsed) if value is None]
    present = sum(value is not _ABSENT for value in parsed)
    if not present or len(strays) > max(_STRAY_SHARE * present, present > 2) or re.search(r"(?m)^0\d+$", joined):
        return None  # words, or codes such as 007
    if strays:
        raise UnreadableError(
            f'line {lines[strays[0]]}: "{cells[strays[0]][:40]}" under {name} is not a number: '
            "correct it, or leave the cell empty"
        )
    return np.array(parsed, float)


_ABSENT = Number(np.nan, np.nan)


@lru_cache(1 << 16)
def _parse(cell: str) -> Number | None:
    if found := number(cell):
        return Number(*(np.inf if value is None else value for value in found))
    return _ABSENT if is_missing(cell) else None


def _mark(reading: np.ndarray) -> int | None:
    """0 for a column that must have decimal points, 1 for commas, None for one that does not show which."""
    impossible = np.isinf(reading).sum(axis=0)
    return int(impossible.argmin()) if impossible.any() else None


def _values(
    reading: np.ndarray, marks: set[int | None], separator: str, name: str, cells: Sequence[str], lines: list[int]
) -> np.ndarray:
    mark = _mark(reading)
    if mark is None and len(marks) == 1:
        mark = next(iter(marks))
    if mark is None:
        doubts = np.flatnonzero(np.abs(reading[:, 0] - reading[:, 1]) > 0).tolist()
        # Those who write 1.234 for a thousand separate their cells with semicolons.
        if len(doubts) and (separator == ";" or any("," in cells[index] for index in doubts)):
            cell = cells[doubts[0]]
            raise UnreadableError(
                f'line {lines[doubts[0]]}: "{cell}" under {name} may be {reading[doubts[0], 0]:g} or '
                f"{reading[doubts[0], 1]:g}: save it without thousands separators, or with a fourth decimal"
            )
    values = reading[:, mark or 0]
    if len(wrong := np.flatnonzero(np.isinf(values))):
        raise UnreadableError(
            f'line {lines[wrong[0]]}: "{cells[wrong[0]]}" under {name} is too large, or has another decimal '
            "mark than the rest: write them all one way"
        )
    return values
