"""Finds the words and phrases that could name a group, and how far each document is about each."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from repository.analysis.analyser import BOILERPLATE, BREAK, HEADING, NUMBER, QUOTED, STOP, TITLE
from search.features.token_stream import TokenStream, among, count_terms, joined
from search.features.vocabulary import LeftOut
from search.labels.generic_words import article_forms, generic_forms, link_forms
from search.labels.tuning import P, ATTACHED

MAX_WORDS = 4


@dataclass(frozen=True)
class Phrases:
    """Some distinct phrases, and where they occur. A single word is a phrase too."""

    lengths: np.ndarray
    """Of each, in words."""
    aboutness: sparse.csr_array
    """(phrases, documents): from near 0 for a passing mention to near 1 for a title or a refrain."""
    places: np.ndarray
    """Where the phrases start in the token stream, one phrase after another, as `bounds` divides them."""
    bounds: np.ndarray

    def spans(self) -> np.ndarray:
        """(phrases, MAX_WORDS): the places of the words of each first occurrence. The last repeats to fill the row."""
        return self.places[self.bounds[:-1], None] + np.minimum(np.arange(MAX_WORDS), self.lengths[:, None] - 1)

    def occurrences(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where some phrases start, and the index in `phrases` of the one that starts at each of those places."""
        starts, counts = self.bounds[phrases], np.diff(self.bounds)[phrases]
        indices = np.repeat(np.arange(len(phrases)), counts)
        return self.places[np.arange(len(indices)) + (starts - np.cumsum(counts) + counts)[indices]], indices


class PhraseFinder:
    """A phrase starts and ends with a content word, and holds no boilerplate, punctuation or stop word but a link."""

    def __init__(self, words: TokenStream, left_out: LeftOut, languages: frozenset[str]) -> None:
        self.words = words
        self.flags = np.append(words.flags, np.full(MAX_WORDS, BREAK | BOILERPLATE, words.flags.dtype))
        """The stream's flags, with ignored words as boilerplate, and with room to look past either end."""
        if len(left_out.ignored):
            self.flags[np.flatnonzero(among(words.terms, left_out.ignored))] |= BOILERPLATE
        self.generic = generic_forms(languages)
        self.asked = left_out.asked
        lengths = np.diff(words.bounds)
        self._saturation = (P.k1 * (1 + lengths / P.L) ** P.lp).astype(np.float32)

        places = np.flatnonzero(self.flags & (STOP | NUMBER | BOILERPLATE) == 0)
        places = places[~among(words.forms[places], self.generic) & ~among(words.terms[places], self.asked)]
        self.terms, self.key_words = self._count(words.terms[places], places)
        """The terms that could be key terms, ascending, and the same as phrases of one word."""

    def around(self, keys: np.ndarray) -> Phrases:
        """All the phrases that hold one of some `key_words`."""
        is_key = np.zeros(len(self.flags), bool)
        is_key[self.key_words.occurrences(keys)[0]] = True
        near_key = is_key.copy()
        for step in range(1, MAX_WORDS):
            near_key[:-step] |= is_key[step:]
        starts = np.flatnonzero(near_key & (self.flags & (STOP | NUMBER | BOILERPLATE) == 0))
        codes, keyed = self.words.terms[starts], is_key[starts]
        found = [(codes[keyed], starts[keyed])]
        for step in range(1, MAX_WORDS):
            goes_on = self._continues(starts + step)
            starts, last = starts[goes_on], starts[goes_on] + step
            codes, keyed = joined(codes[goes_on], self.words.terms[last]), keyed[goes_on] | is_key[last]
            complete = keyed & (self.flags[last] & STOP == 0)
            found.append((codes[complete], starts[complete]))
        # A code's lowest bits hold its phrase's length, less one.
        codes = np.concatenate([codes * MAX_WORDS + step for step, (codes, _) in enumerate(found)])
        return self._count(codes, np.concatenate([starts for _, starts in found]), with_lengths=True)[1]

    def _continues(self, places: np.ndarray) -> np.ndarray:
        """Whether the word at each place can be in one phrase with the word before."""
        flags = self.flags[places]
        allowed = (flags & (NUMBER | BOILERPLATE) == 0) & (flags & (BREAK | ATTACHED) != BREAK)
        stops = np.flatnonzero(allowed & (flags & STOP > 0))
        forms, after_stop = self.words.forms[places[stops]], self.flags[places[stops] - 1] & STOP > 0
        is_link = np.where(after_stop, among(forms, article_forms()), among(forms, link_forms()))
        allowed[stops] = is_link | (flags[stops] & ATTACHED > 0)
        return allowed

    def _count(self, codes: np.ndarray, starts: np.ndarray, with_lengths: bool = False) -> tuple[np.ndarray, Phrases]:
        counted = count_terms(self.words, codes, starts)
        flags = self.flags[counted.places]
        weights = np.where(flags & QUOTED, np.float32(P.quoted), np.where(flags & HEADING, np.float32(P.heading), 1))
        frequency = counted.sums(weights.astype(np.float32))
        aboutness = frequency / (frequency + self._saturation[counted.doc_ids])
        in_title = flags[counted.cells] & TITLE > 0  # a title's words come first
        aboutness += in_title * np.float32(P.title) * (1 - aboutness)
        matrix = sparse.csr_array((aboutness, counted.doc_ids, counted.bounds), (len(counted.terms), self.words.count))
        lengths = counted.terms % MAX_WORDS + 1 if with_lengths else np.ones(len(counted.terms))
        bounds = np.append(counted.cells, len(counted.places))[counted.bounds]
        return counted.terms, Phrases(lengths.astype(np.intp), matrix, counted.places, bounds)
