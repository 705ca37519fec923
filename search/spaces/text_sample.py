"""The words of the texts that shape some groups, less their boilerplate, and what they say of each group."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from repository.analysis.analyser import terms
from repository.analysis.languages import stems
from repository.analysis.stop_words import LISTED
from repository.analysis.tokens import folded_words
from search.features.background import background_of
from search.features.conversations import conversations_of
from search.features.correspondents import correspondents_of
from search.features.foreign_words import mark_foreign_stop_words
from search.features.recurring import Shingles
from search.features.token_stream import NO_TERMS, TokenStream, joined_runs
from search.features.vocabulary import LeftOut
from search.groups import Name, Sentence
from search.labels.context import context_of
from search.labels.names import Namer
from search.options import Method, Options
from search.query.clauses import wanted_phrases
from search.query.result_reader import ResultReader

_MAX_CHARACTERS = 8  # in one word of a script without spaces


class TextSample:
    """A `Describer` of texts."""

    def __init__(self, reader: ResultReader, indices: np.ndarray, words: Sequence[bytes], options: Options) -> None:
        self._reader, self._indices = reader, indices
        self._entries = reader.results.entries_at(indices.tolist())
        self.conversations = conversations_of(self._entries)
        asked = _terms_of([phrase.words for phrase in wanted_phrases(reader.results.parsed)])
        self.left_out = LeftOut(asked, _terms_of([folded_words(text) for text in options.ignore]))
        self.background = background_of(reader.collection)
        self._favours_openings = options.method == Method.ALPHA
        self.words = TokenStream(words, asked, self._favours_openings)
        mark_foreign_stop_words(self.words)
        shingles = Shingles(self.words)
        self._boilerplate = np.union1d(shingles.recurring(self.conversations.families), self.background.boilerplate)
        shingles.flag(self._boilerplate)
        self._correspondents = correspondents_of(self._entries) | self.background.correspondents
        self._correspondents.flag(self.words)

    def stream(self, documents: Sequence[bytes]) -> TokenStream:
        """The words of other documents, with the same boilerplate flagged."""
        words = TokenStream(documents, self.left_out.asked, self._favours_openings)
        if len(self._boilerplate):
            Shingles(words).flag(self._boilerplate)
        self._correspondents.flag(words)
        return words

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        return self._namer.names(memberships, taken)

    def sentence(self, memberships: np.ndarray, name: Name) -> Sentence | None:
        found = self._namer.sentence(memberships, name)
        return found and Sentence(found[0], int(self._indices[found[1]]))

    def reasons(self, document: int, memberships: np.ndarray) -> list[str]:
        return self._namer.shared(self.stream(self._reader.words(np.array([document]))), memberships)

    @cached_property
    def _namer(self) -> Namer:
        context = context_of(self._entries, self.conversations, self._correspondents, self.left_out)
        return Namer(self.words, context, lambda rows: self._reader.documents(self._indices[rows]))


def _terms_of(phrases: Sequence[Sequence[str]]) -> np.ndarray:
    """The terms that the words of some phrases have in any language that has stop words.

    In a script without spaces the words are characters, and each run of them may be a word of a token stream.
    """
    words = [word for phrase in phrases for word in phrase]
    if not words:
        return NO_TERMS
    found = [terms([stem for language in LISTED for stem in stems(words, language)])]
    for phrase in phrases:
        if not "".join(phrase).isascii():
            for width in range(2, min(len(phrase), _MAX_CHARACTERS) + 1):
                firsts = np.arange(len(phrase) - width + 1)
                found.append(joined_runs(terms(phrase), firsts, np.full(len(firsts), width)))
    return np.unique(np.concatenate(found))
