"""Makes a result set of a table of numbers: a document for each row, and the measures that group them."""

from collections.abc import Sequence
from html import escape

import numpy as np

from repository.documents import Document, Entry
from repository.errors import UnreadableError
from repository.queries import EVERYTHING
from repository.readers.ids import Ids
from repository.readers.raw import as_title
from repository.readers.records.table import Table
from search.query.result_set import FeatureMatrix, ResultSet

_TITLE_COLUMNS = 3
_LISTED = 12


def results_of_table(table: Table, location: str) -> ResultSet:
    present = ~np.isnan(table.values).all(axis=0)
    measured = [index for index, kept in zip(table.measured, present, strict=True) if kept]
    if not measured:
        raise UnreadableError(
            f"no column of numbers or of text: give --text-column with one of: {_listed(table.names)}"
        )
    shown = sorted(set(range(len(table.names))) - {*measured, table.id_column})
    notes = table.notes
    if shown:
        notes += (f"Shown but not measured: {_listed([table.names[index] for index in shown])}.",)

    ids, entries = Ids(), []
    title_columns = _title_columns(table, shown)
    for number, row in enumerate(table.rows, 1):
        name = ids.unique((table.id_column is not None and row[table.id_column]) or str(number))
        words = ", ".join(filter(None, (str(row[index]) for index in title_columns)))
        entries.append(Entry(str(number - 1), name, as_title(words) or f"row {name}", location, b""))

    features = FeatureMatrix(tuple(table.names[index] for index in measured), table.values[:, present])
    scores = [1 / rank for rank in range(1, len(entries) + 1)]
    return ResultSet(
        "", EVERYTHING, len(entries), entries, scores, _Rows(entries, table), features=features, notes=notes
    )


class _Rows(Sequence[Document]):
    """A table's rows as documents, each made when it is read."""

    def __init__(self, entries: Sequence[Entry], table: Table) -> None:
        self._entries, self._table = entries, table

    def __len__(self) -> int:
        return len(self._entries)

    def __getitem__(self, index: int) -> Document:  # type: ignore[override]
        return _document(self._entries[index], self._table.names, self._table.rows[index])


def _title_columns(table: Table, shown: list[int]) -> list[int]:
    """The columns that make a row's title: those with words, if there are any."""
    worded = [index for index in shown if any(str(row[index])[:1].isalpha() for row in table.rows[:20])]
    return [] if isinstance(table.rows, np.ndarray) else (worded or shown)[:_TITLE_COLUMNS]


def _document(entry: Entry, names: Sequence[str], row: Sequence[str] | np.ndarray) -> Document:
    cells = [(name, str(cell) or "(missing)") for name, cell in zip(names, row, strict=True)]
    text = "\n".join(f"{name}: {cell}" for name, cell in cells)
    body = "".join(f"<tr><td>{escape(name)}</td><td>{escape(cell)}</td></tr>" for name, cell in cells)
    html = f"<table><tr><th>Column</th><th>Value</th></tr>{body}</table>"
    return Document(entry.id, entry.title, text, entry.location, type="row", language="en", html=html)


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(name[:40] for name in names[:_LISTED]) + more
