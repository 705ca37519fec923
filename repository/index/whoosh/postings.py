"""Reads the postings of words and phrases from all the segments, and keeps those that were used last."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED
from repository.index.whoosh.batch import TITLE
from repository.index.whoosh.doc_ids import DocIds
from repository.index.whoosh.occurrences import occurrences
from repository.index.whoosh.word_terms import WordTerms, word_senses, word_terms
from repository.queries import Phrase

BODY_WEIGHT, HEADING_WEIGHT, QUOTED_WEIGHT, BOILERPLATE_WEIGHT = 20, 50, 10, 1
"""What an occurrence counts in each zone. They are whole numbers, so that their sums are exact in any order."""

_FLAGS = np.arange(256)
_ZONE_WEIGHTS = np.select(
    [_FLAGS & BOILERPLATE > 0, _FLAGS & QUOTED > 0, _FLAGS & HEADING > 0],
    [BOILERPLATE_WEIGHT, QUOTED_WEIGHT, HEADING_WEIGHT],
    BODY_WEIGHT,
).astype(np.uint32)
_WORDS_AT_ONCE = 64
_MAX_KEPT_BYTES = 2**27  # a query asks about the same words several times, and so does the next key that is typed


class Postings(NamedTuple):
    """An item for each field of a document that holds a word or a phrase. A field may have several items."""

    docs: np.ndarray
    fields: np.ndarray
    weights: np.ndarray
    """The occurrences, each counted by its zone."""
    in_content: np.ndarray
    """Whether some are outside boilerplate."""

    def where(self, kept: np.ndarray) -> "Postings":
        if kept.all():
            return self
        places = kept.nonzero()[0]
        return Postings(*(column.take(places) for column in self))


_NONE = Postings(*(np.zeros(0, dtype) for dtype in (np.intp, np.uint8, np.uint32, bool)))


class _Kept(NamedTuple):
    postings: Postings
    searched: np.ndarray
    """Whether each document was searched for them."""
    size: int


class PostingsReader:
    def __init__(self, ids: DocIds) -> None:
        self.ids = ids
        self._kept: dict[Phrase, _Kept] = {}
        self._kept_bytes = 0
        self._word_holders = lru_cache(_WORDS_AT_ONCE)(partial(self._holders, among=ids.live))

    def prefetch(self, words: Sequence[Phrase]) -> None:
        """Reads single words together, which is several times faster than reading them one by one."""
        new = [word for word in dict.fromkeys(map(_key, words)) if word not in self._kept]
        for start in range(0, len(new), _WORDS_AT_ONCE):
            self._read(new[start : start + _WORDS_AT_ONCE])

    def postings(self, phrase: Phrase, among: np.ndarray) -> Postings:
        """In any zone, and at least in the documents that `among` marks. Others may be there too, live or not."""
        key = _key(phrase)
        if len(key.words) == 1:
            self.prefetch([key])
        elif key not in self._kept or (among > self._kept[key].searched).any():
            self._keep(key, self._phrase_postings(key, among), among)
        postings, searched, _ = self._kept[key]
        self._keep(key, postings, searched)
        return postings.where(postings.fields == TITLE) if phrase.in_title else postings

    def holders(self, phrase: Phrase, among: np.ndarray) -> np.ndarray:
        """Whether each document holds a phrase. Only those that `among` marks need be right."""
        return self._word_holders(phrase) if len(phrase.words) == 1 else self._holders(phrase, among)

    def document_frequencies(self, words: Sequence[Phrase]) -> list[int]:
        """How many live documents hold each single word. Where zones do not matter, none are read."""
        unread = [word for word in words if not word.in_content and _key(word) not in self._kept]
        frequencies = {}
        for start in range(0, len(unread), _WORDS_AT_ONCE):
            some = unread[start : start + _WORDS_AT_ONCE]
            for word, docs in zip(some, self._docs(some), strict=True):
                frequencies[word] = np.count_nonzero(self.ids.marking(docs) & self.ids.live)
        for word in set(words).difference(unread):
            frequencies[word] = np.count_nonzero(self.holders(word, self.ids.live) & self.ids.live)
        return [int(frequencies[word]) for word in words]

    def _read(self, words: Sequence[Phrase]) -> None:
        found: list[list[Postings]] = [[] for _ in words]
        for terms, first in self._terms(words):
            docs, in_language = terms.docs()
            counts = terms.data.read("counts", terms.terms)
            # A posting's weight is the sum over its occurrences: a running total, differenced, is quickest.
            sums = _ZONE_WEIGHTS.take(terms.data.read("zones", terms.terms)).cumsum(dtype=np.uint32)
            weights = np.diff(sums.take(counts.cumsum(dtype=np.intp) - 1), prepend=np.uint32(0)) * in_language
            columns = docs + first, terms.fields.repeat(terms.sizes), weights, weights > counts * BOILERPLATE_WEIGHT
            for own, (start, stop) in zip(found, pairwise(terms.bounds(len(words))), strict=True):
                own.append(Postings(*[column[start:stop] for column in columns]))
        for word, own in zip(words, found, strict=True):
            postings = _joined(own)
            self._keep(word, postings.where(postings.weights > 0), self.ids.live)

    def _holders(self, phrase: Phrase, among: np.ndarray) -> np.ndarray:
        postings = self.postings(phrase, among)
        return self.ids.marking(postings.docs[postings.in_content] if phrase.in_content else postings.docs)

    def _terms(self, words: Sequence[Phrase]) -> Iterator[tuple[WordTerms, int]]:
        """Their terms in each segment that has some, with the number of its first document."""
        for data, span in self.ids.segments if words else ():
            word_ids, senses = word_senses(data, words)
            if len(senses):
                yield word_terms(data, word_ids, senses), span.start

    def _docs(self, words: Sequence[Phrase]) -> Iterator[np.ndarray]:
        """The documents of each word's postings."""
        found = [[_NONE.docs] for _ in words]
        for terms, first in self._terms(words):
            docs, in_language = terms.docs()
            docs = (docs + first).astype(np.int32)
            for own, (start, stop) in zip(found, pairwise(terms.bounds(len(words))), strict=True):
                own.append(docs[start:stop][in_language[start:stop]])
        return map(np.concatenate, found)

    def _phrase_postings(self, phrase: Phrase, among: np.ndarray) -> Postings:
        parts = []
        for data, span in self.ids.segments:
            if among[span].any() and (found := occurrences(data, phrase, among[span])):
                weights = _ZONE_WEIGHTS.take(found.flags % len(_ZONE_WEIGHTS))
                parts.append(Postings(found.docs + span.start, found.fields, weights, weights > BOILERPLATE_WEIGHT))
        return _joined(parts)

    def _keep(self, key: Phrase, postings: Postings, searched: np.ndarray) -> None:
        """Keeps them as the last that were used, and drops the first ones while there are too many."""
        self._drop(key)
        size = sum(column.nbytes for column in postings) + (0 if searched is self.ids.live else searched.nbytes)
        while self._kept and self._kept_bytes + size > _MAX_KEPT_BYTES:
            self._drop(next(iter(self._kept)))
        self._kept[key] = _Kept(postings, searched, size)
        self._kept_bytes += size

    def _drop(self, key: Phrase) -> None:
        if key in self._kept:
            self._kept_bytes -= self._kept.pop(key).size


def _key(phrase: Phrase) -> Phrase:
    """The phrase without the conditions that its postings are filtered by later."""
    return replace(phrase, in_content=False, in_title=phrase.in_title and len(phrase.words) > 1)


def _joined(parts: list[Postings]) -> Postings:
    return Postings(*map(np.concatenate, zip(_NONE, *parts, strict=True)))
