"""Reads the files that were inserted into an office file as objects. Each is a member, as a mail's attachment is."""

import posixpath
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.members import Content, charge, damage, read_member
from repository.readers.office_types import COMPOUND_FILE, ZIP
from repository.readers.raw import RawDocument

if TYPE_CHECKING:  # most office files have no objects
    from olefile import OleFileIO

MAX_OBJECT_BYTES = 150_000_000
_EMBEDDING = re.compile(r"(word|ppt|xl)/embeddings/[^/]+")
_CHART_RELATIONS = re.compile(r"\w+/charts/_rels/[^/]+")
_RELATIONS_BYTES = 4096
_OBJECT_STORAGE = re.compile(r"ObjectPool/[^/]+|MBD[0-9A-F]+")  # in a doc; in an xls
_OFFICE_STREAMS = ("WordDocument", "Workbook", "PowerPoint Document", "__properties_version1.0")
_PACKAGED = "\x01Ole10Native"
# What the Packager puts before a file: a size, a flag, a label, the path, two flags, and a temporary path's length.
_PACKAGE_HEADER = re.compile(rb"(?s).{4}\x02\0([^\0]*)\0([^\0]*)\0.{4}(.{4})")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, RuntimeError, ValueError, IndexError, struct.error)
_NESTED_STORAGE = "an old Office file inside another is not read: save the outer one as docx or xlsx"

Object = tuple[str, Content]


def read_embedded(raw: RawDocument) -> Iterator[Document | Skipped]:
    """The documents of the objects, or why they give none. Equations, drawings and a chart's data are no files."""
    raw.stream.seek(0)
    head = raw.stream.read(len(ZIP))
    try:
        for name, content in _in_package(raw) if head == ZIP else _in_storages(raw) if head == COMPOUND_FILE else ():
            yield from read_member(raw, name, content)
    except _DAMAGE as error:
        yield Skipped(raw.id, f"its embedded objects are {damage(error)}")


def _in_package(raw: RawDocument) -> Iterator[Object]:
    with zipfile.ZipFile(raw.stream) as package:
        if not (entries := [entry for entry in package.infolist() if _EMBEDDING.fullmatch(entry.filename)]):
            return
        charts = b""
        for listing in filter(_CHART_RELATIONS.fullmatch, package.namelist()):
            with package.open(listing) as part:
                charts += part.read(_RELATIONS_BYTES)
        for entry in entries:
            name = posixpath.basename(entry.filename)
            if f'/{name}"'.encode() in charts:
                continue
            if name.endswith(".bin") and entry.file_size <= MAX_OBJECT_BYTES:
                charge(raw.unpacking, entry.file_size)
                try:
                    yield from _unwrapped(name.removesuffix(".bin"), package.read(entry))
                except _DAMAGE as error:
                    yield name.removesuffix(".bin"), partial(_refuse, damage(error))
            else:
                yield name, partial(package.open, entry)


def _unwrapped(name: str, data: bytes) -> Iterator[Object]:
    """The file that an OLE object wraps, or the object itself if it is an office file."""
    import olefile

    if not data.startswith(COMPOUND_FILE):
        yield name, data
        return
    with olefile.OleFileIO(data) as file:
        yield from [(name, data)] if any(map(file.exists, _OFFICE_STREAMS)) else _wrapped(file, "", name)


def _in_storages(raw: RawDocument) -> Iterator[Object]:
    import olefile

    with olefile.OleFileIO(raw.stream) as file:
        storages = ("/".join(path) for path in file.listdir(streams=False, storages=True))
        for number, storage in enumerate(filter(_OBJECT_STORAGE.fullmatch, storages), 1):
            if any(file.exists(f"{storage}/{stream}") for stream in _OFFICE_STREAMS):
                yield f"object{number}", partial(_refuse, _NESTED_STORAGE)
            else:
                yield from _wrapped(file, f"{storage}/", f"object{number}")


def _refuse(reason: str) -> NoReturn:
    """Stands for the content of an object that is listed and not read."""
    raise UnreadableError(reason)


def _wrapped(file: "OleFileIO", storage: str, name: str) -> Iterator[Object]:
    """Acrobat keeps its file in CONTENTS, Office its newer files in Package, and the Packager any other."""
    stream = next((each for each in ("CONTENTS", "Package", _PACKAGED) if file.exists(storage + each)), None)
    data = file.openstream(storage + stream).read() if stream else b""
    if data.startswith((b"%PDF", ZIP)):
        yield name, data
    elif stream == _PACKAGED and (header := _PACKAGE_HEADER.match(data)):
        start = header.end() + int.from_bytes(header[3], "little")
        (size,) = struct.unpack_from("<I", data, start)
        yield re.split(r"[/\\]", decode(header[2] or header[1]))[-1] or name, data[start + 4 : start + 4 + size]
