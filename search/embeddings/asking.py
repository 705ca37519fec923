"""Gives a query its meaning where the collection has vectors, and says when words alone had to do."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeVar

import numpy as np

from repository.collection import VECTORS, Collection
from repository.counting import counted
from repository.queries import EVERYTHING, And
from repository.store.vectors import UnusableVectors, VectorStore, open_vectors, unit_rows
from search.embeddings.encoder import stored_encoder
from search.embeddings.meaning import Meaning
from search.embeddings.nearest import document_vectors
from search.query.clauses import Clauses, wanted_phrases

_Result = TypeVar("_Result")
_MAX_WORDS = 200  # of a query; a model reads no more


def with_meaning(
    collection: Collection,
    spellings: Sequence[Clauses],
    liked: Sequence[str],
    work: Callable[[Meaning | None], _Result],
) -> tuple[_Result, list[str]]:
    """Does some work with a query's meaning, or with None where it has none. Returns notes for the user as well.

    `spellings` are the query as typed and as corrected. `liked` has the keys of its example documents.
    """
    if not (collection.folder / VECTORS).exists():
        return work(None), []
    try:
        with open_vectors(collection.folder) as store:
            vector = unit_rows(_of_words(store, spellings) + document_vectors(store, liked).sum(axis=0))
            if not vector.any():
                return work(None), []
            return work(Meaning(collection, store, vector)), _coverage_notes(collection, store)
    except UnusableVectors as error:
        return work(None), [f"Searched by words alone. {error}"]


def real_words(collection: Collection, words: Iterable[str]) -> set[str]:
    """Those of some words that the collection's model has whole. They are no slips, though no document has them."""
    if (collection.folder / VECTORS).exists():
        with suppress(UnusableVectors), open_vectors(collection.folder) as store:
            return {word for word in words if stored_encoder(store.model).piece_count(word) == 1}
    return set()


def _of_words(store: VectorStore, spellings: Sequence[Clauses]) -> np.ndarray:
    """Zero for a query of filters alone, and for one that has no word which the model knows."""
    vector = np.zeros(len(store.model.fingerprint), np.float32)
    for clauses in dict.fromkeys(spellings):
        bound = [" ".join(phrase.words) for phrase in wanted_phrases(And(clauses.conditions))]
        if required := [*(term.text for term in clauses.required), *bound][:_MAX_WORDS]:
            encoder = stored_encoder(store.model)
            if any(map(encoder.knows, required)):
                vector += encoder.query(" ".join([*(term.text for term in clauses.terms), *bound]))
    return unit_rows(vector)


def _coverage_notes(collection: Collection, store: VectorStore) -> list[str]:
    lacking = 0 if store.is_complete(collection) else collection.match(EVERYTHING, 1).total - store.count()
    if lacking <= 0:
        return []
    return [f"Searched by words alone: {counted(lacking, 'document')} without vectors. Run `alphacut embed` for them."]
