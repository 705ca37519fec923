"""Reads a file through its gzip, bzip2 or xz compression, if it has any."""

import importlib
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from repository.errors import UnreadableError

_SIGNATURE = re.compile(rb"(?P<gzip>\x1f\x8b)|(?P<bz2>BZh[1-9](?:1AY&SY|\x17rE8P))|(?P<lzma>\xfd7zXZ\0)")
"""Each group is named after the module that opens such a file."""
_SIGNATURE_BYTES = 10


class _UpToCut(io.RawIOBase):
    """Ends where a compressed file is cut short. The standard readers raise there, and drop what they have buffered."""

    def __init__(self, unpacked: io.BufferedIOBase) -> None:
        self._unpacked = unpacked
        self.is_cut = False

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._unpacked.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        try:
            return self._unpacked.readinto1(buffer)
        except EOFError:
            self.is_cut = True
            return 0


@contextmanager
def decompressed(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """A file that is cut short is read up to the cut, and then UnreadableError is raised."""
    stream.seek(0)
    found = _SIGNATURE.match(stream.read(_SIGNATURE_BYTES))
    stream.seek(0)
    if not found:
        yield stream
        return
    with importlib.import_module(str(found.lastgroup)).open(stream) as unpacked:
        whole_part = _UpToCut(unpacked)
        try:
            yield io.BufferedReader(whole_part)
        except UnreadableError:
            if not whole_part.is_cut:  # else the cut is the cause
                raise
    if whole_part.is_cut:
        raise UnreadableError("damaged: the compressed file is cut short")
