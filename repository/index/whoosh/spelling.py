"""Finds the indexed word that a mistyped one was meant to be."""

from difflib import get_close_matches
from string import ascii_lowercase

import numpy as np

from repository.index.whoosh.index import Index

_SHORTEST, _LONGEST = 3, 40


def closest_word(index: Index, word: str) -> str | None:
    """The commonest word one slip away or, failing that, a like one that starts with the same two letters."""
    if not _SHORTEST <= len(word) <= _LONGEST:
        return None
    if best := _commonest(index, [slip for slip in _slips(word) if index.has(slip)]):
        return best
    near = [other for other in index.words_starting(word[:2]) if abs(len(other) - len(word)) <= 2 and other != word]
    return _commonest(index, get_close_matches(word, near, n=5, cutoff=0.75))


def _slips(word: str) -> set[str]:
    """The word with a letter dropped, added or replaced, or with two swapped."""
    letters = ["", *ascii_lowercase, *word]
    slips = set()
    for at in range(len(word) + 1):
        head, tail = word[:at], word[at:]
        slips |= {head + letter + rest for letter in letters for rest in (tail, tail[1:])}
        slips.add(head + tail[1::-1] + tail[2:])
    return slips - {word}


def _commonest(index: Index, words: list[str]) -> str | None:
    holding = {word: np.count_nonzero(index.exactly([word]).anywhere) for word in sorted(words)}
    return max(filter(holding.get, holding), key=holding.__getitem__, default=None)
