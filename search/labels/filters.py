"""Label filters. Each gives a factor for a candidate's score, from 1 for no objection to 0 for a veto.

Usage filters judge all the candidates at once, by their occurrences in their groups. Text filters judge the few that
are left, once they have been spelt.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from repository.analysis.analyser import BOILERPLATE, BREAK, CAPITAL, NUMBER, STOP, TITLE
from search.features.token_stream import among
from search.labels.generic_words import credit_cues, verb_cues
from search.labels.phrases import PhraseFinder
from search.labels.tuning import P, ATTACHED

MAX_CHARACTERS = 40


@dataclass(frozen=True)
class Usage:
    """The occurrences of some candidates, in order of candidate and then of place. Each has at least one."""

    finder: PhraseFinder
    candidates: np.ndarray
    """Which candidate each occurrence is of."""
    starts: np.ndarray
    ends: np.ndarray
    """The place after its last word."""
    people: np.ndarray
    """The forms of the words in the names of the documents' authors and recipients."""

    def share(self, holds: np.ndarray) -> np.ndarray:
        """For each candidate, the share of its occurrences of which something holds. Each document counts once."""
        return np.bincount(self.candidates, self._weights * holds)

    def follows(self, forms: np.ndarray) -> np.ndarray:
        """Whether each occurrence directly follows one of some words."""
        return among(self.finder.words.forms[self.starts - 1], forms) & (self.first & BREAK == 0)

    def precedes(self, forms: np.ndarray) -> np.ndarray:
        return among(self.finder.words.forms.take(self.ends, mode="clip"), forms) & (self.after & BREAK == 0)

    @cached_property
    def before(self) -> np.ndarray:
        """The flags of the word before each occurrence; `first`, `last` and `after` go on from there."""
        return self.finder.flags[self.starts - 1]

    @cached_property
    def first(self) -> np.ndarray:
        return self.finder.flags[self.starts]

    @cached_property
    def last(self) -> np.ndarray:
        return self.finder.flags[self.ends - 1]

    @cached_property
    def after(self) -> np.ndarray:
        return self.finder.flags[self.ends]

    @cached_property
    def attached(self) -> np.ndarray:
        """Whether each occurrence is only part of a compound, an identifier or a path. An elided article is none."""
        left = (self.first & ATTACHED > 0) & ((self.before & STOP == 0) | (self.first & BREAK > 0))
        right = (self.after & ATTACHED > 0) & (self.after & (STOP | BREAK) != STOP)
        return left | right

    @cached_property
    def _weights(self) -> np.ndarray:
        doc_ids = self.finder.words.doc_ids[self.starts]
        cells = np.cumsum((np.diff(doc_ids, prepend=-1) != 0) | (np.diff(self.candidates, prepend=-1) != 0)) - 1
        weights = 1 / np.bincount(cells)[cells]
        return weights / np.bincount(self.candidates, weights)[self.candidates]


def whole_words(usage: Usage) -> np.ndarray:
    """Against a scrap of a longer word: "pg" of pg_dump, "lock" of lock-free."""
    return np.clip(1.5 - 1.7 * usage.share(usage.attached), 0, 1)


def complete_phrases(usage: Usage) -> np.ndarray:
    """Against a phrase that nearly always goes on with the same word: "Los" of Los Angeles."""
    terms = usage.finder.words.terms
    left = (usage.first & BREAK == 0) & (usage.before & (STOP | NUMBER | BOILERPLATE) == 0)
    right = usage.after & (BREAK | STOP | NUMBER | BOILERPLATE) == 0
    bound = np.zeros(usage.candidates[-1] + 1)
    for goes_on, neighbours in (left, terms[usage.starts - 1]), (right, terms.take(usage.ends, mode="clip")):
        goes_on &= ~among(neighbours, usage.finder.asked)
        pairs, which = np.unique(usage.candidates[goes_on] << 32 | neighbours[goes_on], return_inverse=True)
        np.maximum.at(bound, pairs >> 32, np.bincount(which, usage._weights[goes_on], len(pairs)))
    return np.clip(1.7 - 1.6 * bound, 0.1, 1)


def nouns(usage: Usage) -> np.ndarray:
    """Against verbs and adjectives. A noun phrase ends before a stop word or punctuation, and has no object."""
    before_verb, after_verb = verb_cues()
    closes = usage.share((usage.after & (BREAK | STOP | NUMBER) > 0))
    verbal = usage.share((usage.follows(before_verb) & (usage.first & CAPITAL == 0)) | usage.precedes(after_verb))
    return np.minimum(P.close + 1.4 * closes, 1) * np.minimum(1.15 - P.verb * verbal, 1)


def no_credits(usage: Usage) -> np.ndarray:
    """Against a person whom the documents are from, to, or only cite. Titles show when they are about that person."""
    before_credit, after_credit = credit_cues()
    forms = usage.finder.words.forms
    credited = usage.follows(before_credit) | usage.precedes(after_credit)
    credited |= among(forms[usage.starts], usage.people) | among(forms[usage.ends - 1], usage.people)
    is_person = usage.share(credited & (usage.first & usage.last & CAPITAL > 0)) > 0.6
    return ~is_person | (usage.share(usage.first & TITLE > 0) > 0.1)


USAGE_FILTERS: tuple[Callable[[Usage], np.ndarray], ...] = (whole_words, complete_phrases, nouns, no_credits)

_ADDRESS = re.compile(r"://|\w@\w|www\.|\w\.(?:com|org|net|edu|gov)\b|\w/\w+/\w")
_MARKUP = re.compile(r"^\W*(?::[\w:-]+:`|\\[a-z]|</?\w+[ >/]|&\w+;)|\w::$|\w=\S")
_GARBLED = re.compile(r"[\ufffd\x00-\x1f\x7f-\x9f\ue000-\uf8ff]|[ÃÂ]$|â€|[a-zA-Z]\d+[a-zA-Z]+\d")
_NOT_A_NOUN = re.compile(r"(?:al|ive|ous|te|nt|ct|ed|ing|ful|ab|ib)ly$|\wmente$|(?:^| )[a-z]{2,}[^e\W]ed$")
_HIRAGANA = re.compile(r"[\u3040-\u309f]+")


def readable_length(text: str, context: str) -> float:
    """Against a single letter or character, and a phrase too long for a name."""
    return 1 < len(text) <= MAX_CHARACTERS and not re.search(r"^[a-z] | [a-z]$", text)


def no_addresses(text: str, context: str) -> float:
    return not _ADDRESS.search(context) or text == context.strip(".,;:()")and not re.search("[@/]", text)


def no_markup(text: str, context: str) -> float:
    return not _MARKUP.search(context)


def not_garbled(text: str, context: str) -> float:
    """Against text in the wrong encoding, hashes and encoded data."""
    return not _GARBLED.search(text)


def noun_endings(text: str, context: str) -> float:
    """Against adverbs and participles, and against Japanese grammar, which is what hiragana alone spells."""
    return 0 if _HIRAGANA.fullmatch(text) else 0.3 if _NOT_A_NOUN.search(text) else 1


def words_before_code(text: str, context: str) -> float:
    """Prefers words to identifiers, which a newcomer cannot read, and to two-letter abbreviations."""
    return 0.6 if re.search(r"[_.:/(]|^[a-z]{2}$", text) else 1


TEXT_FILTERS: tuple[Callable[[str, str], float], ...] = (
    readable_length,
    no_addresses,
    no_markup,
    not_garbled,
    noun_endings,
    words_before_code,
)
"""Each takes a phrase's text, and the same with what touches it, up to the white space on either side."""
