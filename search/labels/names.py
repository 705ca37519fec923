"""Describes groups of documents: their names, their key terms, and a telling sentence for each."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from search.features.token_stream import TokenStream
from search.groups import Name
from search.labels.candidates import Candidate, find_candidates
from search.labels.context import LabelContext
from search.labels.covering import key_terms
from search.labels.phrases import PhraseFinder
from search.labels.salience import term_salience
from search.labels.sentences import telling_sentence
from search.labels.siblings import distinct_names
from search.labels.spelling import Fetch
from search.labels.subjects import with_subject


class Namer:
    """Every answer is a function of the documents and the arguments alone. Memberships have a row for each entry."""

    def __init__(self, words: TokenStream, context: LabelContext, fetch: Fetch) -> None:
        self._finder, self._fetch = PhraseFinder(words, context), fetch
        self._candidates: dict[bytes, list[Candidate]] = {}
        """By a group's members. Most groups outlive a change of α, and only the new ones cost time."""

    def names(self, memberships: np.ndarray, ancestors: Sequence[str]) -> list[Name]:
        """A name for each group of a cut, from the documents that are strongest in it."""
        members = (memberships > 0) & (memberships == memberships.max(axis=1, keepdims=True))
        members |= (memberships > 0) & ~members.any(axis=0)
        keys = [np.packbits(own).tobytes() for own in members.T]
        if new := [group for group, key in enumerate(keys) if key not in self._candidates]:
            columns = members[:, new].astype(np.float32)
            found = find_candidates(self._finder, columns, term_salience(self._finder, columns), self._fetch)
            for group, candidates in zip(new, found, strict=True):
                self._candidates[keys[group]] = with_subject(candidates, members[:, group], self._finder.context)
        return distinct_names([self._candidates[key] for key in keys], members.sum(axis=0).tolist(), ancestors)

    def sentence(self, memberships: np.ndarray, name: Name) -> tuple[str, int] | None:
        """The most telling sentence of one group's typical members, and the row that it is from."""
        return telling_sentence(self._finder, memberships, name.label, self._fetch)

    def shared(self, document: TokenStream, memberships: np.ndarray) -> list[str]:
        """The terms that a document has in common with one group, the most salient there first."""
        members = (memberships[:, None] > 0).astype(np.float32)
        salience = term_salience(self._finder, members)
        salience = replace(salience, scores=salience.scores * np.isin(self._finder.terms, document.terms))
        (candidates,) = find_candidates(self._finder, members, salience, self._fetch)
        own = set(document.terms.tolist())
        return list(key_terms([candidate for candidate in candidates if candidate.terms <= own]))
