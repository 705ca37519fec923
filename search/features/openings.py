"""Embeds the openings of documents as they are grouped, where no collection has their vectors."""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np

from clustering.norms import unit
from repository.analysis.body import title_and_body
from repository.cores import core_count
from repository.errors import AlphacutError
from repository.progress import Progress
from search.embeddings.encoder import Encoder
from search.query.result_reader import ResultReader

_CHARACTERS = 1200  # about one passage
_BATCH = 100


def opening_vectors(reader: ResultReader, indices: np.ndarray, encoder: Encoder, progress: Progress) -> np.ndarray:
    """A unit vector for the start of each document. Those of a collection's documents are kept in its cache."""
    vectors: list[bytes] = []
    is_kept = reader.collection is not None and os.access(reader.collection.cache, os.W_OK)
    path = reader.collection.cache / "openings.sqlite" if reader.collection and is_kept else None
    with _cache(path) as kept, ThreadPoolExecutor(core_count()) as pool:
        for start in range(0, len(indices), _BATCH):
            whole = map(title_and_body, reader.documents(indices[start : start + _BATCH]))
            texts = [(title, body[:_CHARACTERS]) for title, body in whole]
            digests = [_digest(encoder, text) for text in texts]
            sql = f"SELECT digest, vector FROM vectors WHERE digest IN ({', '.join('?' * len(digests))})"
            found = dict(kept.execute(sql, digests))
            if lacking := {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in found}:
                means = (unit(own.sum(axis=0)) for own in encoder.texts(list(lacking.values()), pool.map))
                found |= (fresh := dict(zip(lacking, map(np.ndarray.tobytes, means), strict=True)))
                with kept:
                    kept.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh.items())
                progress.step("Embedding", start + len(texts), len(indices))
            vectors += map(found.__getitem__, digests)
    return np.frombuffer(b"".join(vectors), np.float32).reshape(len(indices), len(encoder.fingerprint))


def _digest(encoder: Encoder, text: tuple[str, str]) -> bytes:
    return hashlib.blake2b(encoder.fingerprint.tobytes() + ascii(text).encode(), digest_size=16).digest()


@contextmanager
def _cache(path: Path | None) -> Iterator[sqlite3.Connection]:
    """Vectors by the digest of their model and text. Without a path they last for this call."""
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=60)) as kept:
            kept.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
            yield kept
    except sqlite3.Error as error:
        raise AlphacutError(f"Cannot use {path}: {error}. It is only a cache, and can be deleted.") from error
