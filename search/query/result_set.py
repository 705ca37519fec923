"""The documents to be grouped, wherever they came from, as plain data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from repository.analysis.analyser import analysed_words
from repository.collection import Collection
from repository.documents import Document, Entry, entry_of
from repository.queries import EVERYTHING, Query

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
    total: int
    """How many documents matched: more than there are entries when a limit cut them off."""
    entries: Sequence[Entry]
    scores: Sequence[float]
    documents: Sequence[Document] = ()
    """Of results that are in no collection, such as a web engine's. An entry's key is an index here."""
    features: FeatureMatrix | None = None
    notes: tuple[str, ...] = ()
    """What the user should know about these documents, such as a better spelling of the query."""

    def __len__(self) -> int:
        return len(self.entries)

    def subset(self, indices: Sequence[int] | np.ndarray) -> "ResultSet":
        """Only these documents, still in rank order."""
        kept = np.unique(np.asarray(indices, np.intp)).tolist()
        return replace(
            self,
            total=len(kept),
            entries=[self.entries[index] for index in kept],
            scores=[self.scores[index] for index in kept],
            features=self.features and replace(self.features, values=self.features.values[kept]),
        )


def results_of_matches(collection: Collection, query: str, parsed: Query, limit: int | None) -> ResultSet:
    """The best `limit` matches, or all of them."""
    matches = collection.match(parsed, limit)
    entries = collection.entries(matches.keys, words=len(matches.keys) <= MAX_HELD)
    score = dict(zip(matches.keys, matches.scores, strict=True))
    return ResultSet(query, parsed, matches.total, entries, [score[entry.key] for entry in entries])


def results_of_documents(documents: Sequence[Document], query: str = "", parsed: Query = EVERYTHING) -> ResultSet:
    """Documents that are in no collection, such as a web engine's results, ranked as given."""
    documents, words = analysed_words(documents)
    entries = [entry_of(str(index), document, words[index]) for index, document in enumerate(documents)]
    scores = [1 / rank for rank in range(1, len(entries) + 1)]
    return ResultSet(query, parsed, len(entries), entries, scores, documents)
