"""Reads a JSON file that holds a list of records, alone or under a key such as "documents"."""

import re
from collections.abc import Iterator
from typing import Any

from repository.documents import Document, Skipped
from repository.readers.columns import field_key, holds_passwords
from repository.readers.raw import NoRecords, RawDocument
from repository.readers.records import jsonl
from repository.readers.records.record_documents import documents, left_out_for_passwords, text_names

_RECORD_A_LINE = re.compile(r"\{.*\},?[ \t]*\n")
_FIRST_RECORD = re.compile(r'\[\s*(?=\{\s*(?P<key>"[^"\n]{0,100}")\s*:)')
_MAX_FAULTS = 200  # the line of each is counted from the start of the file


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return documents_in(raw, load(raw))


def load(raw: RawDocument) -> Any:
    """The file's value. Several, as `jq` writes them, make a list, and give None if they are a line each."""
    text = raw.text().strip()
    values = []
    try:
        for value in jsonl.values_in(text):
            values.append(value)  # those before a fault are kept
    except (ValueError, RecursionError) as error:
        if values and _RECORD_A_LINE.match(text):
            return None
        if values and isinstance(values[0], dict) and len(values) > 1:
            return [*values, _Fault(f"{jsonl.fault(error, with_line=True)}: the rest is not read")]
        if any(isinstance(record, dict) for record in _salvaged(text)):
            return list(_salvaged(text))
        raise NoRecords(jsonl.fault(error, with_line=True)) from error
    return values[0] if len(values) == 1 else None if _RECORD_A_LINE.match(text) else values


class _Fault(str):
    """Stands in a list for a record that could not be parsed, and says why."""


def _salvaged(text: str) -> Iterator[Any]:
    """The records of a list that has a bad one, or is cut short. After a fault, it seeks a record's first key."""
    if not (first := _FIRST_RECORD.search(text)):
        return
    opening = re.compile(rf",\s*(?=\{{\s*{re.escape(first['key'])}\s*:)")
    found: re.Match[str] | None = first
    faults = 0
    while found:
        try:
            record, end = jsonl.DECODER.raw_decode(text, found.end())
        except (ValueError, RecursionError) as error:
            record, end, faults = _Fault(jsonl.fault(error, with_line=True)), found.end(), faults + 1
        if faults > _MAX_FAULTS:
            yield _Fault(f"over {_MAX_FAULTS} records are not valid JSON: the rest is not read")
            return
        yield record
        found = (None if isinstance(record, _Fault) else jsonl.NEXT_RECORD.match(text, end)) or opening.search(
            text, end
        )
    if not faults and not text.endswith("]"):  # else it only has a comma too many
        yield _Fault("not valid JSON after this place: the file may be cut short")


def documents_in(raw: RawDocument, value: Any) -> Iterator[Document | Skipped]:
    if value is None:
        return jsonl.read(raw)
    if isinstance(value, dict):
        if not raw.named and holds_passwords(value):  # a vault has its logins beside its notes
            return left_out_for_passwords(raw)
        is_record = any(field_key(name) in text_names(raw.text_column) for name in value)
        lists = [inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)]
        value = value.get("documents", [value] if is_record or not lists else max(lists, key=len))
    if not isinstance(value, list):
        raise NoRecords("no records: it holds no list of objects")
    records = (record if isinstance(record, dict | _Fault) else jsonl.NOT_AN_OBJECT for record in value)
    return documents(raw, ((f"record {number}", record) for number, record in enumerate(records, 1)))
