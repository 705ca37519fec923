"""Reads a mailbox, one message at a time."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail import MAX_MESSAGE_BYTES, message_document
from repository.readers.raw import RawDocument, too_large

# Not every program escapes a body's "From " lines, so a separator must also have its time of day.
_SEPARATOR = re.compile(rb"(?:\xef\xbb\xbf)?From (?:\S.{0,300} \d\d?:\d\d|\S*\s*$)")
_ESCAPED = re.compile(rb">+From ")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    number = 0
    for number, data in enumerate(_messages(raw.stream), 1):
        place = f"{raw.location}#{number}"
        try:
            if len(data) > MAX_MESSAGE_BYTES:
                raise too_large(MAX_MESSAGE_BYTES)
            yield replace(message_document(raw, data), id=place)
        except UnreadableError as error:
            yield Skipped(place, str(error))
        except RecursionError:
            yield Skipped(place, "nested too deeply")
    if not number:
        raise UnreadableError("no messages")


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """The standard `mailbox` needs a plain file, and scans it whole before it gives a message."""
    message = bytearray()
    blocks = iter(lambda: stream.read(1 << 16) + stream.readline(1 << 20), b"")
    for line in chain.from_iterable(block.splitlines(keepends=True) for block in blocks):
        if _SEPARATOR.match(line):
            if message.strip():
                yield bytes(message)
            message = bytearray()
        elif len(message) <= MAX_MESSAGE_BYTES:
            message += line[1:] if _ESCAPED.match(line) else line
    if message.strip():
        yield bytes(message)
