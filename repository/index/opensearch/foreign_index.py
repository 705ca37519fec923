"""Reads a foreign index: one that the user already has, which alphacut never changes."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from repository.analysis.analyser import analysed_words
from repository.analysis.tokens import folded_words
from repository.documents import Document, Entry, entry_of
from repository.fields import BUILT_IN, field_values, make_fields
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.foreign_fields import read_fields
from repository.index.opensearch.foreign_queries import DAY_FORMAT, TYPE, ForeignQueries, by_ids
from repository.index.opensearch.link import IndexLink
from repository.index.opensearch.migration import DOCUMENTS_AT_ONCE
from repository.index.opensearch.suggesting import close_terms
from repository.logins import without_login

_EXAMPLES = 3


class ForeignIndex:
    """A `collection.RemoteIndex`. A key is the document's index, `_id` and sequence number, as JSON."""

    seed_field = "_seq_no"

    def __init__(self, cluster: Cluster, link: IndexLink) -> None:
        self._cluster, self._link = cluster, link
        self._fields = read_fields(cluster, link)
        self.listing: Json = {"sort": ["_score", "_doc"], "_source": False, "seq_no_primary_term": True}

    def key(self, hit: Json) -> str:
        return json.dumps([hit["_index"], hit["_id"], hit["_seq_no"]])

    def translator(self) -> ForeignQueries:
        return ForeignQueries(self._cluster, self._fields)

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]:
        found = self._fetch(keys, text=words)
        documents, packed = analysed_words(list(found.values())) if words else (found.values(), [b""] * len(found))
        return dict(zip(found, map(entry_of, found, documents, packed), strict=True))

    def documents(self, keys: Sequence[str]) -> dict[str, Document]:
        return self._fetch(keys, text=True)

    def words(self, keys: Sequence[str]) -> dict[str, bytes]:
        return {key: entry.words for key, entry in self.entries(keys, words=True).items()}

    def everything(self) -> Iterator[Document]:
        return map(self._document, self._cluster.hits(self._parts(text=True), page_size=DOCUMENTS_AT_ONCE)[0])

    def facet(self, query: Json, field: str) -> dict[str, int]:
        if field in self._fields.keywords:
            counts: Counter[str] = Counter()
            for value, count in self._cluster.buckets(query, {"terms": {"field": self._fields.keywords[field]}}):
                counts[without_login(value)] += count
            return {value: count for value, count in counts.items() if value}
        if field == "date" and self._fields.date:
            days = {"field": self._fields.date, "calendar_interval": "1d", "format": DAY_FORMAT}
            return dict(self._cluster.buckets(query, {"date_histogram": days}))
        if field == "type":
            return {TYPE: count} if (count := self._cluster.count(query)) else {}
        if field not in self.field_names():
            return {}
        hits, _ = self._cluster.hits({"query": query, "_source": self._link.url_field or False})
        return Counter(value for hit in hits for value in field_values(self._document(hit)).get(field, ()))

    def field_names(self) -> set[str]:
        lacking = {"parent", "lang", *([] if self._link.url_field else ["path", "site", "folder"])}
        lacking |= set() if self._fields.date else {"date"}
        return {*BUILT_IN, *self._fields.keywords} - lacking

    def close_words(self, word: str, edits: int) -> set[str]:
        """The index's terms may be stems, so the words are taken from a few documents that hold each close term."""
        from rapidfuzz.distance import OSA

        field, words = self._link.text_field, set[str]()
        for term in close_terms(self._cluster, field, word, edits):
            for hit in self._cluster.hits({"query": {"term": {field: term}}, "_source": field}, _EXAMPLES)[0]:
                words.update(folded_words(self._document(hit).text))
        return {each for each in words if 0 < OSA.distance(word, each) <= edits}

    def _parts(self, text: bool) -> Json:
        """What a search asks for so that its hits can be made into documents."""
        link, fields = self._link, self._fields
        source = list(filter(None, (link.title_field, link.url_field, text and link.text_field)))
        date = [{"field": fields.date, "format": DAY_FORMAT}] if fields.date else []
        return {"_source": source or False, "docvalue_fields": [*fields.keywords.values(), *date]}

    def _fetch(self, keys: Sequence[str], text: bool) -> dict[str, Document]:
        query = by_ids((index, own_id) for index, own_id, _ in map(json.loads, keys))
        hits, _ = self._cluster.hits({"query": query, "seq_no_primary_term": True, **self._parts(text)}, len(keys))
        return {self.key(hit): self._document(hit) for hit in hits}

    def _document(self, hit: Json) -> Document:
        link, values = self._link, hit.get("fields", {})
        title, text, url = (
            "\n".join(_values(hit.get("_source"), field))
            for field in (link.title_field, link.text_field, link.url_field)
        )
        # Behind an alias or a pattern, two indexes may use one id.
        own_id = ("" if hit["_index"] == link.index else f"{hit['_index']}:") + without_login(hit["_id"])
        fields = {name: map(without_login, values.get(own, ())) for name, own in self._fields.keywords.items()}
        return Document(
            own_id,
            without_login(" ".join(title.split())) or own_id,
            text,
            without_login(url.partition("\n")[0]),
            source=hit["_index"],
            type=TYPE,
            date=values.get(self._fields.date, [""])[0],
            fields=make_fields(fields),
            uid=own_id,
        )


def _values(source: Any, field: str) -> Iterator[str]:
    """A field's values in `_source`. Dots in its name may or may not be objects, and any part may be a list."""
    if isinstance(source, list):
        for each in source:
            yield from _values(each, field)
    elif isinstance(source, dict):
        for name, inner in source.items():
            if field == name or field.startswith(f"{name}."):
                yield from _values(inner, field[len(name) + 1 :])
    elif source is not None and not field:
        yield str(source).encode(errors="replace").decode()
