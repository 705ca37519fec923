"""Chooses the few candidates that cover a group together, and the key terms that add to them."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from search.labels.candidates import Candidate
from search.labels.text_filters import MAX_CHARACTERS

SEPARATOR = ", "
_MAX_PARTS = 3
_MAX_KEY_TERMS = 6
_MIN_COVER = 0.06  # or half that of the broadest candidate, in a group with no one subject
_MIN_SCORE = 0.08  # of a further part, as a share of the first one's
_LOOSE_WORD = 3  # times that for a single word from no title, which easily reads as a stray
_MIN_VOUCHED = 0.05  # of the best score
_MIN_KEY_TERM_SCORE = 0.01
_MIN_ROOT = 4  # letters
_ACRONYM = re.compile(r"\b[A-Z]{2,}(?=s?\b)")
_COVERED_LOSS = 0.9


def cover(candidates: Sequence[Candidate], alone: bool = True) -> list[Candidate]:
    """The parts of a name: one phrase if most of the group has it and it may stand `alone`, or else a greedy cover."""
    if not candidates:
        return []
    if alone:
        candidates = _trusted(candidates)
    min_cover = min(_MIN_COVER, max(candidate.cover for candidate in candidates) / 2)
    candidates = [candidate for candidate in candidates if candidate.cover >= min_cover]
    parts = [first := candidates[0]]
    if alone and first.can_stand_alone:
        return parts

    min_score = _MIN_SCORE * first.score if alone else 0
    uncovered = np.ones(len(first.aboutness))
    rest = [each for each in candidates if each.score >= min_score * (_LOOSE_WORD if _is_loose(each) else 1)]
    while len(parts) < _MAX_PARTS:
        room = MAX_CHARACTERS - len(label_of(parts)) - len(SEPARATOR)
        rest = [candidate for candidate in rest if len(candidate.text) <= room and not _repeats(candidate, parts[-1])]
        if not rest:
            break
        uncovered *= 1 - _COVERED_LOSS * np.sqrt(parts[-1].aboutness)
        aboutness = np.array([candidate.aboutness for candidate in rest])
        gains = [candidate.score for candidate in rest] * (aboutness @ uncovered) / aboutness.sum(axis=1)
        parts.append(rest[gains.argmax()])
    return parts


def _trusted(candidates: Sequence[Candidate]) -> Sequence[Candidate]:
    """The vouched candidates, unless none of them says much."""
    vouched = [candidate for candidate in candidates if candidate.is_vouched]
    return vouched if vouched and vouched[0].score >= _MIN_VOUCHED * candidates[0].score else candidates


def _is_loose(candidate: Candidate) -> bool:
    return len(candidate.terms) == 1 and not candidate.is_titled


def label_of(parts: Sequence[Candidate]) -> str:
    return SEPARATOR.join(part.text for part in parts)


def key_terms(candidates: Sequence[Candidate], parts: Sequence[Candidate] = ()) -> tuple[str, ...]:
    """The best candidates that repeat no word of a name's parts, or of each other."""
    said = list(parts)
    for candidate in candidates:
        if len(said) - len(parts) == _MAX_KEY_TERMS or candidate.score < _MIN_KEY_TERM_SCORE * candidates[0].score:
            break
        if not any(_repeats(candidate, other) for other in said):
            said.append(candidate)
    return tuple(candidate.text for candidate in said[len(parts) :])


def _repeats(one: Candidate, other: Candidate) -> bool:
    """Whether two share a term, or one is only a longer form of the other: spam and spammers, redhat and Red Hat."""
    if not one.terms.isdisjoint(other.terms):
        return True
    (first, words), (second, other_words) = _spelt(one.text), _spelt(other.text)
    if not words.isdisjoint(other_words):
        return True
    return first[:_MIN_ROOT] == second[:_MIN_ROOT] and (first.startswith(second) or second.startswith(first))


@lru_cache(maxsize=1024)
def _spelt(text: str) -> tuple[str, frozenset[str]]:
    """A phrase's letters in lower case, and its acronyms less any plural s, which a stemmer leaves."""
    return "".join(filter(str.isalnum, text.casefold())), frozenset(_ACRONYM.findall(text))
