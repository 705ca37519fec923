"""The way in to search by meaning. It imports the model's libraries only if the collection has vectors."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar

from repository.collection import Collection, has_vectors
from repository.documents import Document
from repository.queries import And, Query
from search.query.clauses import Clauses, wanted_phrases

if TYPE_CHECKING:
    from search.embeddings.meaning import Meaning

_Result = TypeVar("_Result")


def with_meaning(
    collection: Collection,
    spellings: Sequence[Clauses],
    liked: Sequence[str],
    work: Callable[["Meaning | None"], _Result],
) -> tuple[_Result, list[str]]:
    """Does some work with a query's meaning, or with None where it has none. Returns notes for the user as well.

    `spellings` are the query as typed and as corrected. `liked` has the keys of its example documents.
    """
    if not has_vectors(collection.folder):
        return work(None), []
    from repository.vectors import UnusableVectors, open_vectors
    from search.embeddings.meaning import meaning_of

    try:
        with open_vectors(collection.folder) as store:
            meaning = meaning_of(collection, store, dict.fromkeys(map(_wording, spellings)), liked)
            return work(meaning), meaning.notes() if meaning else []
    except UnusableVectors as error:
        return work(None), [f"Searched by words alone. {error}"]


def real_words(collection: Collection, words: Iterable[str]) -> set[str]:
    """The words that are single tokens of the collection's model, and so need no correction."""
    if has_vectors(collection.folder):
        from repository.vectors import UnusableVectors, open_vectors
        from search.embeddings.encoder import stored_encoder

        with suppress(UnusableVectors), open_vectors(collection.folder) as store:
            encoder = stored_encoder(store.model)
            return {word for word in words if encoder.piece_count(word) == 1}
    return set()


def excerpts_by_meaning(
    collection: Collection, query: Query, keys: Sequence[str], documents: Sequence[Document]
) -> list[str]:
    """For each document, the sentence that is nearest to the query. Empty where there are no vectors to tell."""
    if keys and has_vectors(collection.folder):
        from repository.vectors import UnusableVectors, open_vectors
        from search.embeddings.excerpts import nearest_excerpts

        words = " ".join(word for phrase in wanted_phrases(query) if not phrase.prefix for word in phrase.words)
        with suppress(UnusableVectors), open_vectors(collection.folder) as store:
            return nearest_excerpts(store, words, keys, documents)
    return [""] * len(keys)


def _wording(clauses: Clauses) -> tuple[str, str]:
    """All the words that a query looks for, and the required ones alone."""
    bound = [word for phrase in wanted_phrases(And(clauses.conditions)) for word in phrase.words]
    words, required = ([term.text for term in terms] + bound for terms in (clauses.terms, clauses.required))
    return " ".join(words), " ".join(required)
