"""Chooses the few candidates that cover a group together."""

from collections.abc import Sequence

import numpy as np

from search.labels.candidates import Candidate
from search.labels.filters import MAX_CHARACTERS
from search.labels.tuning import P

SEPARATOR = ", "


def cover(candidates: Sequence[Candidate], min_parts: int = 1) -> list[Candidate]:
    """The parts of a name: one phrase if most of the group has it, and otherwise a greedy cover of the group."""
    parts = list(candidates[:1])
    if not parts or (min_parts == 1 and _covers_alone(parts[0])):
        return parts
    uncovered = np.ones(len(parts[0].aboutness))
    while len(parts) < P.parts:
        uncovered *= 1 - P.lam * np.sqrt(parts[-1].aboutness)
        room = MAX_CHARACTERS - sum(len(part.text) + len(SEPARATOR) for part in parts)
        gains = {
            candidate: candidate.score * (candidate.aboutness @ uncovered) / candidate.aboutness.sum() / len(candidate.text)**P.lenp
            for candidate in candidates
            if len(candidate.text) <= room and adds_to(parts, candidate) and candidate.score >= P.floor * parts[0].score
        }
        if not gains:
            break
        parts.append(max(gains, key=gains.__getitem__))
    return parts


def adds_to(said: Sequence[Candidate], candidate: Candidate) -> bool:
    """Whether a candidate repeats no word of some others."""
    return all(candidate.terms.isdisjoint(other.terms) for other in said)


def _covers_alone(candidate: Candidate) -> bool:
    return (candidate.aboutness > 0.15).mean() >= (P.solo if len(candidate.terms) > 1 else P.solo1)
