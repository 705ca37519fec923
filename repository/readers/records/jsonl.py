"""Reads JSON Lines: a record a line."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from repository.documents import Document, Skipped
from repository.readers.raw import RawDocument
from repository.readers.records.record_documents import Placed, documents

NOT_AN_OBJECT = "not a JSON object"
DECODER = json.JSONDecoder(strict=False)
NEXT_RECORD = re.compile(r"\s*+,?\s*+(?=\{)")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return documents(raw, records(raw.lines()))


def records(lines: Iterable[str]) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        # An array that has a record a line is read too.
        line = line.strip().strip("\0\x1a\x1e").removesuffix(",").strip()
        if line not in ("", "[", "]"):
            try:
                for record in values_in(line):  # files that lack a last line feed may have been joined
                    yield f"line {number}", record if isinstance(record, dict) else NOT_AN_OBJECT
            except (ValueError, RecursionError) as error:
                yield f"line {number}", fault(error)


def values_in(text: str) -> Iterator[Any]:
    """The first JSON value, and the objects that follow it."""
    value, end = DECODER.raw_decode(text)
    yield value
    while end < len(text):
        if not (following := NEXT_RECORD.match(text, end)):
            raise json.JSONDecodeError("Extra data", text, end)
        value, end = DECODER.raw_decode(text, following.end())
        yield value


def fault(error: Exception, with_line: bool = False) -> str:
    """The reason to list for an error of the JSON parser."""
    if not isinstance(error, json.JSONDecodeError):
        return "nested too deeply" if isinstance(error, RecursionError) else "a number has too many digits"
    line = f"line {error.lineno}: " if with_line else ""
    return f"not valid JSON: {line}{error.msg.removesuffix(' starting at')}"
