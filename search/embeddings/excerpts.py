"""Finds the sentence of a document that is nearest in meaning to a query, for a hit that has none of its words."""

import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from clustering.norms import unit
from repository.analysis.body import title_and_body
from repository.analysis.tokens import pieces
from repository.cores import core_count
from repository.documents import Document
from repository.vectors import VectorStore
from search.embeddings.encoder import stored_encoder, thinned

_MIN_LENGTH, _MAX_LENGTH = 80, 200  # characters: shorter sentences are joined, and longer ones divided
_SENTENCE_END = re.compile(r"(?<=[.?!])\s|(?<=[。？！])")


def nearest_excerpts(store: VectorStore, words: str, keys: Sequence[str], documents: Sequence[Document]) -> list[str]:
    """One for each document, from its nearest passage and with single spaces. Empty where it has no vectors."""
    encoder = stored_encoder(store.model)
    asked = encoder.query(words)
    candidates = [
        list(_excerpts(_nearest_passage(store, key, document, asked)))
        for key, document in zip(keys, documents, strict=True)
    ]
    texts = [("", text) for own in candidates if len(own) > 1 for text in own]
    with ThreadPoolExecutor(core_count()) as pool:
        vectors = encoder.texts(texts, pool.map)
    cosines = {text: (own @ asked).max(initial=-1) for (_, text), own in zip(texts, vectors, strict=True)}
    return [max(own, key=lambda text: cosines.get(text, 0), default="") for own in candidates]


def _nearest_passage(store: VectorStore, key: str, document: Document, asked: np.ndarray) -> str:
    if (passages := store.text_passages(key)) is None:
        return ""
    body, best = thinned(title_and_body(document)[1]), int((unit(passages.vectors) @ asked).argmax())
    start, stop = [*passages.starts, len(body)][best : best + 2]
    return body[start:stop]


def _excerpts(text: str) -> Iterator[str]:
    start = 0
    for end in [*(found.end() for found in _SENTENCE_END.finditer(text)), len(text)]:
        if end - start >= _MIN_LENGTH or end == len(text):
            sentence, start = text[start:end], end
            yield from filter(None, (sentence[low:high].strip() for low, high in pieces(sentence, _MAX_LENGTH)))
