"""What a whole collection knows that a few of its documents cannot show: its topics, boilerplate and people."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy import sparse

from clustering.norms import unit
from clustering.relations import nearest
from clustering.vectors import principal_axes, unit_sparse
from repository.analysis.analyser import WORD
from repository.collection import Collection
from repository.documents import Entry
from repository.queries import EVERYTHING
from search.cache import CacheFile, cache_file
from search.features.conversations import conversations_of
from search.features.correspondents import NOBODY, Correspondents, correspondents_of
from search.features.duplicates import distinct
from search.features.foreign_words import mark_foreign_stop_words
from search.features.recurring import Shingles
from search.features.token_stream import NO_TERMS, TokenStream
from search.features.vocabulary import (
    NOTHING_LEFT_OUT,
    TermFrequencies,
    Vocabulary,
    learn_vocabulary,
    strongest,
    term_frequencies,
)

_VERSION = "6"  # raise it when the same documents would give another background
_MAX_DOCUMENTS, _MAX_WORDS = 3_000, 4_000_000  # of the sample: more gains nothing, and the first search waits for it
_BATCH = 250
_MIN_DOCUMENTS = 500  # for topics: fewer know no more than the results do
_MIN_DF = 3
_DIMENSIONS = 32
_NEIGHBOURS, _SMOOTHING_STEPS = 15, 3


@dataclass(frozen=True)
class Background:
    boilerplate: np.ndarray
    """The hashes of the shingles that recur in unrelated documents."""
    correspondents: Correspondents
    vocabulary: Vocabulary
    term_vectors: np.ndarray
    """A row for each term of the vocabulary, near those of the terms that are used on the same topics."""

    def topics(self, frequencies: TermFrequencies) -> np.ndarray:
        """A dense vector for each document: the sum of its terms' vectors. It has no columns in a small collection."""
        return unit(strongest(self.vocabulary.vectors(frequencies)) @ self.term_vectors)


_NO_TOPICS = Vocabulary(NO_TERMS, np.zeros(0, np.float32), 1), np.zeros((0, 0), np.float32)
NO_BACKGROUND = Background(NO_TERMS, NOBODY, *_NO_TOPICS)


def background_of(collection: Collection | None) -> Background:
    """It is learnt from a seeded sample, so its cost is bounded, and is kept until the collection changes."""
    return NO_BACKGROUND if collection is None else _kept(cache_file(collection, "background", _VERSION))


@lru_cache(maxsize=1)
def _kept(file: CacheFile) -> Background:
    if kept := file.load():
        vocabulary = Vocabulary(kept["terms"], kept["weights"], float(kept["rare_weight"]))
        people = Correspondents(kept["first_names"], kept["full_names"])
        return Background(kept["boilerplate"], people, vocabulary, kept["term_vectors"])
    learnt = learn_background(_sample(file.collection))
    arrays = {"boilerplate": learnt.boilerplate, "term_vectors": learnt.term_vectors}
    file.keep(arrays | vars(learnt.vocabulary) | vars(learnt.correspondents), max_files=1)
    return learnt


def _sample(collection: Collection) -> list[Entry]:
    keys = collection.sample(EVERYTHING, _MAX_DOCUMENTS, seed=0)
    entries: list[Entry] = []
    for start in range(0, len(keys), _BATCH):
        entries += collection.entries(keys[start : start + _BATCH])
        if sum(len(entry.words) for entry in entries) > _MAX_WORDS * WORD.itemsize:
            break
    return entries


def learn_background(entries: list[Entry]) -> Background:
    if not entries:
        return NO_BACKGROUND
    entries = [entries[index] for index in distinct(entries, [entry.words for entry in entries])[0]]
    words = TokenStream([entry.words for entry in entries])
    mark_foreign_stop_words(words)
    shingles = Shingles(words)
    shingles.flag(boilerplate := shingles.recurring(conversations_of(entries).families))
    (people := correspondents_of(entries)).flag(words)
    if len(entries) < _MIN_DOCUMENTS:
        return Background(boilerplate, people, *_NO_TOPICS)
    frequencies = term_frequencies(words, NOTHING_LEFT_OUT)
    vocabulary = learn_vocabulary(frequencies, _MIN_DF)
    vectors = unit_sparse(strongest(vocabulary.vectors(frequencies)))
    return Background(boilerplate, people, vocabulary, _term_vectors(vectors))


def _term_vectors(vectors: sparse.csr_array) -> np.ndarray:
    """LSA of the documents, smoothed over their neighbour graph. A term then lies amid the documents that have it."""
    latent = vectors @ principal_axes(vectors, _DIMENSIONS)
    latent = unit(latent - latent.mean(axis=0))
    neighbours = nearest(latent @ latent.T, _NEIGHBOURS)
    for _ in range(_SMOOTHING_STEPS):
        latent = unit(neighbours @ latent)
    # The root leaves a frequent term, whose place is better known, a longer vector than a rare one.
    return (vectors.T @ latent / np.sqrt(vectors.sum(axis=0) + 0.5)[:, None]).astype(np.float32)
