"""Keeps arrays in a collection's cache folder. A file that is missing, damaged or unwritable only costs time."""

import hashlib
import io
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from repository.collection import Collection
from repository.replacing import replacing

_CHECKSUM_SIZE = 4


@dataclass(frozen=True)
class CacheFile:
    collection: Collection
    kind: str
    digest: str
    """Of all that its contents depend on."""

    def load(self) -> dict[str, np.ndarray] | None:
        """None if the file is missing, or differs in any way from what was written."""
        try:
            whole = (self.collection.cache / f"{self.kind}-{self.digest}").read_bytes()
        except OSError:
            return None
        data = memoryview(whole)[:-_CHECKSUM_SIZE]
        if whole[-_CHECKSUM_SIZE:] != self._checksum(data):
            return None
        with np.load(io.BytesIO(data)) as file:
            return dict(file)

    def keep(self, arrays: Mapping[str, Any], max_files: int) -> None:
        """Writes the file, and deletes all but the newest `max_files` of its kind."""
        np.savez(packed := io.BytesIO(), **arrays)
        with suppress(OSError):
            folder = self.collection.cache
            with replacing(folder / f"{self.kind}-{self.digest}") as stream:
                stream.writelines((packed.getbuffer(), self._checksum(packed.getbuffer())))
            for old in sorted(folder.glob(f"{self.kind}-*"), key=lambda path: path.stat().st_mtime_ns)[:-max_files]:
                old.unlink()

    def _checksum(self, data: memoryview) -> bytes:
        return zlib.crc32(data, zlib.crc32(self.digest.encode())).to_bytes(_CHECKSUM_SIZE)


def cache_file(collection: Collection, kind: str, *inputs: str) -> CacheFile:
    """The file for what is computed from the collection as it now is, and from some other inputs."""
    text = "\0".join((collection.revision(), *inputs))
    return CacheFile(collection, kind, hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest())
