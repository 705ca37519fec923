"""Chooses the indexed word that a mistyped one was meant to be, the same way for both indexes."""

from collections.abc import Callable, Iterable, Sequence
from math import log

from rapidfuzz.distance import OSA

_MIN_LETTERS, _MAX_LETTERS = 3, 40
_MIN_FOR_TWO_SLIPS = 6
_CANDIDATES = 20
_SLIP_COST = 5.0  # in log odds: a word that is one slip further away must be 150 times as common
_SWAP_DISCOUNT, _FIRST_LETTER_PENALTY = 0.4, 0.25  # in slips


def max_slips(word: str) -> int:
    """A slip drops, adds or replaces a letter, or swaps two."""
    if not _MIN_LETTERS <= len(word) <= _MAX_LETTERS:
        return 0
    return 2 if len(word) >= _MIN_FOR_TWO_SLIPS else 1


def likeliest(word: str, near: Iterable[str], frequencies: Callable[[Sequence[str]], Iterable[int]]) -> str | None:
    """Of some words near a typed one, the best by how common it is and how likely the slip."""

    def slips(other: str) -> float:
        is_swap = sorted(other) == sorted(word)
        return OSA.distance(word, other) - _SWAP_DISCOUNT * is_swap + _FIRST_LETTER_PENALTY * (other[0] != word[0])

    closest = sorted(set(near) - {word}, key=lambda other: (slips(other), other))[:_CANDIDATES]
    counted = zip(closest, frequencies(closest), strict=True)
    odds = {other: log(df) - _SLIP_COST * slips(other) for other, df in counted if df}
    return max(odds, key=odds.__getitem__, default=None)
