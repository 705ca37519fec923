"""Many documents' analysed words as one set of arrays, so that counting them takes no loop."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from repository.analysis.analyser import BOILERPLATE, BREAK, CONTINUES, HEADING, NUMBER, QUOTED, STOP, TITLE, WORD

NOT_CONTENT = STOP | NUMBER | BOILERPLATE
"""The flags of words that say nothing about a document's subject."""
NO_TERMS = np.zeros(0, np.uint32)
_PASSAGES, _PASSAGE = 8, 300  # of a longer document, so many passages of so many words are read
_MIN_FOR_TABLE = 1500  # terms to look up
_MIXER = np.uint32(0x9E3779B1)

_ZONE_WEIGHTS = {TITLE: 2, HEADING: 2, QUOTED: 0.5}
_OPENING, _LATE_WEIGHT = 150, 0.3  # after so many content words, a word's weight has fallen halfway to this
_BY_FLAGS = np.prod([np.where(np.arange(256) & zone, weight, 1) for zone, weight in _ZONE_WEIGHTS.items()], 0, "f4")
_BY_PRECEDING = _LATE_WEIGHT + (1 - _LATE_WEIGHT) / (1 + (np.arange(_PASSAGES * _PASSAGE, dtype="f4") / _OPENING) ** 3)


class TokenStream:
    """Documents end to end. A word's place is its index in `terms`, `forms`, `flags`, `widths` and `doc_ids`.

    `bounds` has the place at which each document starts, and the end. A long document is represented by some passages,
    near the terms in `hits` if it has them. The characters of a Chinese, Japanese or Thai word become one word,
    whose width is their number.
    """

    def __init__(self, documents: Sequence[bytes], hits: np.ndarray = NO_TERMS, favour_openings: bool = True) -> None:
        self._favours_openings = favour_openings
        lengths = np.fromiter(map(len, documents), np.intp, len(documents)) // WORD.itemsize
        read, size = list(documents), _PASSAGE * WORD.itemsize
        self.count = len(documents)
        self._starts = np.tile(np.arange(_PASSAGES) * _PASSAGE, (self.count, 1))
        long = np.flatnonzero(lengths > _PASSAGES * _PASSAGE)
        for index in long.tolist():
            self._starts[index] = starts = _passage_starts(np.frombuffer(documents[index], WORD), hits)
            read[index] = b"".join(read[index][start : start + size] for start in (starts * WORD.itemsize).tolist())
        words = np.frombuffer(b"".join(read), WORD)
        lengths = np.minimum(lengths, _PASSAGES * _PASSAGE)
        self.terms, self.forms, self.flags = words["term"].copy(), words["form"].copy(), words["flags"].copy()
        self.doc_ids = np.repeat(np.arange(self.count, dtype=np.int32), lengths)
        self.bounds = self._token_bounds = np.append(0, np.cumsum(lengths))
        self.widths = np.ones(len(words), np.uint8)
        self._tokens: np.ndarray | None = None

        after_gap = np.diff(self._starts[long], prepend=-_PASSAGE) > _PASSAGE
        firsts = (self.bounds[long, None] + np.arange(_PASSAGES) * _PASSAGE)[after_gap]
        self.flags[firsts] = self.flags[firsts] & ~np.uint16(CONTINUES) | BREAK
        if (self.flags & CONTINUES).any():
            self._join_characters()

    @cached_property
    def prominence(self) -> np.ndarray:
        """What each word counts for, by its zone and by how many content words precede it.

        A text says what it is about in its opening. The first use must come after all boilerplate has been flagged.
        """
        by_zone = _BY_FLAGS.take(self.flags & 0xFF)
        if not self._favours_openings:
            return by_zone
        counted = np.cumsum(np.append(False, self.flags & NOT_CONTENT == 0), dtype=np.int32)
        preceding = counted[:-1] - np.repeat(counted[self.bounds[:-1]], np.diff(self.bounds))
        return by_zone * _BY_PRECEDING.take(preceding)

    def positions(self, places: np.ndarray) -> np.ndarray:
        """The number, in its whole document, of the first token of the word at each place."""
        doc_ids = self.doc_ids[places]
        tokens = places if self._tokens is None else self._tokens[places]
        passages, offsets = np.divmod(tokens - self._token_bounds[doc_ids], _PASSAGE)
        return self._starts[doc_ids, passages] + offsets

    def _join_characters(self) -> None:
        self.flags[self.bounds[self.bounds < len(self.flags)]] &= ~np.uint16(CONTINUES)
        self._tokens = firsts = np.flatnonzero(self.flags & CONTINUES == 0)
        widths = np.diff(firsts, append=len(self.flags))
        all_stop = np.bitwise_and.reduceat(self.flags, firsts) & STOP
        self.terms, self.forms = (joined_runs(values, firsts, widths) for values in (self.terms, self.forms))
        self.flags = self.flags[firsts] & ~np.uint16(STOP) | all_stop
        self.widths, self.doc_ids = np.minimum(widths, 255).astype(np.uint8), self.doc_ids[firsts]
        self.bounds = np.searchsorted(firsts, self.bounds)


