"""Keeps the documents' tokens in order, in a form that is small and is read without decompressing.

A token's type is its sense and its flags as one number. Each token is stored as two bytes, the place of its type among
the segment's commonest. A token of any other type is stored as `_RARE`, and its type follows in a second array.
"""

from collections.abc import Mapping

import numpy as np

from repository.analysis.analyser import FLAG_BITS
from repository.index.whoosh.arrays import narrowest

_RARE = 2**16 - 1


def token_arrays(senses: np.ndarray, flags: np.ndarray, lengths: np.ndarray) -> dict[str, np.ndarray]:
    """`lengths` is each document's number of tokens."""
    types = senses.astype(np.min_scalar_type((int(senses.max(initial=0)) + 1) << FLAG_BITS)) << FLAG_BITS | flags
    distinct, counts = np.unique(types, return_counts=True)
    common = distinct[np.argsort(-counts, kind="stable")[:_RARE]]

    # A table of the common types' senses × their flags is small, and is several times faster than a search.
    rows, height = _numbered(common >> FLAG_BITS, int(senses.max(initial=0)) + 1)
    columns, width = _numbered(common % 2**FLAG_BITS, 2**FLAG_BITS)
    table = np.full(height * width, _RARE, np.uint16)
    table[rows[common >> FLAG_BITS] * width + columns[common % 2**FLAG_BITS]] = np.arange(len(common))
    codes = table[(rows * width)[senses] + columns[flags]]

    rare = np.flatnonzero(codes == _RARE)
    rare_starts = narrowest(np.searchsorted(rare, np.cumsum(lengths) - lengths))
    return {"token_codes": codes, "common_types": common, "rare_types": types[rare], "rare_starts": rare_starts}


def read_tokens(
    arrays: Mapping[str, np.ndarray], docs: np.ndarray, starts: np.ndarray, stops: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The senses and flags of each document's tokens from its first, which is at `starts`, up to `stops`."""
    stored = arrays["token_codes"]
    codes = np.concatenate([stored[:0], *map(stored.__getitem__, map(slice, starts.tolist(), stops.tolist()))])
    types = arrays["common_types"].take(codes, mode="clip")
    rare = np.flatnonzero(codes == _RARE)
    bounds = np.searchsorted(rare, np.append(0, np.cumsum(stops - starts)))
    shifts = np.repeat(arrays["rare_starts"][docs].astype(np.intp) - bounds[:-1], np.diff(bounds))
    types[rare] = arrays["rare_types"][np.arange(len(rare)) + shifts]
    return types >> FLAG_BITS, (types & 2**FLAG_BITS - 1).astype(np.uint16)


def _numbered(values: np.ndarray, size: int) -> tuple[np.ndarray, int]:
    """Numbers the distinct values from 1. Returns the number of each value below `size`, or 0, and the last plus 1."""
    distinct = np.unique(values)
    numbers = np.zeros(size, np.int32)
    numbers[distinct] = np.arange(1, len(distinct) + 1)
    return numbers, len(distinct) + 1
