"""Blends a query's meaning into its ranking by words, and finds the documents that only share its meaning."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from clustering.norms import unit
from repository.collection import Collection, Matches
from repository.counting import counted
from repository.queries import EVERYTHING, And, OneOf, Query
from repository.vectors import VectorStore
from search.embeddings.encoder import stored_encoder
from search.embeddings.nearest import SignIndex, document_vectors, sign_index, similarities

_RERANKED = 100
"""So many of the best matches by words are ranked again, whatever the limit. The others follow in their order."""
_MEANING_SHARE = 0.65
_MULTILINGUAL_SHARE = 0.8  # a document in another language than the query gets nothing for its words
_FEEDBACK_WEIGHT = 0.7
_MAX_FEEDBACK_PASSAGES = 4
_CANDIDATES = 200  # nearest by their signs, whose exact cosines are computed
_MAX_NARROW = 5000  # if no more documents meet a query's conditions, only their passages are compared
# The best cosine that chance gives rises with the number of passages: this, and so much more for each tenfold.
_CHANCE, _CHANCE_PER_TENFOLD = 0.18, 0.045
_MIN_SHARE_OF_BEST = 0.6
_UNRELATED = 0.2  # a similarity up to this adds nothing
_CLEARLY_NEAR = 0.4  # where even the best similarity is lower, meaning counts for less than its share


@dataclass(frozen=True)
class Meaning:
    collection: Collection
    store: VectorStore
    asked: np.ndarray
    """The query's unit vector. It decides what is near."""
    feedback: np.ndarray | float = 0.0
    """What is added to it for ranking."""

    def with_feedback(self, top_keys: Sequence[str]) -> "Meaning":
        """Drawn toward the top hits, as in Rocchio's method. A long one has other subjects too, and is left out."""
        shares = 1 / np.arange(1, len(top_keys) + 1, dtype=np.float32)
        found, passages, starts = self.store.passages(top_keys)
        lengths = dict(zip(found, np.diff(starts, append=len(passages)), strict=True))
        is_short = np.array([lengths.get(key, 0) <= _MAX_FEEDBACK_PASSAGES for key in top_keys])
        centroid = unit(shares * is_short @ document_vectors(self.store, top_keys))
        return replace(self, feedback=_FEEDBACK_WEIGHT * (shares @ is_short) / max(shares.sum(), 1) * centroid)

    def match(self, query: Query, limit: int | None) -> Matches:
        """As `Collection.match`, with the best matches ranked by meaning too."""
        found = self._reranked(self.collection.match(query, limit and max(limit, _RERANKED)), _RERANKED)
        return Matches(found.keys[:limit], found.scores[:limit], found.total)

    def widened(self, by_words: Query | None, scoring: Query, near: Sequence[str]) -> Matches:
        """The best matches of a query and some `near` documents, ranked together. `scoring` scores their words."""
        keys = [*(self.collection.match(by_words, _RERANKED).keys if by_words else ()), *near]
        if not keys:
            return Matches([], [], 0)
        return self._reranked(self.collection.match(And((OneOf("key", tuple(keys)), scoring)), None), len(keys))

    def near(self, conditions: Query, rivals: Sequence[str] = ()) -> list[str]:
        """The keys of the documents that meet the conditions and are nearer than chance, nearest first.

        With `rivals`, a document must also be as near as half of those are.
        """
        index = sign_index(self.store)
        found = similarities(self.store, self._candidates(index, conditions), self.asked)
        if not found.keys:
            return []
        chance = _CHANCE + _CHANCE_PER_TENFOLD * math.log10(max(len(index.digests), 1))
        theirs = similarities(self.store, rivals, self.asked).overall
        needed = max(_MIN_SHARE_OF_BEST * found.overall.max(), np.median(theirs) if len(theirs) else 0)
        order = np.argsort(-found.overall, kind="stable")
        is_near = (found.best_passage >= chance) & (found.overall >= needed)
        return [found.keys[at] for at in order[is_near[order]].tolist()][:_RERANKED]

    def notes(self) -> list[str]:
        """Says how many documents are yet to be embedded, if any are."""
        if self.store.is_complete(self.collection):
            return []
        lacking = self.collection.count(EVERYTHING) - self.store.count()
        note = f"Searched by words alone: {counted(lacking, 'document')} without vectors. Run `alphacut embed`."
        return [note] if lacking > 0 else []

    def _candidates(self, index: SignIndex, conditions: Query) -> list[str]:
        """The documents that meet the conditions and are nearest by their signs."""

        def nearest(among: SignIndex, count: int) -> list[str]:
            keys = self.store.keys(among.nearest(self.asked, count))
            if conditions == EVERYTHING:
                return keys
            allowed = set(self.collection.match(And((OneOf("key", tuple(keys)), conditions)), None).keys)
            return [key for key in keys if key in allowed][:_CANDIDATES]

        keys = nearest(index, _CANDIDATES)
        if conditions == EVERYTHING or 2 * len(keys) >= _CANDIDATES:
            return keys
        allowed = self.collection.match(conditions, _MAX_NARROW)
        if allowed.total <= _MAX_NARROW:
            return nearest(index.only(self.store.digests(allowed.keys)), _CANDIDATES)
        return nearest(index, _MAX_NARROW)

    def _reranked(self, found: Matches, count: int) -> Matches:
        """Orders the first `count` by a blend of their scores and their similarities, each as a share of the best."""
        near = similarities(self.store, found.keys[:count], unit(self.asked + self.feedback))
        if not near.keys:
            return found
        scaled = (near.overall - _UNRELATED).clip(0) / (max(near.overall.max(), _CLEARLY_NEAR) - _UNRELATED)
        similarity = dict(zip(near.keys, scaled.tolist(), strict=True))
        middling = float(np.median(scaled))  # for a document that is yet to be embedded
        best = max(found.scores) or 1
        share = _MULTILINGUAL_SHARE if self.store.model.multilingual else _MEANING_SHARE
        scores = (1 - share) * np.array(found.scores)
        scores[:count] += share * best * np.array([similarity.get(key, middling) for key in found.keys[:count]])
        order = np.argsort(-scores, kind="stable")
        return Matches([found.keys[at] for at in order.tolist()], scores[order].tolist(), found.total)


def meaning_of(
    collection: Collection, store: VectorStore, wordings: Iterable[tuple[str, str]], liked: Sequence[str]
) -> Meaning | None:
    """The meaning of some wordings of a query, each as all its words and its required ones, and of example documents.

    It is None without examples, unless the model knows a required word.
    """
    of_words = np.zeros(len(store.model.fingerprint), np.float32)
    for words, required in wordings:
        if required and (encoder := stored_encoder(store.model)).knows(required):
            of_words += encoder.query(words)
    asked = unit(unit(of_words) + document_vectors(store, liked).sum(axis=0))
    return Meaning(collection, store, asked) if asked.any() else None
