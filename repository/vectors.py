"""A collection's embedding vectors, in a file of their own. They hang on texts, so a moved document keeps its own."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from repository.analysis.body import title_and_body
from repository.collection import VECTORS, Collection
from repository.errors import AlphacutError, check_format
from repository.progress import Progress
from repository.queries import EVERYTHING
from repository.store.database import RUINED, TEXT, Database

FORMAT = 1
_SCHEMA = (
    # `followed` is the collection's revision at which `documents` last listed its documents.
    "CREATE TABLE state (model TEXT, revision TEXT, followed TEXT, complete INTEGER)",
    "CREATE TABLE documents (key TEXT PRIMARY KEY, digest INTEGER NOT NULL) WITHOUT ROWID",
    "CREATE INDEX documents_by_digest ON documents (digest)",
    """CREATE TABLE vectors (
        digest INTEGER PRIMARY KEY, block INTEGER NOT NULL, passages BLOB NOT NULL, starts BLOB NOT NULL)""",
    "CREATE TABLE blocks (block INTEGER PRIMARY KEY, digests BLOB NOT NULL, signs BLOB NOT NULL)",
)
_LISTED = f"(SELECT value FROM json_each({TEXT}))"
_WITH_VECTORS = "documents JOIN vectors USING (digest) WHERE length(passages)"
_REVISE = "UPDATE state SET revision = lower(hex(randomblob(8)))"
_READ_AT_ONCE = 200
_MAX_LEVEL = 127


class UnusableVectors(AlphacutError):
    """The vectors cannot serve a search, which can go by words instead."""


class DamagedVectors(UnusableVectors):
    """The file cannot be read. Nothing in it is beyond computing again."""


@dataclass(frozen=True)
class Model:
    """The model that made a collection's vectors."""

    name: str
    """A hub name or an absolute path."""
    folder: str
    """Where its files were last found."""
    fingerprint: list[float]
    """Its vector for some fixed texts, by which it is known again."""
    multilingual: bool


class Passages(NamedTuple):
    """Those of one text."""

    vectors: np.ndarray
    starts: Sequence[int]
    """Where each starts in the text's body."""


def sign_bits(flags: np.ndarray) -> np.ndarray:
    """Packs rows of booleans into rows of 64-bit words."""
    return np.packbits(np.pad(flags, ((0, 0), (0, -flags.shape[1] % 64))), axis=1).view(np.uint64)


