"""Counts documents' terms, and weighs them into sparse TF-IDF vectors."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from string import ascii_lowercase, digits

import numpy as np
from scipy import sparse

from clustering.vectors import unit_sparse
from repository.analysis.analyser import BREAK, terms
from repository.analysis.languages import stems
from search.features.token_stream import NO_TERMS, NOT_CONTENT, TokenStream, among, count_terms, index_in, joined

MAX_TERMS = 70  # a long document's weaker terms would make it a neighbour of every other long document
_PAIR_WEIGHT = 0.7  # "file lock" says more about a sense of "lock" than "file" does
_COMMON_WEIGHT = 0.3
_MIN_PASSAGE = 20  # words
_FEW_WORDS = 5_000  # so few show poorly which terms are rare, and idf counts by its root; fully at 100 times as many


@dataclass(frozen=True)
class LeftOut:
    """Terms that cannot tell groups apart: the query's, and those that the user ignores."""

    asked: np.ndarray
    ignored: np.ndarray


NOTHING_LEFT_OUT = LeftOut(NO_TERMS, NO_TERMS)


@dataclass(frozen=True)
class TermFrequencies:
    """A document-term matrix of sublinear term frequencies."""

    terms: np.ndarray
    """The term of each column, ascending."""
    matrix: sparse.csr_array
    df: np.ndarray
    total_words: int


@dataclass(frozen=True)
class Vocabulary:
    """The terms that are the columns of some vectors, ascending, and the weight of each."""

    terms: np.ndarray
    weights: np.ndarray
    rare_weight: float
    """Of any other term. Those count in a vector's length, so that one shared word does not make two texts equal."""

    def vectors(self, frequencies: TermFrequencies) -> sparse.csr_array:
        """A row for each document, whose length is 1 if it has no other terms."""
        tf = frequencies.matrix
        columns = index_in(frequencies.terms, self.terms).take(tf.indices)
        values = tf.data * np.append(self.weights, np.float32(self.rare_weight)).take(columns)
        weighted = unit_sparse(sparse.csr_array((values, tf.indices, tf.indptr), shape=tf.shape))
        return self._rows(weighted.data, columns, tf.indptr)

    def bags(self, terms: np.ndarray, flags: np.ndarray, bounds: np.ndarray) -> sparse.csr_array:
        """A row for each run of words that `bounds` divides, with the weight of each occurrence. Nothing is sorted."""
        places = np.flatnonzero(flags & NOT_CONTENT == 0)
        columns = index_in(terms.take(places), self.terms)
        return self._rows(np.append(self.weights, np.float32(0)).take(columns), columns, places.searchsorted(bounds))

    def passages(self, words: TokenStream, count: int) -> sparse.csr_array:
        """`count` bags for each document, of equal passages. A short document leaves the last ones empty."""
        lengths = np.diff(words.bounds)[:, None]
        filled = np.clip(lengths // _MIN_PASSAGE, 1, count)
        starts = words.bounds[:-1, None] + lengths * np.minimum(np.arange(count), filled) // filled
        return self.bags(words.terms, words.flags, np.append(starts, len(words.terms)))

    def _rows(self, values: np.ndarray, columns: np.ndarray, bounds: np.ndarray) -> sparse.csr_array:
        """A matrix of the values whose column is not -1."""
        known = np.flatnonzero(columns >= 0)
        arrays = values.take(known), columns.take(known), known.searchsorted(bounds).astype(np.int32)
        return sparse.csr_array(arrays, shape=(len(bounds) - 1, len(self.terms)))


def term_frequencies(words: TokenStream, left_out: LeftOut) -> TermFrequencies:
    """Counts the content words, and the pairs that such a word makes with a word of the query."""
    content = words.flags & NOT_CONTENT == 0
    if len(left_out.ignored):
        content &= ~among(words.terms, left_out.ignored)
    pairs = np.zeros(0, np.intp)
    if len(left_out.asked):
        asked = among(words.terms, left_out.asked)
        pairs = np.flatnonzero(asked[:-1] != asked[1:])
        pairs = pairs[content[pairs] & content[pairs + 1] & (words.flags[pairs + 1] & BREAK == 0)]
        content &= ~asked
    places = np.flatnonzero(content)
    paired = joined(words.terms[pairs], words.terms[pairs + 1])
    counted = count_terms(words, np.concatenate((words.terms[places], paired)), np.concatenate((places, pairs)))
    df = np.diff(counted.bounds)
    counts = counted.sums(words.prominence.take(counted.places))
    if len(paired):
        counts *= np.repeat(np.where(among(counted.terms, paired), _PAIR_WEIGHT, 1), df)
    tf = np.minimum(counts, 1 + np.log(np.maximum(counts, 1)))
    by_term = sparse.csc_array((tf, counted.doc_ids, counted.bounds.astype(np.int32)), shape=(words.count, len(df)))
    return TermFrequencies(counted.terms, by_term.tocsr(), df, len(words.terms))


def learn_vocabulary(frequencies: TermFrequencies, min_df: int, use_idf: bool = True) -> Vocabulary:
    """The terms that are in `min_df` documents or more, weighted by their inverse document frequency."""
    kept = frequencies.df >= min_df
    power = np.clip(0.5 + 0.25 * np.log10((frequencies.total_words + 1) / _FEW_WORDS), 0.5, 1) if use_idf else 0
    idf = np.log((frequencies.matrix.shape[0] + 1) / (np.append(frequencies.df[kept], 1) + 0.5)) ** power
    weights = idf[:-1].astype(np.float32)
    weights[among(frequencies.terms[kept], common_terms())] *= _COMMON_WEIGHT
    return Vocabulary(frequencies.terms[kept], weights, float(idf[-1]))


def strongest(vectors: sparse.csr_array, count: int = MAX_TERMS) -> sparse.csr_array:
    """Keeps each row's `count` largest values, which must be positive, and any that tie with the last."""
    sizes = np.diff(vectors.indptr)
    long = sizes > count
    if not long.any():
        return vectors
    # Positive floats sort as their bits do, so one sort of row and value together ranks every row.
    rows = np.repeat(np.arange(long.sum(), dtype=np.uint64), sizes[long])
    ranked = np.sort(rows << 32 | vectors.data[np.repeat(long, sizes)].view(np.uint32))
    thresholds = np.zeros(len(sizes), np.float32)
    thresholds[long] = ranked[np.cumsum(sizes[long]) - count].astype(np.uint32).view(np.float32)
    kept = np.flatnonzero(vectors.data >= np.repeat(thresholds, sizes))
    starts = np.searchsorted(kept, vectors.indptr).astype(vectors.indptr.dtype)
    return sparse.csr_array((vectors.data[kept], vectors.indices[kept], starts), shape=vectors.shape)


@cache
def common_terms() -> np.ndarray:
    """Words that are no stop words, yet say little on any subject, and variables such as x1."""
    listed = files("search.features").joinpath("common_words.txt").read_text(encoding="utf-8").split()
    variables = [f"{letter}{digit}" for letter in ascii_lowercase for digit in ("", *digits)]
    return np.unique(terms([*stems(listed, "en"), *variables]))
