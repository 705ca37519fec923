"""Finds the places in a segment at which a word or a phrase stands."""

import numpy as np

from repository.index.whoosh.batch import NAME, PARTS, TEXT, TITLE
from repository.index.whoosh.segment_data import Occurrences, SegmentData
from repository.queries import Phrase

_Words = list[tuple[range, list[int] | None]]
"""Runs of words by their ordinals, each with the languages in which it counts, or None for all."""


def occurrences(data: SegmentData, phrase: Phrase) -> dict[int, Occurrences]:
    """For each field that holds the phrase, the tokens with which it starts."""
    last = len(phrase.words) - 1
    slots = [
        _words(data, word, prefix=phrase.prefix and index == last, as_typed=phrase.as_typed)
        for index, word in enumerate(phrase.words)
    ]
    fields = (TITLE,) if phrase.in_title else (TITLE, TEXT, NAME) if last else (TITLE, TEXT, NAME, PARTS)
    found = {field: _in_a_row(data, field, slots) for field in fields if all(slots)}
    return {field: starts for field, starts in found.items() if starts is not None}


def _words(data: SegmentData, word: str, *, prefix: bool, as_typed: bool) -> _Words:
    if prefix or as_typed:
        ordinals = data.words.starting(word) if prefix else data.words.exactly(word)
        return [(ordinals, None)] if ordinals else []
    return [
        (range(ordinal, ordinal + 1), languages if len(languages) < len(data.languages) else None)
        for ordinal, languages in data.inflections(word).items()
    ]


def _in_a_row(data: SegmentData, field: int, slots: list[_Words]) -> Occurrences | None:
    starts = _tokens(data, field, slots[0], positions=len(slots) > 1)
    for distance, words in enumerate(slots[1:], 1):
        if starts is None or (following := _tokens(data, field, words, positions=True)) is None:
            return None
        is_followed = np.isin(_places(data, field, starts) + distance, _places(data, field, following), kind="table")
        starts = starts.where(is_followed) if is_followed.any() else None
    return starts


def _tokens(data: SegmentData, field: int, words: _Words, *, positions: bool) -> Occurrences | None:
    found = []
    for ordinals, languages in words:
        if terms := data.terms(field, ordinals):
            own = data.occurrences(terms, positions=positions)
            if languages is not None:
                counts = np.bincount(languages, minlength=len(data.languages)) > 0
                own = own.where(counts[data.language_of[own.docs]])
            found.append(own)
    if len(found) < 2:
        return next(iter(found), None)
    return Occurrences(*map(np.concatenate, zip(*((own.docs, own.zones, own.positions) for own in found), strict=True)))


def _places(data: SegmentData, field: int, tokens: Occurrences) -> np.ndarray:
    """The tokens' places in the whole segment, with a gap after each document that no phrase spans."""
    return (data.starts[:, field] + np.arange(len(data)))[tokens.docs] + tokens.positions
