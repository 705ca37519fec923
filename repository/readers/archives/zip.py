"""Reads the files in a zip archive."""

import zipfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.charsets import encoding_of
from repository.readers.dates import iso_date
from repository.readers.members import Member, check_room, read_archive
from repository.readers.raw import RawDocument

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_SYMBOLIC_LINK = 0o12


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    try:
        archive = zipfile.ZipFile(raw.stream)
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableError("damaged: not a whole zip archive") from error
    with archive:
        yield from read_archive(raw, _members(raw, archive))


def _members(raw: RawDocument, archive: zipfile.ZipFile) -> Iterator[Member]:
    # Windows writes names in its own code page and does not say which, and zipfile reads them as code page 437.
    unmarked = {
        entry: entry.orig_filename.encode("cp437") for entry in archive.infolist() if not entry.flag_bits & _UTF8_NAME
    }
    encoding = encoding_of(b"\n".join([*unmarked.values(), b""]))
    encoding = "cp850" if encoding in ("cp1250", "cp1252", "iso8859-2") else encoding  # it is always one of DOS
    for entry in archive.infolist():
        if not entry.is_dir() and entry.external_attr >> 28 != _SYMBOLIC_LINK:
            name = unmarked[entry].decode(encoding, "replace") if entry in unmarked else entry.filename
            day = iso_date("-".join(map(str, entry.date_time[:3]))) if entry.date_time[0] > 1980 else ""
            yield Member(name, partial(_open, raw, archive, entry), day)


def _open(raw: RawDocument, archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise UnreadableError("encrypted")
    check_room(raw.unpacking, entry.file_size)
    try:
        return archive.open(entry)
    except NotImplementedError as error:
        raise UnreadableError("packed by a method that is not read, such as Deflate64: unpack it first") from error
