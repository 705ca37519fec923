"""Reads a mailbox, one message at a time."""

import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail.eml import MAX_MESSAGE_BYTES, read_message
from repository.readers.members import OverBudget, damage
from repository.readers.raw import RawDocument, too_large

# Not every program escapes a body's "From " lines. So a separator has a date as `asctime` writes it, and no prose under
# it. Or else it has a time or a bare sender, with one of the headers that open a message under it.
_SEPARATOR = re.compile(
    rb"""From[ ](?<![^\r\n\xbf]From[ ])(?:
        [^\r\n]{0,300}?\b[A-Z][a-z]{2}[ ][A-Z][a-z]{2}[ ]+\d\d?[ ]+\d\d?:\d\d(?::\d\d)?(?:[ ]+[A-Z\d+-]{1,6}){0,2}
        [ ]+\d{4}(?:[ ]+[A-Z\d+-]{3,5})?[ ]{0,9}(?:\r\n|\r(?!\n)|\n)
        (?=[!-9;-~]{1,80}[ \t]?:|>?From[ ]|[\r\n])
      | (?:[^\r\n]{0,300}?\d:\d\d:\d\d[^\r\n]{0,50}|[^\s:]{0,300}[ ]{0,9})(?:\r\n|\r|\n)
        (?=(?i:return-path|received|delivered-to|envelope-to|from|to|date|subject|message-id|status|mime-version
          |(?:x|content)-[\w-]{1,60}):)
    )""",
    re.VERBOSE,
)
_HEADER_END = re.compile(rb"\n\r?\n")
_CONTENT_LENGTH = re.compile(rb"(?m)^Content-Length: *(\d{1,9})\s")
_MAX_JOINED = 50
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
    """Where a Content-Length ends just before a later separator, those in between are lines of the body."""
    pieces = _pieces(stream)
    ahead: deque[tuple[bytes, bytes]] = deque()
    while piece := ahead.popleft() if ahead else next(pieces, None):
        message = piece[1]
        missing, count = _missing_bytes(message), 0
        while missing > 0 and count < _MAX_JOINED:
            ahead.extend(islice(pieces, 1 if count == len(ahead) else 0))
            if count == len(ahead):
                break
            missing, count = missing - sum(map(len, ahead[count])), count + 1
        if -2 <= missing <= 0:  # the blank line between messages is not counted
            message += b"".join(b"".join(ahead.popleft()) for _ in range(count))
        if message.strip(b"\xef\xbb\xbf \r\n"):
            yield message


def _missing_bytes(message: bytes) -> int:
    """By how much the body is shorter than its Content-Length."""
    if (end := _HEADER_END.search(message)) and (stated := _CONTENT_LENGTH.search(message, 0, end.end())):
        return min(int(stated[1]), MAX_MESSAGE_BYTES) - (len(message) - end.end())
    return 0


def _pieces(stream: IO[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Each separator with what follows it. The standard `mailbox` needs a plain file, and scans it whole first."""
    separator, pending, searched = b"", bytearray(), 0
    while block := stream.read(_BLOCK_BYTES):
        pending += block
        start = 0
        for begin, end in [found.span() for found in _SEPARATOR.finditer(pending, searched)]:
            yield separator, bytes(pending[start:begin])
            separator, start = bytes(pending[begin:end]), end
        del pending[:start]
        del pending[MAX_MESSAGE_BYTES + 1 : -_SEPARATOR_BYTES]  # it is known to be too large
        searched = max(len(pending) - _SEPARATOR_BYTES, 0)
    yield separator, bytes(pending)
