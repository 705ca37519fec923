"""Reads the files in a 7z archive.

Its members are compressed as one stream, so all are first unpacked, end to end, into one temporary file.
"""

import lzma
from collections.abc import Iterator
from contextlib import nullcontext
from functools import partial
from tempfile import TemporaryFile
from typing import IO

import py7zr
from py7zr.exceptions import ArchiveError, PasswordRequired
from py7zr.io import Py7zIO, WriterFactory

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.members import Member, check_room, read_archive
from repository.readers.raw import RawDocument


class _Stretch(Py7zIO):
    """One member's part of the temporary file. py7zr writes it, and then `read_member` reads it."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._start = self._end = self._position = file.tell()

    def write(self, s: bytes | bytearray) -> int:
        self._end += len(s)
        return self._file.write(s)

    def read(self, size: int | None = None) -> bytes:
        left = self._end - self._file.seek(self._position)
        data = self._file.read(left if size is None else min(size, left))
        self._position += len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        self._position = self._start + offset
        return offset

    def flush(self) -> None:
        self._file.flush()

    def size(self) -> int:
        return self._end - self._start


class _Stretches(WriterFactory):
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.by_name: dict[str, _Stretch] = {}

    def create(self, filename: str) -> _Stretch:
        self.by_name[filename] = _Stretch(self._file)
        return self.by_name[filename]


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    with TemporaryFile() as file:
        stretches, fault = _Stretches(file), None
        entries = {}
        try:
            with py7zr.SevenZipFile(raw.stream) as archive:
                if archive.needs_password():
                    raise UnreadableError("encrypted")
                entries = {entry.filename: entry for entry in archive.list()}
                check_room(raw.unpacking, sum(entry.uncompressed for entry in archive.list()))
                archive.extractall(factory=stretches)
        except PasswordRequired as error:
            raise UnreadableError("encrypted") from error
        except (ArchiveError, lzma.LZMAError, EOFError) as error:
            fault = UnreadableError(f"damaged: {error}")
            if len(stretches.by_name) < 2:
                raise fault from error
            stretches.by_name.popitem()  # those before it are whole
        members = []
        for name, stretch in stretches.by_name.items():
            entry = entries.get(name)
            if not (entry and entry.is_symlink):
                day = entry.creationtime.date().isoformat() if entry and entry.creationtime else ""
                members.append(Member(name, partial(nullcontext, stretch), day))
        yield from read_archive(raw, members)
        if fault:
            raise fault
