"""Our Whoosh weighting model: BM25F over fields and zones, for all of a phrase's postings at once."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from whoosh import scoring

from repository.analysis.stop_words import stop_words
from repository.index.whoosh.arrays import narrowest
from repository.index.whoosh.batch import FIELDS, NAME, PARTS, TEXT, TITLE
from repository.index.whoosh.occurrences import single_words
from repository.index.whoosh.postings import BODY_WEIGHT, PostingsReader
from repository.queries import Phrase

K1 = 1.2
B = 0.75
FIELD_WEIGHTS = {TITLE: 2.0, TEXT: 1.0, NAME: 1.5, PARTS: 0.5}
STOP_WORD_WEIGHT = 0.1

_FIELD_WEIGHTS = np.array([FIELD_WEIGHTS[field] / BODY_WEIGHT for field in range(len(FIELDS))])
_MEASURED_BY = np.array([TITLE, TEXT, NAME, TEXT])  # for each field, the one whose length counts


class ZonedBM25F(scoring.BM25F):
    """For one state of the index. Its statistics count only live documents, so no history affects a score."""

    def __init__(self, reader: PostingsReader) -> None:
        super().__init__(B=B, K1=K1)
        self.reader = reader
        self._count = np.count_nonzero(reader.ids.live)
        self._languages = sorted({language for data, _ in reader.ids.segments for language in data.languages})
        self._frequencies: dict[Phrase, int] = {}

    def scores(self, phrase: Phrase, matched: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The documents that `matched` marks, which all hold a phrase, and their scores for it."""
        docs, found = np.flatnonzero(matched), self.reader.postings(phrase, matched)
        found = found.where(matched.take(found.docs))
        cells = found.docs * len(FIELDS) + _MEASURED_BY.take(found.fields)
        lengths = self._lengths.take(cells) / self._mean_lengths.take(found.fields)
        weighted = _FIELD_WEIGHTS.take(found.fields) * found.weights / (1 - B + B * lengths)
        frequencies = np.bincount(found.docs, weighted).take(docs)
        language_of = self._language_of.take(docs)
        idf = np.zeros(len(self._languages))
        for language in np.bincount(language_of).nonzero()[0].tolist():
            idf[language] = sum(self._idf(word, self._languages[language]) for word in single_words(phrase))
        return docs, idf.take(language_of) * frequencies * (K1 + 1) / (frequencies + K1)

    def _idf(self, word: Phrase, language: str) -> float:
        """Hits in boilerplate are left out of the document frequency, but for stop words, where that is slow."""
        is_stop, is_english_stop = (not word.prefix and word.words[0] in stop_words(each) for each in (language, "en"))
        df = self._document_frequency(replace(word, as_typed=False, in_content=not (is_stop or is_english_stop)))
        return (STOP_WORD_WEIGHT if is_stop else 1) * math.log1p((self._count - df + 0.5) / (df + 0.5))

    def _document_frequency(self, word: Phrase) -> int:
        if word not in self._frequencies:
            [self._frequencies[word]] = self.reader.document_frequencies([word])
        return self._frequencies[word]

    @cached_property
    def _lengths(self) -> np.ndarray:
        """Documents × FIELDS."""
        return np.concatenate([data.lengths for data, _ in self.reader.ids.segments])

    @cached_property
    def _mean_lengths(self) -> np.ndarray:
        """Of the field by which each is measured."""
        totals = np.array(
            [self._lengths[:, field].sum(dtype=np.int64, where=self.reader.ids.live) for field in _MEASURED_BY]
        )
        return np.maximum(totals, 1) / self._count

    @cached_property
    def _language_of(self) -> np.ndarray:
        """Each document's index in `_languages`."""
        segments = (data for data, _ in self.reader.ids.segments)
        return np.concatenate(
            [narrowest(np.searchsorted(self._languages, data.languages)).take(data.language_of) for data in segments]
        )
