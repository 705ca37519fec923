"""Keeps the index's segment files in step with the store: checks, heals and merges them.

The store lists the segments, each with the range of document numbers that it covers. A segment is listed only
once its files are on disk, and is never changed. Whatever no sound segment covers is indexed again from its text.
"""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from repository.index.whoosh.rows import LAST_NUMBER, batches
from repository.progress import Progress
from repository.store.database import TEXT, Database

if TYPE_CHECKING:  # NumPy and Whoosh take longer to load than an update takes to find that nothing changed
    from repository.index.whoosh.postings import Prepared, SegmentBuilder

Analysed = Callable[[Sequence[int], "Prepared"], None]

FULL = 5_000_000
"""The weight at which a segment is written. It bounds the memory that indexing takes."""
_MERGED_AT_ONCE = 6


@dataclass(frozen=True)
class Segment:
    name: str
    first: int
    last: int
    count: int
    weight: int
    modified: int
    size: int
    checksum: int


class Segments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / "index"
        self._checked: dict[tuple[str, int, int], bool] = {}

    def files(self, name: str) -> tuple[Path, Path]:
        """A segment's terms and postings, under the names that Whoosh gives them."""
        return self._folder / f"words_{name}.trm", self._folder / f"words_{name}.pst"

    def listed(self) -> list[Segment]:
        columns = "name, first, last, count, weight, modified, size, checksum"
        return [Segment(*row) for row in self._database.rows(f"SELECT {columns} FROM segments ORDER BY first")]

    def sound(self, *, thorough: bool = False) -> list[Segment]:
        """The segments whose files are as they were written. Reads the files only if they were touched since."""
        return [segment for segment in self.listed() if self._is_sound(segment, thorough)]

    def gaps(self, sound: Sequence[Segment]) -> list[tuple[int, int]]:
        """The ranges of document numbers that hold documents and that these segments do not cover."""
        between = zip([1, *(s.last + 1 for s in sound)], [*(s.first - 1 for s in sound), LAST_NUMBER], strict=True)
        any_in = "SELECT 1 FROM documents WHERE number BETWEEN ? AND ? LIMIT 1"
        return [(first, last) for first, last in between if first <= last and self._database.value(any_in, first, last)]

    def built(
        self, first: int, last: int, progress: Progress, tell: Analysed | None = None
    ) -> Iterator["SegmentBuilder"]:
        """Analyses a range of the stored documents again, and tells of each batch."""
        from repository.index.whoosh.postings import SegmentBuilder, prepare

        builder, done, total = SegmentBuilder(), 0, self._count(first, last)
        for numbers, documents in batches(self._database, first, last):
            if builder.weight >= FULL or not builder.fits(len(numbers)):
                yield builder
                builder = SegmentBuilder()
            prepared = prepare(documents)
            if tell:
                tell(numbers, prepared)
            builder.add(numbers, prepared)
            done += len(numbers)
            progress.step("Indexing", done, total)
        if builder.count:
            yield builder

    # The rest needs the collection's lock.

    def heal(self, progress: Progress, *, thorough: bool = False) -> None:
        listed, sound = self.listed(), self.sound(thorough=thorough)
        # Those of a collection that was copied have new times, and need not be read through again.
        times = [(self._signature(segment.name)[0], segment.name) for segment in sound]
        self._database.each("UPDATE segments SET modified = ?1 WHERE name = CAST(?2 AS TEXT) AND modified != ?1", times)
        broken = ([segment.name] for segment in listed if segment not in sound)
        self._database.each(f"DELETE FROM segments WHERE name = {TEXT}", list(broken))
        self._sweep()
        for first, last in self.gaps(sound):
            for builder in self.built(first, last, progress):
                self.add(builder)

    def add(self, builder: "SegmentBuilder") -> None:
        self._list([self._written(builder)])

    def reindex(self, first: int, last: int, progress: Progress, tell: Analysed | None = None) -> None:
        """Replaces the segments of a range in one step, so that searches go on meanwhile."""
        written = [self._written(builder) for builder in self.built(first, last, progress, tell)]
        with self._database.transaction(write=True):
            self._database.rows("DELETE FROM segments WHERE first >= ? AND last <= ?", first, last)
            self._list(written)
        self._sweep()

    def merge(self, progress: Progress) -> None:
        """Joins the newest segments once several of a like size have gathered."""
        run: list[Segment] = []
        for segment in reversed(self.listed()):
            weight = sum(each.weight for each in run)
            if weight + segment.weight > FULL or (run and segment.weight > max(2 * weight, FULL // 100)):
                break
            run.append(segment)
        if len(run) >= _MERGED_AT_ONCE:
            self.reindex(run[-1].first, run[0].last, progress)

    def prune(self, progress: Progress) -> None:
        """Writes again each segment that has lost half of its documents."""
        for segment in self.listed():
            if 2 * self._count(segment.first, segment.last) <= segment.count:
                self.reindex(segment.first, segment.last, progress)

    def _count(self, first: int, last: int) -> int:
        return self._database.value("SELECT count(*) FROM documents WHERE number BETWEEN ? AND ?", first, last)

    def _written(self, builder: "SegmentBuilder") -> tuple[Segment, bytes]:
        name, rows, weight = os.urandom(8).hex(), builder.rows(), builder.weight
        self._folder.mkdir(exist_ok=True)
        terms_path, postings_path = self.files(name)
        try:
            with terms_path.open("wb") as terms_file, postings_path.open("wb") as postings_file:
                builder.write(terms_file, postings_file)
                _make_durable(terms_file)
                _make_durable(postings_file)
        except BaseException:
            terms_path.unlink(missing_ok=True)
            postings_path.unlink(missing_ok=True)
            raise
        first, last = rows["number"][[0, -1]].tolist()
        return Segment(
            name, first, last, len(rows), weight, *self._signature(name), self._checksum(name)
        ), rows.tobytes()

    def _list(self, written: Sequence[tuple[Segment, bytes]]) -> None:
        values = ((*astuple(segment), rows) for segment, rows in written)
        self._database.each(f"INSERT INTO segments VALUES ({TEXT}, ?, ?, ?, ?, ?, ?, ?, ?)", values)

    def _sweep(self) -> None:
        wanted = {path for segment in self.listed() for path in self.files(segment.name)}
        for path in set(self._folder.glob("*")) - wanted:
            with suppress(OSError):  # Windows keeps a file that a search has open; the next sweep takes it
                path.unlink()

    def _is_sound(self, segment: Segment, thorough: bool) -> bool:
        try:
            state = segment.name, *self._signature(segment.name)
            if thorough or (state[1:] != (segment.modified, segment.size) and state not in self._checked):
                self._checked[state] = self._checksum(segment.name) == segment.checksum
        except OSError:
            return False
        return self._checked.get(state, True)

    def _signature(self, name: str) -> tuple[int, int]:
        terms, postings = (path.stat() for path in self.files(name))
        return terms.st_mtime_ns + postings.st_mtime_ns, terms.st_size + postings.st_size

    def _checksum(self, name: str) -> int:
        checksum = 0
        for path in self.files(name):
            with path.open("rb") as file:
                while block := file.read(1 << 20):
                    checksum = zlib.crc32(block, checksum)
        return checksum


def _make_durable(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
