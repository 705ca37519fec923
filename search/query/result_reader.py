"""Reads what a result set does not hold: the texts of a collection's documents and, if they are many, their words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from repository.analysis.analyser import first_packed
from repository.collection import Collection
from repository.documents import Document
from search.query.result_set import MAX_HELD, ResultSet


@dataclass(frozen=True)
class ResultReader:
    results: ResultSet
    collection: Collection | None = None
    """None for results that hold their own documents."""

    def documents(self, indices: Sequence[int] | np.ndarray) -> list[Document]:
        keys = self._keys(indices)
        if self.collection is None:
            return [self.results.documents[int(key)] for key in keys]
        return self.collection.documents(keys)

    def words(self, indices: np.ndarray, limit: int | None = None) -> list[bytes]:
        """Some documents' analysed words, from the collection where the result set is too large to hold them.

        With a `limit`, only so many from the start of each.
        """
        if self.collection is None or len(self.results) <= MAX_HELD:
            entries = self.results.entries_at(indices.tolist())
            if self.collection is None or all(entry.words for entry in entries):
                return [first_packed(entry.words, limit) for entry in entries]
        return self.collection.words(self._keys(indices), limit)

    def storage_order(self, indices: np.ndarray) -> np.ndarray:
        """The order in which some documents are quickest to read: that of their numbers in the store."""
        try:
            return np.fromiter(map(int, self._keys(indices)), np.int64).argsort()
        except (ValueError, OverflowError):  # those of a server, where no order is quicker
            return np.arange(len(indices))

    def draw(self, indices: np.ndarray) -> np.ndarray:
        """Whether each of some documents is in a seeded sample of MAX_HELD of them."""
        results, collection = self.results, self.collection
        if len(indices) <= MAX_HELD:
            return np.ones(len(indices), bool)
        if collection is not None and len(indices) == results.total == collection.count(results.parsed):
            keys = set(collection.sample(results.parsed, MAX_HELD, seed=0))
            return np.fromiter(map(keys.__contains__, self._keys(indices)), bool)
        return np.random.default_rng(0).permutation(len(indices)) < MAX_HELD

    def _keys(self, indices: Sequence[int] | np.ndarray) -> list[str]:
        return list(map(self.results.keys.__getitem__, np.asarray(indices).tolist()))
