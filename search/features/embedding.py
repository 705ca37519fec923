"""Sentence embeddings from all-MiniLM-L6-v2 by ONNX, kept in the collection once computed."""

import hashlib
import logging
import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

import numpy as np

from clustering.vectors import unit
from repository.errors import AlphacutError
from repository.progress import Progress
from search.query.result_reader import ResultReader

_HUB_MODEL = "Xenova/all-MiniLM-L6-v2"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_TOKENS, _CHARACTERS = 256, 3000
_BATCH = 32


def embeddings(reader: ResultReader, indices: np.ndarray, folder: str, progress: Progress) -> np.ndarray:
    """A unit vector for the start of each document. `folder` holds the model; if empty, the hub's is used."""
    model = str(Path(folder).expanduser().resolve()) if folder else ""
    vectors = []
    with _cache(reader.collection.cache / "vectors.sqlite" if reader.collection else None) as kept:
        for start in range(0, len(indices), _BATCH):
            fresh = []
            for document in reader.documents(indices[start : start + _BATCH]):
                text = f"{document.title}\n{document.text[:_CHARACTERS]}".encode(errors="replace")
                digest = hashlib.blake2b(os.fsencode(model) + b"\0" + text, digest_size=16).digest()
                row = kept.execute("SELECT vector FROM vectors WHERE digest = ?", [digest]).fetchone()
                vectors.append(row[0] if row else _encoder(model)(text.decode()).tobytes())
                if not row:
                    fresh.append((digest, vectors[-1]))
            if fresh:
                with kept:
                    kept.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", fresh)
                progress.step("Embedding", len(vectors), len(indices))
    return unit(np.frombuffer(b"".join(vectors), np.float32).reshape(len(indices), -1))


@contextmanager
def _cache(path: Path | None) -> Iterator[sqlite3.Connection]:
    """Vectors by the digest of their model and text. Without a path they last for this call."""
    try:
        with closing(sqlite3.connect(path or ":memory:", timeout=60)) as kept:
            kept.execute("CREATE TABLE IF NOT EXISTS vectors (digest BLOB PRIMARY KEY, vector BLOB)")
            yield kept
    except sqlite3.Error as error:
        raise AlphacutError(f"Cannot use {path}: {error}. It is only a cache, and can be deleted.") from error


@cache
def _encoder(folder: str) -> Callable[[str], np.ndarray]:
    try:
        import onnxruntime
        from tokenizers import Tokenizer

        weights, words = _in_folder(Path(folder)) if folder else (_from_hub(_WEIGHTS[0]), _from_hub("tokenizer.json"))
    except ImportError:
        raise AlphacutError(
            "--similarity embedding needs the embedding extra. In a clone, run: uv tool install '.[embedding]'"
        ) from None
    try:
        tokenizer = Tokenizer.from_file(str(words))
        session = onnxruntime.InferenceSession(str(weights), providers=["CPUExecutionProvider"])
    except Exception as error:  # both libraries raise plain Exceptions
        raise AlphacutError(f"The model in {words.parent} cannot be loaded: {error}") from None
    tokenizer.enable_truncation(_TOKENS)
    tokenizer.no_padding()

    # One text at a time: a quantised model scales by the whole batch, so a vector would depend on its company.
    def encode(text: str) -> np.ndarray:
        ids = np.array([tokenizer.encode(text).ids], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(None, {slot.name: given[slot.name] for slot in session.get_inputs()})[0][0].mean(axis=0)

    return encode


def _in_folder(folder: Path) -> tuple[Path, Path]:
    weights = next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)
    if weights is None or not (folder / "tokenizer.json").is_file():
        raise AlphacutError(f"{folder} is no model folder: it needs tokenizer.json and model.onnx.")
    return weights, folder / "tokenizer.json"


def _from_hub(name: str) -> Path:
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(_HUB_MODEL, name), str):
        return Path(cached)
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        return Path(hub.hf_hub_download(_HUB_MODEL, name))
    except Exception as error:  # the hub's client and its transport share no base class
        raise AlphacutError(
            f"{_HUB_MODEL} could not be downloaded from huggingface.co ({error}). --model names a folder instead."
        ) from None
