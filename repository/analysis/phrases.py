"""Finds a phrase in the analysed words of many documents at once."""

from collections.abc import Sequence

import numpy as np

from repository.analysis.analyser import TITLE, WORD, terms
from repository.analysis.languages import stems


class Words:
    """Some documents' packed words, end to end. Those of document i are `bounds[i]:bounds[i + 1]`."""

    def __init__(self, packed: Sequence[bytes], languages: Sequence[str]) -> None:
        self.words = np.frombuffer(b"".join(packed), WORD)
        self.bounds = np.cumsum([0, *map(len, packed)]) // WORD.itemsize
        self.languages = sorted(set(languages))
        self._language_of = np.array([self.languages.index(language) for language in languages], np.intp)
        self._terms = np.ascontiguousarray(self.words["term"])

    def owners(self, positions: np.ndarray) -> np.ndarray:
        """The document that each position lies in."""
        return np.searchsorted(self.bounds, positions, "right") - 1

    def in_title(self, positions: np.ndarray) -> np.ndarray:
        return self.words["flags"][positions] & TITLE > 0

    def starts(self, phrase: Sequence[str], length: int) -> np.ndarray:
        """Where a run of `length` words, within one title or one text, starts with the stems of a folded phrase."""
        wanted = np.array([terms(stems(list(phrase), language)) for language in self.languages])
        if not len(self._terms):
            return np.zeros(0, np.intp)
        if phrase:
            starts = np.flatnonzero(np.isin(self._terms, np.unique(wanted[:, 0]), kind="sort"))
        else:
            starts = np.arange(len(self._terms))
        owners = self.owners(starts)
        fits = starts + length <= self.bounds[owners + 1]
        starts, languages = starts[fits], self._language_of[owners[fits]]
        for offset in range(len(phrase)):
            same = self._terms[starts + offset] == wanted[languages, offset]
            starts, languages = starts[same], languages[same]
        return starts[self.in_title(starts) == self.in_title(starts + length - 1)]
