"""Scores phrases as names for groups."""

import re

import numpy as np

from search.features.token_stream import among
from search.features.vocabulary import common_terms
from search.labels.phrases import Phrases

_LENGTH_BONUS = np.array([0, 1, 2.2, 1.8, 1.2])
_FAIR_COVER = 0.6  # of the key terms' cover: a phrase in fewer documents names only a corner of its group
# Identifiers and scraps of them, adverbs, and the ends of sentences.
_CLUMSY = re.compile(r"_|\b[a-zA-Z]$|^[a-z] |[a-z]\d\w|(?:al|ive|ous|te|nt|ct)ly\b| [a-z]{2,}[^e]ed$")


def phrase_scores(phrases: Phrases, columns: np.ndarray, salience: np.ndarray, members: np.ndarray) -> np.ndarray:
    """(groups, phrases): the salience of a phrase's words, as far as it covers the group alone and stands whole.

    `columns` has each word's column of `salience`, or -1. `members` is 1 for a group's documents, (n, groups).
    """
    sizes = members.sum(axis=0)
    inside, in_titles = phrases.present @ members, phrases.in_title @ members
    phrase, group = np.nonzero(inside >= np.where(phrases.lengths[:, None] == 1, 1, np.clip(sizes, 1, 2)))
    earned = np.pad(salience, ((0, 0), (0, 1)))[group[:, None], columns[phrase]].sum(axis=1)

    found, size = inside[phrase, group], sizes[group]
    cover = found / size
    keyness = (earned * (phrases.lengths[phrase] == 1)).astype(float) ** 3 + 1e-30
    key_cover = np.bincount(group, cover * keyness)[group] / np.bincount(group, keyness)[group]
    covering = cover**0.1 * np.minimum(cover / (_FAIR_COVER * key_cover), 1)
    elsewhere = (np.diff(phrases.present.indptr)[phrase] - found) / np.maximum(len(members) - size, 1)
    distinct = (1.01 - elsewhere**2) ** 2
    titled = np.maximum(in_titles[phrase, group] - 1, 0) / size
    prominent = 1 + np.sqrt(titled) + 3 * titled**2

    vague_ends = among(phrases.terms[:, [0, -1]], common_terms()).sum(axis=1)
    form = _LENGTH_BONUS[phrases.lengths] * (0.5 + phrases.wholeness) * 0.85**vague_ends
    scores = np.zeros((len(salience), len(form)))
    scores[group, phrase] = earned * covering * distinct * prominent * form[phrase]
    return scores


def spelling_score(text: str) -> float:
    """What is left of a phrase's score once its spelling is known."""
    return 0.3 if _CLUMSY.search(text) else 1
