"""Translates phrases and filters for a foreign index, whose own analysers decide what a word matches."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

from repository.errors import UsageError
from repository.fields import BUILT_IN
from repository.index.opensearch.cluster import Cluster, Json
from repository.index.opensearch.foreign_fields import ForeignFields
from repository.index.opensearch.patterns import MAX_PATTERN, any_accents, containing, literal
from repository.index.opensearch.translation import ALL_EXPANSIONS, MATCH_ALL, MATCH_NONE, Leaf, any_of, any_term
from repository.queries import Dates, Filter, OneOf, Phrase

TYPE = "record"
"""The type of every document of a foreign index."""
DAY_FORMAT = "uuuu-MM-dd"
_TITLE_WEIGHT = 2


@dataclass(frozen=True)
class ForeignQueries:
    """A `translation.LeafTranslator`. Such an index has no zones, and keeps no forms beside its stems."""

    cluster: Cluster
    fields: ForeignFields

    def __call__(self, leaf: Leaf, optional: bool) -> Json:
        try:
            match leaf:
                case Phrase():
                    return self._phrase(leaf, optional)
                case OneOf():
                    return self._one_of(leaf)
                case Dates(first, last):
                    field = _needed(self.fields.date, "A filter by date needs a --date-field.")
                    return {"range": {field: {"gte": f"{first}||/d", "lte": f"{last}||/d", "format": DAY_FORMAT}}}
            return self._filter(leaf)
        except UsageError:
            if optional:
                return MATCH_NONE
            raise

    def _phrase(self, phrase: Phrase, optional: bool) -> Json:
        title = self.fields.searched_title
        if phrase.in_title:
            weights = {_needed(title, "title: needs a --title-field of the type text."): _TITLE_WEIGHT}
        else:
            weights = {self.fields.text: 1} | ({title: _TITLE_WEIGHT} if title else {})
        parts = []
        for field, boost in weights.items():
            spellings = self._analysed(field, phrase)
            if not optional or phrase.prefix:
                spellings += self._with_accents(field, phrase)
            parts.append({"dis_max": {"queries": spellings, "boost": boost}})
        return any_of(parts)

    def _analysed(self, field: str, phrase: Phrase) -> list[Json]:
        """The phrase as the index's analyser reads it."""
        words = " ".join(phrase.words)
        whole = {"match_phrase": {field: words}}
        if not phrase.prefix:
            return [whole]
        # For a lone word, `match_phrase_prefix` makes a clause of each expansion, and so fails on a short prefix.
        if len(phrase.words) == 1 or self._is_dropped(field, phrase.words[:-1]):
            start = phrase.words[-1][:MAX_PATTERN]
            return [whole, {"prefix": {field: {"value": start, "case_insensitive": True}}}]
        return [{"match_phrase_prefix": {field: {"query": words, "max_expansions": ALL_EXPANSIONS}}}]

    def _is_dropped(self, field: str, words: Iterable[str]) -> bool:
        """Whether the analyser leaves nothing of the words, as it may of stop words."""
        query = " ".join(words)
        lenient, strict = ({"match": {field: {"query": query, "zero_terms_query": how}}} for how in ("all", "none"))
        return self.cluster.count({"bool": {"filter": lenient, "must_not": strict}}) > 0

    def _with_accents(self, field: str, phrase: Phrase) -> list[Json]:
        """A query's words have lost their accents and the marks between them, which the index may have kept."""
        patterns = list(map(any_accents, phrase.words))
        patterns[-1] += ".*" * phrase.prefix
        spellings: list[Json] = []
        if len(joined := "[_.:'’]".join(patterns)) <= MAX_PATTERN:
            rewrite = "constant_score" if phrase.prefix else "top_terms_blended_freqs_50"
            spellings.append({"regexp": {field: {"value": joined, "rewrite": rewrite}}})
        if len(patterns) > 1 and max(map(len, patterns)) <= MAX_PATTERN and field in self.fields.with_positions:
            each = ({"regexp": {field: {"value": pattern, "rewrite": "top_terms_200"}}} for pattern in patterns)
            spellings.append({"span_near": {"clauses": [{"span_multi": {"match": one}} for one in each], "slop": 0}})
        return spellings

    def _one_of(self, condition: OneOf) -> Json:
        field, values = condition.field, condition.values
        if field == "key":
            return by_ids((index, own_id) for index, own_id, _ in map(json.loads, values))
        if field in ("id", "uid"):
            qualified = (value.partition(":")[::2] for value in values if ":" in value)
            return by_ids([*((self.cluster.index, value) for value in values), *qualified])
        if field == "type":
            return MATCH_ALL if TYPE in values else MATCH_NONE
        if field == "date" and self.fields.date:
            return any_of([self(Dates(day, day), False) for day in values])
        if field == "site" and values:
            return any_of([self._url_like(rf"[^/]*://([^/]*\@)?{literal(host)}([:/?].*)?", field) for host in values])
        if field == "path" and values:
            return any_term(self._url_field(field), values)
        return any_term(self.fields.keywords[field], values) if field in self.fields.keywords else MATCH_NONE

    def _filter(self, condition: Filter) -> Json:
        field, value = condition.field, condition.value
        if field == "site":
            host, slash, path = map(literal, value.partition("/"))
            rest = f"/{path}.*" if slash else "([/?].*)?"
            return self._url_like(rf"[^/]*://([^/]*[.\@])?{host}(:[0-9]+)?{rest}", field)
        if field == "type":
            return MATCH_ALL if condition.holds(TYPE) else MATCH_NONE
        if field in BUILT_IN and field != "path":
            raise UsageError(f"An index that alphacut did not create has no {field} to filter by.")
        if field != "path" and field not in self.fields.keywords:
            return MATCH_NONE
        own = self._url_field(field) if field == "path" else self.fields.keywords[field]
        as_typed = "*{}*".format(value.replace("\\", "\\\\"))
        spellings: list[Json] = [{"wildcard": {own: {"value": as_typed, "case_insensitive": True}}}]
        if len(pattern := containing(value)) <= MAX_PATTERN:
            spellings.append({"regexp": {own: {"value": pattern, "case_insensitive": True}}})
        return any_of(spellings)

    def _url_field(self, filter_name: str) -> str:
        return _needed(self.fields.filtered_url, f"{filter_name}: needs a --url-field of the type keyword.")

    def _url_like(self, pattern: str, filter_name: str) -> Json:
        return {"regexp": {self._url_field(filter_name): {"value": pattern, "case_insensitive": True}}}


def by_ids(pairs: Iterable[tuple[str, ...]]) -> Json:
    """The documents that are each named by an index and an `_id`."""
    ids: dict[str, list[str]] = {}
    for index, own_id in pairs:
        ids.setdefault(index, []).append(own_id)
    return any_of(
        [{"bool": {"filter": [{"term": {"_index": index}}, any_term("_id", own)]}} for index, own in ids.items()]
    )


def _needed(field: str, message: str) -> str:
    if not field:
        raise UsageError(message)
    return field
