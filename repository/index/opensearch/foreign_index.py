"""Reads an index that the user already has. Its own analysers decide what a word matches."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from repository.analysis.analyser import analysed
from repository.analysis.tokens import fold
from repository.documents import Document, Entry
from repository.errors import AlphacutError, UsageError
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.link import Link
from repository.index.opensearch.translation import ALL_ENDINGS, any_of, translate
from repository.queries import Dates, Filter, Phrase, Query

_TEXT, _KEYWORD = {"text", "match_only_text"}, {"keyword", "wildcard"}
_TITLE_WEIGHT = 2
_EXPORTED_AT_ONCE = 200
_LONGEST_PATTERN = 1000  # the cluster's own limit


class ForeignIndex:
    """A `collection.Layout`. A key is the document's index, `_id` and sequence number, as JSON."""

    drawn_by = "_seq_no"

    def __init__(self, cluster: Cluster, link: Link) -> None:
        self._cluster, self._link = cluster, link
        self.searched = link.text_field
        self.listing: Json = {"sort": ["_score", "_doc"], "_source": False, "seq_no_primary_term": True}
        self._fields = list(filter(None, (link.text_field, link.title_field, link.url_field)))
        found = cluster.request("GET", f"{cluster.path}/_field_caps", fields="*")["fields"]
        self._types = {field: set(types) for field, types in found.items() if not field.startswith("_")}
        for field in self._fields:
            if field not in self._types:
                raise AlphacutError(
                    f"The index {link.index} has no field {field}. It has: {', '.join(sorted(self._types)[:60])}."
                )
        if not self._types[link.text_field] <= _TEXT:
            raise AlphacutError(f"The field {link.text_field} of {link.index} is not of the type text.")

    def key(self, hit: Json) -> str:
        return json.dumps([hit["_index"], hit["_id"], hit["_seq_no"]])

    def translate(self, query: Query) -> Json:
        return translate(query, lambda leaf: self._phrase(leaf) if isinstance(leaf, Phrase) else self._condition(leaf))

    def entries(self, keys: Sequence[str], words: bool) -> dict[str, Entry]:
        found = self._fetch(keys, self._fields[0 if words else 1 :])
        packed = [b""] * len(found)
        for owners, analysis in analysed(list(found.values())) if words else ():
            for owner, own in zip(owners, analysis.packed(), strict=True):
                packed[owner] += own
        return {
            key: Entry(key, d.id, d.title, d.location, own) for (key, d), own in zip(found.items(), packed, strict=True)
        }

    def documents(self, keys: Sequence[str]) -> dict[str, Document]:
        return self._fetch(keys, self._fields)

    def everything(self) -> Iterator[Document]:
        return map(self._document, self._cluster.hits({"_source": self._fields}, page=_EXPORTED_AT_ONCE)[0])

    def _fetch(self, keys: Sequence[str], fields: list[str]) -> dict[str, Document]:
        ids: dict[str, list[str]] = {}
        for index, own, _ in map(json.loads, keys):
            ids.setdefault(index, []).append(own)
        parts = [
            {"bool": {"filter": [{"term": {"_index": index}}, {"ids": {"values": own}}]}} for index, own in ids.items()
        ]
        body = {"query": any_of(parts), "_source": fields or False, "seq_no_primary_term": True}
        return {self.key(hit): self._document(hit) for hit in self._cluster.hits(body, len(keys))[0]}

    def _document(self, hit: Json) -> Document:
        link = self._link
        title, text, url = (
            "\n".join(_values(hit.get("_source"), field))
            for field in (link.title_field, link.text_field, link.url_field)
        )
        # Behind an alias or a pattern, two indexes may use one id.
        own = hit["_id"] if hit["_index"] == link.index else f"{hit['_index']}:{hit['_id']}"
        return Document(own, " ".join(title.split()) or own, text, url.partition("\n")[0], hit["_index"], "record")

    def _phrase(self, phrase: Phrase) -> Json:
        title = self._link.title_field
        weights = {title: _TITLE_WEIGHT} if title and self._types[title] <= _TEXT else {}
        if phrase.in_title and not weights:
            raise UsageError("title: needs a --title-field of the type text.")
        if not phrase.in_title:
            weights[self._link.text_field] = 1
        ways = [{"dis_max": {"queries": self._ways(field, phrase), "boost": boost}} for field, boost in weights.items()]
        return any_of(ways)

    def _ways(self, field: str, phrase: Phrase) -> list[Json]:
        """A query's words have lost their accents and the marks between them, which the index may have kept."""
        words = " ".join(phrase.words)
        ways: list[Json] = [
            {"match_phrase_prefix": {field: {"query": words, "max_expansions": ALL_ENDINGS}}}
            if phrase.prefix
            else {"match_phrase": {field: words}}
        ]
        patterns = list(map(_with_any_accents, phrase.words))
        patterns[-1] += ".*" * phrase.prefix
        if len(joined := "[_.:'’]".join(patterns)) <= _LONGEST_PATTERN:
            rewrite = "constant_score" if phrase.prefix else "top_terms_blended_freqs_50"
            ways.append({"regexp": {field: {"value": joined, "rewrite": rewrite}}})
        if len(patterns) > 1 and max(map(len, patterns)) <= _LONGEST_PATTERN and self._types[field] == {"text"}:
            each = ({"regexp": {field: {"value": pattern, "rewrite": "top_terms_200"}}} for pattern in patterns)
            ways.append({"span_near": {"clauses": [{"span_multi": {"match": one}} for one in each], "slop": 0}})
        return ways

    def _condition(self, condition: Filter | Dates) -> Json:
        if isinstance(condition, Dates) or condition.about != "path":
            raise UsageError("An index that alphacut did not create has no types, languages or dates to filter by.")
        url = self._link.url_field
        field = next((each for each in (url, f"{url}.keyword") if self._types.get(each, {""}) <= _KEYWORD), None)
        if field is None:
            raise UsageError(f"{condition.field}: needs a --url-field of the type keyword.")
        if condition.field == "path":
            pattern = condition.value.replace("\\", "\\\\")
            return {"wildcard": {field: {"value": f"*{pattern}*", "case_insensitive": True}}}
        host, slash, path = map(_literal, condition.value.partition("/"))
        pattern = rf"[^/]*://([^/]*\.)?{host}(:[0-9]+)?" + (f"/{path}.*" if slash else "(/.*)?")
        return {"regexp": {field: {"value": pattern, "case_insensitive": True}}}


