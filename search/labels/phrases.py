"""Finds the phrases of one to four words that occur around some key terms."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from repository.analysis.analyser import BREAK, NUMBER, STOP, TITLE, terms
from repository.analysis.languages import stems
from search.features.token_stream import TokenStream, among, count_terms, joined

LONGEST = 4
_LINKS = {"en": "of the s", "es": "de del la", "ca": "de del d l la", "fr": "de du des", "it": "di", "pt": "de do da"}


@dataclass(frozen=True)
class Phrases:
    lengths: np.ndarray
    terms: np.ndarray
    """Of each word, (phrases, LONGEST). The last repeats to fill the row."""
    wholeness: np.ndarray
    """From 0 for a phrase that is always part of a longer one to 1 for one that always stands alone."""
    present: sparse.csr_array
    """Whether each phrase is in each document."""
    in_title: sparse.csr_array
    places: np.ndarray
    """Where the phrases start, one phrase after another, as `bounds` divides them."""
    bounds: np.ndarray

    def occurrences(self, phrases: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where some phrases start, and which of them starts at each of those places."""
        starts, times = self.bounds[phrases], np.diff(self.bounds)[phrases]
        numbers = np.repeat(np.arange(len(phrases)), times)
        return self.places[np.arange(len(numbers)) + (starts - np.cumsum(times) + times)[numbers]], numbers


def find_phrases(words: TokenStream, keys: np.ndarray, ignored: np.ndarray) -> Phrases:
    """Phrases start and end with a content word, cross no punctuation, and hold no stop word but a link like "of"."""
    marks = np.concatenate((words.flags, np.full(LONGEST, BREAK | STOP, np.uint8)))
    if len(ignored):
        marks[:-LONGEST][among(words.terms, ignored)] |= NUMBER
    is_key = np.append(among(words.terms, keys), np.zeros(LONGEST, bool))
    near_key = is_key[:-LONGEST] | is_key[1:-3] | is_key[2:-2] | is_key[3:-1]
    starts = np.flatnonzero(near_key & (marks[:-LONGEST] & (STOP | NUMBER) == 0))
    codes, keyed = words.terms[starts], is_key[starts]
    found = [(codes[keyed], starts[keyed])]
    for step in range(1, LONGEST):
        goes_on = marks[starts + step] & (BREAK | NUMBER) == 0
        stop = goes_on & (marks[starts + step] & STOP > 0)
        goes_on[stop] = among(words.terms[starts[stop] + step], _link_terms())
        starts, ends = starts[goes_on], ~stop[goes_on]
        codes, keyed = joined(codes[goes_on], words.terms[starts + step]), keyed[goes_on] | is_key[starts + step]
        found.append((codes[keyed & ends], starts[keyed & ends]))

    # A phrase's length rides in the two lowest bits of its term.
    counted = count_terms(
        words,
        np.concatenate([codes << 2 | step for step, (codes, _) in enumerate(found)]),
        np.concatenate([starts for _, starts in found]),
    )
    lengths = (counted.terms & 3).astype(np.intp) + 1
    firsts = counted.cells[counted.bounds[:-1]]
    times = np.diff(firsts, append=len(counted.places))
    places = counted.places
    after, first = marks[places + np.repeat(lengths, times)], marks[places]
    opens = (first & BREAK > 0) | (marks[places - 1] & STOP > 0)
    closes = after & (BREAK | STOP) > 0
    whole = np.add.reduceat(opens + 2.0 * closes + (opens & closes), firsts) / (4 * times) if len(firsts) else times
    spans = places[firsts, None] + np.minimum(np.arange(LONGEST), lengths[:, None] - 1)
    titled = (first[counted.cells] & TITLE > 0).astype(np.float32)  # a title's words come first
    present, in_title = (
        sparse.csr_array((values, counted.doc_ids, counted.bounds), (len(lengths), words.count))
        for values in (np.ones_like(titled), titled)
    )
    return Phrases(lengths, words.terms[spans], whole, present, in_title, places, np.append(firsts, len(places)))


@cache
def _link_terms() -> np.ndarray:
    return np.unique(terms([stem for language, links in _LINKS.items() for stem in stems(links.split(), language)]))
