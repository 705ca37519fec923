"""Documents as term vectors."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse

from clustering.grading import graded, settled_centroids, shared_centroids
from clustering.relations import Neighbourhoods, neighbourhoods
from clustering.vectors import inner_products, principal_axes, unit, unit_sparse
from repository.analysis.analyser import NUMBER, STOP, terms
from repository.analysis.languages import stems
from repository.analysis.stop_words import LISTED
from repository.analysis.tokens import folded_words
from repository.progress import Progress
from search.features import similarities
from search.features.duplicates import Deduplicator
from search.features.foreign_words import mark_foreign_stop_words
from search.features.token_stream import TokenStream
from search.features.vocabulary import LeftOut, learn, strongest
from search.groups import Sentence
from search.labels.names import Namer
from search.options import Options, Similarity, Weighting
from search.query.parser import wanted_phrases
from search.query.result_reader import ResultReader
from search.query.result_set import MAX_HELD
from search.spaces.space import SAMPLE, DuplicateMap, Name, Space

_MAX_TERMS = 100  # a long document's weaker terms make it a neighbour of every other long document
_FEW = 12  # so few documents may be named by a word that only one of them has
_AXES = 16
_PASSAGES = 4


class TextSpace(Space):
    def __init__(self, reader: ResultReader, indices: np.ndarray, options: Options, progress: Progress) -> None:
        self._reader, self._options, self._progress = reader, options, progress
        self._points: dict[int, np.ndarray] = {}
        distinct = Deduplicator(reader, indices)
        batches = distinct.batches(SAMPLE)
        self._words = TokenStream(next(batches))
        mark_foreign_stop_words(self._words)
        asked = [word for phrase in wanted_phrases(reader.results.parsed) for word in phrase.words]
        ignored = [word for words in options.ignore for word in folded_words(words)]
        self._left_out = LeftOut(_terms_of(asked), _terms_of(ignored))
        least = 1 if options.similarity == Similarity.WORDNET else options.min_documents
        self._vocabulary, broad = learn(self._words, self._left_out, least, options.weighting == Weighting.TFIDF)
        self._sharp = strongest(broad, _MAX_TERMS)

        others: list[sparse.csr_array] = []
        for batch in batches:
            progress.step("Reading", self._words.count * (len(others) + 1), len(indices))
            others.append(strongest(self._vocabulary.vectors(TokenStream(batch)), _MAX_TERMS))
        lexical = sparse.vstack([self._sharp, *others], format="csr") if others else self._sharp
        self.duplicates = DuplicateMap(*distinct.rows(), self._words.count)
        self.vectors = self._recast(lexical)
        self._broad = broad if self.vectors is lexical and not others else self.vectors
        self.blank = np.diff(self.vectors.indptr) == 0
        if self._words.count < _FEW:
            telling = self._words.doc_ids[self._words.flags & (STOP | NUMBER) == 0]
            self.blank[: self._words.count] = np.bincount(telling, minlength=self._words.count) == 0

    def _recast(self, vectors: sparse.csr_array) -> sparse.csr_array:
        reader, indices, sampled = self._reader, self.duplicates.indices, self.duplicates.sampled
        match self._options.similarity:
            case Similarity.LSA:
                return similarities.latent(vectors, sampled)
            case Similarity.WORDNET:
                return similarities.with_synonyms(vectors, self._vocabulary, reader, indices, sampled, self._progress)
            case Similarity.EMBEDDING:
                return similarities.with_embeddings(vectors, reader, indices, self._options.model, self._progress)
        return vectors

    def _neighbourhoods(self) -> Neighbourhoods:
        return neighbourhoods(inner_products(self.sample), min(round(12 * (self.duplicates.sampled / 100) ** 0.2), 16))

    def likeness(self) -> np.ndarray:
        return self.neighbourhoods.near

    def points(self, groups: int) -> np.ndarray:
        width = max(_AXES, min(groups, 64))
        if width not in self._points:
            self._points[width] = self._reduced(width)
        return unit(self._points[width][:, : max(groups, 2)])

    def _reduced(self, width: int) -> np.ndarray:
        """LSA, with each sampled row drawn toward its neighbours: a short text alone says little of its topic."""
        sampled = self.duplicates.sampled
        rows = unit_sparse(self._broad)
        points = unit(rows @ principal_axes(rows[:sampled] if sampled < rows.shape[0] else rows, width))
        points[:sampled] = 0.25 * points[:sampled] + 0.75 * (self.neighbourhoods.step @ points[:sampled])
        points -= points[:sampled].mean(axis=0)
        return points @ np.linalg.eigh(points[:sampled].T @ points[:sampled])[1][:, ::-1]

    def grade(self, homes: np.ndarray) -> np.ndarray:
        if len(homes) < self.vectors.shape[0]:
            return graded(self.vectors, settled_centroids(self.vectors[:MAX_HELD], homes))
        centroids = shared_centroids(self.vectors, homes)
        if self._options.similarity != Similarity.LEXICAL:
            return graded(self.vectors, centroids)
        return graded(self._vocabulary.passages(self._words, _PASSAGES), centroids, _PASSAGES)

    @cached_property
    def _namer(self) -> Namer:
        indices = self.duplicates.indices[: self._words.count]
        entries = [self._reader.results.entries[index] for index in indices.tolist()]
        return Namer(self._words, self._left_out, lambda rows: self._reader.documents(indices[rows]), entries)

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        return self._namer.names(memberships, taken)

    def sentence(self, memberships: np.ndarray, name: Name) -> Sentence | None:
        found = self._namer.sentence(memberships, name)
        return found and Sentence(found[0], int(self.duplicates.indices[found[1]]))

    def reasons(self, document: int, memberships: np.ndarray) -> list[str]:
        return self._namer.shared(TokenStream(self._reader.words(np.array([document]))), memberships)


def _terms_of(words: list[str]) -> np.ndarray:
    """The terms that some words have in any language that has stop words."""
    return np.unique(terms([stem for language in LISTED for stem in stems(words, language)] if words else []))
