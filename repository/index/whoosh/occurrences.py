"""Finds the places in a segment at which a phrase of several words stands.

Only its rarest word is read from the postings. The others are looked for beside it, among the documents' tokens.
"""

from typing import NamedTuple

import numpy as np

from repository.index.whoosh.arrays import ranges
from repository.index.whoosh.batch import FIELDS, NAME, TITLE
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.word_terms import WordTerms, word_senses, word_terms
from repository.queries import Phrase


class Occurrences(NamedTuple):
    """An item for each place at which a phrase starts."""

    docs: np.ndarray
    fields: np.ndarray
    flags: np.ndarray
    """Of its first token."""


def occurrences(data: SegmentData, phrase: Phrase, among: np.ndarray) -> Occurrences | None:
    """In the documents that `among` marks. None if there are none."""
    length = len(phrase.words)
    word_ids, senses = word_senses(data, single_words(phrase))
    terms = word_terms(data, word_ids, senses)
    terms = terms.where(terms.fields <= (TITLE if phrase.in_title else NAME))
    sizes = np.bincount(terms.words, terms.sizes, length)
    if not sizes.all():
        return None

    rarest, *others = sizes.argsort().tolist()
    cells, places = _tokens(terms.where(terms.words == rarest), among)
    places -= rarest
    for index in others:
        if not len(places):
            return None
        fits = np.zeros(len(data.stem_hashes), bool)
        fits[senses[word_ids == index]] = True
        kept = fits.take(data.tokens((places + index).clip(0, data.token_count - 1))[0]).nonzero()[0]
        cells, places = cells[kept], places[kept]

    positions = places - data.starts.take(cells)
    in_one_field = (positions >= 0) & (positions + length <= data.sizes.take(cells))
    docs, fields = np.divmod(cells[in_one_field], len(FIELDS))
    return Occurrences(docs, fields, data.tokens(places[in_one_field])[1]) if len(docs) else None


def single_words(phrase: Phrase) -> list[Phrase]:
    """A phrase for each of its words."""
    last = len(phrase.words) - 1
    return [
        Phrase((word,), phrase.prefix and at == last, as_typed=phrase.as_typed) for at, word in enumerate(phrase.words)
    ]


def _tokens(terms: WordTerms, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each occurrence of some terms, its document × FIELDS + its field, and its place in the segment."""
    data = terms.data
    docs, in_language = terms.docs()
    kept = (in_language & among.take(docs)).nonzero()[0]
    if not len(kept):
        return kept, kept
    counts = data.read("counts", terms.terms).astype(np.intp)
    positions = data.read("positions", terms.terms)
    cells = docs * len(FIELDS) + terms.fields.repeat(terms.sizes)
    if len(kept) < len(docs):
        stops = counts.cumsum()[kept]
        cells, counts = cells[kept], counts[kept]
        positions = positions.take(ranges(stops - counts, stops))
    cells = cells.repeat(counts)
    return cells, data.starts.take(cells) + positions
