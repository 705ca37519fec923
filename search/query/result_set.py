"""The documents to be grouped, wherever they came from, as plain data."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from repository.analysis.analyser import analysed_words
from repository.collection import Collection
from repository.documents import Document, Entry, entry_of
from repository.queries import EVERYTHING, Query
from search.query.lazy_entries import LazyEntries
from search.query.wording import counted_matches

MAX_HELD = 20_000  # of more documents than this, a sample's words are held and the others' are streamed


@dataclass(frozen=True)
class FeatureMatrix:
    """The numbers of a table: a row for each entry, NaN where a value is missing."""

    columns: tuple[str, ...]
    values: np.ndarray


@dataclass(frozen=True)
class ResultSet:
    """Documents in rank order. Everything made from a result set names a document by its index in `entries`."""

    query: str
    parsed: Query
    """What the full matches satisfy."""
    total: int
    """How many full matches there are, even past the limit. Partial matches are among the entries and not counted."""
    entries: Sequence[Entry]
    scores: Sequence[float]
    documents: Sequence[Document] = ()
    """Of results that are in no collection, such as a web engine's. An entry's key is an index here."""
    features: FeatureMatrix | None = None
    notes: tuple[str, ...] = ()
    """What the user should know about these documents, such as a better spelling of the query."""
    corrected: str | None = None
    """The query that was searched in place of the typed one."""
    missing: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The words that each partial match lacks, by its entry's key. Partial matches come after the full ones."""
    held_back: int = 0
    """How many full matches were left out for matching only in their boilerplate. The last note says so."""

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def keys(self) -> Sequence[str]:
        return self.entries.keys if isinstance(self.entries, LazyEntries) else [entry.key for entry in self.entries]

    def entries_at(self, indices: Iterable[int]) -> list[Entry]:
        if isinstance(self.entries, LazyEntries):
            return self.entries.at(indices)
        return [self.entries[index] for index in indices]

    @property
    def full_count(self) -> int:
        """How many of the entries are full matches."""
        return len(self.entries) - len(self.missing)

    def lacks(self, index: int) -> tuple[str, ...]:
        return self.missing.get(self.keys[index], ())

    def count_text(self) -> str:
        """Such as "50 of 60 documents", or "3 documents and 7 partial matches"."""
        return counted_matches(self.full_count, self.total, len(self.missing))

    def by_date(self, indices: Iterable[int]) -> list[int]:
        """Some documents, newest first. Those without a date come last."""
        return sorted(indices, key=lambda index: chronological(self.entries[index]), reverse=True)

    def subset(self, indices: Sequence[int] | np.ndarray) -> "ResultSet":
        """Only these documents, still in rank order."""
        kept = np.unique(np.asarray(indices, np.intp)).tolist()
        missing = {self.entries[index].key: self.lacks(index) for index in kept if self.missing and self.lacks(index)}
        return replace(
            self,
            total=len(kept) - len(missing),
            missing=missing,
            entries=[self.entries[index] for index in kept],
            scores=[self.scores[index] for index in kept],
            features=self.features and replace(self.features, values=self.features.values[kept]),
        )


def chronological(entry: Entry) -> str:
    """A key that sorts by date and, where a document states it, by time."""
    return entry.fields.get("time", (entry.date,))[0] if entry.type == "email" else entry.date


def held_entries(collection: Collection, keys: Sequence[str]) -> list[Entry]:
    """The entries for a result set: with their words, unless they are too many."""
    return collection.entries(keys, words=len(keys) <= MAX_HELD)


def results_of_documents(documents: Sequence[Document], query: str = "", parsed: Query = EVERYTHING) -> ResultSet:
    """Documents that are in no collection, such as a web engine's results, ranked as given."""
    documents, words = analysed_words(documents)
    entries = [entry_of(str(index), document, words[index]) for index, document in enumerate(documents)]
    scores = [1 / rank for rank in range(1, len(entries) + 1)]
    return ResultSet(query, parsed, len(entries), entries, scores, documents)
