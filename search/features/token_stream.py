"""Many documents' words end to end, so that counting them takes no loop."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from repository.analysis.analyser import WORD

# A long document is read in evenly spaced passages, so that a book is not judged by its front matter.
_PASSAGES, _PASSAGE = 8, 300
_MIXER = np.uint32(0x9E3779B1)


class TokenStream:
    """A word's place is its index in `terms`, `flags` and `doc_ids`. `bounds` divides them by document."""

    def __init__(self, documents: Sequence[bytes]) -> None:
        self._lengths = np.fromiter(map(len, documents), np.intp, len(documents)) // WORD.itemsize
        read = list(documents)
        size = _PASSAGE * WORD.itemsize
        for index in np.flatnonzero(self._lengths > _PASSAGES * _PASSAGE).tolist():
            stride = int(self._lengths[index]) // _PASSAGES * WORD.itemsize
            read[index] = b"".join(read[index][start : start + size] for start in range(0, _PASSAGES * stride, stride))
        words = np.frombuffer(b"".join(read), WORD)
        kept = np.minimum(self._lengths, _PASSAGES * _PASSAGE)
        self.count = len(documents)
        self.terms = np.ascontiguousarray(words["term"])
        self.forms = np.ascontiguousarray(words["form"])
        self.flags = words["flags"].copy()
        self.doc_ids = np.repeat(np.arange(len(documents), dtype=np.int32), kept)
        self.bounds = np.append(0, np.cumsum(kept))

    def positions(self, places: np.ndarray) -> np.ndarray:
        """Which word of its whole document the word at each place is."""
        doc_ids = self.doc_ids[places]
        read = places - self.bounds[doc_ids]
        return read // _PASSAGE * np.maximum(self._lengths[doc_ids] // _PASSAGES, _PASSAGE) + read % _PASSAGE


def among(terms: np.ndarray, few: np.ndarray) -> np.ndarray:
    """Whether each term is one of a few. It is `np.isin`, several times faster for hashes."""
    sieve = np.zeros(1 << 16, bool)
    sieve[few.astype(np.uint16)] = True
    found = sieve.take(terms.astype(np.uint16))
    likely, few = terms[found], np.sort(few)
    found[found] = few.take(np.searchsorted(few, likely), mode="clip") == likely
    return found


def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A term for each pair of terms in a row."""
    mixed = first * _MIXER
    return (mixed ^ (mixed >> 15)) * _MIXER + second


@dataclass(frozen=True)
class TermCounts:
    """Occurrences sorted by term and place. A cell is the run of one term's occurrences in one document."""

    terms: np.ndarray
    """The distinct terms, ascending."""
    places: np.ndarray
    cells: np.ndarray
    """Where each cell starts in `places`."""
    doc_ids: np.ndarray
    """Each cell's document."""
    bounds: np.ndarray
    """Where each term's cells start, and where the last ones end."""

    def sums(self, weights: np.ndarray) -> np.ndarray:
        """Each cell's total, of a weight for each of `places`."""
        return np.add.reduceat(weights, self.cells) if len(weights) else weights


def count_terms(words: TokenStream, terms: np.ndarray, places: np.ndarray) -> TermCounts:
    # Sorting packed numbers is several times faster than sorting an index.
    packed = terms.astype(np.uint64) << 32 | places.astype(np.uint64)
    packed.sort()
    terms, places = (packed >> 32).astype(np.uint32), packed.astype(np.uint32).astype(np.intp)
    doc_ids = words.doc_ids.take(places)
    new_term, new_owner = np.ones((2, len(terms)), bool)
    np.not_equal(terms[1:], terms[:-1], out=new_term[1:])
    np.not_equal(doc_ids[1:], doc_ids[:-1], out=new_owner[1:])
    cells = np.flatnonzero(new_term | new_owner)
    firsts = np.flatnonzero(new_term[cells])
    return TermCounts(terms[cells[firsts]], places, cells, doc_ids[cells], np.append(firsts, len(cells)))
