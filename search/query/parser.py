"""Parses what the user types into a query."""

import calendar
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from repository.analysis.tokens import folded_words
from repository.errors import UsageError
from repository.queries import EVERYTHING, And, Dates, Filter, Not, Or, Phrase, Query

MAX_CHARACTERS = 10_000
MAX_NESTING = 50

_FILTERS: dict[str, Literal["path", "site", "type", "lang"]] = {
    "path": "path",
    "site": "site",
    "type": "type",
    "lang": "lang",
}
_TYPES = {"txt": "text", "md": "markdown", "htm": "html", "eml": "email", "mbox": "email", "mail": "email"}
_OPERATORS = ("AND", "OR", "NOT", "ANDNOT")
_QUOTES = '"“”„'
_TOKEN = re.compile(
    rf"""(?P<minus>-(?=[\w({_QUOTES}]))?
    (?:(?P<field>title|path|site|type|lang|date|after|before):(?!:))?
    (?: [{_QUOTES}](?P<quoted>[^{_QUOTES}]*)(?P<closed>[{_QUOTES}]\*?)?
      | (?P<word>(?:[^\s(){_QUOTES}]|\(\))+)
      | (?P<bracket>[()])
      | (?(field)|(?!)))""",
    re.VERBOSE | re.IGNORECASE,
)
_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


def parse(text: str, *, prefix_last: bool = False) -> Query:
    """The query that the text stands for. Raises UsageError, which names the fault.

    `prefix_last` is for text that is still being typed: its last word also matches as a prefix, and whatever is
    unfinished at its end is left out or closed.
    """
    if len(text) > MAX_CHARACTERS:
        raise UsageError(f"The query has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}.")
    parser = _Parser(list(_TOKEN.finditer(text)), prefix_last)
    query = parser.either(in_title=False, depth=0)
    if parser.ahead():
        raise UsageError("The query has a ) that closes no bracket.")
    if query is None and text.strip() and not prefix_last:
        raise UsageError("The query has no word to look for: punctuation is not indexed.")
    return query or EVERYTHING


def loose(text: str) -> Query:
    """Like `parse`, for text that was written for another engine: where it is malformed, just its words."""
    with suppress(UsageError):
        return parse(text)
    return And(tuple(Phrase((word,)) for word in folded_words(text[:MAX_CHARACTERS])))


def wanted_phrases(query: Query, wanted: bool = True) -> list[Phrase]:
    """The phrases that a match may hold, each once: those that no NOT rules out."""
    match query:
        case Phrase() if wanted:
            return [query]
        case Not(part):
            return wanted_phrases(part, not wanted)
        case And(parts) | Or(parts):
            return list(dict.fromkeys(phrase for part in parts for phrase in wanted_phrases(part, wanted)))
    return []


def respelled(text: str, spellings: dict[str, str]) -> str:
    """The text of a query with some folded words replaced, and its operators and filters as they were."""

    def word(found: re.Match[str]) -> str:
        return spellings.get("".join(folded_words(found[0])), found[0])

    def token(found: re.Match[str]) -> str:
        field = found["field"] or ""
        if found[0] in _OPERATORS or field.lower() not in ("", "title"):
            return found[0]
        start = found.end("field") - found.start() if field else 0
        return found[0][:start] + re.sub(r"[^\W_]+", word, found[0][start:])

    return _TOKEN.sub(token, text)


