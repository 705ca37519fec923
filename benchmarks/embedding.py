"""Times `embed` beside Sentence Transformers, and a query by meaning beside one by words."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.corpora import posts
from benchmarks.harness import Row, alphacut, duration, main, median_time, records, speed_ratio, time_ratio, timed
from clustering.norms import unit
from repository.catalog import open_collection
from repository.documents import Document
from repository.progress import SILENT
from repository.vectors import Model, Passages, create_vectors, open_vectors
from search.embeddings.encoder import Encoder, load_encoder
from search.embeddings.models import DEFAULT_MODEL, model_folder
from search.features.openings import opening_vectors
from search.query.lookup import look_up
from search.query.result_reader import ResultReader
from search.query.result_set import results_of_documents

_PEER_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
_PEER_CHARACTERS = 800  # it reads only a text's first 256 tokens, so both are given texts that are about so short
_LARGE = 200_000
_QUERIES = {
    "a common word": "computer",
    "a rare word": "saxophone",
    "two words": "space shuttle",
    "a question": "why does my motorcycle stall when the weather is freezing",
}


def document_embeddings(documents: list[Document]) -> np.ndarray:
    """The default model's vectors, for other benchmarks."""
    reader = ResultReader(results_of_documents(documents))
    return opening_vectors(reader, np.arange(len(documents)), _encoder(), SILENT)


def speed(data: Path) -> Iterator[Row]:
    """The whole command, beside the peer's `encode` alone with its model already loaded."""
    _encoder()  # the download is not timed
    for name, count in ("posts", 1000), ("stackoverflow", 10_000):
        chosen = records(data / f"collections/{name}.jsonl.gz")[:count]
        chosen = [
            {"id": each["id"], "title": each["title"], "text": each["text"][:_PEER_CHARACTERS]} for each in chosen
        ]
        with tempfile.TemporaryDirectory() as folder:
            ours = timed(partial(alphacut, _collection_of(chosen, Path(folder)), "embed"))
        work = f"`embed`, {count:,} of {name}"
        if not find_spec("sentence_transformers"):
            yield Row(work, duration(ours))
            continue
        from sentence_transformers import SentenceTransformer

        peer = SentenceTransformer(_PEER_MODEL, device="cpu")
        theirs = timed(partial(peer.encode, [f"{each['title']}\n{each['text']}" for each in chosen]))
        yield speed_ratio(work, ours, "Sentence Transformers", theirs, 2)


def queries(data: Path) -> Iterator[Row]:
    """The same queries before and after the collection has vectors."""
    with tempfile.TemporaryDirectory() as folder:
        home = _collection_of(list(islice(posts(data, 11), _LARGE)), Path(folder))
        with patch.dict(os.environ, ALPHACUT_HOME=str(home)):
            by_words = dict(query_times(home))
            make_up_vectors()
            for work, seconds in query_times(home):
                yield time_ratio(f"By meaning, {_LARGE:,} posts: {work}", seconds, "by words", by_words[work], 2)


def query_times(home: Path) -> Iterator[tuple[str, float]]:
    with closing(open_collection("default")) as collection:
        for kind, text in _QUERIES.items():
            yield f"{kind}, in the app", median_time(partial(look_up, collection, text, 500))
            command = partial(alphacut, home, "search", "--list", "--limit", 10, text)
            yield f"{kind}, `search --list`", median_time(command, clock=time.perf_counter)


def make_up_vectors() -> None:
    """Random vectors, two passages to a post as real ones have, take as long to search and far less to compute."""
    encoder, chance = _encoder(), np.random.default_rng(0)
    with closing(open_collection("default")) as collection:
        model = Model(DEFAULT_MODEL, str(encoder.files.folder), encoder.fingerprint.tolist(), False)
        create_vectors(collection.folder, model)
        with open_vectors(collection.folder) as store:
            store.follow(collection, SILENT)
            for digests in np.array_split(list(store.pending()), 2000):
                vectors = chance.standard_normal((len(digests), 2, len(encoder.fingerprint)), np.float32)
                store.save(
                    {digest: Passages(own, [0, 0]) for digest, own in zip(digests.tolist(), unit(vectors), strict=True)}
                )
            store.mark_if_complete()


def _encoder() -> Encoder:
    return load_encoder(model_folder(DEFAULT_MODEL))


def _collection_of(chosen: list[dict], folder: Path) -> Path:
    """Returns the data folder."""
    with (folder / "records.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(f"{json.dumps(each)}\n" for each in chosen)
    alphacut(folder / "home", "add", file.name)
    return folder / "home"


if __name__ == "__main__":
    main(speed, queries)
