"""Searches a collection that lies in a cluster. Matching, ranking and sampling happen there."""

import json
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol, TypeVar

from repository.collection import Matches
from repository.documents import Document, Entry
from repository.fields import field_values
from repository.index.opensearch.cluster import PAGE, Cluster, Json
from repository.index.opensearch.foreign_index import ForeignIndex
from repository.index.opensearch.link import Link
from repository.index.opensearch.own_index import OwnIndex
from repository.index.opensearch.records import digest
from repository.queries import EVERYTHING, Phrase, Query

_Found = TypeVar("_Found")
_REMOVED = Document("", "", "")
_FETCHED_AT_ONCE = 500


class Layout(Protocol):
    """How documents lie in an index."""

    searched: str
    """The field whose words are suggested."""
    drawn_by: str
    """The number from which a sample draws each document's lot."""
    listing: Json
    """What a search asks for so that its hits are in a steady order, and have keys."""

    def key(self, hit: Json) -> str: ...

    def translate(self, query: Query) -> Json: ...

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]: ...

    def documents(self, keys: Sequence[str]) -> dict[str, Document]: ...

    def everything(self) -> Iterator[Document]: ...


def layout_of(cluster: Cluster, link: Link) -> Layout:
    """Raises AlphacutError unless the index is as the link says."""
    return OwnIndex(cluster, link) if link.identity else ForeignIndex(cluster, link)


class RemoteCollection:
    """A `collection.Collection`. It first calls the cluster when it is first asked something."""

    def __init__(self, folder: Path, link: Link) -> None:
        self.name = folder.name
        self._folder, self._link = folder, link
        self._cluster = Cluster(link.urls, link.index)

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(self._cluster, self._link)

    @property
    def cache(self) -> Path:
        (self._folder / "cache").mkdir(exist_ok=True)
        return self._folder / "cache"

    def revision(self) -> str:
        # Every write gives its document a new sequence number, whichever machine or program makes it. Each shard
        # counts for itself, though, so a document that lands in another can get its old number again.
        sums = {"writes": {"extended_stats": {"field": "_seq_no"}}, "lots": {"sum": {"field": self._layout.drawn_by}}}
        found = self._cluster.search({"size": 0, "aggs": sums})["aggregations"]
        numbers = [found["writes"][name] for name in ("count", "max", "sum", "sum_of_squares")]
        numbers.append(f"{found['lots']['value']:.11e}")  # the last digits depend on the order of adding
        return digest(json.dumps(numbers), self._link.text_field, self._link.title_field, size=8)

    def match(self, query: Query, limit: int | None) -> Matches:
        # Without this type of search, each shard would weigh words by its own documents.
        hits, total = self._ranked(self._layout.translate(query), limit, search_type="dfs_query_then_fetch")
        return Matches(list(map(self._layout.key, hits)), [hit["sort"][0] for hit in hits], total)

    def sample(self, query: Query, size: int, seed: int) -> list[str]:
        lots = {"seed": seed % 2**31, "field": self._layout.drawn_by}
        matching = {"bool": {"filter": self._layout.translate(query)}}
        hits, _ = self._ranked(
            {"function_score": {"query": matching, "random_score": lots, "boost_mode": "replace"}}, size
        )
        return list(map(self._layout.key, hits))

    def entries(self, keys: Sequence[str], words: bool = True) -> list[Entry]:
        found = _gathered(partial(self._layout.entries, words=words), keys, _FETCHED_AT_ONCE if words else PAGE)
        return [found[key] for key in keys if key in found]

    def documents(self, keys: Sequence[str]) -> list[Document]:
        found = _gathered(self._layout.documents, keys, _FETCHED_AT_ONCE)
        return [found.get(key, _REMOVED) for key in keys]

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
        term = {"field": self._layout.searched, "size": 1, "min_word_length": 3, "max_term_freq": 0.999}
        found = self._cluster.search({"size": 0, "suggest": {"word": {"text": word, "term": term}}})
        return next(
            (option["text"] for part in found.get("suggest", {}).get("word", ()) for option in part["options"]), None
        )

    def close(self) -> None:
        self._cluster.close()

    def _ranked(self, query: Json, limit: int | None, **parameters: str) -> tuple[list[Json], int]:
        # Replicas differ a little in their statistics, so the same ones are asked each time.
        hits, total = self._cluster.hits(
            {"query": query, **self._layout.listing}, limit, PAGE, preference="alphacut", **parameters
        )
        return list(hits), total


def _gathered(fetch: Callable[[Sequence[str]], dict[str, _Found]], keys: Sequence[str], size: int) -> dict[str, _Found]:
    found: dict[str, _Found] = {}
    for start in range(0, len(keys), size):
        found |= fetch(keys[start : start + size])
    return found
