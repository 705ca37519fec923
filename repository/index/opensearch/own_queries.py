"""Translates phrases and filters for an index that alphacut created."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from repository.analysis.languages import stems
from repository.analysis.stop_words import stop_words
from repository.index.opensearch.cluster import Json
from repository.index.opensearch.schema import SPLITTING_ANALYSER
from repository.index.opensearch.terms import FORM, SHORT_WORD, STEM, Tags, abbreviated, plain_term, value_term
from repository.index.opensearch.translation import ALL_EXPANSIONS, Leaf, any_of, any_term
from repository.queries import Dates, Filter, OneOf, Phrase

_BODY, _CONTENT, _ANY_ZONE = slice(1), slice(2), slice(None)
"""Which of the `Tags` count."""
_BOILERPLATE_WEIGHT, _QUOTED_WEIGHT = 0.05, 0.5
_TITLE_BONUS = 0.3
_STOP_WORD_WEIGHT = 0.1


@dataclass(frozen=True)
class _Position:
    """The words of which one must stand at a place in a phrase."""

    words: Iterable[str]
    tags: Tags


@dataclass(frozen=True)
class OwnQueries:
    """A `translation.LeafTranslator`."""

    languages: Sequence[str]
    """Those of the index's documents, commonest first."""
    long_words: Callable[[str], Iterable[str]]
    """Looks up the index's long words that start with a prefix."""

    def __call__(self, leaf: Leaf, optional: bool) -> Json:
        match leaf:
            case Phrase(words, prefix=True):
                start = words[-1]
                ends = [start] if len(start) <= SHORT_WORD else map(abbreviated, self.long_words(start))
                return any_of([self._phrase(leaf, words[:-1], [_Position([end], FORM)]) for end in ends])
            case Phrase(words):
                return self._phrase(leaf, words, [])
            case OneOf("key", keys):
                return any_term("key", keys)
            case OneOf(field, values):
                return any_term("values", [value_term(field, value) for value in values])
            case Dates(first, last):
                return {"range": {"values": {"gte": value_term("date", first), "lte": value_term("date", last)}}}
        return _filter(leaf)

    def _phrase(self, phrase: Phrase, whole: Sequence[str], prefix: list[_Position]) -> Json:
        """Each document is asked for the stems that the whole words have in its own language.

        Any hit earns a little. One outside boilerplate earns more, one in the body more again, and a title a bonus.
        """
        field, tags = "in_title" if phrase.in_title else "anywhere", FORM if phrase.as_typed else STEM
        languages_by_terms: dict[tuple[str, ...], list[str]] = {}
        for language in self.languages:
            terms = whole if phrase.as_typed else stems(list(whole), language)
            languages_by_terms.setdefault(tuple(map(abbreviated, terms)), []).append(language)

        required, zones = [], _CONTENT if phrase.in_content else _ANY_ZONE
        for terms, languages in languages_by_terms.items():
            positions = [_Position([term], tags) for term in terms] + prefix
            hit = _in_a_row(field, positions, phrase.prefix, zones, _BOILERPLATE_WEIGHT)
            in_language = {"terms": {"language": languages}} if len(languages_by_terms) > 1 else []
            required.append({"bool": {"must": hit, "filter": in_language}})
        if not required:
            return any_of([])

        # These only add to scores, so one clause serves all languages: the cluster takes 1,024 in a query.
        positions = [_Position(sorted(set(terms)), tags) for terms in zip(*languages_by_terms, strict=True)] + prefix
        bonuses = [
            _in_a_row(field, positions, phrase.prefix, _CONTENT, _QUOTED_WEIGHT - _BOILERPLATE_WEIGHT),
            _in_a_row(field, positions, phrase.prefix, _BODY, 1 - _QUOTED_WEIGHT),
        ]
        if not phrase.in_title:
            bonuses.append(_in_a_row("in_title", positions, phrase.prefix, _BODY, _TITLE_BONUS))
        if phrase.prefix and not whole:  # the cluster scores all hits of a lone prefix alike, but it may be a word
            bonuses.append(_in_a_row(field, positions, False, _BODY, 1))
        is_stop_word = not phrase.prefix and stop_words(self.languages[0]).issuperset(whole)
        return {
            "bool": {"must": any_of(required), "should": bonuses, "boost": _STOP_WORD_WEIGHT if is_stop_word else 1}
        }


def _in_a_row(field: str, positions: list[_Position], prefix: bool, zones: slice, boost: float) -> Json:
    """The first word must lie in one of the zones. With `prefix`, the last is a word's start."""
    terms = [
        [tag + word for word in position.words for tag in position.tags[_ANY_ZONE if at else zones]]
        for at, position in enumerate(positions)
    ]
    if prefix and len(terms) == 1:
        return any_of([{"prefix": {field: {"value": term, "boost": boost}}} for term in terms[0]])
    options = {"query": " ".join(map("".join, terms)), "analyzer": SPLITTING_ANALYSER, "boost": boost}
    if prefix:
        return {"match_phrase_prefix": {field: {**options, "max_expansions": ALL_EXPANSIONS}}}
    return {"match_phrase": {field: options}}


def _filter(condition: Filter) -> Json:
    """As `Filter.holds` decides it."""
    field, value = condition.field, condition.value
    if field == "site":
        return {"prefix": {"sites": value if "/" in value else f"{value}/"}}
    if field in ("type", "lang"):
        return {"term": {"values": {"value": value_term(field, value), "case_insensitive": True}}}
    return {"wildcard": {"plain_values": re.sub(r"\*+", "*", plain_term(field, f"*{value}*"))}}
