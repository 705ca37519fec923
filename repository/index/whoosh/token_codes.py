"""Keeps the documents' tokens in order, in a form that is small and is read without decompressing.

A token's type is its sense and its flags as one number. Each token is stored as two bytes, the place of its type among
the segment's commonest. The types of the other tokens follow in a second array. The code of such a token is `_RARE`
plus its place among those of its page of tokens, so that any token can be read by itself.
"""

from collections.abc import Mapping

import numpy as np

from repository.analysis.analyser import FLAG_BITS
from repository.index.whoosh.arrays import chunks, narrowest

_PAGE = 512
_RARE = 2**16 - _PAGE


def token_arrays(senses: np.ndarray, flags: np.ndarray) -> dict[str, np.ndarray]:
    sense_count = int(senses.max(initial=0)) + 1
    types = senses.astype(np.min_scalar_type(sense_count << FLAG_BITS))
    types <<= FLAG_BITS
    types |= flags
    distinct, counts = np.unique(types, return_counts=True)
    common = distinct[np.argsort(-counts, kind="stable")[:_RARE]]

    # A table of the common types' senses × their flags is small, and is several times faster than a search.
    rows, height = _numbered(common >> FLAG_BITS, sense_count)
    columns, width = _numbered(common % 2**FLAG_BITS, 2**FLAG_BITS)
    table = np.full(height * width, _RARE, np.uint16)
    table[rows[common >> FLAG_BITS] * width + columns[common % 2**FLAG_BITS]] = np.arange(len(common))
    codes = np.concatenate(
        [table.take(rows.take(senses[c]) * width + columns.take(flags[c])) for c in chunks(len(types))]
    )

    rare = np.flatnonzero(codes == _RARE)
    pages = np.searchsorted(rare, np.arange(0, len(codes), _PAGE))
    codes[rare] = _RARE + np.arange(len(rare)) - pages[rare // _PAGE]
    return {"token_codes": codes, "common_types": common, "rare_types": types[rare], "rare_pages": narrowest(pages)}


def read_tokens(arrays: Mapping[str, np.ndarray], places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The senses and flags of the tokens at some places in the segment."""
    codes = arrays["token_codes"].take(places)
    types = arrays["common_types"].take(codes, mode="clip")
    rare = (codes >= _RARE).nonzero()[0]
    page_starts = arrays["rare_pages"][places[rare] // _PAGE].astype(np.intp)
    types[rare] = arrays["rare_types"][page_starts + codes[rare] - _RARE]
    return (types >> FLAG_BITS).astype(np.intp), types.astype(np.uint16) % 2**FLAG_BITS


def _numbered(values: np.ndarray, size: int) -> tuple[np.ndarray, int]:
    """Numbers the distinct values from 1. Returns the number of each value below `size`, or 0, and the last plus 1."""
    distinct = np.flatnonzero(np.bincount(values.astype(np.intp)))
    numbers = np.zeros(size, np.int32)
    numbers[distinct] = np.arange(1, len(distinct) + 1)
    return numbers, len(distinct) + 1
