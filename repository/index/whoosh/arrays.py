"""Keeps named NumPy arrays in one file, from which any slice of one can be read without the rest."""

import json
import struct
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, BinaryIO

import numpy as np
import zstandard

_ALIGNMENT = 8
_FOOTER = struct.Struct("<Q")  # where the table of contents starts


class CompressedArray:
    """An array in compressed blocks. A block has the first byte of each item, then the second, which packs well."""

    def __init__(self, data: memoryview, bounds: np.ndarray, dtype: np.dtype, size: int, block: int) -> None:
        """`block` items are compressed together."""
        self._block = block
        self._data, self._bounds, self._dtype, self._size = data, bounds, dtype, size
        self._decompressor = zstandard.ZstdDecompressor()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> np.ndarray:
        start, end, _ = span.indices(self._size)
        first, last = start // self._block, -(-end // self._block)
        items = self._blocks(pairwise(self._bounds[first : last + 1].tolist()))
        return items[start - first * self._block : end - first * self._block]

    def _blocks(self, spans: Iterable[tuple[int, int]]) -> np.ndarray:
        """The items of the blocks that lie at these spans of the file, end to end."""
        data = b"".join([self._decompressor.decompress(self._data[start:end]) for start, end in spans])
        if self._dtype.itemsize == 1:
            return np.frombuffer(data, self._dtype)
        planes = np.frombuffer(data, np.uint8).reshape(-1, self._dtype.itemsize, self._block)
        items = np.empty((len(planes), self._block, self._dtype.itemsize), np.uint8)
        for byte in range(self._dtype.itemsize):
            items[:, :, byte] = planes[:, byte]
        return items.reshape(-1).view(self._dtype)

    def spans(self, starts: np.ndarray, ends: np.ndarray) -> list[np.ndarray]:
        """Many slices at once, with each block read once."""
        firsts, lasts = starts // self._block, -(-ends // self._block)
        size = len(self._bounds)
        needed = np.flatnonzero(np.cumsum(np.bincount(firsts, minlength=size) - np.bincount(lasts, minlength=size)))
        items = self._blocks(zip(self._bounds[needed].tolist(), self._bounds[needed + 1].tolist(), strict=True))
        shifts = (firsts - np.searchsorted(needed, firsts)) * self._block
        return [
            items[start:end] for start, end in zip((starts - shifts).tolist(), (ends - shifts).tolist(), strict=True)
        ]


def write_arrays(
    file: BinaryIO,
    plain: Mapping[str, np.ndarray],
    compressed: Mapping[str, tuple[np.ndarray, int]],
    about: Mapping[str, Any],
) -> None:
    """An array to compress comes with its number of items a block. `about` is any JSON that goes with them all."""
    contents: dict[str, Any] = {"about": about, "plain": {}, "compressed": {}}

    def write(array: np.ndarray) -> list[Any]:
        file.write(bytes(-file.tell() % _ALIGNMENT))
        place = [array.dtype.str, len(array), file.tell()]
        file.write(array.tobytes())
        return place

    for name, array in plain.items():
        contents["plain"][name] = write(array)
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    for name, (array, block) in compressed.items():
        padded = np.concatenate((array, np.zeros(-len(array) % block, array.dtype)))
        bounds = [file.tell()]
        for items in padded.view(np.uint8).reshape(-1, block, array.itemsize):
            bounds.append(bounds[-1] + file.write(compressor.compress(items.T.tobytes())))
        contents["compressed"][name] = [write(np.array(bounds, "<i8")), array.dtype.str, len(array), block]
    file.write(json.dumps(contents).encode() + _FOOTER.pack(file.tell()))


def read_arrays(data: memoryview) -> tuple[dict[str, np.ndarray], dict[str, CompressedArray], dict[str, Any]]:
    """What `write_arrays` was given, as views of the file's bytes."""
    (start,) = _FOOTER.unpack(data[-_FOOTER.size :])
    contents = json.loads(bytes(data[start : -_FOOTER.size]))
    plain = {name: np.frombuffer(data, *place) for name, place in contents["plain"].items()}
    compressed = {
        name: CompressedArray(data, np.frombuffer(data, *bounds), np.dtype(dtype), size, block)
        for name, (bounds, dtype, size, block) in contents["compressed"].items()
    }
    return plain, compressed, contents["about"]


def narrowest(array: np.ndarray) -> np.ndarray:
    """Counts or indices, in the smallest type that holds them."""
    return array.astype(np.min_scalar_type(array.max(initial=0)))
