"""Finds the places in a segment at which a word or a phrase stands."""

from collections.abc import Iterator

import numpy as np

from repository.index.whoosh.batch import NAME, PARTS, TEXT, TITLE
from repository.index.whoosh.segment_data import Occurrences, SegmentData
from repository.queries import Phrase

_WORTH_NARROWING = 0.3  # of the documents: where more have all the words of a phrase, all are searched

_Slot = list[tuple[range, np.ndarray]]
"""The words that can stand at one place of a phrase: runs of ordinals, each with the documents in which it counts."""


def occurrences(data: SegmentData, phrase: Phrase) -> dict[int, Occurrences]:
    """For each field that holds the phrase, the tokens with which it starts."""
    slots = _slots(data, phrase)
    found = {field: _in_a_row(data, field, slots) for field in _fields(phrase) if all(slots)}
    return {field: starts for field, starts in found.items() if starts is not None}


def holders(data: SegmentData, word: Phrase) -> np.ndarray:
    """Whether each document holds a single word. This reads no zones or positions."""
    [slot] = _slots(data, word)
    return np.any([_holders(data, field, slot) for field in _fields(word)], axis=0)


def _fields(phrase: Phrase) -> tuple[int, ...]:
    if phrase.in_title:
        return (TITLE,)
    return (TITLE, TEXT, NAME, PARTS) if len(phrase.words) == 1 else (TITLE, TEXT, NAME)


def _slots(data: SegmentData, phrase: Phrase) -> list[_Slot]:
    slots = []
    for position, word in enumerate(phrase.words, 1):
        if (is_prefix := phrase.prefix and position == len(phrase.words)) or phrase.as_typed:
            ordinals = data.words.starting(word) if is_prefix else data.words.exactly(word)
            slots.append([(ordinals, np.ones(len(data), bool))] if ordinals else [])
        else:
            forms = data.inflections(word).items()
            slots.append([(range(ordinal, ordinal + 1), data.written_in(languages)) for ordinal, languages in forms])
    return slots


def _terms(data: SegmentData, field: int, slot: _Slot) -> Iterator[tuple[range, np.ndarray]]:
    return ((terms, counted) for ordinals, counted in slot if (terms := data.terms(field, ordinals)))


def _holders(data: SegmentData, field: int, slot: _Slot) -> np.ndarray:
    found = np.zeros(len(data), bool)
    for terms, counted in _terms(data, field, slot):
        docs = data.docs(terms)
        found[docs] |= counted[docs]
    return found


def _in_a_row(data: SegmentData, field: int, slots: list[_Slot]) -> Occurrences | None:
    among = np.ones(len(data), bool)
    if len(slots) == 1:
        return _tokens(data, field, slots[0], among, positions=False)
    for slot in slots:
        if not (among := among & _holders(data, field, slot)).any():
            return None
    if np.count_nonzero(among) > _WORTH_NARROWING * len(data):
        among = np.ones(len(data), bool)
    starts = _tokens(data, field, slots[0], among, positions=True)
    for distance, slot in enumerate(slots[1:], 1):
        if starts is None or (following := _tokens(data, field, slot, among, positions=True)) is None:
            return None
        is_there = np.zeros(data.token_count + len(data) + len(slots), bool)
        is_there[_places(data, field, following)] = True
        is_followed = is_there[distance:][_places(data, field, starts)]
        starts = starts.where(is_followed) if is_followed.any() else None
    return starts


def _tokens(data: SegmentData, field: int, slot: _Slot, among: np.ndarray, *, positions: bool) -> Occurrences | None:
    found = [data.occurrences(terms, among & own, positions=positions) for terms, own in _terms(data, field, slot)]
    if len(found) < 2:
        return next(iter(found), None)
    return Occurrences(*map(np.concatenate, zip(*((own.docs, own.zones, own.positions) for own in found), strict=True)))


def _places(data: SegmentData, field: int, tokens: Occurrences) -> np.ndarray:
    """The tokens' places in the whole segment, with a gap after each document that no phrase spans."""
    return (data.starts[:, field] + np.arange(len(data)))[tokens.docs] + tokens.positions
