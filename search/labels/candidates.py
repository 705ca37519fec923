"""Finds each group's candidates: its most salient phrases, filtered, and spelt as its documents spell them."""

from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from repository.analysis.analyser import STOP, TITLE
from search.labels.people_filters import PEOPLE_FILTERS
from search.labels.phrases import PhraseFinder
from search.labels.salience import Salience, score_phrases
from search.labels.spelling import Fetch, spell, usual_occurrences
from search.labels.text_filters import is_identifier, text_factor
from search.labels.usage import Usage
from search.labels.usage_filters import USAGE_FILTERS, is_widespread

# How many phrases of each group reach each stage. Spelling is the dearer one, since it reads documents.
_MAX_FILTERED = 32
_MAX_SPELT = 14
_MIN_ABOUTNESS = 0.25  # less is a passing mention
_MOST = 0.8  # of a group


class Candidate(NamedTuple):
    text: str
    terms: frozenset[int]
    """Of its content words."""
    score: float
    cover: float
    """The share of its group that has it, in more than a passing mention."""
    aboutness: np.ndarray
    """Of each document, and 0 outside its group."""
    is_titled: bool
    """Whether a title in its group has it."""
    is_vouched: bool
    """Whether a title has it, or it is words that many members use. Junk is mostly neither."""
    can_stand_alone: bool
    """Whether it is a phrase that most of its group has. One word says too little."""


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
    if not len(scored.scores):
        return found
    usage = Usage(finder, phrases, members, scored)
    scored = replace(scored, scores=scored.scores * prod(judge(usage) for judge in (*USAGE_FILTERS, *PEOPLE_FILTERS)))

    best = scored.best(_MAX_SPELT)
    scored, starts = scored[best], usual_occurrences(usage)[best]
    ends = starts + phrases.lengths[scored.phrases]
    spellings = spell(finder.words, starts, ends, fetch)
    aboutness = phrases.aboutness[scored.phrases].toarray() * members.T[scored.groups]
    covers = (aboutness > _MIN_ABOUTNESS).sum(axis=1) / members.sum(axis=0)[scored.groups]
    spans = phrases.spans(scored.phrases)
    spans = np.where(finder.flags[spans] & STOP, spans[:, :1], spans)
    titled, widespread = (usage.number(usage.first & TITLE > 0) > 0)[best], is_widespread(usage)[best]
    facts = (
        each.tolist() for each in (scored.groups, scored.scores, finder.words.terms[spans], covers, titled, widespread)
    )
    for group, score, terms, cover, is_titled, is_wide, spelling, own in zip(*facts, spellings, aboutness, strict=True):
        if factor := text_factor(spelling, is_titled):
            text = spelling.text
            is_vouched = is_titled or (is_wide and not is_identifier(text))
            alone = cover >= _MOST and " " in text
            found[group].append(
                Candidate(text, frozenset(terms), score * factor, cover, own, is_titled, is_vouched, alone)
            )
    return [sorted(own, key=lambda candidate: -candidate.score) for own in found]
