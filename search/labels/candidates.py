"""Finds each group's candidates: its most salient phrases, filtered, and spelt as its documents spell them."""

from dataclasses import dataclass, replace
from math import prod

import numpy as np

from repository.analysis.analyser import STOP
from search.labels.phrases import PhraseFinder
from search.labels.salience import Salience, score_phrases
from search.labels.spelling import Fetch, spell, usual_occurrences
from search.labels.text_filters import TEXT_FILTERS
from search.labels.usage import Usage
from search.labels.usage_filters import USAGE_FILTERS

# How many phrases of each group reach each stage. Spelling is the dearer one, since it reads documents.
_MAX_FILTERED = 40
_MAX_SPELT = 18


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    terms: frozenset[int]
    """Of its content words."""
    score: float
    aboutness: np.ndarray
    """Of each member of its group."""


def find_candidates(
    finder: PhraseFinder, members: np.ndarray, salience: Salience, fetch: Fetch
) -> list[list[Candidate]]:
    """Each group's candidates, best first. They depend on its own members alone, not on the other groups.

    `members` is (documents, groups), 1 or 0.
    """
    found: list[list[Candidate]] = [[] for _ in members.T]
    if not salience.scores.any():
        return found
    phrases = finder.around(np.unique(salience.keys()))
    scored = score_phrases(finder, phrases, members, salience)
    scored = scored[scored.best(_MAX_FILTERED)]
    usage = Usage(finder, phrases, members, scored)
    scored = replace(scored, scores=scored.scores * prod(judge(usage) for judge in USAGE_FILTERS))

    best = scored.best(_MAX_SPELT)
    scored, starts = scored[best], usual_occurrences(usage)[best]
    ends = starts + phrases.lengths[scored.phrases]
    spellings = spell(finder.words, starts, ends, fetch)
    aboutness, is_member = phrases.aboutness[scored.phrases].toarray(), members.T > 0
    for index, (group, spelling) in enumerate(zip(scored.groups.tolist(), spellings, strict=True)):
        if score := float(scored.scores[index]) * prod(judge(spelling) for judge in TEXT_FILTERS):
            span = slice(starts[index], ends[index])
            terms = frozenset(finder.words.terms[span][finder.flags[span] & STOP == 0].tolist())
            found[group].append(Candidate(spelling.text, terms, score, aboutness[index, is_member[group]]))
    return [sorted(own, key=lambda candidate: -candidate.score) for own in found]
