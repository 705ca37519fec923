"""Finds the documents near a vector: candidates by the signs of all passages, then exact cosines for a few."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from clustering.norms import unit
from repository.vectors import VectorStore, sign_bits

_BEST_PASSAGE_SHARE = 0.5  # of a document's similarity; the rest is the whole's, or the longest would always win


@dataclass(frozen=True)
class Similarities:
    """Of some documents to one vector."""

    keys: list[str]
    overall: np.ndarray
    best_passage: np.ndarray


@dataclass(frozen=True)
class SignIndex:
    """Every passage as one bit a dimension."""

    revision: str
    digests: np.ndarray
    columns: np.ndarray
    """A row for each 64 dimensions, and a column for each passage."""

    def only(self, digests: Sequence[int]) -> "SignIndex":
        """The passages of some texts."""
        kept = np.isin(self.digests, np.array(digests, np.int64))
        return SignIndex(self.revision, self.digests[kept], self.columns[:, kept])

    def nearest(self, vector: np.ndarray, count: int) -> list[int]:
        """The digests of up to `count` texts, nearest first by the Hamming distance of a passage."""
        # A dimension in which the vector is near zero has a sign by chance, so only the larger half count.
        signs, telling = sign_bits(np.array([vector > 0, np.abs(vector) >= np.median(np.abs(vector))]))
        distances = np.zeros(len(self.digests), np.uint16)
        for column, own, mask in zip(self.columns, signs, telling, strict=True):
            distances += np.bitwise_count((column ^ own) & mask)
        up_to, passages = np.bincount(distances).cumsum(), 2 * count
        while True:  # long texts may have most of the nearest passages
            near = np.flatnonzero(distances <= np.searchsorted(up_to, passages))
            digests = self.digests[near]
            texts = list(dict.fromkeys(digests[np.lexsort((digests, distances[near]))].tolist()))
            if len(texts) >= count or len(near) == len(distances):
                return texts[:count]
            passages *= 4


_latest: list[SignIndex] = []


def sign_index(store: VectorStore) -> SignIndex:
    """It is read again only when the vectors have changed."""
    revision = store.revision
    if kept := [index for index in _latest if index.revision == revision]:
        return kept[0]
    index = SignIndex(revision, *store.signs())
    _latest[:] = [index]
    return index


def similarities(store: VectorStore, keys: Sequence[str], vector: np.ndarray) -> Similarities:
    """For those of the documents that have vectors."""
    found, passages, starts = _passages(store, keys)
    if not found:
        return Similarities([], np.zeros(0), np.zeros(0))
    best = np.maximum.reduceat(passages @ vector, starts)
    whole = _means(passages, starts) @ vector
    return Similarities(found, _BEST_PASSAGE_SHARE * best + (1 - _BEST_PASSAGE_SHARE) * whole, best)


def document_vectors(store: VectorStore, keys: Sequence[str]) -> np.ndarray:
    """A unit vector for each document, the mean of its passages. It is zero for one that has none."""
    found, passages, starts = _passages(store, keys)
    means = np.vstack([_means(passages, starts), np.zeros((1, passages.shape[1]), np.float32)])
    row_of = {key: row for row, key in enumerate(found)}
    return means[[row_of.get(key, -1) for key in keys]]


def _passages(store: VectorStore, keys: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
    found, passages, starts = store.passages(keys)
    return found, unit(passages), starts


def _means(passages: np.ndarray, starts: np.ndarray) -> np.ndarray:
    if len(passages) == len(starts):
        return passages
    return unit(np.array([own.sum(axis=0) for own in np.split(passages, starts[1:])]))