@dataclass
class _Parser:
    """NOT binds tightest, then AND, then OR. Each rule gives None for text that holds no word."""

    tokens: list[re.Match[str]]
    typing: bool
    position: int = 0

    def ahead(self) -> str:
        return self.tokens[self.position][0] if self.position < len(self.tokens) else ""

    def either(self, in_title: bool, depth: int) -> Query | None:
        parts = [self._all(in_title, depth)]
        while self.ahead() == "OR":
            self._operator(parts[-1] is not None)
            parts.append(self._all(in_title, depth))
        return _joined(Or, parts)

    def _all(self, in_title: bool, depth: int) -> Query | None:
        parts: list[Query | None] = []
        while self.ahead() not in ("", ")", "OR"):
            negated = self.ahead() == "ANDNOT"
            if self.ahead() in ("AND", "ANDNOT"):
                self._operator(bool(parts))
            while self.ahead() == "NOT":
                self._operator(True)
                negated = not negated
            if self.ahead():
                negated ^= bool(self.tokens[self.position]["minus"])
                part = self._one(in_title, depth, negated)
                parts.append(Not(part) if part and negated else part)
        return _joined(And, parts)

    def _operator(self, has_left: bool) -> None:
        name = self.ahead()
        self.position += 1
        advice = f'To look for the word itself, write "{name}" in quotes.'
        if not has_left and not (self.typing and not self.ahead()):
            raise UsageError(f"{name} needs a word before it. {advice}")
        if self.ahead() in (")", "AND", "OR", "ANDNOT") or not (self.ahead() or self.typing):
            raise UsageError(f"{name} needs a word after it. {advice}")

    def _one(self, in_title: bool, depth: int, negated: bool) -> Query | None:
        token = self.tokens[self.position]
        self.position += 1
        field = (token["field"] or "").lower()
        in_title |= field == "title"
        if token["bracket"] == "(" and field in ("", "title"):
            return self._bracketed(in_title, depth + 1)
        unfinished = self.typing and token.end() == len(token.string) and not token["closed"]
        if token["quoted"] is not None and not token["closed"] and not self.typing:
            raise UsageError('The query has a " that is never closed.')
        value = (token["word"] or token["quoted"] or "").strip()
        try:
            if field and not value:
                raise UsageError(f"{field}: needs a value straight after the colon.")
            if field not in ("", "title"):
                return _filter(field, value)
            return _phrase(value, token, in_title, unfinished and not negated)
        except UsageError:
            if unfinished:
                return None
            raise

    def _bracketed(self, in_title: bool, depth: int) -> Query | None:
        if depth > MAX_NESTING:
            raise UsageError(f"The query nests brackets more than {MAX_NESTING} deep.")
        inside = self.either(in_title, depth)
        if not self.ahead() and not self.typing:
            raise UsageError("The query has a ( that is never closed.")
        self.position += 1
        return inside


def _joined(kind: type[And] | type[Or], parts: list[Query | None]) -> Query | None:
    kept = tuple(dict.fromkeys(part for part in parts if part))
    return kind(kept) if len(kept) > 1 else next(iter(kept), None)


def _phrase(value: str, token: re.Match[str], in_title: bool, growing: bool) -> Query | None:
    words = tuple(folded_words(value))
    if token["word"] and "*" in value and ("*" in value.rstrip("*") or not words):
        raise UsageError("A * goes only at the end of a word, as in lock*. An empty query matches everything.")
    if not words:
        return None
    phrase = Phrase(words, value.endswith("*") or (token["closed"] or "").endswith("*"), in_title)
    # One letter starts too many words to say anything, unless it continues a phrase.
    if growing and token[0][-1].isalnum() and len("".join(words)) > 1:
        return Or((phrase, Phrase(words, True, in_title)))
    return phrase


def _filter(field: str, value: str) -> Query:
    if field not in _FILTERS:
        return _dates(field, value)
    if field == "type":
        value = value.lower().lstrip(".")
        value = _TYPES.get(value, value)
    elif field == "site":
        value = value.lower().split("://")[-1].removeprefix("*").strip("./")
    elif field == "lang":
        value = re.split("[-_]", value.lower())[0]
        if not re.fullmatch("[a-z]{2,3}", value):
            raise UsageError("lang: takes a language's code, such as en, es or ca.")
    return Filter(_FILTERS[field], value)


def _dates(field: str, value: str) -> Dates:
    relation = {"after": ">", "before": "<"}.get(field) or value[: len(value) - len(value.lstrip("<>="))]
    start, dots, end = value.removeprefix(relation).partition("..")
    try:
        first = _span(start)[0] if start or not end else date.min
        last = _span(end)[1] if end else date.max if dots else _span(start)[1]
        match relation:
            case ">":
                first, last = last + timedelta(1), date.max
            case "<":
                first, last = date.min, first - timedelta(1)
            case ">=":
                last = date.max
            case "<=":
                first = date.min
    except (ValueError, OverflowError):
        raise UsageError(f"{field}:{value} is no date. Write it as 2024, 2024-03 or 2024-03-15.") from None
    if first > last:
        raise UsageError(f"{field}:{value} ends before it starts.")
    return Dates(first.isoformat(), last.isoformat())


def _span(text: str) -> tuple[date, date]:
    """The first and last day of a year, a month or a day."""
    if not (found := _DAY.fullmatch(text)):
        raise ValueError(text)
    year, month, day = found.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    last_month = int(month or 12)
    return first, date(first.year, last_month, int(day or calendar.monthrange(first.year, last_month)[1]))
