"""Keeps arrays that can be computed again. A file that is missing, damaged or unwritable only costs time."""

import hashlib
import io
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from repository.collection import Collection
from repository.replacing import replacing

_CHECKSUM_SIZE = 4


def load_arrays(path: Path) -> dict[str, np.ndarray] | None:
    """None if the file is missing, or differs in any way from what `keep_arrays` wrote under its name."""
    try:
        whole = path.read_bytes()
    except OSError:
        return None
    data = memoryview(whole)[:-_CHECKSUM_SIZE]
    if whole[-_CHECKSUM_SIZE:] != _checksum(path, data):
        return None
    with np.load(io.BytesIO(data)) as file:
        return dict(file)


def keep_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    """Writes the arrays with a checksum, unless the disk is full or read-only."""
    np.savez(packed := io.BytesIO(), **arrays)
    with suppress(OSError), replacing(path) as stream:
        stream.writelines((packed.getbuffer(), _checksum(path, packed.getbuffer())))


def _checksum(path: Path, data: memoryview) -> bytes:
    return zlib.crc32(data, zlib.crc32(path.name.encode())).to_bytes(_CHECKSUM_SIZE)


@dataclass(frozen=True)
class CacheFile:
    """Arrays in a collection's cache folder."""

    collection: Collection
    kind: str
    digest: str
    """Of all that its contents depend on."""

    def load(self) -> dict[str, np.ndarray] | None:
        with suppress(OSError):
            return load_arrays(self._path)
        return None

    def keep(self, arrays: Mapping[str, Any], max_files: int) -> None:
        """Writes the file, and deletes all but the newest `max_files` of its kind."""
        with suppress(OSError):
            keep_arrays(path := self._path, arrays)
            for old in sorted(path.parent.glob(f"{self.kind}-*"), key=os.path.getmtime)[:-max_files]:
                old.unlink()

    @property
    def _path(self) -> Path:
        return self.collection.cache / f"{self.kind}-{self.digest}"


def cache_file(collection: Collection, kind: str, *inputs: str) -> CacheFile:
    """The file for what is computed from the collection as it now is, and from some other inputs."""
    text = "\0".join((collection.revision(), *inputs))
    return CacheFile(collection, kind, hashlib.blake2b(text.encode(errors="replace"), digest_size=12).hexdigest())
