"""Reads an index that alphacut created."""

import json
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import replace

from repository.analysis.languages import stems
from repository.analysis.stop_words import stop_words
from repository.documents import Document, Entry, qualified_ids
from repository.errors import AlphacutError
from repository.index.opensearch import records
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.link import Link, check_format
from repository.index.opensearch.translation import ALL_ENDINGS, any_of, path_pattern, translate
from repository.queries import Dates, Filter, Phrase, Query

_TITLE_BONUS = 0.3
_STOP_WORD_WEIGHT = 0.1
_EXPORTED_AT_ONCE = 200


def mark_of(cluster: Cluster) -> str:
    """The identity that alphacut gave the index, or nothing if the name stands for any other index."""
    found = cluster.request("GET", f"{cluster.path}/_mapping")
    mark = found.get(cluster.index, {}).get("mappings", {}).get("_meta", {}).get("alphacut")
    if not isinstance(mark, dict):
        return ""
    check_format(mark["format"], f"The index {cluster.index}")
    return mark["identity"]


class OwnIndex:
    """A `collection.Layout`. A key is the document's fingerprint, then its `_id`."""

    searched = "anywhere"
    drawn_by = "fingerprint"

    def __init__(self, cluster: Cluster, link: Link) -> None:
        if mark_of(cluster) != link.identity:
            raise AlphacutError(
                f"The index {link.index} is no longer the one that this collection was connected to, so it is left "
                "alone. Delete the collection, and connect it again."
            )
        self._cluster = cluster
        self.listing: Json = {"sort": ["_score", "key"], "stored_fields": "_none_"}

    def key(self, hit: Json) -> str:
        return hit["sort"][1]

    def translate(self, query: Query) -> Json:
        counts = {"size": 0, "aggs": {"languages": {"terms": {"field": "language", "size": 1000}}}}
        languages = [bucket["key"] for bucket in self._cluster.search(counts)["aggregations"]["languages"]["buckets"]]
        return translate(query, lambda leaf: _phrase(leaf, languages) if isinstance(leaf, Phrase) else _condition(leaf))

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]:
        found = self._fetch(keys, ["key", "name", "names", "title", *["words"] * words])
        entries = {}
        for fields in found:
            own, location, _ = json.loads(fields["names"])
            entries[fields["key"]] = Entry(
                fields["key"], own, fields["title"], location, b64decode(fields.get("words", ""))
            )
        for key, shown in self._shown_ids(found).items():
            if key in entries:
                entries[key] = replace(entries[key], id=shown)
        return entries

    def documents(self, keys: Sequence[str]) -> dict[str, Document]:
        return {fields["key"]: records.document_of(fields) for fields in self._fetch(keys, records.DOCUMENT_FIELDS)}

    def everything(self) -> Iterator[Document]:
        hits, _ = self._cluster.hits({"_source": records.DOCUMENT_FIELDS}, page=_EXPORTED_AT_ONCE)
        return (records.document_of(hit["_source"]) for hit in hits)

    def _fetch(self, keys: Sequence[str], fields: list[str]) -> list[Json]:
        hits, _ = self._cluster.hits({"query": {"terms": {"key": list(keys)}}, "_source": fields}, len(keys))
        return [hit["_source"] for hit in hits]

    def _shown_ids(self, found: list[Json]) -> dict[str, str]:
        """For those of the documents whose own id another has too."""
        namesakes = {"terms": {"name": list({fields["name"] for fields in found})}}
        if self._cluster.count(namesakes) <= len(namesakes["terms"]["name"]):
            return {}
        by_id: dict[str, list[tuple[str, str]]] = {}
        for hit in self._cluster.hits({"query": namesakes, "_source": ["key", "names"], "sort": ["key"]})[0]:
            own, _, source = json.loads(hit["_source"]["names"])
            by_id.setdefault(own, []).append((hit["_source"]["key"], source))
        shared = [(key, own, source) for own, holders in by_id.items() if len(holders) > 1 for key, source in holders]
        return dict(zip((key for key, _, _ in shared), qualified_ids(each[1:] for each in shared), strict=True))


def _phrase(phrase: Phrase, languages: list[str]) -> Json:
    """Each document is asked for the stems that the words have in its own language."""
    whole = list(phrase.words[:-1] if phrase.prefix else phrase.words)
    start = [phrase.words[-1][: records.LONGEST_WORD]] if phrase.prefix else []
    alike: dict[tuple[str, bool], list[str]] = {}
    for language in languages:
        terms = " ".join([*map(records.stem_term, stems(whole, language)), *start])
        alike.setdefault((terms, not start and stop_words(language).issuperset(whole)), []).append(language)
    weights = {"in_title": 1} if phrase.in_title else {"anywhere": 1, "in_title": _TITLE_BONUS}
    parts = []
    for (terms, common), own in alike.items():
        fields = [
            _words(field, terms, phrase, weight * (_STOP_WORD_WEIGHT if common else 1))
            for field, weight in weights.items()
        ]
        either = any_of(fields)
        parts.append({"bool": {"must": either, "filter": {"terms": {"language": own}}}} if len(alike) > 1 else either)
    return any_of(parts)


def _words(field: str, terms: str, phrase: Phrase, boost: float) -> Json:
    if not phrase.prefix:
        return {"match_phrase": {field: {"query": terms, "boost": boost}}}
    if len(phrase.words) == 1:
        return {"prefix": {field: {"value": terms, "boost": boost}}}
    return {"match_phrase_prefix": {field: {"query": terms, "boost": boost, "max_expansions": ALL_ENDINGS}}}


def _condition(condition: Filter | Dates) -> Json:
    if isinstance(condition, Dates):
        return {"range": {"date": {"gte": condition.first, "lte": condition.last}}}
    if condition.field == "path":
        return {"wildcard": {"path": path_pattern(condition)}}
    if condition.field == "site":
        return {"prefix": {"sites": condition.value if "/" in condition.value else f"{condition.value}/"}}
    return {"term": {condition.field.replace("lang", "language"): {"value": condition.value, "case_insensitive": True}}}
