"""Our Whoosh weighting model: BM25F over fields and zones, for all the documents of a segment at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from whoosh import scoring

from repository.analysis.analyser import BOILERPLATE, HEADING, QUOTED
from repository.analysis.stop_words import stop_words
from repository.index.whoosh.batch import NAME, PARTS, TEXT, TITLE
from repository.index.whoosh.occurrences import holders, occurrences
from repository.index.whoosh.segment_data import SegmentData
from repository.queries import Phrase

K1 = 1.2
B = 0.75
FIELD_WEIGHTS = {TITLE: 2.0, TEXT: 1.0, NAME: 1.5, PARTS: 0.5}
HEADING_WEIGHT, QUOTED_WEIGHT, BOILERPLATE_WEIGHT = 2.5, 0.5, 0.05
STOP_WORD_WEIGHT = 0.1

_MEASURED_BY = {TITLE: TITLE, TEXT: TEXT, NAME: NAME, PARTS: TEXT}
_FLAGS = np.arange(256)
_ZONE_WEIGHTS = np.select(
    [_FLAGS & BOILERPLATE > 0, _FLAGS & QUOTED > 0, _FLAGS & HEADING > 0],
    [BOILERPLATE_WEIGHT, QUOTED_WEIGHT, HEADING_WEIGHT],
    1.0,
)
_PHRASES_KEPT = 128  # a forgiving query asks about the same words several times


@dataclass(frozen=True)
class Hits:
    """The live documents of a segment that hold a phrase."""

    docs: np.ndarray
    frequencies: np.ndarray
    """Weighted by field and zone, and relative to the fields' lengths."""
    in_content: np.ndarray
    """Whether the document has it outside boilerplate."""


class ZonedBM25F(scoring.BM25F):
    """For one state of the index. Its statistics count only live documents, so no history affects a score."""

    def __init__(self, segments: Sequence[tuple[SegmentData, np.ndarray]]) -> None:
        """Each segment comes with whether each of its documents is live."""
        super().__init__(B=B, K1=K1)
        self.live = dict(segments)
        self._count = sum(int(live.sum()) for live in self.live.values())
        totals = sum((data.lengths[live].sum(axis=0, dtype=np.int64) for data, live in segments), np.zeros(1))
        self._mean_lengths = np.maximum(totals, 1) / max(self._count, 1)
        self._hits = lru_cache(_PHRASES_KEPT)(self._find_hits)
        self._idf = lru_cache(100 * _PHRASES_KEPT)(self._find_idf)

    def scores(self, data: SegmentData, phrase: Phrase) -> tuple[np.ndarray, np.ndarray]:
        """The documents of a segment that match a phrase, and their scores."""
        hits = self._hits(replace(phrase, in_content=False))[data]
        kept = hits.in_content if phrase.in_content else slice(None)
        docs, frequencies = hits.docs[kept], hits.frequencies[kept]
        if not len(docs):
            return docs, frequencies
        idf = np.array([self._phrase_idf(phrase, language) for language in data.languages])
        return docs, idf[data.language_of[docs]] * frequencies * (K1 + 1) / (frequencies + K1)

    def document_frequency(self, word: Phrase) -> int:
        return sum(int(np.count_nonzero(holders(data, word) & live)) for data, live in self.live.items())

    def _phrase_idf(self, phrase: Phrase, language: str) -> float:
        """The sum over its words."""
        total = 0.0
        for position, word in enumerate(phrase.words, 1):
            is_prefix = phrase.prefix and position == len(phrase.words)
            is_stop = not is_prefix and word in stop_words(language)
            total += self._idf(Phrase((word,), is_prefix), is_stop)
        return total

    def _find_idf(self, word: Phrase, is_stop: bool) -> float:
        """A word in every page's menu is no commoner for that. For a stop word, that is not worth finding out."""
        if is_stop:
            weight, df = STOP_WORD_WEIGHT, self.document_frequency(word)
        else:
            weight, df = 1.0, sum(int(hits.in_content.sum()) for hits in self._hits(word).values())
        return weight * float(np.log1p((self._count - df + 0.5) / (df + 0.5)))

    def _find_hits(self, phrase: Phrase) -> dict[SegmentData, Hits]:
        return {data: self._segment_hits(data, phrase) for data in self.live}

    def _segment_hits(self, data: SegmentData, phrase: Phrase) -> Hits:
        frequencies, in_content = np.zeros(len(data)), np.zeros(len(data), bool)
        for field, found in occurrences(data, phrase).items():
            weighted = np.bincount(found.docs, _ZONE_WEIGHTS[found.zones])
            docs = np.flatnonzero(weighted)
            lengths = data.lengths[docs, _MEASURED_BY[field]] / self._mean_lengths[_MEASURED_BY[field]]
            frequencies[docs] += FIELD_WEIGHTS[field] * weighted[docs] / (1 - B + B * lengths)
            in_content[found.docs[found.zones & BOILERPLATE == 0]] = True
        docs = np.flatnonzero((frequencies > 0) & self.live[data]).astype(np.int32)
        return Hits(docs, frequencies[docs], in_content[docs])
