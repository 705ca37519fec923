"""Searches a collection that lies in a cluster. Matching, ranking, counting and sampling happen there."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Protocol, TypeVar

from repository.analysis.analyser import first_packed
from repository.collection import REMOVED, Matches
from repository.documents import Document, Entry
from repository.index.opensearch.adoption import adopt_documents
from repository.index.opensearch.cache import current_cache, drop_outdated_cache
from repository.index.opensearch.cluster import PAGE_SIZE, Cluster, Json
from repository.index.opensearch.failures import TooManyClauses
from repository.index.opensearch.foreign_index import ForeignIndex
from repository.index.opensearch.link import IndexLink
from repository.index.opensearch.own_index import OwnIndex
from repository.index.opensearch.terms import digest
from repository.index.opensearch.translation import LeafTranslator, count_optional, translate
from repository.progress import SILENT, Progress
from repository.queries import Phrase, Query
from repository.store.database import CannotWrite
from repository.store.marks import Marks
from repository.store.migrations import open_store

_Found = TypeVar("_Found")
_TEXTS_AT_ONCE = 500


class RemoteIndex(Protocol):
    """What differs between an index that alphacut created and a foreign one."""

    seed_field: str
    """A numeric field from which a sample draws each document's random score."""
    listing: Json
    """What a search asks for so that its hits are in a steady order, and have keys."""

    def key(self, hit: Json) -> str: ...

    def translator(self) -> LeafTranslator: ...

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]: ...

    def documents(self, keys: Sequence[str]) -> dict[str, Document]: ...

    def words(self, keys: Sequence[str]) -> dict[str, bytes]: ...

    def everything(self) -> Iterator[Document]: ...

    def facet(self, query: Json, field: str) -> dict[str, int]: ...

    def field_names(self) -> set[str]: ...

    def close_words(self, word: str, edits: int) -> set[str]: ...


def open_index(cluster: Cluster, link: IndexLink, progress: Progress = SILENT) -> RemoteIndex:
    """Opens alphacut's own index or a foreign one. Raises AlphacutError unless it is as the link says."""
    return OwnIndex(cluster, link, progress) if link.identity else ForeignIndex(cluster, link)


class RemoteCollection:
    """A `collection.Collection`. It first calls the cluster when it is first asked something."""

    def __init__(self, folder: Path, link: IndexLink, progress: Progress = SILENT) -> None:
        """`progress` hears of it when the index has to be upgraded."""
        self.name = folder.name
        self._folder, self._link, self._progress = folder, link, progress
        self._cluster = Cluster(link.urls, link.index)
        self._database = open_store(folder, progress)

    @property
    def _index(self) -> RemoteIndex:
        self._check_still_there()
        return self._opened_index

    @cached_property
    def _opened_index(self) -> RemoteIndex:
        index = open_index(self._cluster, self._link, self._progress)
        drop_outdated_cache(self._folder, partial(self._revision, index))
        with suppress(CannotWrite):  # then no mark can be made either
            adopt_documents(self._database, self._cluster, self._link, self._progress)
        return index

    @property
    def folder(self) -> Path:
        self._check_still_there()
        return self._folder

    @property
    def marks(self) -> Marks:
        return Marks(self.folder)

    @property
    def cache(self) -> Path:
        return current_cache(self._folder, self.revision())

    def revision(self) -> str:
        return self._revision(self._index)

    def match(self, query: Query, limit: int | None) -> Matches:
        translator, optional = self._index.translator(), count_optional(query)
        while True:
            try:
                # Without this type of search, each shard would weigh words by its own documents.
                translated = translate(query, translator, optional)
                hits, total = self._ranked(translated, limit, search_type="dfs_query_then_fetch")
                return Matches(list(map(self._index.key, hits)), [hit["sort"][0] for hit in hits], total)
            except TooManyClauses:
                if not optional:
                    raise
                optional //= 2

    def count(self, query: Query) -> int:
        return self.match(query, 1).total

    def sample(self, query: Query, size: int, seed: int) -> list[str]:
        random_score = {"seed": seed % 2**31, "field": self._index.seed_field}
        matching = {"bool": {"filter": translate(query, self._index.translator())}}
        drawn = {"function_score": {"query": matching, "random_score": random_score, "boost_mode": "replace"}}
        return list(map(self._index.key, self._ranked(drawn, size)[0]))

    def entries(self, keys: Sequence[str], *, words: bool = True) -> list[Entry]:
        found = _gathered(partial(self._index.entries, words=words), keys, _TEXTS_AT_ONCE if words else PAGE_SIZE)
        return [found[key] for key in keys if key in found]

    def documents(self, keys: Sequence[str]) -> list[Document]:
        found = _gathered(self._index.documents, keys, _TEXTS_AT_ONCE)
        return [found.get(key, REMOVED) for key in keys]

    def words(self, keys: Sequence[str], limit: int | None = None) -> list[bytes]:
        found = _gathered(self._index.words, keys, _TEXTS_AT_ONCE)
        return [first_packed(found.get(key, b""), limit) for key in keys]

    def facet(self, query: Query, field: str) -> dict[str, int]:
        return self._index.facet(translate(query, self._index.translator()), field)

    def field_names(self) -> set[str]:
        return self._index.field_names()

    def document_frequencies(self, words: Sequence[str]) -> list[int]:
        return self._counts([Phrase((word,)) for word in words])

    def suggest(self, word: str) -> str | None:
        from repository.index.spelling import likeliest, max_slips

        near = {each for edits in range(1, max_slips(word) + 1) for each in self._index.close_words(word, edits)}
        return likeliest(word, near, lambda words: self._counts([Phrase((w,), as_typed=True) for w in words]))

    def close(self) -> None:
        self._cluster.close()
        self._database.close()

    def _check_still_there(self) -> None:
        """The store raises CollectionGone once its file has been deleted."""
        self._database.value("SELECT 1")

    def _counts(self, queries: Sequence[Query]) -> list[int]:
        translator = self._index.translator()
        return self._cluster.counts([translate(query, translator) for query in queries])

    def _revision(self, index: RemoteIndex) -> str:
        # Every write gives its document a new sequence number, whichever machine or program makes it. Each shard
        # counts for itself, though, so a document that lands in another can get its old number again.
        sums = {"writes": {"extended_stats": {"field": "_seq_no"}}, "seeds": {"sum": {"field": index.seed_field}}}
        found = self._cluster.search({"size": 0, "aggs": sums})["aggregations"]
        numbers = [found["writes"][name] for name in ("count", "max", "sum", "sum_of_squares")]
        numbers.append(f"{found['seeds']['value']:.11e}")  # the last digits depend on the order of adding
        return digest(json.dumps(numbers), self._link.text_field, self._link.title_field, size=8)

    def _ranked(self, query: Json, limit: int | None, **parameters: str) -> tuple[list[Json], int]:
        # Replicas differ a little in their statistics, so the same ones are asked each time.
        body = {"query": query, **self._index.listing}
        hits, total = self._cluster.hits(body, limit, PAGE_SIZE, preference="alphacut", **parameters)
        return list(hits), total


def _gathered(fetch: Callable[[Sequence[str]], dict[str, _Found]], keys: Sequence[str], size: int) -> dict[str, _Found]:
    found: dict[str, _Found] = {}
    for start in range(0, len(keys), size):
        found |= fetch(keys[start : start + size])
    return found
