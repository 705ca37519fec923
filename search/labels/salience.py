"""Scores terms and phrases by how much more a group is about them than the other documents are."""

from dataclasses import dataclass

import numpy as np

from search.features.conversations import Conversations
from search.features.token_stream import among
from search.labels.phrases import MAX_WORDS, PhraseFinder, Phrases

_KEYS = 14  # terms of each group that phrases are sought around
_MIN_ABOUTNESS = 0.002  # is added to the other documents', so that a term which they lack is not infinitely salient
_PRIOR_ABOUTNESS = 0.15  # of one more document outside the group, for when there are few or none
_PRIOR_DOCUMENTS = 5
_UBIQUITY = 0.7
_BROAD_WEIGHT = 0.5
_SELF_AGREEMENT = 0.1

_LENGTH_WEIGHTS = np.array([0, 1, 1.6, 1.3, 0.9, 0.9])  # by a phrase's number of words
_SHARE_POWER = 0.5
_LESSER_WORDS = 0.8  # their weight, beside a phrase's most salient word
_FAIR_COVER = 0.5
_GENERIC_END = 0.7


@dataclass(frozen=True)
class Salience:
    """Of each of a phrase finder's terms in each of some groups. The arrays are (groups, terms)."""

    aboutness: np.ndarray
    """As far as the group's members agree on it."""
    scores: np.ndarray

    def keys(self) -> np.ndarray:
        """(groups, keys): each group's most salient terms, in no order."""
        count = min(_KEYS, self.scores.shape[1])
        return np.argpartition(-self.scores, count - 1, axis=1)[:, :count]


@dataclass(frozen=True)
class Scored:
    """Some pairs of a group and a phrase, with their scores."""

    groups: np.ndarray
    phrases: np.ndarray
    scores: np.ndarray

    def best(self, count: int) -> np.ndarray:
        """The indices of each group's best pairs that have any score, by group and best first."""
        order = np.lexsort((self.phrases, -self.scores, self.groups))
        ranks = np.arange(len(order)) - self.groups[order].searchsorted(self.groups[order])
        return order[(ranks < count) & (self.scores[order] > 0)]

    def __getitem__(self, indices: np.ndarray) -> "Scored":
        return Scored(self.groups[indices], self.phrases[indices], self.scores[indices])


def term_salience(finder: PhraseFinder, members: np.ndarray) -> Salience:
    """A term's aboutness in a group, times the log of its lift over the rest, and less if it is found everywhere.

    `members` is (documents, groups), 1 or 0.
    """
    words, weights = finder.single_words, finder.context.conversations.weights
    aboutness, df = words.aboutness, (words.presence @ members).T
    sizes = members.sum(axis=0)[:, None]
    inside, agreed = _agreed(words, members, finder.context.conversations)
    mass = _column_sums(members * weights[:, None])[:, None]
    outside = (np.maximum(aboutness @ weights - inside * mass, 0) + _PRIOR_ABOUTNESS) / (weights.sum() - mass + 1)
    elsewhere = (np.diff(aboutness.indptr).astype(np.float32) - df) / (len(members) - sizes + _PRIOR_DOCUMENTS)
    scores = agreed * np.log1p(agreed / (outside + _MIN_ABOUTNESS)) * (1 - _UBIQUITY * elsewhere) ** 2
    scores[:, finder.is_broad] *= _BROAD_WEIGHT
    return Salience(agreed, scores)


def score_phrases(finder: PhraseFinder, phrases: Phrases, members: np.ndarray, salience: Salience) -> Scored:
    """Scores the phrases around each group's key terms. A phrase earns its words' salience as far as it has their use.

    Several words count as a phrase only if two members have them, or the group has one member.
    """
    sizes = members.sum(axis=0)
    means, df = _agreed(phrases, members, finder.context.conversations)[1], (phrases.presence @ members).T
    groups, chosen = np.nonzero(df >= np.where(phrases.lengths == 1, 1, np.clip(sizes, 1, 2)[:, None]))
    spans = phrases.spans(chosen)
    terms = finder.words.terms[spans]
    columns = np.minimum(finder.terms.searchsorted(terms), len(finder.terms) - 1)
    counts = (finder.terms[columns] == terms) & (np.arange(MAX_WORDS) < phrases.lengths[chosen, None])
    cells = groups[:, None], columns

    shares = means[groups, chosen, None] / (salience.aboutness[cells] + 1e-9)
    earned = counts * salience.scores[cells] * np.minimum(shares, 1) ** _SHARE_POWER
    # Many words do not make up for naming only a corner of the group.
    reach = np.minimum(df[groups, chosen] / sizes[groups] / _FAIR_COVER, 1)
    scores = earned.max(axis=1) + _LESSER_WORDS * reach * (earned.sum(axis=1) - earned.max(axis=1))
    generic_ends = among(finder.words.forms[spans[:, [0, -1]]], finder.context.generic).sum(axis=1)
    scores *= _LENGTH_WEIGHTS[phrases.lengths[chosen]] * _GENERIC_END ** (generic_ends * (phrases.lengths[chosen] > 1))

    is_key = np.zeros(salience.scores.shape, bool)
    np.put_along_axis(is_key, salience.keys(), True, axis=1)
    return Scored(groups, chosen, scores)[(is_key[cells] & counts).any(axis=1)]


def _agreed(phrases: Phrases, members: np.ndarray, conversations: Conversations) -> tuple[np.ndarray, np.ndarray]:
    """(groups, phrases): the members' weighted mean aboutness, and their agreed aboutness.

    That is the root of the mean product over pairs of conversations, where one paired with itself counts for little.
    It is the mean if all are alike, and less for the pet word of one.
    """
    shares = members * conversations.weights[:, None]
    shares /= np.maximum(_column_sums(shares), 1e-9)
    means = phrases.aboutness @ shares
    own = (1 - _SELF_AGREEMENT) * conversations.sums(shares) ** 2
    products = means**2 - phrases.squares @ own
    return means.T, np.sqrt(np.maximum(products, 0) / (1 - _column_sums(own))).T


def _column_sums(values: np.ndarray) -> np.ndarray:
    """Summed one by one, since a sum along an axis would round each differently beside different columns."""
    return np.array([column.sum() for column in values.T], np.float32)
