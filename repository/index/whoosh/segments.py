"""Keeps the index's segment files in step with the store: checks, heals, merges and purges them.

The store lists the segments, each with the range of document numbers that it covers, and Whoosh's table of contents
follows that list. A segment is listed only once its file is on disk, and is never changed. Whatever no sound segment
covers is indexed again from its text.
"""

import os
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from repository.analysis import VERSION as ANALYSER_VERSION
from repository.index.whoosh.files import contents_file, segment_file
from repository.progress import Progress
from repository.store.database import TEXT, Database
from repository.store.rows import LAST_NUMBER, batches

if TYPE_CHECKING:  # NumPy and Whoosh take longer to load than an update takes to find that nothing changed
    from repository.index.whoosh.inversion import SegmentBuilder

FULL = 8_000_000
"""The weight at which a segment is written. It bounds the memory that indexing takes."""
VERSION = f"arrays 4, analyser {ANALYSER_VERSION}"
"""A segment of another version is made again."""
_MERGED_AT_ONCE = 6


@dataclass(frozen=True)
class Segment:
    name: str
    first: int
    last: int
    count: int
    weight: int
    version: str
    modified: int
    size: int
    checksum: int


class Segments:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._folder = database.folder / "index"
        self._checked: dict[tuple[str, int, int], bool] = {}

    def file(self, name: str) -> Path:
        return segment_file(self._folder, name)

    def listed(self) -> list[Segment]:
        return [Segment(*row) for row in self._database.rows("SELECT * FROM segments ORDER BY first")]

    def sound(self, *, thorough: bool = False) -> list[Segment]:
        """The segments whose files are as they were written. Reads a file only if it was touched since."""
        return [segment for segment in self.listed() if self._is_sound(segment, thorough)]

    def gaps(self, sound: Sequence[Segment]) -> list[tuple[int, int]]:
        """The ranges of document numbers that hold documents and that these segments do not cover."""
        between = zip([1, *(s.last + 1 for s in sound)], [*(s.first - 1 for s in sound), LAST_NUMBER], strict=True)
        any_in = "SELECT 1 FROM documents WHERE number BETWEEN ? AND ? LIMIT 1"
        return [(first, last) for first, last in between if first <= last and self._database.value(any_in, first, last)]

    def deleted(self) -> list[int]:
        """The numbers of the deleted documents that a segment may still hold."""
        return [number for (number,) in self._database.rows("SELECT number FROM deleted")]

    def built(self, first: int, last: int, progress: Progress) -> Iterator["SegmentBuilder"]:
        """Analyses a range of the stored documents again."""
        from repository.index.whoosh.batch import analysed_batch
        from repository.index.whoosh.inversion import SegmentBuilder

        builder, done = SegmentBuilder(), 0
        total = self._database.value("SELECT count(*) FROM documents WHERE number BETWEEN ? AND ?", first, last)
        for batch in batches(self._database, first, last):
            if builder.weight >= FULL:
                yield builder
                builder = SegmentBuilder()
            documents = list(batch.values())
            builder.add(analysed_batch(documents).stored_as(list(batch), [document.uid for document in documents]))
            progress.step("Indexing", done := done + len(batch), total)
        if builder.count:
            yield builder

    # The rest needs the collection's lock.

    def heal(self, progress: Progress, *, thorough: bool = False) -> None:
        listed, sound = self.listed(), self.sound(thorough=thorough)
        # Those of a collection that was copied have new times, and need not be read through again.
        times = [(self._signature(segment.name)[0], segment.name) for segment in sound]
        self._database.each("UPDATE segments SET modified = ?1 WHERE name = CAST(?2 AS TEXT) AND modified != ?1", times)
        self._replace([segment for segment in listed if segment not in sound], [])
        for first, last in self.gaps(sound):
            for builder in self.built(first, last, progress):
                self._replace([], [self._written(builder)])

    def add(self, builder: "SegmentBuilder") -> None:
        """Adds the newest documents, and joins the newest segments once several of a like size have gathered."""
        self._replace([], [self._written(builder)])
        run: list[Segment] = []
        for segment in reversed(self.listed()):
            weight = sum(each.weight for each in run)
            if weight + segment.weight > FULL or (run and segment.weight > max(2 * weight, FULL // 100)):
                break
            run.insert(0, segment)
        if len(run) >= _MERGED_AT_ONCE and all(self._is_sound(segment, False) for segment in run):
            self._merge(run)

    def rebuild(self, progress: Progress) -> None:
        """Replaces all the segments in one step, so that searches go on meanwhile."""
        self._replace(self.listed(), [self._written(builder) for builder in self.built(1, LAST_NUMBER, progress)])

    def purge(self, progress: Progress) -> None:
        """Writes again each segment that has lost documents, so that nothing of them is left."""
        any_in = "SELECT 1 FROM deleted WHERE number BETWEEN ? AND ? LIMIT 1"
        stale = [segment for segment in self.listed() if self._database.value(any_in, segment.first, segment.last)]
        for done, segment in enumerate(stale):
            progress.step("Erasing", done, len(stale))
            try:
                self._merge([segment])
            except OSError:  # no room for a second copy: it is made from the store instead
                self._replace([segment], [])
        if self._database.value("SELECT 1 FROM deleted LIMIT 1"):
            self._database.rows("DELETE FROM deleted")

    def _merge(self, run: Sequence[Segment]) -> None:
        """Replaces neighbouring segments by one that has their live documents."""
        import numpy as np

        from repository.index.whoosh.inversion import SegmentBuilder
        from repository.index.whoosh.segment_data import SegmentData

        builder = SegmentBuilder()
        for segment in run:
            data = SegmentData.open(self.file(segment.name))
            stored = self._database.rows(
                "SELECT number FROM documents WHERE number BETWEEN ? AND ?", *data.numbers[[0, -1]].tolist()
            )
            if stored:
                builder.add(data.as_batch(np.isin(data.numbers, stored)))
        del data
        self._replace(run, [self._written(builder)] if builder.count else [])

    def _written(self, builder: "SegmentBuilder") -> Segment:
        name, about = os.urandom(8).hex(), (*builder.number_range(), builder.count, builder.weight, VERSION)
        self._folder.mkdir(exist_ok=True)
        try:
            with self.file(name).open("wb") as file:
                builder.write(file)
                file.flush()
                os.fsync(file.fileno())
        except BaseException:
            self.file(name).unlink(missing_ok=True)
            raise
        return Segment(name, *about, *self._signature(name), self._checksum(name))

    def _replace(self, old: Sequence[Segment], new: Sequence[Segment]) -> None:
        """Changes the list, then the table of contents, and then deletes every other file."""
        with self._database.transaction(write=True):
            self._database.each(f"DELETE FROM segments WHERE name = {TEXT}", ([segment.name] for segment in old))
            self._database.each(f"INSERT INTO segments VALUES ({TEXT}, ?, ?, ?, ?, {TEXT}, ?, ?, ?)", map(astuple, new))
        listed = self.listed()
        generation = zlib.crc32(" ".join(segment.name for segment in listed).encode()) // 2
        contents = contents_file(self._folder, generation)
        try:
            if not contents.exists():
                from repository.index.whoosh.codec import ArraySegment, write_contents

                self._folder.mkdir(exist_ok=True)
                write_contents(self._folder, [ArraySegment(each.name, each.count) for each in listed], generation)
        finally:
            for path in set(self._folder.glob("*")) - {contents, *(self.file(segment.name) for segment in listed)}:
                with suppress(OSError):  # Windows keeps a file that a search has open; the next change takes it
                    path.unlink()

    def _is_sound(self, segment: Segment, thorough: bool) -> bool:
        try:
            state = segment.name, *self._signature(segment.name)
            if thorough or (state[1:] != (segment.modified, segment.size) and state not in self._checked):
                self._checked[state] = self._checksum(segment.name) == segment.checksum
        except OSError:
            return False
        return segment.version == VERSION and self._checked.get(state, True)

    def _signature(self, name: str) -> tuple[int, int]:
        status = self.file(name).stat()
        return status.st_mtime_ns, status.st_size

    def _checksum(self, name: str) -> int:
        checksum = 0
        with self.file(name).open("rb") as file:
            while block := file.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        return checksum
