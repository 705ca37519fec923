"""Reads an Outlook .msg file: the message, and then its attachments."""

import re
import struct
from collections.abc import Iterator

import olefile

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.mail.eml import MAX_MESSAGE_BYTES, read_message
from repository.readers.mail.outlook import ATTACHED_DATA, OutlookItem, Properties, as_message
from repository.readers.office.office_document import read_misnamed
from repository.readers.office_types import COMPOUND_FILE
from repository.readers.raw import RawDocument, read_limited

# The layout is that of Microsoft's [MS-OXMSG].
_PROPERTY_STREAM = re.compile(r"__substg1\.0_([0-9A-F]{4})([0-9A-F]{4})", re.IGNORECASE)
_FIXED_PROPERTIES = "__properties_version1.0"
_FIXED_PROPERTY = struct.Struct("<HH4x8s")
_FIXED_TYPES = (0x0003, 0x0040)  # numbers and times
_ATTACHED_ITEM = "__substg1.0_3701000D"


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    data = read_limited(raw.stream, MAX_MESSAGE_BYTES)
    if not data.startswith(COMPOUND_FILE):  # other programs give this suffix to plain mail
        return read_misnamed(raw)
    try:
        with olefile.OleFileIO(raw.stream) as file:
            item = _item(file, file.root, [])
    except (OSError, ValueError, LookupError, struct.error) as error:
        raise UnreadableError(f"damaged: {error}") from error
    return read_message(raw, as_message(item).as_bytes())


def _item(file: olefile.OleFileIO, storage: olefile.olefile.OleDirectoryEntry, path: list[str]) -> OutlookItem:
    item = OutlookItem(_properties(file, storage, path))
    for child in storage.kids:
        if child.name.startswith("__recip_"):
            item.recipients.append(_properties(file, child, [*path, child.name]))
        elif child.name.startswith("__attach_"):
            properties = _properties(file, child, [*path, child.name])
            inner = child.kids_dict.get(_ATTACHED_ITEM.lower())
            if inner and _FIXED_PROPERTIES in inner.kids_dict:
                item.attachments.append((properties, _item(file, inner, [*path, child.name, inner.name])))
            elif ATTACHED_DATA in properties:
                item.attachments.append((properties, properties[ATTACHED_DATA][1]))
    return item


def _properties(file: olefile.OleFileIO, storage: olefile.olefile.OleDirectoryEntry, path: list[str]) -> Properties:
    properties = {}
    for child in storage.kids:
        if child.entry_type != olefile.STGTY_STREAM:
            continue
        if found := _PROPERTY_STREAM.fullmatch(child.name):
            properties[int(found[1], 16)] = int(found[2], 16), file.openstream([*path, child.name]).read()
        elif child.name == _FIXED_PROPERTIES:
            table = file.openstream([*path, child.name]).read()
            # Its header has 8, 24 or 32 bytes. Whole entries' worth of it read as properties of no known id.
            entries = _FIXED_PROPERTY.iter_unpack(table[len(table) % _FIXED_PROPERTY.size :])
            properties |= {id: (type, value) for type, id, value in entries if id and type in _FIXED_TYPES}
    return properties