def _passage_starts(words: np.ndarray, hits: np.ndarray) -> np.ndarray:
    """Where a long document is read: at its start, where it has the most hits, and otherwise at even steps."""
    count = len(words) // _PASSAGE
    worth = np.zeros(count)
    worth[np.arange(_PASSAGES) * count // _PASSAGES] = 0.5
    if len(hits):
        places = np.flatnonzero(np.isin(words["term"][: count * _PASSAGE], hits))
        worth += np.bincount(places[words["flags"][places] & BOILERPLATE == 0] // _PASSAGE, minlength=count)
    worth[0] = np.inf
    return np.sort(np.argsort(-worth, kind="stable")[:_PASSAGES]) * _PASSAGE


def index_in(terms: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each term's index in the ascending array `known`, or -1.

    Terms are hashes, so their low bits index a table. For many, that is ten times as fast as bisecting for each.
    """
    if terms.size < _MIN_FOR_TABLE or not len(known):
        return _bisected(terms, known)
    mask = np.uint32((16 << len(known).bit_length()) - 1)
    table = np.full(int(mask) + 1, -1, np.int32)
    table[known & mask] = np.arange(len(known))
    flat = terms.ravel()
    found = table.take(flat & mask)
    hits = np.flatnonzero(found >= 0)
    clashes = hits[known.take(found.take(hits)) != flat.take(hits)]
    found[clashes] = _bisected(flat[clashes], known)
    return found.reshape(terms.shape)


def _bisected(terms: np.ndarray, known: np.ndarray) -> np.ndarray:
    if not len(known):
        return np.full(terms.shape, -1, np.int32)
    places = known.searchsorted(terms).astype(np.int32)
    places[known.take(places, mode="clip") != terms] = -1
    return places


def among(terms: np.ndarray, others: np.ndarray) -> np.ndarray:
    """`np.isin` for terms. Without its sort it is five times as fast, and a search asks some twenty times."""
    return index_in(terms, np.sort(others)) >= 0


def joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """A hash for each pair of terms."""
    mixed = first * _MIXER
    return (mixed ^ (mixed >> 15)) * _MIXER + second


def joined_runs(terms: np.ndarray, firsts: np.ndarray, widths: np.ndarray) -> np.ndarray:
    """A hash for each run of terms. That of a single term is the term."""
    hashes, going = terms[firsts], np.arange(len(firsts))
    for step in range(1, widths.max(initial=1)):
        going = going[widths[going] > step]
        hashes[going] = joined(hashes[going], terms[firsts[going] + step])
    return hashes


@dataclass(frozen=True)
class TermCounts:
    """An inverted index of some occurrences, sorted by term and place. A cell is one term in one document."""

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
        """Each cell's total, given a weight for each of `places`."""
        return np.add.reduceat(weights, self.cells) if len(weights) else weights


def count_terms(words: TokenStream, terms: np.ndarray, places: np.ndarray) -> TermCounts:
    """Indexes the occurrences of some terms at some places."""
    # Sorting packed numbers is several times faster than sorting an index.
    packed = terms.astype(np.uint64) << 32 | places.astype(np.uint64)
    packed.sort()
    terms, places = (packed >> 32).astype(np.uint32), packed.astype(np.uint32).astype(np.intp)
    doc_ids = words.doc_ids.take(places)
    new_term, new_document = np.ones((2, len(terms)), bool)
    np.not_equal(terms[1:], terms[:-1], out=new_term[1:])
    np.not_equal(doc_ids[1:], doc_ids[:-1], out=new_document[1:])
    cells = np.flatnonzero(new_term | new_document)
    firsts = np.flatnonzero(new_term[cells])
    return TermCounts(terms[cells[firsts]], places, cells, doc_ids[cells], np.append(firsts, len(cells)))
