"""Reads an e-mail message: one document for itself, then those of its attachments."""

import codecs
import re
from collections.abc import Iterator

from repository.documents import Document, Skipped
from repository.readers.charsets import decode
from repository.readers.mail import mime
from repository.readers.mail.mail_document import message_document
from repository.readers.members import read_member
from repository.readers.raw import RawDocument, read_limited

MAX_MESSAGE_BYTES = 150_000_000
"""Attachments count here, so it is above the limit for text."""
_APPLE_LENGTH = re.compile(rb"(\d{1,10}) *\r?\n(?=[\w-]+:)")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return read_message(raw, read_limited(raw.stream, MAX_MESSAGE_BYTES))


def read_message(raw: RawDocument, data: bytes) -> Iterator[Document | Skipped]:
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF8)):  # saved again by an editor
        data = decode(data).encode()
    if length := _APPLE_LENGTH.match(data):  # Apple Mail's own notes follow the message
        data = data[length.end() :][: int(length[1])]
    message = mime.parse(data.lstrip())
    parts = list(mime.parts_of(message))
    attachments = [part for part in parts if isinstance(part, mime.Attachment)]
    text, html = mime.body_of(parts)
    document = message_document(raw, mime.headers_of(message), text, html, [each.name for each in attachments])
    yield document
    for name, content, charset in attachments:
        yield from read_member(raw, name, content, document.date, charset)
