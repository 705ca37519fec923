"""Reads a mailbox, one message at a time."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail import MAX_MESSAGE_BYTES, read_message
from repository.readers.members import OverBudget, damage
from repository.readers.raw import RawDocument, too_large

# Not every program escapes a body's "From " lines. So a separator must have a date as `asctime` writes it, or no
# more than a sender, and a header must follow it.
_SEPARATOR = re.compile(
    rb"From (?<![^\r\n\xbf]From )"
    rb"(?:[^\r\n]{0,300}? (?:[A-Z][a-z]{2},? +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}|\d{4}-\d\d-\d\d)"
    rb",? +\d\d?:\d\d[^\r\n]{0,50}|\S{0,300}[ \t]{0,9})(?:\r\n|\r|\n)(?=>From |[A-Za-z][\w.-]{0,99}:)"
)
_SEPARATOR_BYTES = 1000
_ESCAPE = re.compile(rb">(?<![^\r\n]>)(?=>*From )")
_BLOCK_BYTES = 1 << 20


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    number, wanted = 0, raw.unpacking.wanted
    for number, escaped in enumerate(_messages(raw.stream), 1):
        place = f"{raw.id}#{number}"
        if not raw.share.holds(number) or (wanted and not wanted.lies_in(place)):
            continue
        data = _ESCAPE.sub(b"", escaped) if b">From " in escaped else escaped
        if wanted and wanted.matches(place):
            wanted.take(f"{raw.name} {number}.eml", io.BytesIO(data))
        try:
            if len(escaped) > MAX_MESSAGE_BYTES:
                raise too_large(MAX_MESSAGE_BYTES)
            yield from read_message(replace(raw, member=place, numbered=True), data)
        except UnreadableError as error:
            if isinstance(error, OverBudget) or isinstance(error.__cause__, OSError):
                raise
            yield Skipped(place, str(error))
        except Exception as error:  # the standard parser may raise anything at a damaged message
            yield Skipped(place, damage(error))
    if not number:
        raise UnreadableError("no messages")


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """The standard `mailbox` needs a plain file, and scans it whole before it gives a message."""
    pending, searched = bytearray(), 0
    while block := stream.read(_BLOCK_BYTES):
        pending += block
        start = 0
        for begin, end in [found.span() for found in _SEPARATOR.finditer(pending, searched)]:
            if pending[start:begin].strip(b"\xef\xbb\xbf \r\n"):
                yield bytes(pending[start:begin])
            start = end
        del pending[:start]
        del pending[MAX_MESSAGE_BYTES + 1 : -_SEPARATOR_BYTES]  # it is known to be too large
        searched = max(len(pending) - _SEPARATOR_BYTES, 0)
    if pending.strip():
        yield bytes(pending)
