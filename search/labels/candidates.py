"""Scores words and phrases as candidates for a group's name."""

from dataclasses import dataclass
from math import prod

import numpy as np
from scipy import sparse

from repository.analysis.analyser import STOP
from search.features.token_stream import among
from search.labels.filters import TEXT_FILTERS, USAGE_FILTERS, Usage
from search.labels.generic_words import broad_forms
from search.labels.phrases import PhraseFinder, Phrases
from search.labels.spelling import Fetch, spell, usual_occurrences
from search.labels.tuning import P


@dataclass(frozen=True, eq=False)
class Candidate:
    text: str
    terms: frozenset[int]
    """Of its content words."""
    score: float
    aboutness: np.ndarray
    """Of each member of its group."""


def salience(aboutness: sparse.csr_array, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far each group is about each phrase, and that times how much more so than the other documents.

    `members` is (documents, groups), 1 or 0. Both results are (groups, phrases).
    """
    sizes = members.sum(axis=0)[:, None]
    sums = (aboutness @ members).T
    inside = sums / np.maximum(sizes, 1)
    outside = (aboutness.sum(axis=1) - sums + P.prior*0.05) / (len(members) - sizes + P.prior)
    return inside, inside**P.ip * np.log1p(inside / (np.maximum(outside, 0) + P.eps)) ** P.dp


def term_salience(finder: PhraseFinder, members: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    inside, scores = salience(finder.key_words.aboutness, members)
    forms = finder.words.forms[finder.key_words.places[finder.key_words.bounds[:-1]]]
    scores[:, among(forms, broad_forms())] *= P.broad
    return inside, scores


def find_candidates(finder: PhraseFinder, members: np.ndarray, people: np.ndarray, fetch: Fetch) -> list[list[Candidate]]:
    """Each group's candidates, best first. They depend on its own members alone, not on the other groups."""
    found: list[list[Candidate]] = [[] for _ in members.T]
    inside, saliences = term_salience(finder, members)
    keys = largest(saliences, P.keys)
    phrases = finder.around(np.unique(keys))
    scores = _phrase_scores(finder, phrases, members, inside, saliences, keys)
    groups, chosen = _best_pairs(scores, P.short)
    if not len(groups):
        return found

    usage = usage_in(finder, phrases, chosen, members[:, :], groups, people)
    filtered = np.zeros_like(scores)
    filtered[groups, chosen] = scores[groups, chosen] * prod(each(usage) for each in USAGE_FILTERS)
    places = np.zeros(scores.shape, np.intp)
    places[groups, chosen] = usual_occurrences(usage)
    groups, chosen = _best_pairs(filtered, P.spelt)
    if not len(groups):
        return found

    starts, lengths = places[groups, chosen], phrases.lengths[chosen]
    spellings = spell(finder.words, starts, lengths, fetch)
    aboutness, rows = phrases.aboutness[chosen].toarray(), [np.flatnonzero(own) for own in members.T]
    for index, (group, start, length) in enumerate(zip(groups.tolist(), starts.tolist(), lengths.tolist(), strict=True)):
        text, context = spellings[index]
        if score := filtered[group, chosen[index]] * prod(each(text, context) for each in TEXT_FILTERS):
            span = slice(start, start + length)
            terms = frozenset(finder.words.terms[span][finder.flags[span] & STOP == 0].tolist())
            found[group].append(Candidate(text, terms, float(score), aboutness[index, rows[group]]))
    return [sorted(own, key=lambda candidate: -candidate.score) for own in found]


def usage_in(
    finder: PhraseFinder, phrases: Phrases, chosen: np.ndarray, members: np.ndarray, groups: np.ndarray, people: np.ndarray
) -> Usage:
    """The occurrences of each chosen phrase in the members of its group."""
    starts, candidates = phrases.occurrences(chosen)
    inside = members[finder.words.doc_ids[starts], groups[candidates]] > 0
    starts, candidates = starts[inside], candidates[inside]
    return Usage(finder, candidates, starts, starts + phrases.lengths[chosen][candidates], people)


def _phrase_scores(
    finder: PhraseFinder, phrases: Phrases, members: np.ndarray, inside: np.ndarray, saliences: np.ndarray, keys: np.ndarray
) -> np.ndarray:
    """(groups, phrases): the salience of a phrase's words, as far as they occur in this phrase."""
    spans = phrases.spans()
    terms = finder.words.terms[spans]
    columns = np.minimum(finder.terms.searchsorted(terms), max(len(finder.terms) - 1, 0))
    known = (finder.terms[columns] == terms) & (np.diff(spans, prepend=-1) > 0)
    own_inside, own = salience(phrases.aboutness, members)
    present = phrases.aboutness.sign() @ members
    group, phrase = np.nonzero(present.T >= np.where(phrases.lengths == 1, 1, np.clip(members.sum(axis=0), 1, 2)[:, None]))
    is_key = np.zeros(saliences.shape, bool)
    np.put_along_axis(is_key, keys, True, axis=1)
    cells = group[:, None], columns[phrase]
    keyed = (is_key[cells] & known[phrase]).any(axis=1)
    each = saliences[cells] * known[phrase]
    # Each word earns its salience by the share of its use that is in this phrase.
    each = each * np.minimum(own_inside[group, phrase][:, None] / (inside[cells] + 1e-9), 1) ** P.beta
    earned = (1 - P.sumw) * each.max(axis=1) + P.sumw * each.sum(axis=1)
    generic_ends = among(finder.words.forms[spans[:, [0, -1]]], finder.generic).sum(axis=1)
    form = np.array([0, 1, P.l2, P.l3, P.l4])[phrases.lengths] * P.gen**generic_ends
    scores = np.zeros(own.shape)
    scores[group, phrase] = earned * keyed * form[phrase]
    return scores


def _best_pairs(scores: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows and columns of each row's largest positive scores."""
    columns = largest(scores, count)
    rows, ranks = np.nonzero(np.take_along_axis(scores, columns, axis=1) > 0)
    return rows, columns[rows, ranks]


def largest(rows: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, largest first. Of equal values the first wins."""
    return np.argsort(-rows, axis=1, kind="stable")[:, :count]