def _values(source: Any, field: str) -> Iterator[str]:
    """A field's name may have dots, which may or may not be objects, and any part may be a list."""
    if isinstance(source, list):
        for each in source:
            yield from _values(each, field)
    elif isinstance(source, dict):
        for name, inner in source.items():
            if field == name or field.startswith(f"{name}."):
                yield from _values(inner, field[len(name) + 1 :])
    elif source is not None and not field:
        yield str(source).encode(errors="replace").decode()


def _literal(text: str) -> str:
    return re.sub(r"(\W)", r"\\\1", text)


def _with_any_accents(word: str) -> str:
    def letter(found: re.Match[str]) -> str:
        if found[0] == "ss":
            return "(ss|ß)"
        return f"[{found[0]}{others}]" if (others := _accented().get(found[0])) else _literal(found[0])

    return re.sub("ss|.", letter, word)


@cache
def _accented() -> dict[str, str]:
    """For each plain Latin or Greek letter, the small letters that fold to it."""
    letters: dict[str, str] = {}
    for letter in map(chr, [*range(0xC0, 0x220), *range(0x3AC, 0x3CF), *range(0x1EA0, 0x1EFA)]):
        if letter.islower() and (plain := fold(letter)) != letter:
            letters[plain] = letters.get(plain, "") + letter
    return letters
