"""Weighs documents' terms into sparse vectors."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from scipy import sparse

from repository.analysis.analyser import BREAK, NUMBER, STOP, TITLE, terms
from repository.analysis.languages import stems
from search.features.token_stream import TermCounts, TokenStream, among, count_terms, joined

_TITLE_WEIGHT = 2
_PAIR_WEIGHT = 0.7  # "file lock" says more about a sense of "lock" than "file" does
_COMMON_WEIGHT = 0.3
_SHORTEST_PASSAGE = 20  # words


@dataclass(frozen=True)
class LeftOut:
    """Terms that cannot tell groups apart."""

    asked: np.ndarray
    ignored: np.ndarray


@dataclass(frozen=True)
class Vocabulary:
    """The terms of some documents that are the columns of their vectors, and the weight of each."""

    terms: np.ndarray
    weights: np.ndarray
    rare_weight: float
    """Of any other term. Those count in a vector's length, so that one shared word does not make two texts equal."""
    left_out: LeftOut

    def columns(self, terms: np.ndarray) -> np.ndarray:
        """Each term's column, or -1."""
        # Terms are hashes, so a term's leading bits say nearly where it stands: far quicker than bisecting.
        shift = max(30 - len(self.terms).bit_length(), 8)
        buckets = np.bincount(self.terms >> shift, minlength=1 << 32 - shift)
        known, flat = np.append(self.terms, np.uint32(0xFFFFFFFF)), terms.ravel()
        columns = (np.cumsum(buckets) - buckets).take(flat >> shift)
        behind = np.flatnonzero(known.take(columns) < flat)
        while len(behind):
            columns[behind] += 1
            behind = behind[known[columns[behind]] < flat[behind]]
        return np.where((known.take(columns) == flat) & (columns < len(self.terms)), columns, -1).reshape(terms.shape)

    def passages(self, words: TokenStream, most: int) -> sparse.csr_array:
        """`most` rows for each document: the weights of its words in equal passages, fewer if it is short."""
        places = np.flatnonzero(words.flags & (STOP | NUMBER) == 0)
        columns = self.columns(words.terms.take(places))
        places, columns = places[columns >= 0], columns[columns >= 0]
        lengths = np.diff(words.bounds)[:, None]
        counts = np.clip(lengths // _SHORTEST_PASSAGE, 1, most)
        starts = words.bounds[:-1, None] + lengths * np.minimum(np.arange(most), counts) // counts
        rows = np.searchsorted(places, np.append(starts, len(words.terms)))
        return sparse.csr_array((self.weights.take(columns), columns, rows), shape=(starts.size, len(self.terms)))

    def vectors(self, words: TokenStream) -> sparse.csr_array:
        """Vectors for more documents."""
        return self._weigh(words.count, *_count(words, self.left_out))

    def _weigh(self, count: int, counted: TermCounts, counts: np.ndarray) -> sparse.csr_array:
        column = self.columns(counted.terms)
        known = column >= 0
        spans = np.diff(counted.bounds)
        weights = np.append(self.weights, self.rare_weight)[column].astype(np.float32)
        values = np.minimum(counts, 1 + np.log(np.maximum(counts, 1))) * np.repeat(weights, spans)
        lengths = np.sqrt(np.bincount(counted.doc_ids, values * values, count)).astype(np.float32)

        kept = np.flatnonzero(np.repeat(known, spans))
        doc_ids = counted.doc_ids[kept]
        starts = np.zeros(len(self.terms) + 1, np.int32)
        starts[column[known] + 1] = spans[known]
        by_term = (values[kept] / lengths[doc_ids], doc_ids, np.cumsum(starts, dtype=np.int32))
        return sparse.csc_array(by_term, shape=(count, len(self.terms))).tocsr()


def learn(words: TokenStream, left_out: LeftOut, least: int, idf: bool) -> tuple[Vocabulary, sparse.csr_array]:
    """The terms that are in `least` documents or more, and the documents' vectors."""
    counted, counts = _count(words, left_out)
    spread = np.diff(counted.bounds)
    kept = spread >= least
    # A few thousand words show poorly which terms are rare, so there rarity counts only by its root.
    trust = np.clip(0.5 + 0.25 * np.log10((len(words.terms) + 1) / 5000), 0.5, 1) if idf else 0
    rarity = np.log((words.count + 1) / (np.append(spread[kept], 1) + 0.5)) ** trust
    weights = rarity[:-1].astype(np.float32)
    weights[among(counted.terms[kept], common_terms())] *= _COMMON_WEIGHT
    vocabulary = Vocabulary(counted.terms[kept], weights, rarity[-1], left_out)
    return vocabulary, vocabulary._weigh(words.count, counted, counts)


def strongest(vectors: sparse.csr_array, count: int) -> sparse.csr_array:
    """Keeps each row's `count` largest values, which must be positive, and any that tie with the last."""
    sizes = np.diff(vectors.indptr)
    long = sizes > count
    if not long.any():
        return vectors
    rows = np.repeat(np.arange(long.sum(), dtype=np.uint64), sizes[long])
    ranked = np.sort(rows << 32 | vectors.data[np.repeat(long, sizes)].view(np.uint32))
    least = np.zeros(len(sizes), np.float32)
    least[long] = ranked[np.cumsum(sizes[long]) - count].astype(np.uint32).view(np.float32)
    kept = np.flatnonzero(vectors.data >= np.repeat(least, sizes))
    starts = np.searchsorted(kept, vectors.indptr).astype(vectors.indptr.dtype)
    return sparse.csr_array((vectors.data[kept], vectors.indices[kept], starts), shape=vectors.shape)


@cache
def common_terms() -> np.ndarray:
    """Words that are no stop words, yet say little on any subject. A few snippets cannot show which they are."""
    listed = files("search.features").joinpath("common_words.txt").read_text(encoding="utf-8").split()
    return np.unique(terms(stems(listed, "en")))


def _count(words: TokenStream, left_out: LeftOut) -> tuple[TermCounts, np.ndarray]:
    """Counts the content words, and the pairs that such a word makes with a word of the query."""
    content = words.flags & (STOP | NUMBER) == 0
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
    counts = counted.sums(1 + (words.flags.take(counted.places) & TITLE > 0) * np.float32(_TITLE_WEIGHT - 1))
    if len(paired):
        counts *= np.repeat(np.where(among(counted.terms, paired), _PAIR_WEIGHT, 1), np.diff(counted.bounds))
    return counted, counts
