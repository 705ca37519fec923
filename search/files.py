"""Makes a result set of what `cluster` is given: a result list, records, documents, or a table of numbers."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers import delimited, formats, json
from repository.readers.npy import read_array
from repository.readers.numbers import number
from repository.readers.raw import RawDocument, storable
from repository.readers.records import TEXT_NAMES, Ids, field_key
from repository.readers.table import read_table
from repository.sources.walk import Unlisted, walk
from search.query.parser import loose
from search.query.result_set import ResultSet, results_of_documents
from search.tables import results_of_table

MAX_CHARACTERS = 500_000_000
"""Of all the documents together: they are held in memory."""
_NOTED_SKIPS = 5
_PROSE_WORDS = 8


def results_of_files(path: Path, text_column: str | None = None) -> ResultSet:
    """Raises UnreadableError with the path and the reason. What is skipped inside it goes in the result set's notes."""
    try:
        if path.is_dir():
            return _results(_folder(path, text_column))
        with formats.opened(path, text_column) as (reader, raw):
            if reader == "json":
                return _json_results(raw)
            if reader == "delimited":
                return _sheet_results(raw)
            if reader == "npy":
                return results_of_table(read_array(raw.stream), raw.location)
            if reader == "text":  # one text makes no groups, so a .txt, a .data or a pipe is tried as a sheet
                return _text_results(raw)
            return _results(formats.read(reader, raw))
    except UnreadableError as error:
        raise UnreadableError(f"{path}: {error}") from error


def _results(found: Iterable[Document | Skipped], query: str = "") -> ResultSet:
    ids, size, documents, skipped = Ids(), 0, [], []
    for item in found:
        if isinstance(item, Skipped):
            skipped.append(f"Skipped {item.location}: {item.reason}.")
            continue
        size += len(item.text)
        if size > MAX_CHARACTERS:
            raise UnreadableError(f"over {MAX_CHARACTERS:,} characters: use `alphacut add`, then search")
        name = ids.unique(item.id)
        documents.append(item if name == item.id else replace(item, id=name))
    if len(skipped) > _NOTED_SKIPS:
        skipped[_NOTED_SKIPS:] = [f"Skipped {len(skipped) - _NOTED_SKIPS:,} more."]
    return replace(results_of_documents(documents, query, loose(query)), notes=tuple(skipped))


def _folder(root: Path, text_column: str | None) -> Iterator[Document | Skipped]:
    for found in walk(root):
        if isinstance(found, Unlisted):
            yield Skipped(*found)
        elif formats.is_readable(found.path):
            try:
                yield from formats.read_file(Path(found.path), text_column)
            except UnreadableError as error:
                yield Skipped(found.path, str(error))


def _json_results(raw: RawDocument) -> ResultSet:
    value: Any = json.load(raw)
    if not (isinstance(value, dict) and "documents" in value):
        return _results(json.documents_in(raw, value))
    query = storable(str(value.get("query") or ""))
    found = json.documents_in(raw, value) if value["documents"] != [] else ()
    # A result has its URL for a location, or none.
    return _results((replace(item, location="") if item.location == raw.location else item for item in found), query)


def _sheet_results(raw: RawDocument) -> ResultSet:
    separator, rows = delimited.sheet(raw)
    top = list(islice(rows, delimited.TOP_ROWS))
    if raw.text_column or _holds_records(top):
        return _results(delimited.documents_in(raw, chain(top, rows)))
    return results_of_table(read_table(separator, chain(top, rows)), raw.location)


def _holds_records(top: list[delimited.Row]) -> bool:
    """Whether the sheet has a text column. Brief remarks beside several columns of numbers are not one."""
    if (found := delimited.header_with_text(top, None)) is None:
        return False
    header, body = top[found[0]].cells, top[found[0] + 1 :]
    columns = [[cells[at] for _, cells in body if at < len(cells) and cells[at]] for at in range(len(header))]
    numeric = [2 * sum(number(cell) is not None for cell in column) > len(column) for column in columns]
    if numeric[found[1]]:
        return False
    measures = sum(is_numeric and field_key(name) != "id" for name, is_numeric in zip(header, numeric, strict=True))
    words = sum(len(cell.split()) for cell in columns[found[1]])
    return field_key(header[found[1]]) in TEXT_NAMES or measures < 2 or words >= _PROSE_WORDS * len(body)


def _text_results(raw: RawDocument) -> ResultSet:
    first = next(filter(None, map(str.strip, raw.lines())), "")
    if first in ("{", "[") or first.startswith(('{"', "[{")):
        return _json_results(raw)
    top = list(islice(delimited.sheet(raw)[1], delimited.TOP_ROWS))
    width = delimited.usual_width(top)
    even = [cells for _, cells in top if len(cells) == width]
    is_table = len(even) > max(2, len(top) / 2) and 2 * sum(any(map(number, cells)) for cells in even) > len(even)
    if raw.text_column or is_table or (width > 1 and _holds_records(top)):
        return _sheet_results(raw)
    return _results(formats.read("text", raw))
