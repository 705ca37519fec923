"""Finds the indexed word that a mistyped one was meant to be."""

from collections.abc import Iterable
from math import log

from rapidfuzz import process
from rapidfuzz.distance import OSA

from repository.index.whoosh.snapshot import Snapshot

_MIN_LETTERS, _MAX_LETTERS = 3, 40
_MIN_FOR_TWO_SLIPS = 6
_CANDIDATES = 20
_SLIP_COST = 5.0  # in log odds: a word that is one slip further away must be 150 times as common


def closest_word(index: Snapshot, word: str) -> str | None:
    """A slip drops, adds or replaces a letter, or swaps two. It is seldom in the first, so that is tried last."""
    if not _MIN_LETTERS <= len(word) <= _MAX_LETTERS:
        return None
    max_slips = 2 if len(word) >= _MIN_FOR_TWO_SLIPS else 1
    return _likeliest(index, word, {word[0], word[1]}, max_slips) or _likeliest(index, word, [""], 1)


def _likeliest(index: Snapshot, word: str, prefixes: Iterable[str], max_slips: int) -> str | None:
    slips: dict[str, float] = {}
    for prefix in prefixes:
        for data in index.segments:
            words = data.words.terms(data.words.starting(prefix))
            near = process.extract(word, words, scorer=OSA.distance, score_cutoff=max_slips, limit=None)
            slips |= {other: distance for other, distance, _ in near if distance}
    closest = sorted(slips, key=lambda other: (slips[other], other[0] != word[0], other))[:_CANDIDATES]
    frequencies = {other: index.document_frequency(other, as_typed=True) for other in closest}
    odds = {
        other: log(df) - _SLIP_COST * (slips[other] + (other[0] != word[0]) / 4)
        for other, df in frequencies.items()
        if df
    }
    return max(odds, key=odds.__getitem__, default=None)
