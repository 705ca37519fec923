"""Turns a query's operators into OpenSearch's own language. The user's text only ever becomes a value in it."""

from collections.abc import Callable, Sequence
from itertools import count

from repository.index.opensearch.cluster import Json
from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query

Leaf = Phrase | Filter | OneOf | Dates
LeafTranslator = Callable[[Leaf, bool], Json]
"""Its second argument says whether the leaf is optional: within a `Maybe`, where it only adds to scores."""

MATCH_ALL: Json = {"match_all": {}}
MATCH_NONE: Json = {"match_none": {}}
ALL_EXPANSIONS = 1_000_000
"""A prefix at the end of a phrase would otherwise stand for its first 50 words only."""
_MAX_TERMS = 65_536  # in one `terms` query


def translate(query: Query, leaf: LeafTranslator, max_optional: int = 0) -> Json:
    """Keeps only the first `max_optional` of the query's `Maybe` parts, which change its scores but not its matches."""
    seen = count()
    return _translated(query, leaf, False, lambda: next(seen) < max_optional)


def count_optional(query: Query) -> int:
    """How many `Maybe` parts the query has."""
    match query:
        case And(parts) | Or(parts):
            return sum(map(count_optional, parts))
        case Not(part) | Maybe(part):
            return count_optional(part) + isinstance(query, Maybe)
    return 0


def any_of(parts: Sequence[Json]) -> Json:
    return {"bool": {"should": parts, "minimum_should_match": 1}} if parts else MATCH_NONE


def any_term(field: str, values: Sequence[str]) -> Json:
    starts = range(0, len(values), _MAX_TERMS)
    return any_of([{"terms": {field: list(values[start : start + _MAX_TERMS])}} for start in starts])


def _translated(query: Query, leaf: LeafTranslator, optional: bool, keeps_next: Callable[[], bool]) -> Json:
    match query:
        case Not(part):
            return {"bool": {"must_not": _translated(part, leaf, optional, keeps_next)}}
        case And(parts):
            required = [_translated(part, leaf, optional, keeps_next) for part in parts if not isinstance(part, Maybe)]
            adding = [
                {"bool": {"must": _translated(part.part, leaf, True, keeps_next), "boost": part.weight}}
                for part in parts
                if isinstance(part, Maybe) and keeps_next()
            ]
            return {"bool": {"must": required, "should": adding, "filter": [] if required else MATCH_ALL}}
        case Or(parts):
            return any_of([_translated(part, leaf, optional, keeps_next) for part in parts])
        case Maybe():
            return _translated(And((query,)), leaf, optional, keeps_next)
        case Phrase():
            return leaf(query, optional)
    return {"bool": {"filter": leaf(query, optional)}}
