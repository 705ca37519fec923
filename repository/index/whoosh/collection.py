"""Searches a collection on this machine, and heals its index when that is missing, damaged or behind."""

import io
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np

from repository.collection import REMOVED, Matches, cache_folder
from repository.documents import Document, Entry
from repository.errors import AlphacutError
from repository.index.whoosh.inversion import SegmentBuilder
from repository.index.whoosh.segment_data import SegmentData
from repository.index.whoosh.segments import Segments
from repository.index.whoosh.snapshot import IndexSnapshot
from repository.progress import Progress
from repository.queries import Query
from repository.store import rows
from repository.store.collisions import Collisions, collisions
from repository.store.database import CannotWrite, Database
from repository.store.locks import repairing, writer_if_free
from repository.store.marks import Marks

_Answer = TypeVar("_Answer")
_Gaps = list[tuple[int, int]]
_MAX_FRESH_CHARACTERS = 1_000_000  # that a running writer has yet to index, and that a search indexes for itself


class LocalCollection:
    """A `collection.Collection`. Each call sees what was saved before it, by any process."""

    def __init__(self, database: Database, progress: Progress) -> None:
        self.name = database.folder.name
        self._database = database
        self._progress = progress
        self._segments = Segments(database)
        self._lock = threading.Lock()
        self._snapshot: tuple[object, IndexSnapshot] | None = None
        self._collided = "", Collisions(set(), {})

    @property
    def folder(self) -> Path:
        self.revision()  # fails if another collection has taken the folder
        return self._database.folder

    @property
    def cache(self) -> Path:
        return cache_folder(self.folder)

    @property
    def marks(self) -> Marks:
        return Marks(self.folder)

    def revision(self) -> str:
        return self._database.value("SELECT revision FROM state")

    def match(self, query: Query, limit: int | None) -> Matches:
        numbers, scores, order = self._ask(lambda index: index.search(query))
        places = _best(scores, order, limit)
        return Matches(list(map(str, numbers[places].tolist())), scores[places].tolist(), len(numbers))

    def count(self, query: Query) -> int:
        return self._ask(lambda index: index.count(query))

    def sample(self, query: Query, size: int, seed: int) -> list[str]:
        numbers, _, order = self._ask(lambda index: index.search(query))
        drawn = np.random.default_rng(seed).permutation(len(numbers))[:size]
        return list(map(str, numbers[np.argsort(order, kind="stable")[drawn]].tolist()))

    def entries(self, keys: Sequence[str], *, words: bool = True) -> list[Entry]:
        numbers = list(map(int, keys))
        held = self._ask(lambda index: index.words(numbers)) if words else dict.fromkeys(numbers, b"")
        with self._database.transaction():
            found = rows.entries(self._database, held, self._collisions().shown_ids)
        return [found[key] for key in keys if key in found]

    def words(self, keys: Sequence[str], limit: int | None = None) -> list[bytes]:
        numbers = list(map(int, keys))
        found = self._ask(lambda index: index.words(numbers, limit))
        return [found.get(number, b"") for number in numbers]

    def documents(self, keys: Sequence[str]) -> list[Document]:
        numbers = list(map(int, keys))
        found = rows.documents(self._database, numbers)
        return [found.get(number, REMOVED) for number in numbers]

    def facet(self, query: Query, field: str) -> dict[str, int]:
        return self._ask(lambda index: index.facet(query, field))

    def field_names(self) -> set[str]:
        return self._ask(lambda index: {name for data in index.segments for name in data.field_names})

    def document_frequencies(self, words: Sequence[str]) -> list[int]:
        return self._ask(lambda index: index.document_frequencies(words))

    def suggest(self, word: str) -> str | None:
        from repository.index.spelling import likeliest, max_slips

        def closest(index: IndexSnapshot) -> str | None:
            near = index.close_words(word, max_slips(word))
            return likeliest(word, near, partial(index.document_frequencies, as_typed=True))

        return self._ask(closest) if max_slips(word) else None

    def close(self) -> None:
        with self._lock:
            self._snapshot = None
            self._database.close()

    def _collisions(self) -> Collisions:
        if self._collided[0] != self.revision():
            self._collided = self.revision(), collisions(self._database)
        return self._collided[1]

    def _ask(self, question: Callable[[IndexSnapshot], _Answer]) -> _Answer:
        with self._lock:
            try:
                return question(self._healed())
            except AlphacutError:
                raise
            except Exception:
                # A damaged file can raise anything. If the files prove sound, the same error comes again.
                self._segments.sound(thorough=True)
                self._snapshot = None
                return question(self._healed())

    def _healed(self) -> IndexSnapshot:
        if index := self._current(lambda gaps: None):
            return index
        busy, folder = False, self._database.folder
        # On a full or read-only disk, what cannot be healed is indexed in memory.
        if not self._database.is_copy:
            with suppress(OSError, CannotWrite), repairing(folder), writer_if_free(folder) as free:
                busy = not free
                if free:
                    self._progress.say(f"Bringing the index of {self.name} up to date.")
                    self._segments.heal(self._progress)
        index = self._current(lambda gaps: [gap for gap in gaps if not (busy and self._is_being_indexed(*gap))])
        assert index is not None
        return index

    def _is_being_indexed(self, first: int, last: int) -> bool:
        """Whether these are the newest documents, which the running writer will index sooner than a search could."""
        if last != rows.LAST_NUMBER or any(segment.last >= first for segment in self._segments.listed()):
            return False
        fresh = self._database.value("SELECT total(characters) FROM texts WHERE number >= ?", first)
        return fresh > _MAX_FRESH_CHARACTERS

    def _current(self, to_fill: Callable[[_Gaps], _Gaps | None]) -> IndexSnapshot | None:
        """The index of the documents as they now are. Where it has gaps, `to_fill` picks some, or gives up."""
        with self._database.transaction():
            sound = self._segments.sound()
            state = self.revision(), sound
            if self._snapshot and self._snapshot[0] == state:
                return self._snapshot[1]
            gaps = self._segments.gaps(sound)
            filled = to_fill(gaps) if gaps else []
            if filled is None:
                return None
            segments = {segment.name: SegmentData.open(self._segments.file(segment.name)) for segment in sound}
            builders = (builder for gap in filled for builder in self._segments.built(*gap, self._progress))
            segments |= {f"memory{number}": _in_memory(builder) for number, builder in enumerate(builders)}
            index = IndexSnapshot(segments, {*self._segments.deleted(), *self._collisions().copies})
        self._snapshot = (state, index) if filled == gaps else None
        return index


def _best(scores: np.ndarray, order: np.ndarray, limit: int | None) -> np.ndarray:
    """The places of the highest scores, best first. Equal scores go by `order`."""
    places = np.arange(len(scores))
    if limit is not None and 0 < limit < len(scores):
        lowest = np.partition(scores, -limit)[-limit]
        above, tied = np.flatnonzero(scores > lowest), np.flatnonzero(scores == lowest)  # a filter's matches all tie
        last = np.partition(order[tied], limit - len(above) - 1)[limit - len(above) - 1]
        places = np.concatenate((above, tied[order[tied] <= last]))
    return places[np.lexsort((order[places], -scores[places]))[:limit]]


def _in_memory(builder: SegmentBuilder) -> SegmentData:
    file = io.BytesIO()
    builder.write(file)
    return SegmentData(memoryview(file.getvalue()))
