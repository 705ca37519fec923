"""Folds copies and near-duplicates, so that each different document is one row."""

import zlib
from collections.abc import Iterator, Sequence

import numpy as np

from repository.documents import Entry
from search.features.near_duplicates import first_near_duplicates
from search.query.result_reader import ResultReader

_BATCH = 4000
_OPENING = 100  # bytes


def originals(reader: ResultReader) -> np.ndarray:
    """For each result, the index of the best-ranked of its near-duplicates: its own, if it has none."""
    if not len(reader.results):
        return np.zeros(0, np.intp)
    deduplicator = Deduplicator(reader, np.arange(len(reader.results)))
    for _ in deduplicator.others():
        pass
    return first_of_each_row(deduplicator.row_of)


def first_of_each_row(row_of: np.ndarray) -> np.ndarray:
    """For each document, the first that has its row."""
    return np.unique(row_of, return_index=True)[1][row_of]


def distinct(entries: Sequence[Entry], documents: Sequence[bytes]) -> tuple[np.ndarray, np.ndarray]:
    """The document that stands for each row, and each document's row. The order given affects neither's words."""
    _, firsts, copy_of = np.unique(_fingerprints(documents), return_index=True, return_inverse=True)
    words = [documents[first] for first in firsts.tolist()]
    rows = np.unique(first_near_duplicates([entries[first] for first in firsts.tolist()], words), return_inverse=True)[
        1
    ]
    # The shortest stands for its near-duplicates: of a page and its source, it has no markup.
    by_length = np.argsort(list(map(len, words)), kind="stable")
    return firsts[by_length[np.unique(rows[by_length], return_index=True)[1]]], rows[copy_of]


class Deduplicator:
    """Reads each different document of a result set once: first the `held` ones, and then any `others`."""

    def __init__(self, reader: ResultReader, indices: np.ndarray) -> None:
        self._reader, self._indices = reader, indices
        self._drawn = reader.draw(indices)
        drawn = indices[self._drawn]
        self._words = reader.words(drawn)
        kept, rows = distinct([reader.results.entries[index] for index in drawn.tolist()], self._words)
        self.held = [self._words[index] for index in kept.tolist()]
        """The words of the first rows, in a shuffled order."""
        self.row_of = np.empty(len(indices), np.intp)
        """Each document's row, once the `others` are read."""
        self.row_of[self._drawn] = rows
        self.indices: list[int] = drawn[kept].tolist()
        """The index in the result set of the document that stands for each row."""

    def others(self) -> Iterator[list[bytes]]:
        """The words of the remaining rows, in batches. Among so many documents only exact copies are noticed."""
        others = np.flatnonzero(~self._drawn)
        if not len(others):
            return
        known = dict(zip(_fingerprints(self._words).tolist(), self.row_of[self._drawn].tolist(), strict=True))
        for start in range(0, len(others), _BATCH):
            batch = others[start : start + _BATCH]
            read, fresh = self._reader.words(self._indices[batch]), []
            fingerprints = _fingerprints(read).tolist()
            for index, words, fingerprint in zip(self._indices[batch].tolist(), read, fingerprints, strict=True):
                if known.setdefault(fingerprint, len(self.indices)) == len(self.indices):
                    self.indices.append(index)
                    fresh.append(words)
            self.row_of[batch] = [known[fingerprint] for fingerprint in fingerprints]
            yield fresh


def _fingerprints(documents: Sequence[bytes]) -> np.ndarray:
    """A 64-bit number for each document's words. Sorting by it shuffles documents the same way from any order."""
    wholes = np.fromiter(map(zlib.crc32, documents), np.uint64, len(documents))
    openings = np.fromiter((zlib.crc32(words[:_OPENING], len(words)) for words in documents), np.uint64, len(documents))
    return wholes << 32 | openings
