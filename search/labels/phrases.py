"""Finds the words and phrases that could name a group, and how far each document is about each."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from repository.analysis.analyser import ATTACHED, BOILERPLATE, BREAK, NUMBER, STOP, TITLE
from search.features.conversations import Conversations
from search.features.token_stream import NOT_CONTENT, TermCounts, TokenStream, among, count_terms, joined
from search.labels.context import LabelContext
from search.labels.cue_words import ARTICLES, LINKS
from search.labels.generic_words import broad_forms

MAX_WORDS = 5

# Aboutness saturates with frequency, as in BM25: more slowly in a longer document.
_K1 = 0.7
_SHORT_DOCUMENT = 50  # words
_MAX_FROM_FREQUENCY = 0.85
_TITLE_GAIN = 0.5  # the share of the way to 1 that a place in the title adds
_LENGTH_BITS = 3
_FEW_DOCUMENTS = 30  # so few may be named by a word that only one of them has


@dataclass(frozen=True)
class Phrases:
    """Some distinct phrases, and where they occur. A single word is a phrase too."""

    lengths: np.ndarray
    """Of each, in words."""
    aboutness: sparse.csr_array
    """(phrases, documents): from near 0 for a passing mention to near 1 for a title's refrain."""
    places: np.ndarray
    """Where the phrases start in the token stream. Those of phrase i are `counts[i]` from `firsts[i]` on."""
    firsts: np.ndarray
    counts: np.ndarray
    conversations: Conversations

    def __getitem__(self, phrases: np.ndarray) -> "Phrases":
        firsts, counts = self.firsts[phrases], self.counts[phrases]
        return Phrases(self.lengths[phrases], self.aboutness[phrases], self.places, firsts, counts, self.conversations)

    @cached_property
    def presence(self) -> sparse.csr_array:
        """(phrases, documents): 1 where a document has a phrase."""
        return self.aboutness.sign()

    @cached_property
    def squares(self) -> sparse.csr_array:
        """(phrases, conversations): the square of the mean aboutness in each conversation."""
        return self.conversations.means(self.aboutness).power(2)

    def spans(self, phrases: np.ndarray) -> np.ndarray:
        """(phrases, MAX_WORDS): the places of the words of one occurrence of each. The last repeats to fill the row."""
        offsets = np.minimum(np.arange(MAX_WORDS), self.lengths[phrases, None] - 1)
        return self.places[self.firsts[phrases], None] + offsets

    def occurrences(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where some phrases start, and the index in `phrases` of the one that starts at each of those places."""
        firsts, counts = self.firsts[phrases], self.counts[phrases]
        indices = np.repeat(np.arange(len(phrases)), counts)
        return self.places[np.arange(len(indices)) + (firsts - np.cumsum(counts) + counts)[indices]], indices


class PhraseFinder:
    """A phrase starts and ends with a content word, and holds no boilerplate, number or punctuation.

    Outside titles it holds no stop word either, but for a link such as "of the".
    """

    def __init__(self, words: TokenStream, context: LabelContext) -> None:
        self.words, self.context = words, context
        self.flags = np.append(words.flags, np.full(MAX_WORDS, BREAK | BOILERPLATE, words.flags.dtype))
        """The stream's flags, with ignored words as boilerplate, more stop words, and room to look past either end."""
        if len(ignored := context.left_out.ignored):
            self.flags[np.flatnonzero(among(words.terms, ignored))] |= BOILERPLATE
        if len(context.unflagged_stop_words):
            self.flags[np.flatnonzero(among(words.forms, context.unflagged_stop_words))] |= STOP
        self._saturation = _K1 * np.sqrt(1 + np.diff(words.bounds) / _SHORT_DOCUMENT, dtype=np.float32)

        places = np.flatnonzero(self.flags & NOT_CONTENT == 0)
        counted = count_terms(words, words.terms[places], places)
        every_word = self._phrases(counted, np.ones(len(counted.terms), np.intp))
        is_shared = np.diff(counted.bounds) >= (2 if words.count > _FEW_DOCUMENTS else 1)
        kept = np.flatnonzero(is_shared & ~among(counted.terms, context.left_out.asked))
        kept = kept[~self._are_mostly(every_word, kept, context.generic)]
        self.terms = counted.terms[kept]
        """The terms that can name a group alone, ascending."""
        self.single_words = every_word[kept]
        """The same, as phrases."""
        self.is_broad = self._are_mostly(every_word, kept, broad_forms())

    def around(self, keys: np.ndarray) -> Phrases:
        """All the phrases that hold one of some terms, given as indices in `terms`."""
        is_key = np.zeros(len(self.flags), bool)
        is_key[self.single_words.occurrences(keys)[0]] = True
        near_key = is_key.copy()
        for step in range(1, MAX_WORDS):
            near_key[:-step] |= is_key[step:]
        starts = np.flatnonzero(near_key & (self.flags & NOT_CONTENT == 0))
        codes, has_key = self.words.terms[starts], is_key[starts]
        # A phrase's code is a hash of its terms, with the offset of its last word in the lowest bits.
        found = [(codes[has_key] << _LENGTH_BITS, starts[has_key])]
        for step in range(1, MAX_WORDS):
            goes_on = self._continues(starts + step)
            starts, last = starts[goes_on], starts[goes_on] + step
            codes, has_key = joined(codes[goes_on], self.words.terms[last]), has_key[goes_on] | is_key[last]
            complete = has_key & (self.flags[last] & STOP == 0)
            found.append((codes[complete] << _LENGTH_BITS | step, starts[complete]))
        counted = count_terms(self.words, *map(np.concatenate, zip(*found, strict=True)))
        return self._phrases(counted, (counted.terms % 2**_LENGTH_BITS).astype(np.intp) + 1)

    def _are_mostly(self, words: Phrases, which: np.ndarray, forms: np.ndarray) -> np.ndarray:
        """Whether each of some terms is usually spelt as one of some forms, by its first, middle and last use."""
        sampled = words.firsts[which] + (words.counts[which] - 1) * np.arange(3)[:, None] // 2
        return among(self.words.forms[words.places[sampled]], forms).sum(axis=0) >= 2

    def _continues(self, places: np.ndarray) -> np.ndarray:
        """Whether the word at each place can be in one phrase with the word before."""
        flags = self.flags[places]
        allowed = (flags & (NUMBER | BOILERPLATE) == 0) & (flags & (BREAK | ATTACHED) != BREAK)
        stops = np.flatnonzero(allowed & (flags & (STOP | ATTACHED | TITLE) == STOP))
        forms, after_stop = self.words.forms[places[stops]], self.flags[places[stops] - 1] & STOP > 0
        allowed[stops] = np.where(after_stop, among(forms, ARTICLES), among(forms, LINKS))
        return allowed

    def _phrases(self, counted: TermCounts, lengths: np.ndarray) -> Phrases:
        frequency = counted.sums(self.words.prominence.take(counted.places))
        values = _MAX_FROM_FREQUENCY * frequency / (frequency + self._saturation[counted.doc_ids])
        in_title = self.flags[counted.places[counted.cells]] & TITLE > 0  # a title's words come first
        values[in_title] += _TITLE_GAIN * (1 - values[in_title])
        aboutness = sparse.csr_array((values, counted.doc_ids, counted.bounds), (len(lengths), self.words.count))
        bounds = np.append(counted.cells, len(counted.places))[counted.bounds]
        return Phrases(lengths, aboutness, counted.places, bounds[:-1], np.diff(bounds), self.context.conversations)