class VectorStore:
    """Each text has a vector for each of its passages, at a byte a dimension. Their signs are also kept in blocks,
    which a search can read whole."""

    def __init__(self, database: Database) -> None:
        check_format(database.format, FORMAT, str(database.path))
        self._database = database
        self.model = Model(**json.loads(database.value("SELECT model FROM state")))

    @property
    def revision(self) -> str:
        """A value that changes whenever the vectors do."""
        return self._database.value("SELECT revision FROM state")

    def is_sound(self) -> bool:
        """Reads the whole file to see."""
        return self._database.value("PRAGMA quick_check(1)") == "ok"

    def remember(self, model: Model) -> None:
        """Notes a new name or place of the same model."""
        self._database.rows(f"UPDATE state SET model = {TEXT}", json.dumps(asdict(model)))
        self.model = model

    def passages(self, keys: Sequence[str]) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The keys that have vectors, their passages' vectors end to end at any scale, and each key's first row."""
        rows = self._database.rows(f"SELECT key, passages FROM {_WITH_VECTORS} AND key IN {_LISTED}", json.dumps(keys))
        firsts = np.cumsum([0, *(len(data) // len(self.model.fingerprint) for _, data in rows)])[:-1]
        return [key for key, _ in rows], self._vectors(b"".join(data for _, data in rows)), firsts

    def text_passages(self, key: str) -> Passages | None:
        """Those of one document, if it has any."""
        rows = self._database.rows(f"SELECT passages, starts FROM {_WITH_VECTORS} AND key = {TEXT}", key)
        return Passages(self._vectors(rows[0][0]), np.frombuffer(rows[0][1], "<u4").tolist()) if rows else None

    def signs(self) -> tuple[np.ndarray, np.ndarray]:
        """For every passage, the digest of its text, and its `sign_bits` as a column."""
        digests, signs = self._unpacked(self._database.rows("SELECT digests, signs FROM blocks"))
        return digests, np.ascontiguousarray(signs.T)

    def keys(self, digests: Sequence[int]) -> list[str]:
        """The documents that have these texts, in the same order."""
        wanted = f"json_each({TEXT}) AS wanted CROSS JOIN documents ON digest = value"
        return [key for (key,) in self._database.rows(f"SELECT documents.key FROM {wanted}", json.dumps(digests))]

    def digests(self, keys: Sequence[str]) -> list[int]:
        """Of the texts of some documents."""
        rows = self._database.rows(f"SELECT digest FROM documents WHERE key IN {_LISTED}", json.dumps(keys))
        return [digest for (digest,) in rows]

    def pending(self) -> dict[int, list[str]]:
        """The keys of the documents that have no vectors yet, by the digest of their text."""
        found: dict[int, list[str]] = {}
        sql = "SELECT digest, key FROM documents WHERE digest NOT IN (SELECT digest FROM vectors) ORDER BY digest"
        for digest, key in self._database.rows(sql):
            found.setdefault(digest, []).append(key)
        return found

    def is_complete(self, collection: Collection) -> bool:
        """Whether it is known, without counting, that every document has its vectors."""
        return self._database.value("SELECT followed FROM state WHERE complete") == collection.revision()

    def count(self) -> int:
        """How many documents have their vectors."""
        return self._database.value("SELECT count(*) FROM documents JOIN vectors USING (digest)")

    def save(self, texts: Mapping[int, Passages]) -> None:
        """Keeps each text's passages, unless its documents were removed while they were computed."""
        vectors = {digest: passages.vectors for digest, passages in texts.items()}
        with self._database.transaction(write=True):
            sql = f"SELECT DISTINCT digest FROM documents WHERE digest IN {_LISTED}"
            digests = [digest for (digest,) in self._database.rows(sql, json.dumps(list(vectors)))]
            if not digests:
                return
            owners = np.repeat(np.array(digests, np.int64), [len(vectors[digest]) for digest in digests])
            signs = sign_bits(np.vstack([vectors[digest] for digest in digests]) > 0)
            sql = "INSERT INTO blocks (digests, signs) VALUES (?, ?) RETURNING block"
            block = self._database.value(sql, owners.tobytes(), signs.tobytes())
            starts = {digest: np.array(texts[digest].starts, "<u4").tobytes() for digest in digests}
            rows = ((digest, block, _quantised(vectors[digest]), starts[digest]) for digest in digests)
            self._database.each("INSERT INTO vectors VALUES (?, ?, ?, ?)", rows)
            self._database.rows(_REVISE)

    def mark_if_complete(self) -> None:
        lacking = "SELECT 1 FROM documents WHERE digest NOT IN (SELECT digest FROM vectors)"
        self._database.rows(f"UPDATE state SET complete = NOT EXISTS ({lacking})")

    def follow(self, collection: Collection, progress: Progress) -> None:
        """Learns the texts of new documents, and erases the vectors of texts that are gone. It needs no model.

        The caller holds the collection's write lock.
        """
        revision = collection.revision()
        if self._database.value("SELECT followed FROM state") == revision:
            return
        keys = collection.match(EVERYTHING, None).keys
        known = {key for (key,) in self._database.rows("SELECT key FROM documents")}
        new = list(_digests(collection, [key for key in keys if key not in known], progress))
        with self._database.transaction(write=True):
            self._database.each(f"DELETE FROM documents WHERE key = {TEXT}", zip(known.difference(keys)))
            self._database.each(f"INSERT INTO documents VALUES ({TEXT}, ?)", new)
            self._erase_orphans()
            self._database.rows(f"{_REVISE}, followed = '', complete = 0")
        if self._database.shrink():  # otherwise the log still has what was erased, and the next writer tries again
            self._database.rows(f"UPDATE state SET followed = {TEXT}", revision)
            self.mark_if_complete()

    def _erase_orphans(self) -> None:
        sql = "DELETE FROM vectors WHERE digest NOT IN (SELECT digest FROM documents) RETURNING block, digest"
        by_block: dict[int, list[int]] = {}
        for block, digest in self._database.rows(sql):
            by_block.setdefault(block, []).append(digest)
        for block, gone in by_block.items():
            rows = self._database.rows("DELETE FROM blocks WHERE block = ? RETURNING digests, signs", block)
            digests, signs = self._unpacked(rows)
            if (kept := ~np.isin(digests, gone)).any():
                values = block, digests[kept].tobytes(), signs[kept].tobytes()
                self._database.rows("INSERT INTO blocks VALUES (?, ?, ?)", *values)

    def _vectors(self, data: bytes) -> np.ndarray:
        return np.frombuffer(data, np.int8).reshape(-1, len(self.model.fingerprint)).astype(np.float32)

    def _unpacked(self, blocks: list[Any]) -> tuple[np.ndarray, np.ndarray]:
        digests = np.frombuffer(b"".join(own for own, _ in blocks), np.int64)
        signs = np.frombuffer(b"".join(own for _, own in blocks), np.uint64)
        return digests, signs.reshape(len(digests), -(-len(self.model.fingerprint) // 64))


@contextmanager
def open_vectors(folder: Path) -> Iterator[VectorStore]:
    try:
        with closing(Database(folder / VECTORS)) as database:
            yield VectorStore(database)
    except AlphacutError as error:
        if RUINED in str(error) and str(folder / VECTORS) in str(error):
            raise DamagedVectors(
                f"The vectors of {folder.name} are damaged. `alphacut embed` computes them again."
            ) from error
        raise


def create_vectors(folder: Path, model: Model) -> None:
    """Starts afresh with a model, in place of any vectors that the collection had."""
    draft = folder / f".{os.urandom(8).hex()}.part"
    first_row = f"INSERT INTO state VALUES (CAST(x'{json.dumps(asdict(model)).encode().hex()}' AS TEXT), '', '', 0)"
    Database.create(draft, (*_SCHEMA, first_row, _REVISE), FORMAT)
    delete_vectors(folder)
    draft.rename(folder / VECTORS)


def delete_vectors(folder: Path) -> None:
    for suffix in "-wal", "-shm", "":
        (folder / f"{VECTORS}{suffix}").unlink(missing_ok=True)


def follow_documents(collection: Collection, progress: Progress) -> None:
    """Runs `VectorStore.follow`. A damaged file is deleted, since nothing in it can be erased."""
    try:
        with open_vectors(collection.folder) as store:
            store.follow(collection, progress)
    except DamagedVectors as error:
        delete_vectors(collection.folder)
        progress.say(str(error))


def _digests(collection: Collection, keys: Sequence[str], progress: Progress) -> Iterable[tuple[str, int]]:
    for start in range(0, len(keys), _READ_AT_ONCE):
        progress.step("Comparing texts", start, len(keys))
        some = keys[start : start + _READ_AT_ONCE]
        for key, document in zip(some, collection.documents(some), strict=True):
            text = "\0".join(title_and_body(document)).encode("utf-8", "surrogatepass")
            yield key, int.from_bytes(hashlib.blake2b(text, digest_size=8).digest(), signed=True)


def _quantised(vectors: np.ndarray) -> bytes:
    scale = _MAX_LEVEL / np.abs(vectors).max(axis=1, keepdims=True)
    return np.rint(vectors * scale).astype(np.int8).tobytes()
