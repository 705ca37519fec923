"""Reads the postings of words and phrases from all the segments, whose documents are numbered end to end."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED
from repository.index.whoosh.batch import TITLE
from repository.index.whoosh.occurrences import occurrences
from repository.index.whoosh.segment_data import SegmentData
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
_MAX_KEPT = 128  # a forgiving query asks about the same words several times, and so does the next key that is typed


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


class PostingsReader:
    """Keeps the postings that were used last."""

    def __init__(self, segments: Sequence[SegmentData], live: np.ndarray) -> None:
        self.live = live
        """Whether a search may see each document."""
        bounds = pairwise(np.cumsum([0, *map(len, segments)]).tolist())
        self.segments = [(data, slice(*own)) for data, own in zip(segments, bounds, strict=True)]
        """Each with the span of its documents."""
        self._kept: dict[Phrase, tuple[Postings, np.ndarray]] = {}
        """With the documents that were searched. The last is the one that was used last."""
        self._word_holders = lru_cache(_WORDS_AT_ONCE)(partial(self._holders, among=live))

    def prefetch(self, words: Sequence[Phrase]) -> None:
        """Reads single words together, which is several times faster than reading them one by one."""
        new = [word for word in dict.fromkeys(map(_key, words)) if word not in self._kept][:_WORDS_AT_ONCE]
        found: list[list[Postings]] = [[] for _ in new]
        for terms, first in self._terms(new):
            docs, counts_here = terms.docs()
            counts = terms.data.read("counts", terms.terms)
            sums = _ZONE_WEIGHTS.take(terms.data.read("zones", terms.terms)).cumsum(dtype=np.uint32)
            weights = np.diff(sums.take(counts.cumsum(dtype=np.intp) - 1), prepend=np.uint32(0)) * counts_here
            columns = docs + first, terms.fields.repeat(terms.sizes), weights, weights > counts * BOILERPLATE_WEIGHT
            for own, (start, stop) in zip(found, pairwise(terms.bounds(len(new))), strict=True):
                own.append(Postings(*[column[start:stop] for column in columns]))
        for word, own in zip(new, found, strict=True):
            postings = _joined(own)
            self._keep(word, postings.where(postings.weights > 0), self.live)

    def postings(self, phrase: Phrase, among: np.ndarray) -> Postings:
        """In any zone, and at least in the documents that `among` marks. Others may be there too, live or not."""
        key = _key(phrase)
        if len(key.words) == 1:
            self.prefetch([key])
        elif key not in self._kept or (among > self._kept[key][1]).any():
            self._keep(key, self._phrase_postings(key, among), among)
        postings, searched = self._kept[key]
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
                frequencies[word] = np.count_nonzero(self.marking(docs) & self.live)
        for word in set(words).difference(unread):
            frequencies[word] = np.count_nonzero(self.holders(word, self.live) & self.live)
        return [int(frequencies[word]) for word in words]

    def marking(self, docs: np.ndarray) -> np.ndarray:
        """Whether each document is one of these."""
        marks = np.zeros(len(self.live), bool)
        marks[docs] = True
        return marks

    def docs_numbered(self, numbers: np.ndarray) -> np.ndarray:
        """The live documents that have these numbers in the store, ascending."""
        numbers, found = np.sort(numbers), [_NONE.docs]
        for data, span in self.segments:
            inside = numbers[numbers.searchsorted(data.numbers[0]) : numbers.searchsorted(data.numbers[-1], "right")]
            if len(inside):
                docs = data.numbers.searchsorted(inside)
                found.append(docs[data.numbers[docs] == inside] + span.start)
        docs = np.concatenate(found)
        return docs[self.live[docs]]

    def by_segment(self, docs: np.ndarray) -> Iterator[tuple[SegmentData, np.ndarray]]:
        """Divides ascending documents among their segments, as these number them."""
        stops = docs.searchsorted([span.stop for _, span in self.segments]).tolist()
        for (data, span), start, stop in zip(self.segments, [0, *stops], stops, strict=False):
            if start < stop:
                yield data, docs[start:stop] - span.start

    def _holders(self, phrase: Phrase, among: np.ndarray) -> np.ndarray:
        postings = self.postings(phrase, among)
        return self.marking(postings.docs[postings.in_content] if phrase.in_content else postings.docs)

    def _terms(self, words: Sequence[Phrase]) -> Iterator[tuple[WordTerms, int]]:
        """Their terms in each segment that has some, with the number of its first document."""
        for data, span in self.segments if words else ():
            word_ids, senses = word_senses(data, words)
            if len(senses):
                yield word_terms(data, word_ids, senses), span.start

    def _docs(self, words: Sequence[Phrase]) -> Iterator[np.ndarray]:
        """The documents of each word's postings."""
        found = [[_NONE.docs] for _ in words]
        for terms, first in self._terms(words):
            docs, counts_here = terms.docs()
            docs = (docs + first).astype(np.int32)
            for own, (start, stop) in zip(found, pairwise(terms.bounds(len(words))), strict=True):
                own.append(docs[start:stop][counts_here[start:stop]])
        return map(np.concatenate, found)

    def _phrase_postings(self, phrase: Phrase, among: np.ndarray) -> Postings:
        parts = []
        for data, span in self.segments:
            if among[span].any() and (found := occurrences(data, phrase, among[span])):
                weights = _ZONE_WEIGHTS.take(found.flags % len(_ZONE_WEIGHTS))
                parts.append(Postings(found.docs + span.start, found.fields, weights, weights > BOILERPLATE_WEIGHT))
        return _joined(parts)

    def _keep(self, key: Phrase, postings: Postings, searched: np.ndarray) -> None:
        self._kept.pop(key, None)
        self._kept[key] = postings, searched
        if len(self._kept) > _MAX_KEPT:
            del self._kept[next(iter(self._kept))]


def _key(phrase: Phrase) -> Phrase:
    """The phrase without the conditions that its postings are filtered by later."""
    return replace(phrase, in_content=False, in_title=phrase.in_title and len(phrase.words) > 1)


def _joined(parts: list[Postings]) -> Postings:
    return Postings(*map(np.concatenate, zip(_NONE, *parts, strict=True)))
