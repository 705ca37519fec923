"""Sorts a segment's tokens by term, into postings with positions and zones.

A term is a word in a field. Terms are ordered by word, so that all the postings of a word lie together. A cell is one
field of one document.
"""

from concurrent.futures import Executor
from functools import partial
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED, STOP
from repository.index.whoosh.arrays import BLOCK, Blocks, chunks, compress, narrowest
from repository.index.whoosh.batch import FIELDS

ZONE_FLAGS = HEADING | QUOTED | BOILERPLATE
_DOCS_BLOCK, _ZONES_BLOCK = 2048, 16384


class _Inverted(NamedTuple):
    """What some of the sorted tokens give."""

    term_ids: np.ndarray
    term_starts: np.ndarray
    """Among all the sorted tokens, as are `posting_starts`."""
    posting_starts: np.ndarray
    docs: np.ndarray
    positions: np.ndarray
    zones: np.ndarray


def posting_arrays(
    sense_words: np.ndarray, senses: np.ndarray, flags: np.ndarray, sizes: np.ndarray, threads: Executor
) -> dict[str, np.ndarray | Blocks]:
    """`senses` and `flags` have an item for each token, and `sizes` the number of tokens in each cell."""
    cells = np.repeat(np.arange(len(sizes), dtype=np.uint32), sizes)
    lengths = np.zeros(len(sizes))
    # Sorting a term and its token's place as one number is several times faster than an argsort.
    keys = np.empty(len(senses), np.int64)
    for chunk in chunks(len(keys)):
        term_ids = sense_words.take(senses[chunk]) * len(FIELDS) + cells[chunk] % len(FIELDS)
        keys[chunk] = term_ids.astype(np.int64) << 32 | np.arange(chunk.start, chunk.stop)
        lengths += np.bincount(cells[chunk], flags[chunk] & (STOP | BOILERPLATE) == 0, len(sizes))
    keys.sort()

    invert = partial(_inverted, keys, cells, narrowest(np.cumsum(sizes) - sizes), flags)
    whole = _Inverted(*map(np.concatenate, zip(*threads.map(invert, chunks(len(keys))), strict=True)))
    end = np.uint32(len(keys))
    posting_starts, term_starts = np.append(whole.posting_starts, end), np.append(whole.term_starts, end)
    compressing = {
        "positions": threads.submit(compress, whole.positions, BLOCK),
        "docs": threads.submit(compress, whole.docs, _DOCS_BLOCK, is_delta=True),
        "counts": threads.submit(compress, narrowest(np.diff(posting_starts)), BLOCK),
        "zones": threads.submit(compress, whole.zones, _ZONES_BLOCK),
    }
    return {
        "lengths": narrowest(lengths.astype(np.int64)),
        "term_ids": whole.term_ids,
        "term_postings": narrowest(np.searchsorted(posting_starts, term_starts)),
        "term_positions": narrowest(term_starts),
        **{name: blocks.result() for name, blocks in compressing.items()},
    }


def _inverted(
    keys: np.ndarray, cells: np.ndarray, cell_starts: np.ndarray, flags: np.ndarray, chunk: slice
) -> _Inverted:
    places, term_ids = keys[chunk] & 0xFFFFFFFF, keys[chunk] >> 32
    own_cells = cells.take(places)
    # The first token may go on with the term and the cell of the chunk before.
    last = keys.item(chunk.start - 1) if chunk.start else -1
    new_term = np.diff(term_ids, prepend=last >> 32) > 0
    new_cell = np.diff(own_cells, prepend=cells[last & 0xFFFFFFFF] if chunk.start else np.uint32(0)) > 0
    terms, postings = np.flatnonzero(new_term), np.flatnonzero(new_term | new_cell)
    return _Inverted(
        term_ids=term_ids[terms].astype(np.uint32),
        term_starts=(chunk.start + terms).astype(np.uint32),
        posting_starts=(chunk.start + postings).astype(np.uint32),
        docs=narrowest(own_cells.take(postings) // len(FIELDS)),
        positions=narrowest(places - cell_starts.take(own_cells)),
        zones=(flags.take(places) & ZONE_FLAGS).astype(np.uint8),
    )
