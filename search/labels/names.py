"""Chooses each group's key terms, and the phrase around them that tells it from the others."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy import sparse

from clustering.vectors import shares
from repository.analysis.analyser import TITLE
from repository.analysis.tokens import fold
from repository.documents import Entry
from search.features.token_stream import TokenStream
from search.features.vocabulary import Vocabulary
from search.labels.phrases import LONGEST, Phrases, find_phrases
from search.labels.scoring import phrase_scores, spelling_score
from search.labels.sentences import best_sentence
from search.labels.spelling import Fetch, spell, usual_occurrences
from search.spaces.space import Name

_TITLE_SALIENCE = 0.3  # in a long document the title's few words would weigh nothing
_TERMS = 6
_CANDIDATES = 6
_LONGEST_LABEL = 48  # characters
_NAMELESS = "Miscellaneous"


class Namer:
    def __init__(
        self,
        words: TokenStream,
        vocabulary: Vocabulary,
        vectors: sparse.csr_array,
        fetch: Fetch,
        entries: Sequence[Entry] = (),
    ) -> None:
        self._words, self._vocabulary, self._fetch = words, vocabulary, fetch
        places = np.flatnonzero(words.flags & TITLE)
        columns = vocabulary.columns(words.terms[places])
        places, columns = places[columns >= 0], columns[columns >= 0]
        weights = _TITLE_SALIENCE * np.sqrt(vocabulary.weights[columns] / vocabulary.rare_weight, dtype=np.float32)
        self._titles = sparse.csc_array((weights, columns, np.searchsorted(places, words.bounds)), vectors.shape[::-1])
        # The root favours a term that many of a group's documents have over one that a few repeat.
        self._texts = sparse.csc_array((np.sqrt(vectors.data), vectors.indices, vectors.indptr), vectors.shape[::-1])

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        salience = self._salience(memberships)
        phrases = self._around(np.unique(_largest(salience, _TERMS + 4)))
        columns = self._columns(phrases)
        scores = phrase_scores(phrases, columns, salience, (memberships > 0).astype(np.float32))
        singles = _largest(scores * (phrases.lengths == 1), _TERMS + 1)
        offered = np.hstack((singles, _largest(scores, _CANDIDATES + len(taken) // 4))).tolist()
        wanted = [(group, p) for group, row in enumerate(offered) for p in dict.fromkeys(row) if scores[group, p] > 0]
        offers: list[dict[int, str]] = [{} for _ in offered]
        for (group, phrase), text in zip(wanted, self._spell(phrases, wanted, memberships), strict=True):
            if _readable(text):
                offers[group][phrase] = text

        used = {fold(label) for label in taken}
        used_stems: list[set[int]] = []
        names = {}
        for group in np.argsort(-scores.max(axis=1, initial=0), kind="stable").tolist():
            stems = {phrase: set(columns[phrase].tolist()) - {-1} for phrase in offers[group]}
            worth = {
                phrase: scores[group, phrase] * spelling_score(text)
                for phrase, text in offers[group].items()
                if fold(text) not in used and stems[phrase] not in used_stems
            }
            if worth:
                best = max(worth, key=worth.__getitem__)
                label = offers[group][best]
                used_stems.append(stems[best])
            else:
                label = _numbered(next(iter(offers[group].values()), _NAMELESS), used)
            used.add(fold(label))
            terms = [text for phrase, text in offers[group].items() if phrases.lengths[phrase] == 1]
            names[group] = Name(label, tuple(terms[:_TERMS]))
        return [names[group] for group in range(len(names))]

    def sentence(self, memberships: np.ndarray, name: Name) -> tuple[str, int] | None:
        """The most telling sentence of one group's typical members, and the row that it is from."""
        weights = self._salience(memberships[:, None])[0]
        typicality = memberships * (weights @ self._texts)
        rows = np.argsort(-typicality, kind="stable")[: min(4, np.count_nonzero(memberships))]
        found = []
        for row, document in zip(rows.tolist(), self._fetch(rows), strict=True):
            columns = self._vocabulary.columns(self._words.terms[slice(*self._words.bounds[row : row + 2])])
            found.append((*best_sentence(document, self._words, row, np.append(weights, 0)[columns]), row))
        score, text, row = max(found, default=(0, "", 0))
        return (text, row) if score else None

    def shared(self, document: TokenStream, memberships: np.ndarray) -> list[str]:
        """The terms that a document has in common with a group, those that bind it most first."""
        binding = self._vocabulary.vectors(document).toarray() * self._salience(memberships[:, None])
        keys = [column for column in _largest(binding, 2 * _TERMS)[0].tolist() if binding[0, column] > 0]
        phrases = self._around(np.array(keys, np.intp))
        singles = np.flatnonzero(phrases.lengths == 1)
        phrase_of = dict(zip(self._columns(phrases)[singles, 0].tolist(), singles.tolist(), strict=True))
        wanted = [(0, phrase_of[key]) for key in keys if key in phrase_of]
        return list(filter(_readable, self._spell(phrases, wanted, memberships[:, None])))[:_TERMS]

    def _salience(self, memberships: np.ndarray) -> np.ndarray:
        """Each term's mean weight in each group, (groups, terms)."""
        means = shares(memberships.T).T
        return (self._titles @ means + self._texts @ means).T

    def _around(self, columns: np.ndarray) -> Phrases:
        return find_phrases(self._words, self._vocabulary.terms[columns], self._vocabulary.left_out.ignored)

    def _columns(self, phrases: Phrases) -> np.ndarray:
        """The column of each word of each phrase: -1 for one that is repeated or not in the vocabulary."""
        terms = phrases.terms
        columns = self._vocabulary.columns(terms)
        for later in range(1, LONGEST):
            for earlier in range(later):
                columns[terms[:, later] == terms[:, earlier], later] = -1
        return columns

    def _spell(self, phrases: Phrases, wanted: list[tuple[int, int]], memberships: np.ndarray) -> list[str]:
        """Each (group, phrase) as that group's documents spell it."""
        if not wanted:
            return []
        groups, chosen = np.array(wanted).T
        places, numbers = phrases.occurrences(chosen)
        inside = memberships[self._words.doc_ids[places], groups[numbers]] > 0
        inside |= (np.bincount(numbers, inside) == 0)[numbers]
        lengths = phrases.lengths[chosen]
        usual = usual_occurrences(self._words, places[inside], numbers[inside], lengths)
        return spell(self._words, usual, lengths, self._fetch)


def _largest(rows: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's largest values, largest first."""
    if rows.shape[1] <= count:
        return np.argsort(-rows, axis=1, kind="stable")
    some = np.argpartition(-rows, count, axis=1)[:, :count]
    line = np.arange(len(rows))[:, None]
    return some[line, np.argsort(-rows[line, some], axis=1, kind="stable")]


def _readable(text: str) -> bool:
    return len(text.encode(errors="replace")) > 1 and len(text) <= _LONGEST_LABEL


def _numbered(label: str, used: set[str]) -> str:
    if fold(label) not in used:
        return label
    return next(other for number in count(2) if fold(other := f"{label} {number}") not in used)
