"""Takes OLE objects out of the records of a ppt ([MS-PPT]), the groups of an RTF file, and the Packager's wrapping."""

import re
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import partial

from repository.readers.charsets import decode
from repository.readers.members import charge
from repository.readers.office_types import COMPOUND_FILE, ZIP
from repository.readers.raw import Unpacking

MAX_OBJECT_BYTES = 150_000_000
PACKAGER_STREAM = "\x01Ole10Native"
# What the Packager puts before a file: a flag, a label, the path, two flags, and a temporary path's length.
_PACKAGE_HEADER = re.compile(rb"(?s)\x02\0([^\0]*)\0([^\0]*)\0.{4}(.{4})")
_PPT_RECORD = struct.Struct("<HHI")  # its version and instance, its type, and the length of what follows
_PERSIST_DIRECTORY, _OBJECT_STORAGE = 0x1772, 0x1011
_RTF_OBJECT = re.compile(rb"\\objdata\s*+([0-9a-fA-F\s]*+)")
_EMBEDDED = 2  # the format of an OLE 1 object that is no mere link

Read = Callable[[], bytes]
"""Gives an object's bytes, or raises if it is damaged. They are empty if it holds no file."""


def packaged_file(data: bytes, default_name: str) -> tuple[str, bytes] | None:
    """The name and content of the file that the Packager wrapped, if this is its work."""
    if not (header := _PACKAGE_HEADER.match(data)):
        return None
    content, _ = _counted(data, header.end() + int.from_bytes(header[3], "little"))
    return re.split(r"[/\\]", decode(header[2] or header[1]))[-1] or default_name, content


def ppt_objects(stream: bytes, unpacking: Unpacking) -> Iterator[Read]:
    """The objects that the persist directories point to. A quick save leaves earlier ones in the file too."""
    objects: dict[int, Read] = {}
    offsets: dict[int, int] = {}
    at = 0
    while at + _PPT_RECORD.size <= len(stream):
        flags, type, size = _PPT_RECORD.unpack_from(stream, at)
        body = memoryview(stream)[at + _PPT_RECORD.size :][:size]
        if type == _OBJECT_STORAGE:
            objects[at] = partial(_inflated, body, unpacking) if flags >> 4 else body.tobytes
        elif type == _PERSIST_DIRECTORY:
            offsets.update(_persist_offsets(body))
        at += _PPT_RECORD.size + size
    current = set(offsets.values())
    return (read for offset, read in objects.items() if offset in current)


def rtf_objects(data: bytes) -> Iterator[Read]:
    return (partial(_native_data, found[1]) for found in _RTF_OBJECT.finditer(data) if found[1])


def _persist_offsets(directory: memoryview) -> Iterator[tuple[int, int]]:
    """Each run starts with its length in 12 bits and its first id in 20, and has an offset for each id."""
    numbers = (number for (number,) in struct.iter_unpack("<I", directory))
    for run in numbers:
        count, first = divmod(run, 1 << 20)
        yield from zip(range(first, first + count), numbers, strict=False)


def _inflated(body: memoryview, unpacking: Unpacking) -> bytes:
    inflater = zlib.decompressobj()
    data = inflater.decompress(body[4:], MAX_OBJECT_BYTES)  # after its size
    charge(unpacking, len(data))
    if inflater.unconsumed_tail:
        raise ValueError(f"it unpacks to over {MAX_OBJECT_BYTES // 1_000_000} MB")
    return data


def _native_data(digits: bytes) -> bytes:
    """An OLE 1 object has a version, a format, three names and its data ([MS-OLEDS] 2.2.5)."""
    data = bytes.fromhex(b"".join(digits.split()).decode())
    if struct.unpack_from("<4xI", data) != (_EMBEDDED,):
        return b""
    at = 8
    for _ in range(4):
        native, at = _counted(data, at)
    is_file = native.startswith((COMPOUND_FILE, ZIP)) or _PACKAGE_HEADER.match(native)
    return native if is_file else b""


def _counted(data: bytes, at: int) -> tuple[bytes, int]:
    """The bytes whose number stands at this offset, and the offset of their end."""
    (size,) = struct.unpack_from("<I", data, at)
    return data[at + 4 : at + 4 + size], at + 4 + size
