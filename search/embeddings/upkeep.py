"""Computes a collection's vectors, keeps them current, and deletes them."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from repository.analysis.body import title_and_body
from repository.batching import batched_by_size
from repository.catalog import existing_folder, open_collection
from repository.collection import REMOVED, Collection, has_vectors
from repository.cores import core_count
from repository.progress import Progress
from repository.queries import EVERYTHING
from repository.store.locks import sole_writer, writer_if_free
from repository.vectors import (
    DamagedVectors,
    Model,
    UnusableVectors,
    VectorStore,
    create_vectors,
    delete_vectors,
    open_vectors,
)
from search.embeddings.encoder import Encoder, load_encoder, stored_encoder
from search.embeddings.models import DEFAULT_MODEL, MULTILINGUAL_MODEL, full_name, model_folder

_LOCK = "embed"  # apart from the write lock, so that documents can be added and removed during a long run
_READ_AT_ONCE = 200
_SAVED_CHARACTERS = 50_000  # for each core: about a second's work, which is what a kill can lose
_MIN_FOREIGN_SHARE = 0.2  # of the documents, for the English model to be a poor choice


@dataclass(frozen=True)
class Embedded:
    model: str
    computed: int
    """How many documents got their vectors in this run."""
    documents: int
    """How many have them now."""


def embed(name: str, progress: Progress, model: str = "", first_model: str = "") -> Embedded:
    """Gives every document its vectors. Without `model`, the collection's own is used, or else `first_model`."""
    folder = existing_folder(name)
    with sole_writer(folder, progress, _LOCK), closing(open_collection(name, progress=progress)) as collection:
        earlier, is_sound = _stored_model(folder)
        chosen = earlier.name if earlier and not model else full_name(model or first_model)
        encoder = _encoder_for(chosen, earlier)
        record = Model(chosen, str(encoder.files.folder), encoder.fingerprint.tolist(), encoder.is_multilingual)
        with sole_writer(folder, progress):
            if not (earlier and is_sound and encoder.has_fingerprint(earlier.fingerprint)):
                if earlier or not is_sound:
                    cause = "The model has changed" if is_sound else "The file of vectors is damaged"
                    progress.say(f"{cause}, so all the vectors are computed again.")
                create_vectors(folder, record)
                _advise_on_languages(collection, chosen, progress)
            with open_vectors(folder) as store:
                store.remember(record)
                store.follow(collection, progress)
        with open_vectors(folder) as store:
            return Embedded(chosen, _fill(collection, store, encoder, progress), store.count())


def embed_new(name: str, progress: Progress) -> int:
    """Embeds the new documents of a collection that has vectors, and returns how many they were.

    It downloads nothing. If the model cannot be used, it says so, and those documents are searched by words.
    """
    folder = existing_folder(name)
    with writer_if_free(folder, _LOCK) as free:
        if not free or not has_vectors(folder):  # a running `embed` takes the new documents too
            return 0
        with open_vectors(folder) as store, closing(open_collection(name, progress=progress)) as collection:
            if not store.pending():
                return 0
            try:
                encoder = stored_encoder(store.model)
            except UnusableVectors as error:
                progress.say(f"The new documents got no vectors. {error}")
                return 0
            return _fill(collection, store, encoder, progress)


def stop_embedding(name: str, progress: Progress) -> bool:
    """Deletes the collection's vectors, and returns whether it had any."""
    folder = existing_folder(name)
    with sole_writer(folder, progress, _LOCK), sole_writer(folder, progress):
        existed = has_vectors(folder)
        delete_vectors(folder)
    return existed


def _stored_model(folder: Path) -> tuple[Model | None, bool]:
    """The collection's model if it can be told, and whether the file is free of damage."""
    if not has_vectors(folder):
        return None, True
    try:
        with open_vectors(folder) as store:
            return store.model, store.is_sound()
    except DamagedVectors:
        return None, False


def _encoder_for(name: str, earlier: Model | None) -> Encoder:
    """The collection stays with the files that it has, though the hub may have newer ones."""
    if earlier and earlier.name == name:
        with suppress(UnusableVectors):
            return stored_encoder(earlier)
    return load_encoder(model_folder(name))


def _advise_on_languages(collection: Collection, model: str, progress: Progress) -> None:
    counts = collection.facet(EVERYTHING, "lang") if model == DEFAULT_MODEL else {}
    foreign = sum(counts.values()) - counts.get("en", 0)
    if foreign > _MIN_FOREIGN_SHARE * sum(counts.values()):
        progress.say(
            f"This model knows only English, and {foreign / sum(counts.values()):.0%} of the documents are in other "
            f"languages. For them, add: --model {MULTILINGUAL_MODEL}"
        )


def _fill(collection: Collection, store: VectorStore, encoder: Encoder, progress: Progress) -> int:
    """Embeds the documents that lack vectors, those that others add meanwhile included."""
    done, cores, tried = 0, core_count(), set[str]()
    with ThreadPoolExecutor(cores) as pool:
        while pending := {digest: keys for digest, keys in store.pending().items() if not tried.issuperset(keys)}:
            total = done + sum(map(len, pending.values()))
            progress.step("Embedding", done, total)
            texts = _texts(collection, pending)
            for batch in batched_by_size(texts, lambda pair: sum(map(len, pair[1])), cores * _SAVED_CHARACTERS):
                digests = [digest for digest, _ in batch]
                store.save(dict(zip(digests, encoder.passages([text for _, text in batch], pool.map), strict=True)))
                done += sum(len(pending[digest]) for digest in digests)
                progress.step("Embedding", done, total)
            tried.update(key for keys in pending.values() for key in keys)
    store.mark_if_complete()
    return done


def _texts(collection: Collection, pending: dict[int, list[str]]) -> Iterator[tuple[int, tuple[str, str]]]:
    digests = list(pending)
    for start in range(0, len(digests), _READ_AT_ONCE):
        some = digests[start : start + _READ_AT_ONCE]
        for digest, document in zip(some, collection.documents([pending[each][0] for each in some]), strict=True):
            if document != REMOVED:
                yield digest, title_and_body(document)
