"""Finds the sentence embeddings of the documents to be grouped, and blends them into their term vectors."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.norms import unit
from repository.collection import Collection, has_vectors
from repository.progress import Progress
from repository.vectors import Model, UnusableVectors, open_vectors
from search.embeddings.encoder import load_encoder, stored_encoder
from search.embeddings.models import full_name, model_folder
from search.embeddings.nearest import document_vectors
from search.features.openings import opening_vectors
from search.features.similarities import blended
from search.options import Options, Similarity
from search.query.result_reader import ResultReader

_SHARE, _CENTRING = 0.35, 0.8
_SHARE_ACROSS_LANGUAGES = 0.95  # words would part the documents by their language
_MIN_LANGUAGE_SHARE, _MIN_LANGUAGE_DOCUMENTS = 0.1, 3
_MAX_LACKING = 0.1  # of the documents: more would part them into those that have vectors and the rest
_DIMENSIONS = 64
_READ_AT_ONCE = 500


@dataclass(frozen=True)
class Embeddings:
    vectors: np.ndarray
    """A unit vector, or zeros, for each document."""
    languages: np.ndarray | None
    """Their languages, if the model knows many."""

    def blended_into(self, terms: sparse.csr_array) -> sparse.csr_array:
        vectors, share = self.vectors, _SHARE
        if len(languages := self._common_languages()) > 1:
            vectors, share = vectors.copy(), _SHARE_ACROSS_LANGUAGES
            for rows in languages:  # even a multilingual model's vectors show their language a little
                vectors[rows] += self.vectors.mean(axis=0) - self.vectors[rows].mean(axis=0)
        return blended(terms, _reduced(vectors), share, centring=0)

    def _common_languages(self) -> list[np.ndarray]:
        """For each language that a fair share of the documents have, which of them do."""
        if self.languages is None:
            return []
        each = [(self.languages == language) & self.vectors.any(axis=1) for language in np.unique(self.languages)]
        return [rows for rows in each if rows.mean() >= _MIN_LANGUAGE_SHARE and rows.sum() >= _MIN_LANGUAGE_DOCUMENTS]


def embeddings_for(
    reader: ResultReader, indices: np.ndarray, options: Options, progress: Progress
) -> Embeddings | None:
    """The collection's own vectors. Under `--similarity embedding`, any that it lacks are computed."""
    is_asked = options.similarity == Similarity.EMBEDDING
    stored = _stored(reader, indices, options.model if is_asked else "")
    if stored:
        model, vectors = stored
        lacking, multilingual = ~vectors.any(axis=1), model.multilingual
        if is_asked and lacking.any():
            vectors[lacking] = opening_vectors(reader, indices[lacking], stored_encoder(model), progress)
        elif lacking.mean() > _MAX_LACKING:
            return None
    elif is_asked:
        encoder = load_encoder(model_folder(full_name(options.model)))
        vectors, multilingual = opening_vectors(reader, indices, encoder, progress), encoder.is_multilingual
    else:
        return None
    languages = np.array([reader.results.entries[index].language for index in indices]) if multilingual else None
    return Embeddings(vectors, languages)


def vectors_revision(collection: Collection) -> str:
    """A value that changes whenever the collection's vectors do."""
    if has_vectors(collection.folder):
        with suppress(UnusableVectors), open_vectors(collection.folder) as store:
            return store.revision
    return ""


def _stored(reader: ResultReader, indices: np.ndarray, model: str) -> tuple[Model, np.ndarray] | None:
    """None unless the collection has vectors, by the model if one is named."""
    if reader.collection is not None and has_vectors(reader.collection.folder):
        keys = [reader.results.entries[index].key for index in indices]
        with suppress(UnusableVectors), open_vectors(reader.collection.folder) as store:
            if model and full_name(model) != store.model.name:
                return None
            parts = [keys[start : start + _READ_AT_ONCE] for start in range(0, len(keys), _READ_AT_ONCE)]
            return store.model, np.vstack([document_vectors(store, part) for part in parts])
    return None


def _reduced(vectors: np.ndarray) -> np.ndarray:
    """The vectors less most of their mean, on their principal axes. Rows of zeros stay."""
    known = vectors.any(axis=1, keepdims=True)
    centred = unit(vectors - _CENTRING * vectors.sum(axis=0) / max(known.sum(), 1)) * known
    return unit(centred @ np.linalg.eigh(centred.T @ centred)[1][:, -_DIMENSIONS:]).astype(np.float32)
