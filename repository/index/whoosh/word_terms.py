"""Finds the terms that the words of a query stand for in one segment, and reads their postings.

A collection has dozens of segments, and a question asks about dozens of words. So all the words are looked up at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from repository.analysis import analyser
from repository.analysis.languages import stems
from repository.index.whoosh.arrays import ranges
from repository.index.whoosh.segment_data import SegmentData
from repository.queries import Phrase


@dataclass(frozen=True)
class WordTerms:
    """An item for each term of some words, in the order of the words."""

    data: SegmentData
    terms: np.ndarray
    words: np.ndarray
    """The index of the word that it stands for."""
    fields: np.ndarray
    sizes: np.ndarray
    """How many postings it has."""
    languages: np.ndarray
    """Terms × the segment's languages: whether it is an inflection of that word there."""

    def where(self, kept: np.ndarray) -> "WordTerms":
        columns = self.terms, self.words, self.fields, self.sizes, self.languages
        return WordTerms(self.data, *(column[kept] for column in columns))

    def docs(self) -> tuple[np.ndarray, np.ndarray]:
        """Each posting's document, and whether the term counts in that document's language."""
        docs = self.data.read("docs", self.terms).astype(np.intp)
        rows = np.arange(0, self.languages.size, len(self.data.languages)).repeat(self.sizes)
        return docs, self.languages.take(rows + self.data.language_of.take(docs))

    def bounds(self, word_count: int) -> list[int]:
        """Where each word's postings start, and where the last ones stop."""
        return np.append(0, self.sizes.cumsum())[self.words.searchsorted(np.arange(word_count + 1))].tolist()


def word_terms(data: SegmentData, word_ids: np.ndarray, senses: np.ndarray) -> WordTerms:
    """The terms of what `word_senses` found."""
    forms, form_of = np.unique(word_ids << 32 | data.sense_words[senses], return_inverse=True)
    languages = np.zeros((len(forms), len(data.languages)), bool)
    languages[form_of, data.sense_languages[senses]] = True
    ordinals = forms & 0xFFFFFFFF
    starts, stops = data.first_terms(ordinals), data.first_terms(ordinals + 1)
    terms, own = ranges(starts, stops), np.arange(len(forms)).repeat(stops - starts)
    fields = data.words_and_fields(terms)[1].astype(np.uint8)
    return WordTerms(data, terms, forms[own] >> 32, fields, data.posting_counts(terms), languages[own])


def word_senses(data: SegmentData, words: Sequence[Phrase]) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a single word's index and a sense that it matches, as two arrays."""
    found = [_inflections(data, words)]
    for index, word in enumerate(words):
        if word.prefix and (ordinals := data.words.starting(word.words[0])):
            senses = np.flatnonzero((data.sense_words >= ordinals.start) & (data.sense_words < ordinals.stop))
            found.append((np.full(len(senses), index), senses))
    word_ids, senses = map(np.concatenate, zip(*found, strict=True))
    return word_ids, senses


def _inflections(data: SegmentData, words: Sequence[Phrase]) -> tuple[np.ndarray, np.ndarray]:
    """`word_senses` without the prefixes: the senses that have a word's stem in their language."""
    hashes = _stem_hashes(tuple(word.words[0] for word in words), tuple(data.languages))
    starts, stops = data.stem_hashes.searchsorted(hashes), data.stem_hashes.searchsorted(hashes, "right")
    senses = ranges(starts, stops)
    word_ids, languages = np.divmod(np.arange(len(hashes)).repeat(stops - starts), len(data.languages))
    in_language = data.sense_languages[senses] == languages
    word_ids, languages, senses = word_ids[in_language], languages[in_language], senses[in_language]
    # The hash only says where to look: each word there is stemmed again.
    candidates = zip(data.words.at(data.sense_words[senses]), word_ids.tolist(), languages.tolist(), strict=True)
    fits = np.array([_fits(found.decode(), words[at], data.languages[own]) for found, at, own in candidates], bool)
    return word_ids[fits], senses[fits]


def _fits(found: str, word: Phrase, language: str) -> bool:
    if word.prefix or word.as_typed:
        return not word.prefix and found == word.words[0]
    return _stem(found, language) == _stem(word.words[0], language)


@lru_cache(16)
def _stem_hashes(words: tuple[str, ...], languages: tuple[str, ...]) -> np.ndarray:
    """For each word, its stem's hash in each language."""
    return analyser.terms([_stem(word, language) for word in words for language in languages])


@lru_cache(10_000)
def _stem(word: str, language: str) -> str:
    return stems([word], language)[0]
