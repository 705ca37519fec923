"""Folds copies and near-duplicates, so that each different document is one row."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np

from repository.analysis.analyser import first_packed
from repository.documents import Entry
from search.features.near_duplicates import first_near_duplicates
from search.query.result_reader import ResultReader

_BATCH = 4000
_STREAMED_WORDS = 100  # from the start of each document past those that a result set holds
_FINGERPRINTED_TWICE = 100  # bytes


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
    """The document that stands for each row, and each document's row. The rows do not depend on the order given."""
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
        entries = reader.results.entries_at(drawn.tolist())
        kept, rows = distinct(entries, self._words)
        self.entries = [entries[index] for index in kept.tolist()]
        """Those of the held rows."""
        self.held = [self._words[index] for index in kept.tolist()]
        """The words of the first rows, in a shuffled order."""
        self.row_of = np.empty(len(indices), np.intp)
        """Each document's row, once the `others` are read."""
        self.row_of[self._drawn] = rows
        self.indices: list[int] = drawn[kept].tolist()
        """The index in the result set of the document that stands for each row."""

    def others(self) -> Iterator[list[bytes]]:
        """The opening words of the remaining rows, in batches. Among so many documents only exact copies fold.

        Only documents that open alike are read in full.
        """
        if self._drawn.all():
            return
        held = np.flatnonzero(self._drawn).tolist()
        openings = [first_packed(words, _STREAMED_WORDS) for words in self._words]
        by_opening = dict(zip(map(zlib.crc32, openings), held, strict=True))
        by_whole = dict(zip(_fingerprints(self._words).tolist(), held, strict=True))
        copy_of = np.arange(len(self._indices))
        others = np.flatnonzero(~self._drawn)
        others = others[self._reader.storage_order(self._indices[others])]
        for start in range(0, len(others), _BATCH):
            batch = others[start : start + _BATCH]
            openings = self._reader.words(self._indices[batch], _STREAMED_WORDS)
            firsts = np.fromiter(map(by_opening.setdefault, map(zlib.crc32, openings), batch.tolist()), np.intp)
            alike = np.concatenate((np.unique(firsts[firsts != batch]), batch[firsts != batch]))
            wholes = _fingerprints(self._reader.words(self._indices[alike]))
            copy_of[alike] = list(map(by_whole.setdefault, wholes.tolist(), alike.tolist()))

            fresh = copy_of[batch] == batch
            self.row_of[batch[fresh]] = len(self.indices) + np.arange(fresh.sum())
            self.row_of[batch] = self.row_of[copy_of[batch]]
            self.indices += self._indices[batch[fresh]].tolist()
            yield list(compress(openings, fresh.tolist()))


def _fingerprints(documents: Sequence[bytes]) -> np.ndarray:
    """A 64-bit number for each document's words. Sorting by it shuffles documents the same way from any order."""
    wholes = np.fromiter(map(zlib.crc32, documents), np.uint64, len(documents))
    openings = np.fromiter(
        (zlib.crc32(words[:_FINGERPRINTED_TWICE], len(words)) for words in documents), np.uint64, len(documents)
    )
    return wholes << 32 | openings
