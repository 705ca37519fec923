"""Reads an index that alphacut created."""

from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from repository.documents import Document, Entry, qualified_ids
from repository.index.opensearch import records, schema, terms
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.link import IndexLink
from repository.index.opensearch.migration import DOCUMENTS_AT_ONCE, OUTDATED, migrate
from repository.index.opensearch.own_queries import OwnQueries
from repository.index.opensearch.suggesting import close_terms
from repository.index.opensearch.translation import MATCH_ALL, any_term
from repository.progress import Progress

_MAX_LANGUAGES = 1000


class OwnIndex:
    """A `collection.RemoteIndex`. A key is the record's fingerprint, then its `_id`."""

    seed_field = "fingerprint"

    def __init__(self, cluster: Cluster, link: IndexLink, progress: Progress) -> None:
        self._cluster, self._link, self._progress = cluster, link, progress
        self._outdated = 0 if schema.is_current(cluster, link) else None
        """How many records could not be upgraded. None until the mapping has been."""
        self.listing: Json = {"sort": ["_score", "key"], "stored_fields": "_none_"}

    def key(self, hit: Json) -> str:
        return hit["sort"][1]

    def translator(self) -> OwnQueries:
        return OwnQueries(self._current_languages(), lambda start: self._values(MATCH_ALL, terms.LONG_WORDS, start))

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]:
        found = self._fetch(keys, [*records.ENTRY_PARTS, *["words"] * words])
        entries = {record["key"]: records.entry_from(record) for record in found}
        for key, shown in self._qualified_ids({entry.id for entry in entries.values()}).items():
            if key in entries:
                entries[key] = replace(entries[key], id=shown)
        return entries

    def documents(self, keys: Sequence[str]) -> dict[str, Document]:
        return {record["key"]: records.document_of(record) for record in self._fetch(keys, records.DOCUMENT_PARTS)}

    def words(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {record["key"]: b64decode(record["words"]) for record in self._fetch(keys, ["key", "words"])}

    def everything(self) -> Iterator[Document]:
        """Yields every document, also from an index of an earlier format, which it does not change."""
        hits, _ = self._cluster.hits({"_source": records.DOCUMENT_PARTS}, page_size=DOCUMENTS_AT_ONCE)
        return (records.document_of(hit["_source"]) for hit in hits)

    def facet(self, query: Json, field: str) -> dict[str, int]:
        return self._values(query, field, "")

    def field_names(self) -> set[str]:
        self._current_languages()
        return {name for name, _ in self._cluster.buckets(MATCH_ALL, {"terms": {"field": "field_names"}})}

    def close_words(self, word: str, edits: int) -> set[str]:
        return {each for tag in terms.FORM for each in close_terms(self._cluster, "anywhere", word, edits, tag)}

    def _current_languages(self) -> list[str]:
        """The documents' languages, commonest first. If another release has written any, it migrates them first."""
        counts = {"languages": {"terms": {"field": "language", "size": _MAX_LANGUAGES}}, "old": {"filter": OUTDATED}}
        found = self._cluster.search({"size": 0, "aggs": counts})["aggregations"]
        if self._outdated is None or found["old"]["doc_count"] > self._outdated:
            migrate(self._cluster, self._link, self._progress)
            found = self._cluster.search({"size": 0, "aggs": counts})["aggregations"]
            self._outdated = found["old"]["doc_count"]
        return [bucket["key"] for bucket in found["languages"]["buckets"]]

    def _values(self, query: Json, field: str, start: str) -> dict[str, int]:
        """Counts the matches by those of a field's values that have this start."""
        prefix = terms.value_term(field, start)
        before = prefix[:-1] + chr(ord(prefix[-1]) - 1) + "\U0010ffff"
        buckets = self._cluster.buckets(query, {"terms": {"field": "values"}}, after=before)
        return {terms.value_of(term): n for term, n in takewhile(lambda bucket: bucket[0].startswith(prefix), buckets)}

    def _fetch(self, keys: Sequence[str], parts: list[str]) -> list[Json]:
        current = {"bool": {"filter": any_term("key", keys), "must_not": OUTDATED}}
        return [hit["_source"] for hit in self._cluster.hits({"query": current, "_source": parts}, len(keys))[0]]

    def _qualified_ids(self, ids: set[str]) -> dict[str, str]:
        """By key, the id to show for each document that shares one of these ids with another."""
        namesakes = any_term("values", [terms.value_term("id", each) for each in ids])
        if self._cluster.count(namesakes) <= len(ids):
            return {}
        by_id: dict[str, list[tuple[str, str]]] = {}
        for hit in self._cluster.hits({"query": namesakes, "_source": records.ENTRY_PARTS, "sort": ["key"]})[0]:
            document = records.document_of(hit["_source"])
            by_id.setdefault(document.id, []).append((hit["_source"]["key"], document.source))
        shared = [(key, own, source) for own, holders in by_id.items() if len(holders) > 1 for key, source in holders]
        return dict(zip((key for key, _, _ in shared), qualified_ids(each[1:] for each in shared), strict=True))
