"""Reads a JSON file that holds a list of records, alone or under a key such as "documents"."""

import json
from collections.abc import Iterator
from typing import Any

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers import jsonl
from repository.readers.raw import RawDocument
from repository.readers.records import documents, field_key, text_names


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return documents_in(raw, load(raw))


def load(raw: RawDocument) -> Any:
    """The file's value, or None where it has several, a line each."""
    try:
        return json.loads(raw.text(), strict=False)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in error.doc[: error.pos].strip():
            return None
        raise UnreadableError(f"not valid JSON: line {error.lineno}: {error.msg}") from error
    except ValueError as error:
        raise UnreadableError(f"not valid JSON: {error}") from error


def documents_in(raw: RawDocument, value: Any) -> Iterator[Document | Skipped]:
    if value is None:
        return jsonl.read(raw)
    if isinstance(value, dict):
        is_record = any(field_key(name) in text_names(raw.text_column) for name in value)
        lists = [inner for inner in value.values() if isinstance(inner, list) and inner and isinstance(inner[0], dict)]
        value = value.get("documents", [value] if is_record or not lists else max(lists, key=len))
    if not isinstance(value, list):
        raise UnreadableError("no records: it holds no list of objects")
    records = (record if isinstance(record, dict) else jsonl.NOT_AN_OBJECT for record in value)
    return documents(raw, ((f"record {number}", record) for number, record in enumerate(records, 1)))
