"""Finds the documents that match a query, and scores them by BM25F."""

from collections.abc import Iterator

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.phrases import Words
from repository.analysis.stop_words import stop_words
from repository.index.whoosh import rows
from repository.index.whoosh.index import Index, Occurrences
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query
from repository.store.database import Database

_SATURATION = 1.2
_LENGTH_EFFECT = 0.75
_TITLE_WEIGHT = 2.0
_COLUMNS = {"path": "location", "lang": "language"}
_STOP_WORD_WEIGHT = 0.1


class Matcher:
    def __init__(self, index: Index, database: Database) -> None:
        self._index = index
        self._database = database

    def run(self, query: Query, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which of the documents `within` match, and each one's score: zero where it does not."""
        scores = np.zeros(len(within))
        if not within.any():
            return within, scores
        match query:
            case Phrase():
                return self._phrase(query, within)
            case Filter() | Dates():
                return self._filtered(query, within), scores
            case Maybe(part, weight):
                return within, self.run(part, within)[1] * weight
            case OneOf(_, keys):
                return within & np.isin(self._index.numbers, list(map(int, keys))), scores
            case Not(part):
                return within & ~self.run(part, within)[0], scores
            case And(parts):
                # Single words need only the index, so they narrow what the other parts read from the store.
                for part in sorted(parts, key=lambda part: not (isinstance(part, Phrase) and len(part.words) == 1)):
                    within, own = self.run(part, within)
                    scores += own
                return within, scores * within
            case Or(parts):
                matched = np.zeros_like(within)
                for part in parts:
                    found, own = self.run(part, within)
                    matched |= found
                    scores += own
                return matched, scores

    def _phrase(self, phrase: Phrase, within: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        index = self._index
        rarity = np.zeros(len(index.languages))
        for position, word in enumerate(phrase.words, 1):
            is_prefix = phrase.prefix and position == len(phrase.words)
            found = index.prefixed(word) if is_prefix else index.inflected(word)
            within = within & ((found.title if phrase.in_title else found.anywhere) > 0)
            if not within.any():
                return within, np.zeros(len(within))
            holding = np.count_nonzero(found.anywhere)
            is_stop = [not is_prefix and word in stop_words(language) for language in index.languages]
            rarity += np.log1p((index.size - holding + 0.5) / (holding + 0.5)) * np.where(is_stop, _STOP_WORD_WEIGHT, 1)
        if len(phrase.words) > 1:
            found = self._in_a_row(phrase, np.flatnonzero(within))
            within &= (found.title if phrase.in_title else found.anywhere) > 0

        places = np.flatnonzero(within)
        frequency = _TITLE_WEIGHT * found.title[places] / _damping(index.title_length[places])
        if not phrase.in_title:
            frequency += (found.anywhere[places] - found.title[places]) / _damping(index.text_length[places])
        scores = np.zeros(len(within))
        scores[places] = rarity[index.language_of[places]] * frequency * (_SATURATION + 1) / (frequency + _SATURATION)
        return within, scores

    def _in_a_row(self, phrase: Phrase, places: np.ndarray) -> Occurrences:
        """Counts the phrase in the stored words of the documents that hold each of its words."""
        whole = phrase.words[:-1] if phrase.prefix else phrase.words
        endings = self._endings(phrase.words[-1]) if phrase.prefix else None
        found = self._index.exactly([])
        for own, words in self._stored_words(places):
            starts = words.starts(whole, len(phrase.words))
            if endings is not None:
                last = words.words[starts + len(whole)]
                starts = starts[np.isin(last["form"], endings)]
            found.anywhere[own] = np.bincount(words.owners(starts), minlength=len(own))
            found.title[own] = np.bincount(words.owners(starts[words.in_title(starts)]), minlength=len(own))
        return found

    def _endings(self, prefix: str) -> np.ndarray:
        """How the words that start with a prefix look once stored, in each language."""
        words = list(self._index.words_starting(prefix))
        return terms(words)

    def _stored_words(self, places: np.ndarray) -> Iterator[tuple[np.ndarray, Words]]:
        index = self._index
        sizes = rows.select(self._database, "number, length(words)", "words AS d", index.numbers[places].tolist())
        for numbers in rows.portions(sizes):
            own, places = places[: len(numbers)], places[len(numbers) :]
            packed = [words for (words,) in rows.select(self._database, "words", "words AS d", numbers)]
            yield own, Words(packed, [index.languages[at] for at in index.language_of[own].tolist()])

    def _filtered(self, condition: Filter | Dates, within: np.ndarray) -> np.ndarray:
        numbers = self._index.numbers[within].tolist()
        values = [
            value
            for (value,) in rows.select(
                self._database,
                f"d.{_COLUMNS.get(condition.about, condition.about)}",
                "documents AS d",
                numbers,
            )
        ]
        passing = set(filter(condition.holds, set(values)))
        matched = within.copy()
        matched[within] = [value in passing for value in values]
        return matched


def _damping(relative_length: np.ndarray) -> np.ndarray:
    return 1 - _LENGTH_EFFECT + _LENGTH_EFFECT * relative_length
