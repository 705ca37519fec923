"""Reads the files that were inserted into an office file as objects. Each is a member, as a mail's attachment is."""

import posixpath
import re
import struct
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NoReturn

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.members import Content, charge, damage, read_member
from repository.readers.office.ole import MAX_OBJECT_BYTES, PACKAGER_STREAM, packaged_file, ppt_objects, rtf_objects
from repository.readers.office_types import COMPOUND_FILE, RTF, ZIP
from repository.readers.raw import RawDocument

if TYPE_CHECKING:  # most office files have no objects
    from olefile import OleFileIO

_EMBEDDING = re.compile(r"(word|ppt|xl)/embeddings/[^/]+")
_CHART_RELATIONS = re.compile(r"\w+/charts/_rels/[^/]+")
_RELATIONS_BYTES = 4096
_OBJECT_STORAGE = re.compile(r"ObjectPool/[^/]+|MBD[0-9A-F]+")  # in a doc; in an xls
_PPT_STREAM = "PowerPoint Document"
_OFFICE_STREAMS = ("WordDocument", "Workbook", _PPT_STREAM, "__properties_version1.0")
_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, RuntimeError, ValueError, IndexError, struct.error)
_NESTED_STORAGE = "an old Office file inside another is not read: save the outer one as docx or xlsx"

Object = tuple[str, Content]


def with_embedded(raw: RawDocument, own: Callable[[], Document]) -> Iterator[Document | Skipped]:
    """The file's own document, then those of its objects. It may have no text but theirs."""
    try:
        yield own()
    except UnreadableError:
        if not (embedded := list(read_embedded(raw))):
            raise
        yield from embedded
    else:
        yield from read_embedded(raw)


def read_embedded(raw: RawDocument) -> Iterator[Document | Skipped]:
    """The documents of the objects, or why they give none. Equations, drawings and a chart's data are no files."""
    raw.stream.seek(0)
    find = {ZIP: _in_package, COMPOUND_FILE: _in_storages, RTF: _in_rtf}.get(raw.stream.read(len(ZIP)))
    try:
        for name, content in find(raw) if find else ():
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
                yield from _object(name.removesuffix(".bin"), partial(package.read, entry))
            else:
                yield name, partial(package.open, entry)


def _in_rtf(raw: RawDocument) -> Iterator[Object]:
    raw.stream.seek(0)
    for number, read in enumerate(rtf_objects(raw.stream.read()), 1):
        yield from _object(f"object{number}", read)


def _object(name: str, read: Callable[[], bytes]) -> list[Object]:
    """A damaged object costs only itself."""
    try:
        return list(_unwrapped(name, read()))
    except _DAMAGE as error:
        return [(name, partial(_refuse, damage(error)))]


def _unwrapped(name: str, data: bytes) -> Iterator[Object]:
    """The file that an OLE object wraps, or the object itself if it is an office file."""
    import olefile

    if not data.startswith(COMPOUND_FILE):
        yield from [packaged_file(data, name) or (name, data)] if data else ()
        return
    with olefile.OleFileIO(data) as file:
        yield from [(name, data)] if any(map(file.exists, _OFFICE_STREAMS)) else _wrapped(file, "", name)


def _in_storages(raw: RawDocument) -> Iterator[Object]:
    import olefile

    with olefile.OleFileIO(raw.stream) as file:
        if file.exists(_PPT_STREAM):
            for number, read in enumerate(ppt_objects(file.openstream(_PPT_STREAM).read(), raw.unpacking), 1):
                yield from _object(f"object{number}", read)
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
    stream = next((each for each in ("CONTENTS", "Package", PACKAGER_STREAM) if file.exists(storage + each)), None)
    data = file.openstream(storage + stream).read() if stream else b""
    if data.startswith((b"%PDF", ZIP)):
        yield name, data
    elif stream == PACKAGER_STREAM and (packaged := packaged_file(data[4:], name)):  # after its size
        yield packaged
