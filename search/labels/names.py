"""Names the groups of a cut, so that each name covers its group and differs from its siblings' and ancestors'."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.tokens import fold
from repository.documents import Entry
from repository.fields import DECLARED
from search.features.token_stream import TokenStream
from search.features.vocabulary import LeftOut
from search.labels.candidates import Candidate, find_candidates, largest, term_salience
from search.labels.covering import SEPARATOR, adds_to, cover
from search.labels.phrases import PhraseFinder
from search.labels.sentences import best_sentence
from search.labels.spelling import Fetch
from search.spaces.space import Name

_KEY_TERMS = 6
_NAMELESS = "Miscellaneous"


class Namer:
    def __init__(self, words: TokenStream, left_out: LeftOut, fetch: Fetch, entries: Sequence[Entry]) -> None:
        self._words, self._fetch, self._entries = words, fetch, entries
        self._finder = PhraseFinder(words, left_out, frozenset(entry.language for entry in entries))
        self._candidates: dict[bytes, list[Candidate]] = {}

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        members = (memberships > 0) & (memberships == memberships.max(axis=1, keepdims=True))
        keys = [np.packbits(own).tobytes() for own in members.T]
        if new := [group for group, key in enumerate(keys) if key not in self._candidates]:
            found = find_candidates(self._finder, members[:, new].astype(np.float32), self._people, self._fetch)
            self._candidates.update(zip((keys[group] for group in new), found, strict=True))
        candidates = [self._candidates[key] for key in keys]
        first_choices = [cover(own) for own in candidates]
        labels: list[str] = []
        names = {}
        for group in sorted(range(len(keys)), key=lambda g: (-sum(len(p.terms) for p in first_choices[g]), -members[:, g].sum())):
            for parts in (first_choices[group], *_alternatives(candidates[group])):
                label = SEPARATOR.join(part.text for part in parts)
                if label and not any(_nested(label, other) for other in (*labels, *taken)):
                    break
            else:
                parts = first_choices[group]
                label = _numbered(SEPARATOR.join(part.text for part in parts) or _NAMELESS, [*labels, *taken])
            labels.append(label)
            said = list(parts)
            for candidate in candidates[group]:
                if adds_to(said, candidate):
                    said.append(candidate)
            names[group] = Name(label, tuple(each.text for each in said[len(parts) :][:_KEY_TERMS]))
        return [names[group] for group in range(len(names))]

    def sentence(self, memberships: np.ndarray, name: Name) -> tuple[str, int] | None:
        """The most telling sentence of one group's typical members, and the row that it is from."""
        finder, members = self._finder, (memberships > 0).astype(np.float32)
        weights = term_salience(finder, members[:, None])[1][0]
        keys = largest(weights[None], 20)[0]
        typicality = memberships * (weights[keys] @ finder.key_words.aboutness[keys])
        rows = np.argsort(-typicality, kind="stable")[: min(5, np.count_nonzero(memberships))]
        by_place = np.zeros(len(self._words.terms))
        places, which = finder.key_words.occurrences(keys)
        by_place[places] = weights[keys][which]
        found = []
        for row, document in zip(rows.tolist(), self._fetch(rows), strict=True):
            found.append((*best_sentence(document, self._words, row, by_place[slice(*self._words.bounds[row : row + 2])]), row))
        score, text, row = max(found, default=(0, "", 0))
        return (text, row) if score else None

    def shared(self, document, memberships):
        return []

    @cached_property
    def _people(self) -> np.ndarray:
        fields = [field.name for field in DECLARED.values() if field.people]
        people = {value for entry in self._entries for name in fields for value in entry.fields.get(name, ())}
        words = re.findall(r"[^\W\d_]+", fold(re.sub(r"\S*@\S*", "", "\n".join(people)).replace(" ", "\n")))
        return terms(list(set(words)))


def _alternatives(candidates):
    return (cover(candidates[skipped:], 2) for skipped in range(3))


def _nested(a: str, b: str) -> bool:
    x, y = set(re.findall(r"\w+", a.casefold())), set(re.findall(r"\w+", b.casefold()))
    return x <= y or y <= x or a.casefold() in b.casefold() or b.casefold() in a.casefold()


def _numbered(label: str, used: list[str]) -> str:
    if label not in used:
        return label
    return next(other for number in count(2) if (other := f"{label} {number}") not in used)
