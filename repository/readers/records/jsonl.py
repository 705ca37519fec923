"""Reads JSON Lines: a record a line."""

import json
from collections.abc import Iterable, Iterator

from repository.documents import Document, Skipped
from repository.readers.raw import RawDocument
from repository.readers.records.record_documents import Placed, documents

NOT_AN_OBJECT = "not a JSON object"


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return documents(raw, records(raw.lines()))


def records(lines: Iterable[str]) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        # An array that has a record a line is read too.
        if line := line.strip().strip("\x1a\x1e").removesuffix(","):
            if line in ("[", "]"):
                continue
            try:
                record = json.loads(line, strict=False)
            except (ValueError, RecursionError) as error:
                yield f"line {number}", f"not valid JSON: {getattr(error, 'msg', error)}"
            else:
                yield f"line {number}", record if isinstance(record, dict) else NOT_AN_OBJECT
