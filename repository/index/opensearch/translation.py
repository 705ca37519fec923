"""Turns a query into OpenSearch's own language. The user's text only ever becomes a value in it."""

import re
from collections.abc import Callable
from typing import Any

from repository.queries import And, Dates, Filter, Maybe, Not, OneOf, Or, Phrase, Query, plain_value

ALL_ENDINGS = 1_000_000
"""A prefix at the end of a phrase would otherwise stand for its first 50 words only."""


def translate(query: Query, leaf: Callable[[Phrase | Filter | Dates], dict[str, Any]]) -> dict[str, Any]:
    match query:
        case Not(part):
            return {"bool": {"must_not": translate(part, leaf)}}
        case And(parts):
            return {"bool": {"must": [translate(part, leaf) for part in parts], "filter": {"match_all": {}}}}
        case Or(parts):
            return any_of([translate(part, leaf) for part in parts])
        case Maybe(part, weight):
            return {"bool": {"should": translate(part, leaf), "filter": {"match_all": {}}, "boost": weight}}
        case OneOf(field, values):
            return {"bool": {"filter": {"terms": {field: list(values)}}}}
        case Phrase():
            return leaf(query)
    return {"bool": {"filter": leaf(query)}}


def any_of(parts: list[dict[str, Any]]) -> dict[str, Any]:
    return {"bool": {"should": parts, "minimum_should_match": 1}} if parts else {"match_none": {}}


def path_pattern(condition: Filter) -> str:
    return f"*{re.sub(r'[*]+', '*', plain_value(condition.value))}*"
