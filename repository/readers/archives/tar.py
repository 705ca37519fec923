"""Reads the files in a tar archive, in one pass."""

import tarfile
from collections.abc import Iterator
from functools import partial
from typing import IO

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.charsets import decode
from repository.readers.dates import day_of
from repository.readers.members import Member, charge, check_room, read_archive
from repository.readers.raw import RawDocument


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    try:
        with tarfile.open(fileobj=raw.stream, mode="r:", encoding="utf-8") as archive:
            yield from read_archive(raw, _members(raw, archive))
    except tarfile.TarError as error:
        raise UnreadableError(f"damaged: {error}") from error


def _members(raw: RawDocument, archive: tarfile.TarFile) -> Iterator[Member]:
    """Links and devices are passed over."""
    for entry in archive:
        check_room(raw.unpacking, entry.size)
        charged = raw.unpacking.size
        if entry.isfile():
            name = decode(f"{entry.name}\n".encode(errors="surrogateescape"))
            yield Member(name, partial(_open, archive, entry), day_of(entry.mtime))
        # To pass over a member, a compressed archive must unpack it all the same.
        charge(raw.unpacking, max(tarfile.BLOCKSIZE + entry.size - (raw.unpacking.size - charged), 0))


def _open(archive: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    stream = archive.extractfile(entry)
    assert stream
    return stream
