"""Finds the documents that are copies, or nearly copies, of an earlier one."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from search.features.token_stream import TokenStream, joined
from search.query.result_reader import ResultReader

_BINS = 64
_EMPTY = np.uint32(0xFFFFFFFF)
_SHARED = 0.7  # of their three-word runs
_BATCH = 1000


def originals(reader: ResultReader) -> np.ndarray:
    """For each result, the index of the best-ranked of its near-duplicates: its own, if it has none."""
    if not len(reader.results):
        return np.zeros(0, np.intp)
    deduplicator = Deduplicator(reader, np.arange(len(reader.results)))
    for _ in deduplicator.batches(_BATCH):
        pass
    row_of = deduplicator.rows()[0]
    return np.unique(row_of, return_index=True)[1][row_of]


class Deduplicator:
    """Reads each different document once, in an order that the documents' own order does not affect."""

    def __init__(self, reader: ResultReader, indices: np.ndarray) -> None:
        self._reader, self._indices = reader, indices
        self._row_of = np.empty(len(indices), np.intp)
        self._made_from: list[int] = []

    def batches(self, size: int) -> Iterator[list[bytes]]:
        """The words of each row. Past the documents that the result set holds, only exact copies are noticed."""
        drawn = self._reader.draw(self._indices)
        held = self._reader.words(self._indices[drawn])
        prints, firsts, same = np.unique(_fingerprints(held), return_index=True, return_inverse=True)
        kept, rows = np.unique(_originals([held[first] for first in firsts.tolist()]), return_inverse=True)
        self._row_of[drawn], self._made_from = rows[same], self._indices[drawn][firsts[kept]].tolist()
        for start in range(0, len(kept), size):
            yield [held[first] for first in firsts[kept[start : start + size]].tolist()]

        known = dict(zip(prints.tolist(), rows.tolist(), strict=True))
        # Neighbouring keys are stored together, so in this order each page of the store is read once.
        others = np.flatnonzero(~drawn)
        keys = np.array([self._reader.results.entries[index].key for index in self._indices[others].tolist()], str)
        others = others[np.lexsort((keys, np.strings.str_len(keys)))]
        for start in range(0, len(others), size):
            batch = others[start : start + size]
            read, fresh = self._reader.words(self._indices[batch]), []
            marks = _fingerprints(read).tolist()
            for index, words, mark in zip(self._indices[batch].tolist(), read, marks, strict=True):
                if known.setdefault(mark, len(self._made_from)) == len(self._made_from):
                    self._made_from.append(index)
                    fresh.append(words)
            self._row_of[batch] = [known[mark] for mark in marks]
            yield fresh

    def rows(self) -> tuple[np.ndarray, np.ndarray]:
        """Once all batches are read: each document's row, and the document that each row was made from."""
        return self._row_of, np.array(self._made_from)


def _fingerprints(documents: Sequence[bytes]) -> np.ndarray:
    """A number for each document's words. Sorting by it shuffles documents the same way from any order."""
    sums = np.fromiter(map(zlib.crc32, documents), np.uint64, len(documents))
    return sums << 32 | np.fromiter(map(len, documents), np.uint64, len(documents))


def _originals(documents: Sequence[bytes]) -> np.ndarray:
    """For each document, the first that has nearly the same text: itself, if no earlier one has."""
    count = len(documents)
    sketches = np.vstack([_sketches(TokenStream(documents[at : at + _BATCH])) for at in range(0, count, _BATCH)])
    filled = sketches != _EMPTY
    packed = np.sort(sketches[filled].astype(np.uint64) << 32 | np.nonzero(filled)[0].astype(np.uint64))
    doc_ids = packed.astype(np.uint32).astype(np.int64)
    repeated = np.append(False, packed[1:] >> 32 == packed[:-1] >> 32)[: len(packed)]
    # Each is compared only with the first holders of its hashes, so many copies cost no more than few.
    firsts = doc_ids[np.maximum.accumulate(np.where(repeated, 0, np.arange(len(packed))))]
    pairs, votes = np.unique(doc_ids[repeated] * count + firsts[repeated], return_counts=True)
    later, earlier = np.divmod(pairs, count)
    likely = votes >= filled.sum(axis=1)[later] / 8
    later, earlier = later[likely], earlier[likely]
    either = filled[later] | filled[earlier]
    alike = ((sketches[later] == sketches[earlier]) & either).sum(axis=1) >= _SHARED * either.sum(axis=1)

    found = np.arange(count)
    np.minimum.at(found, later[alike], earlier[alike])
    while (found != found[found]).any():
        found = found[found]
    return found


def _sketches(words: TokenStream) -> np.ndarray:
    """One-permutation MinHash: the least hash of a document's three-word runs in each of some bins."""
    hashes = joined(joined(words.terms[:-2], words.terms[1:-1]), words.terms[2:])
    cells = words.doc_ids[2:] * _BINS + (hashes % _BINS).astype(np.int32)
    hashes[words.doc_ids[2:] != words.doc_ids[:-2]] = _EMPTY
    sketches = np.full(words.count * _BINS, _EMPTY)
    np.minimum.at(sketches, cells, hashes)
    return sketches.reshape(words.count, _BINS)
