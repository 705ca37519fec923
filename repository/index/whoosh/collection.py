"""Searches a collection on this machine, and heals its index when that is missing, damaged or behind."""

import gc
import io
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from repository.collection import Matches
from repository.documents import Document, Entry
from repository.errors import AlphacutError
from repository.fields import field_values
from repository.index.whoosh import rows
from repository.index.whoosh.index import Index, OpenSegment
from repository.index.whoosh.matching import Matcher
from repository.index.whoosh.postings import INDEXED, SegmentBuilder
from repository.index.whoosh.segments import Segment, Segments
from repository.index.whoosh.spelling import closest_word
from repository.index.whoosh.whoosh_format import SegmentReader
from repository.progress import SILENT, Progress
from repository.queries import EVERYTHING, Phrase, Query
from repository.store.database import TEXT, Database
from repository.store.locks import repairing, writer_if_free

_Answer = TypeVar("_Answer")
_REMOVED = Document("", "", "")
_MAX_FRESH_BYTES = 1_000_000  # of words that a running writer has yet to index, and that a search indexes for itself


class LocalCollection:
    """A `collection.Collection`. Each call sees what was saved before it, by any process."""

    def __init__(self, folder: Path, progress: Progress = SILENT) -> None:
        self.name = folder.name
        self._folder = folder
        self._progress = progress
        self._database = Database(folder)
        self._segments = Segments(self._database)
        self._lock = threading.Lock()
        self._open: dict[str, OpenSegment] = {}
        self._index: tuple[object, Index] | None = None
        self._collided = "", rows.Collisions(set(), {})

    @property
    def cache(self) -> Path:
        (self._folder / "cache").mkdir(exist_ok=True)
        return self._folder / "cache"

    def revision(self) -> str:
        return self._database.value("SELECT revision FROM state")

    def match(self, query: Query, limit: int | None) -> Matches:
        numbers, scores, order = self._matching(query)
        places = np.arange(len(numbers))
        if limit is not None and 0 < limit < len(numbers):
            places = np.flatnonzero(scores >= np.partition(scores, -limit)[-limit])
        places = places[np.lexsort((order[places], -scores[places]))[:limit]]
        return Matches(list(map(str, numbers[places].tolist())), scores[places].tolist(), len(numbers))

    def sample(self, query: Query, size: int, seed: int) -> list[str]:
        numbers, _, order = self._matching(query)
        drawn = np.random.default_rng(seed).permutation(len(numbers))[:size]
        return list(map(str, numbers[np.argsort(order, kind="stable")[drawn]].tolist()))

    def entries(self, keys: Sequence[str], *, words: bool = True) -> list[Entry]:
        columns = "CAST(number AS TEXT), d.id, title, location, " + ("words" if words else "x''")
        tables = "documents AS d JOIN words USING (number)" if words else "documents AS d"
        with self._database.transaction(), _no_garbage_collection():
            shown = self._collisions().shown
            # In the order of their numbers, each page of the store is read once.
            found = {
                row[0]: Entry(*row) for row in rows.select(self._database, columns, tables, sorted(map(int, keys)))
            }
            for key in found.keys() & shown.keys():
                found[key] = replace(found[key], id=shown[key])
            return [found[key] for key in keys if key in found]

    def documents(self, keys: Sequence[str]) -> list[Document]:
        numbers = list(map(int, keys))
        found = rows.documents(self._database, numbers)
        return [found.get(number, _REMOVED) for number in numbers]

    def words(self, keys: Sequence[str]) -> list[bytes]:
        found = {entry.key: entry.words for entry in self.entries(keys)}
        return [found.get(key, b"") for key in keys]

    def facet(self, query: Query, field: str) -> dict[str, int]:
        documents = self.documents(self.match(query, None).keys)
        return Counter(value for document in documents for value in field_values(document).get(field, ()))

    def field_names(self) -> set[str]:
        return {name for each in self.documents(self.match(EVERYTHING, None).keys) for name in field_values(each)}

    def document_frequencies(self, words: Sequence[str]) -> list[int]:
        return [self.match(Phrase((word,)), 1).total for word in words]

    def suggest(self, word: str) -> str | None:
        return self._ask(lambda index: closest_word(index, word))

    def close(self) -> None:
        with self._lock:
            self._close_all_but([])
            self._database.close()

    def _collisions(self) -> rows.Collisions:
        if self._collided[0] != self.revision():
            self._collided = self.revision(), rows.collisions(self._database)
        return self._collided[1]

    def _matching(self, query: Query) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        def answer(index: Index) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
            matched, scores = Matcher(index, self._database).run(query, index.live)
            return index.numbers[matched], scores[matched], index.order[matched]

        return self._ask(answer)

    def _ask(self, question: Callable[[Index], _Answer]) -> _Answer:
        with self._lock:
            try:
                return self._answer(question)
            except AlphacutError:
                raise
            except Exception:
                # Whoosh raises all kinds on damaged files. If they prove sound, the same error comes again.
                self._segments.sound(thorough=True)
                self._close_all_but([])
                return self._answer(question)

    def _answer(self, question: Callable[[Index], _Answer]) -> _Answer:
        with self._database.transaction():
            if index := self._current(lambda gaps: None):
                return question(index)
        busy = False
        # On a full or read-only disk, what cannot be healed is indexed in memory.
        with suppress(OSError, AlphacutError), repairing(self._folder), writer_if_free(self._folder) as free:
            busy = not free
            if free:
                self._progress.say(f"Bringing the index of {self.name} up to date.")
                self._segments.heal(self._progress)
        with self._database.transaction():
            index = self._current(lambda gaps: [gap for gap in gaps if not (busy and self._is_being_indexed(*gap))])
            assert index is not None
            return question(index)

    def _is_being_indexed(self, first: int, last: int) -> bool:
        """Whether these are the newest documents, which the running writer will index sooner than a search could."""
        if last != rows.LAST_NUMBER or any(segment.last >= first for segment in self._segments.listed()):
            return False
        return (
            self._database.value("SELECT total(length(words)) FROM words WHERE number >= ?", first) > _MAX_FRESH_BYTES
        )

    def _current(self, to_fill: Callable[[list[tuple[int, int]]], list[tuple[int, int]] | None]) -> Index | None:
        """The index of the documents as they now are. Where it has gaps, `to_fill` picks some, or gives up."""
        sound = self._segments.sound()
        state = self.revision(), sound
        if self._index and self._index[0] == state:
            return self._index[1]
        gaps = self._segments.gaps(sound)
        filled = to_fill(gaps) if gaps else []
        if filled is None:
            return None
        self._close_all_but(sound)
        segments = [self._opened(segment) for segment in sound]
        segments += [_in_memory(built) for gap in filled for built in self._segments.built(*gap, self._progress)]
        stored = self._database.value("SELECT group_concat(number) FROM documents") or ""
        every_row = np.concatenate([np.zeros(0, INDEXED), *(segment.rows for segment in segments)])
        live = np.setdiff1d(
            np.fromstring(stored, np.int64, sep=","), list(self._collisions().copies), assume_unique=True
        )
        index = Index(segments, every_row, live)
        self._index = (state, index) if filled == gaps else None
        return index

    def _opened(self, segment: Segment) -> OpenSegment:
        if segment.name not in self._open:
            terms, postings = self._segments.files(segment.name)
            own = self._database.value(f"SELECT documents FROM segments WHERE name = {TEXT}", segment.name)
            reader = SegmentReader(terms.open("rb"), postings.open("rb"))
            self._open[segment.name] = OpenSegment(reader, np.frombuffer(own, INDEXED))
        return self._open[segment.name]

    def _close_all_but(self, kept: Sequence[Segment]) -> None:
        self._index = None
        for name in self._open.keys() - {segment.name for segment in kept}:
            self._open.pop(name).reader.close()


def _in_memory(builder: SegmentBuilder) -> OpenSegment:
    terms, postings, own = io.BytesIO(), io.BytesIO(), builder.rows()
    builder.write(terms, postings)
    return OpenSegment(SegmentReader(terms, postings), own)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """The collector would walk a long list of new records again and again, and find nothing."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
