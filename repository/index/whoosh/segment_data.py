"""Reads the arrays of one segment: its words, postings with positions, fields' values, and documents' tokens."""

import mmap
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from repository.analysis.analyser import WORD
from repository.index.whoosh.arrays import ranges, read_arrays
from repository.index.whoosh.batch import FIELDS, NAME, Batch
from repository.index.whoosh.lexicon import Lexicon
from repository.index.whoosh.token_codes import read_tokens


class SegmentData:
    """A document is known here by its place in the segment. One thread at a time may read."""

    def __init__(self, data: memoryview) -> None:
        plain, self._long, about = read_arrays(data)
        self._plain, self._file = plain, data.obj
        self.numbers, self.order = plain["numbers"], plain["order"]
        self.sizes = plain["sizes"].reshape(-1, len(FIELDS))
        """Documents × FIELDS: how many tokens."""
        self.token_count = len(plain["token_codes"])
        self.lengths = plain["lengths"].reshape(-1, len(FIELDS))
        """The same, without stop words and boilerplate."""
        self.languages: list[str] = about["languages"]
        self.language_of = plain["languages"]
        self.stem_hashes, self.sense_words = plain["stem_hashes"], plain["sense_words"]
        self.sense_languages = plain["sense_languages"]
        """These three have an item for each sense, in the order of the stems' hashes."""
        self.field_names: list[str] = about["fields"]
        self.words = Lexicon(plain["words"], plain["word_starts"])
        self.values = Lexicon(self._long["values"], plain["value_starts"])

    @classmethod
    def open(cls, path: Path) -> "SegmentData":
        with path.open("rb") as file:
            return cls(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))

    def __len__(self) -> int:
        return len(self.numbers)

    @cached_property
    def starts(self) -> np.ndarray:
        """Documents × FIELDS: where the tokens start, among those of the whole segment."""
        return (np.cumsum(self.sizes, dtype=np.int64) - self.sizes.ravel()).reshape(self.sizes.shape)

    def first_terms(self, words: np.ndarray) -> np.ndarray:
        """Where the terms of each word start, by its ordinal. A word has a term for each field in which it occurs."""
        return self._plain["term_ids"].searchsorted((words * len(FIELDS)).astype(np.uint32))

    def words_and_fields(self, terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ordinal of each term's word, and the number of its field."""
        return np.divmod(self._plain["term_ids"][terms], len(FIELDS))

    def posting_counts(self, terms: np.ndarray) -> np.ndarray:
        """How many documents hold each term."""
        starts = self._plain["term_postings"]
        return (starts[terms + 1] - starts[terms]).astype(np.intp)

    def read(self, name: Literal["docs", "counts", "positions", "zones"], terms: np.ndarray) -> np.ndarray:
        """One array's items for some terms, end to end.

        `docs` and `counts` have an item for each document that holds the term. `positions` and `zones` have one for
        each occurrence: its place in its field, and its zones' flags.
        """
        starts = self._plain["term_postings" if name in ("docs", "counts") else "term_positions"]
        return self._long[name].spans(starts[terms], starts[terms + 1])

    def tokens(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The senses and flags of some tokens, by their places among those of the whole segment."""
        return read_tokens(self._plain, places)

    def values_of(self, name: str) -> tuple[range, list[str]]:
        """The ordinals of a field's values, and the values."""
        ordinals = self.values.starting(f"{name}:")
        return ordinals, self.values.terms(ordinals, less=f"{name}:")

    def value_postings(self, values: range) -> tuple[np.ndarray, np.ndarray]:
        """The documents that have each of some values, and with each the value's place in the range."""
        bounds = self._plain["value_postings"]
        sizes = np.diff(bounds[values.start : values.stop + 1])
        docs = self._long["value_docs"][bounds.item(values.start) : bounds.item(values.stop)]
        return docs, np.repeat(np.arange(len(values)), sizes)

    def document_words(self, docs: np.ndarray, limit: int | None = None) -> list[bytes]:
        """`Entry.words` for each of some documents, or the first `limit` of them."""
        starts, stops = self.starts[docs, 0], self.starts[docs, NAME]
        stops = stops if limit is None else np.minimum(stops, starts + limit)
        senses, flags = self.tokens(ranges(starts, stops))
        words = np.empty(len(senses), WORD)
        words["term"], words["form"] = self.stem_hashes.take(senses), self._plain["form_hashes"].take(senses)
        words["flags"] = flags
        data, ends = words.tobytes(), (np.cumsum(stops - starts) * WORD.itemsize).tolist()
        return [data[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    def release_pages(self) -> None:
        """Lets the system take back the memory of what has been read."""
        if isinstance(self._file, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self._file.madvise(mmap.MADV_DONTNEED)

    def as_batch(self, kept: np.ndarray) -> Batch:
        """The documents that `kept` marks, with no word or value that only the others have."""
        starts = self.starts[kept, 0]
        stops = starts + self.sizes[kept].sum(axis=1, dtype=np.int64)
        senses, flags = self.tokens(ranges(starts, stops))
        used = np.bincount(senses, minlength=len(self.stem_hashes)) > 0
        words, values = self.words.terms(range(len(self.words))), self.values.terms(range(len(self.values)))
        own_values: list[list[str]] = [[] for _ in range(len(self))]
        for doc, value in zip(*(each.tolist() for each in self.value_postings(range(len(values)))), strict=True):
            own_values[doc].append(values[value])
        docs = np.flatnonzero(kept).tolist()
        return Batch(
            words=[words[ordinal] for ordinal in self.sense_words[used].tolist()],
            stem_hashes=self.stem_hashes[used],
            senses=(np.cumsum(used) - 1).astype(np.uint32)[senses],
            flags=flags,
            sizes=self.sizes[kept].astype(np.int64),
            languages=[self.languages[number] for number in self.language_of[kept].tolist()],
            order=self.order[kept],
            numbers=self.numbers[kept],
            values=[own_values[doc] for doc in docs],
        )
