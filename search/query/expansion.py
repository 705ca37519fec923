"""Makes queries out of documents' key terms: feedback from the top hits, and more like this."""

from collections.abc import Sequence
from itertools import compress
from typing import TYPE_CHECKING

import numpy as np

from repository.analysis.analyser import BOILERPLATE, NUMBER, STOP, TITLE, analyse, excerpt
from repository.collection import Collection, Matches
from repository.documents import Document, Entry
from repository.queries import EVERYTHING, And, Maybe, Not, OneOf, Or, Phrase, Query
from search.query.by_meaning import with_meaning

if TYPE_CHECKING:
    from search.embeddings.meaning import Meaning

FEEDBACK_DOCUMENTS = 5
_FEEDBACK_TERMS = 15
_FEEDBACK_CHARACTERS = 3_000
_LIKE_TERMS = 25
_LIKE_CHARACTERS = 100_000
_MAX_ALIKE, _MIN_ALIKE = 100, 10
_MIN_LIKENESS = 0.2  # of the best score, past the first few
_CANDIDATES_PER_TERM = 3  # whose document frequencies are looked up
_TITLE_COUNT = 2


def feedback(collection: Collection, top_keys: Sequence[str], weight: float) -> list[Maybe]:
    """Pseudo-relevance feedback, as in Rocchio's method: the key terms of the top hits, with weights up to this sum.

    A long document has many subjects beside the query's, so it gives none.
    """
    shares = 1 / np.arange(1, len(top_keys) + 1)
    documents = collection.documents(top_keys)
    is_short = np.array([len(document.text) <= _FEEDBACK_CHARACTERS for document in documents], bool)
    terms = key_terms(collection, list(compress(documents, is_short)), shares[is_short], _FEEDBACK_TERMS)
    weight *= shares[is_short].sum() / shares.sum() if terms else 0
    return [Maybe(Phrase((word,)), weight * share) for word, share in terms.items()]


def more_like(collection: Collection, entry: Entry) -> Query:
    """The query for the other documents that share the most of one's key terms, or are nearest to its vector."""
    (document,) = collection.documents([entry.key])
    terms = key_terms(collection, [excerpt(document, 0, _LIKE_CHARACTERS)], np.ones(1), _LIKE_TERMS)
    phrases = tuple(Phrase((word,), in_content=True) for word in terms)
    weighted = tuple(Maybe(phrase, share * len(terms)) for phrase, share in zip(phrases, terms.values(), strict=True))
    others = Not(OneOf("key", (entry.key,)))
    by_words = And((others, *weighted))

    def alike(meaning: "Meaning | None") -> Matches:
        if meaning is None:
            return collection.match(by_words, _MAX_ALIKE)
        return meaning.widened(And((Or(phrases), by_words)), by_words, meaning.near(others))

    best, _ = with_meaning(collection, (), [entry.key], alike)
    keys = tuple(
        key
        for rank, (key, score) in enumerate(zip(best.keys, best.scores, strict=True))
        if score > 0 and rank < _MAX_ALIKE and (rank < _MIN_ALIKE or score >= _MIN_LIKENESS * best.scores[0])
    )
    return And((OneOf("key", keys), *weighted))


def key_terms(collection: Collection, documents: list[Document], shares: np.ndarray, count: int) -> dict[str, float]:
    """The words that weigh most by tf-idf in some documents, which count by their shares.

    Each comes with its weight before idf, which the index applies itself. The weights sum to 1.
    """
    if not documents:
        return {}
    analysis = analyse(documents)
    flags = analysis.words["flags"]
    is_long = np.fromiter((len(word) > 1 or not word.isascii() for word in analysis.folded), bool, len(analysis.folded))
    kept = (flags & (STOP | NUMBER | BOILERPLATE) == 0) & is_long[analysis.senses]
    if not kept.any():
        return {}
    _, first_sense, stem_of = np.unique(analysis.stems, return_index=True, return_inverse=True)
    doc_ids = np.repeat(np.arange(len(documents)), np.diff(analysis.tokens.bounds))
    tf = np.zeros((len(documents), len(first_sense)))
    np.add.at(tf, (doc_ids[kept], stem_of[analysis.senses[kept]]), np.where(flags[kept] & TITLE, _TITLE_COUNT, 1))
    weights = shares @ (tf / np.maximum(tf.sum(axis=1, keepdims=True), 1))

    candidates = np.argsort(-weights, kind="stable")[: min(count * _CANDIDATES_PER_TERM, np.count_nonzero(weights))]
    words = [analysis.folded[sense] for sense in first_sense[candidates]]
    df = np.array(collection.document_frequencies(words))
    idf = np.log1p(collection.count(EVERYTHING) / np.maximum(df, 1)) * (df > 1)
    best = [at for at in np.argsort(-weights[candidates] * idf, kind="stable")[:count] if idf[at]]
    return {words[at]: float(weights[candidates[at]] / weights[candidates[best]].sum()) for at in best}
