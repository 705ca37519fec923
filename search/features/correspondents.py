"""Finds the names of those who send and receive some mail, which its texts are full of but are seldom about."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from repository.analysis.analyser import BOILERPLATE, CAPITAL, TITLE, terms
from repository.analysis.tokens import fold
from repository.documents import Entry
from repository.fields import DECLARED
from search.features.token_stream import NO_TERMS, TokenStream, among
from search.people import display_name

_FIELDS = [field.name for field in DECLARED.values() if field.people]
_NAME_WORD = re.compile(r"[^\W\d_]{2,}")
_MIN_BEARERS = 2  # of a first name. The first word of a lone "Houston Chronicle" is none
_MIN_CAPITALISED = 0.7  # of a first name's uses: "bill" and "mark" are mostly words
_MAX_IN_TITLES = 0.1  # of a name's uses. More shows that the mail is about that person


@dataclass(frozen=True)
class Correspondents:
    first_names: np.ndarray
    """As the forms of a token stream."""
    full_names: np.ndarray
    """Each is the sum of the forms of a first and a last name, which may come in either order."""

    def __or__(self, other: "Correspondents") -> "Correspondents":
        first_names = np.concatenate((self.first_names, other.first_names))
        return Correspondents(first_names, np.concatenate((self.full_names, other.full_names)))

    def flag(self, words: TokenStream) -> None:
        """Flags their names as boilerplate, except in titles."""
        if not len(self.full_names):
            return
        is_capital = words.flags & CAPITAL > 0
        for gap in 1, 2:  # an initial may stand between the two
            starts = np.flatnonzero(is_capital[:-gap] & is_capital[gap:])
            names = words.forms[starts] + words.forms[starts + gap]
            known = among(names, self.full_names)
            starts = starts[known][_shares(names[known], words.flags[starts[known]] & TITLE > 0) < _MAX_IN_TITLES]
            _flag_in_texts(words, (starts[:, None] + np.arange(gap + 1)).ravel())
        places = np.flatnonzero(among(words.forms, self.first_names))
        names, in_title = words.forms[places], words.flags[places] & TITLE > 0
        is_name = (_shares(names, is_capital[places]) >= _MIN_CAPITALISED) & (_shares(names, in_title) < _MAX_IN_TITLES)
        _flag_in_texts(words, places[is_name])


NOBODY = Correspondents(NO_TERMS, NO_TERMS)


def correspondents_of(entries: Sequence[Entry]) -> Correspondents:
    people = people_in(entry for entry in entries if entry.type == "email")
    names = {(words[0], words[-1]) for words in map(name_words, people) if 2 <= len(words) <= 3}
    firsts, lasts = [first for first, _ in names], [last for _, last in names]
    common = [first for first, bearers in Counter(firsts).items() if bearers >= _MIN_BEARERS]
    return Correspondents(np.sort(terms(common)), np.sort(terms(firsts) + terms(lasts)))


def people_in(entries: Iterable[Entry]) -> set[str]:
    """The authors and recipients of some documents, as their fields spell them."""
    return {person for entry in entries if entry.fields for field in _FIELDS for person in entry.fields.get(field, ())}


@lru_cache(maxsize=16384)
def name_words(person: str) -> tuple[str, ...]:
    """The folded words of a name, first name first. The address ann.lee@ has one, and tea-lovers@ none."""
    name, is_address, _ = display_name(person).partition("@")
    if is_address and "." not in name:
        return ()
    last, _, first = name.partition(",")
    return tuple(map(fold, _NAME_WORD.findall(f"{first} {last}")))


def _shares(keys: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """For each item, the share of those with its key of which something holds."""
    _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return (np.bincount(which, holds) / counts)[which]


def _flag_in_texts(words: TokenStream, places: np.ndarray) -> None:
    words.flags[places[words.flags[places] & TITLE == 0]] |= BOILERPLATE
