"""Finds boilerplate by its recurrence in unrelated documents: footers, signatures, licences, menus and site names."""

import numpy as np

from repository.analysis.analyser import BOILERPLATE, BREAK, TITLE
from search.features.token_stream import NO_TERMS, TokenStream, among

_SHINGLE = 8  # words: shorter runs recur as names and set phrases
_MIN_ENDING = 3  # words, for a run that ends a title or a text
_MIN_FAMILIES = 4
_MAX_SHARE = 0.6  # of the documents that have it. More is a form, such as an invoice, and is what they are about


class Shingles:
    """The runs of whole clauses in some documents: from each clause's start to the first end `_SHINGLE` words on."""

    def __init__(self, words: TokenStream) -> None:
        self._words = words
        in_title = words.flags & TITLE > 0
        part_starts = np.zeros(len(in_title) + 1, bool)  # of titles and of texts
        part_starts[1:-1] = in_title[1:] != in_title[:-1]
        part_starts[words.bounds] = True
        edges = np.flatnonzero(part_starts | np.append(words.flags & BREAK > 0, True))
        parts = np.flatnonzero(part_starts[edges])
        starts, part_ends = edges[:-1], np.repeat(edges[parts[1:]], np.diff(parts))
        ends = np.minimum(edges.take(edges.searchsorted(starts + _SHINGLE), mode="clip"), part_ends)
        # A whole title that recurs is a subject, and only what follows one is the name of a site.
        kept = (ends - starts >= _MIN_ENDING) & ~(part_starts[starts] & in_title[starts])
        self._starts, self._ends = starts[kept], ends[kept]
        sums = np.cumsum(np.append(np.uint32(0), words.forms), dtype=np.uint32)
        self._hashes = sums[self._ends] - sums[self._starts]

    def recurring(self, families: np.ndarray) -> np.ndarray:
        """The hashes of the shingles that are boilerplate, given a number for each document's family."""
        doc_ids = self._words.doc_ids[self._starts]
        pairs = np.unique_counts(self._hashes.astype(np.uint64) << 32 | families[doc_ids].astype(np.uint64)).values
        hashes, counts = np.unique_counts((pairs >> 32).astype(np.uint32))
        frequent = hashes[counts >= _MIN_FAMILIES]
        if not len(frequent):
            return NO_TERMS
        found = among(self._hashes, frequent)
        body = self._words.flags & BOILERPLATE == 0
        covered, sizes = (
            np.bincount(self._words.doc_ids[chosen], minlength=self._words.count)
            for chosen in (body & self._covered(found), body)
        )
        is_form = covered > _MAX_SHARE * sizes
        which = frequent.searchsorted(self._hashes[found])
        return frequent[2 * np.bincount(which, is_form[doc_ids[found]]) < np.bincount(which)]

    def flag(self, hashes: np.ndarray) -> None:
        """Flags the words of the shingles that have these hashes as boilerplate."""
        if len(hashes):
            self._words.flags[self._covered(among(self._hashes, hashes))] |= BOILERPLATE

    def _covered(self, chosen: np.ndarray) -> np.ndarray:
        """Whether each word is in one of the chosen shingles."""
        starts, lengths = self._starts[chosen], (self._ends - self._starts)[chosen]
        covered = np.zeros(len(self._words.flags), bool)
        covered[np.arange(lengths.sum()) + np.repeat(starts - np.cumsum(lengths) + lengths, lengths)] = True
        return covered
