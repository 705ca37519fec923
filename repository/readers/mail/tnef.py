"""Reads the files in a winmail.dat, in which Outlook wraps a message's attachments. Microsoft's [MS-OXTNEF] defines it.

The one library for it is no longer kept, and the files take little of the format.
"""

import re
import struct
from collections.abc import Iterator

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.mail.eml import MAX_MESSAGE_BYTES
from repository.readers.members import read_member
from repository.readers.raw import RawDocument, read_limited

_HEADER_BYTES, _CHECKSUM_BYTES = 6, 2
_ATTRIBUTE = struct.Struct("<xH2xI")  # its level, id, type and length
_OPENS_ATTACHMENT, _SHORT_NAME, _CONTENT, _PROPERTIES = 0x9002, 0x8010, 0x800F, 0x9005
_LONG_NAME = re.compile(rb"(?s)(?P<type>[\x1e\x1f])\0\x07\x37\x01\0\0\0(?P<length>.{4})")
_UNICODE = b"\x1f"


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    attachments: list[dict[int, bytes]] = []
    for id, value in _attributes(read_limited(raw.stream, MAX_MESSAGE_BYTES)):
        if id == _OPENS_ATTACHMENT:
            attachments.append({})
        elif attachments:
            attachments[-1][id] = value
    if not attachments:
        raise UnreadableError("it holds no files, and Outlook's own copy of the message is not read")
    for attachment in attachments:
        if _CONTENT in attachment:
            yield from read_member(raw, _name(attachment), attachment[_CONTENT])
        else:
            yield Skipped(f"{raw.id}/{_name(attachment)}", "an Outlook item inside a winmail.dat is not read")


def _attributes(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = _HEADER_BYTES
    while start + _ATTRIBUTE.size <= len(data):
        id, length = _ATTRIBUTE.unpack_from(data, start)
        start += _ATTRIBUTE.size
        yield id, data[start : start + length]
        start += length + _CHECKSUM_BYTES


def _name(attachment: dict[int, bytes]) -> str:
    """The long name among its properties, or else the short one of DOS."""
    properties = attachment.get(_PROPERTIES, b"")
    if not (found := _LONG_NAME.search(properties)):
        return decode(attachment.get(_SHORT_NAME, b"").rstrip(b"\0"))
    name = properties[found.end() :][: int.from_bytes(found["length"], "little")]
    return name.decode("utf-16-le", "replace").rstrip("\0") if found["type"] == _UNICODE else decode(name.rstrip(b"\0"))
