"""Keeps named NumPy arrays in one file, from which any slice of one can be read without the rest."""

import json
import struct
from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any, BinaryIO, NamedTuple

import numpy as np
import zstandard

BLOCK = 4096
"""Items to compress together. Large blocks pack better, and small ones spare reading what is not wanted."""
_CHUNK = 1 << 17
_ALIGNMENT = 8
_FOOTER = struct.Struct("<Q")  # where the table of contents starts


class CompressedArray:
    """An array in compressed blocks. A block has the first byte of each item, then the second, which packs well."""

    def __init__(
        self, data: memoryview, bounds: np.ndarray, dtype: np.dtype, size: int, block: int, is_delta: bool
    ) -> None:
        """`block` and `is_delta` are as `compress` was given them."""
        self._block, self._is_delta = block, is_delta
        self._data, self._bounds, self._dtype, self._size = data, bounds, dtype, size
        self._decompressor = zstandard.ZstdDecompressor()

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, span: slice) -> np.ndarray:
        start, end, _ = span.indices(self._size)
        first, last = start // self._block, -(-end // self._block)
        items = self._blocks(pairwise(self._bounds[first : last + 1].tolist()))
        return items[start - first * self._block : end - first * self._block]

    def spans(self, starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
        """Many slices end to end, with each block decompressed once."""
        if not len(starts):
            return np.zeros(0, self._dtype)
        gaps = starts[1:] != stops[:-1]  # slices that touch are read as one
        starts, stops = starts[np.append(True, gaps)].astype(np.intp), stops[np.append(gaps, True)].astype(np.intp)
        firsts = starts // self._block
        needed = np.bincount(ranges(firsts, -(-stops // self._block))).nonzero()[0]
        items = self._blocks(zip(self._bounds[needed].tolist(), self._bounds[needed + 1].tolist(), strict=True))
        shifts = (firsts - needed.searchsorted(firsts)) * self._block
        slices = map(slice, (starts - shifts).tolist(), (stops - shifts).tolist())
        return np.concatenate([items[each] for each in slices])

    def _blocks(self, spans: Iterable[tuple[int, int]]) -> np.ndarray:
        """The items of the blocks that lie at these spans of the file, end to end."""
        data = b"".join([self._decompressor.decompress(self._data[start:end]) for start, end in spans])
        planes = np.frombuffer(data, np.uint8).reshape(-1, self._dtype.itemsize, self._block)
        items = planes[:, -1].astype(self._dtype)
        for byte in reversed(range(self._dtype.itemsize - 1)):
            items <<= 8
            items |= planes[:, byte]
        return (items.cumsum(axis=1, dtype=self._dtype) if self._is_delta else items).ravel()


class Blocks(NamedTuple):
    """A compressed array on its way to a file."""

    blocks: list[bytes]
    layout: tuple[str, int, int, bool]
    """The last four arguments of `CompressedArray`."""


def compress(array: np.ndarray, block: int, *, is_delta: bool = False) -> Blocks:
    """Compresses `block` items at a time. With `is_delta`, each but a block's first is kept as its step from the last.

    The items are unsigned, so a step down wraps around.
    """
    items = np.concatenate((array, np.zeros(-len(array) % block, array.dtype))).reshape(-1, block)
    if is_delta:
        items[:, 1:] = np.diff(items)
    planes = np.ascontiguousarray(items.view(np.uint8).reshape(-1, block, array.itemsize).swapaxes(1, 2))
    compressor = zstandard.ZstdCompressor(level=1, write_checksum=True)
    return Blocks([compressor.compress(each.data) for each in planes], (array.dtype.str, len(array), block, is_delta))


def write_arrays(file: BinaryIO, arrays: Mapping[str, np.ndarray | Blocks], about: Mapping[str, Any]) -> None:
    """`about` is any JSON that goes with the arrays."""
    contents: dict[str, Any] = {"about": about, "plain": {}, "compressed": {}}

    def write(array: np.ndarray) -> list[Any]:
        file.write(bytes(-file.tell() % _ALIGNMENT))
        place = [array.dtype.str, len(array), file.tell()]
        file.write(array.tobytes())
        return place

    for name, array in arrays.items():
        if isinstance(array, Blocks):
            bounds = np.cumsum([file.tell(), *map(len, array.blocks)], dtype="<i8")
            file.write(b"".join(array.blocks))
            contents["compressed"][name] = [write(bounds), *array.layout]
        else:
            contents["plain"][name] = write(array)
    file.write(json.dumps(contents).encode() + _FOOTER.pack(file.tell()))


def read_arrays(data: memoryview) -> tuple[dict[str, np.ndarray], dict[str, CompressedArray], dict[str, Any]]:
    """What `write_arrays` was given, as views of the file's bytes."""
    (start,) = _FOOTER.unpack(data[-_FOOTER.size :])
    contents = json.loads(bytes(data[start : -_FOOTER.size]))
    plain = {name: np.frombuffer(data, *place) for name, place in contents["plain"].items()}
    compressed = {
        name: CompressedArray(data, np.frombuffer(data, *bounds), np.dtype(dtype), *layout)
        for name, (bounds, dtype, *layout) in contents["compressed"].items()
    }
    return plain, compressed, contents["about"]


def narrowest(array: np.ndarray) -> np.ndarray:
    """Counts or indices, in the smallest type that holds them."""
    return array.astype(np.min_scalar_type(array.max(initial=0)))


def chunks(size: int) -> list[slice]:
    """Divides long arrays for a calculation, so that its intermediate results stay in the processor's cache."""
    return [slice(start, min(start + _CHUNK, size)) for start in range(0, size or 1, _CHUNK)]


def ranges(starts: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """The numbers from each start up to its stop, end to end."""
    sizes = stops - starts
    numbers = (stops - sizes.cumsum()).repeat(sizes)
    numbers += np.arange(len(numbers))
    return numbers
