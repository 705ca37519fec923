"""Reads and writes the `field:value` filters that need no look at the collection."""

import calendar
import re
from datetime import date, timedelta

from repository.errors import UsageError
from repository.queries import Dates, Filter, OneOf, Query
from search.query.lexer import QUOTES, lexemes

TITLE_FIELDS = ("title", "subject")
DATE_FIELDS = ("date", "year", "month", "after", "before")
WHOLE_VALUE_FIELDS = ("type", "lang")
"""Those whose values are always compared whole, once they have been put in their usual form."""
COMMON_FIELDS = (*TITLE_FIELDS, *DATE_FIELDS, *WHOLE_VALUE_FIELDS, "path", "site")
ANY_DATE = Dates(date.min.isoformat(), date.max.isoformat())

_DAY = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?")


def filter_text(field: str, value: str, *, exact: bool = False) -> str:
    """A filter as it is typed, for any value."""
    if not re.fullmatch(rf"[^\s(){QUOTES}=:/][^\s(){QUOTES}]*|/[^\s(){QUOTES}/][^\s(){QUOTES}]*", value):
        value = '"' + re.sub(f"[{QUOTES}]", r"\g<0>\g<0>", value) + '"'
    return f"{field}:{'=' * exact}{value}"


def asks_for_marks(text: str) -> bool:
    """Whether a query picks documents by `tag:`, and does not merely leave some out by it."""
    found = lexemes(text, "tag".__eq__, typing=False)
    before = ["", *(lexeme.value for lexeme in found)]
    return any(
        each.field and not each.excluded and word not in ("NOT", "ANDNOT")
        for word, each in zip(before, found, strict=False)
    )


def make_filter(field: str, value: str, exact: bool) -> Query:
    """Raises UsageError for a value that the field cannot have."""
    if field in DATE_FIELDS:
        return _dates(field, value)
    if field == "type":
        from repository.readers.registry import TYPE_ALIASES

        value = value.lower().lstrip(".")
        value = TYPE_ALIASES.get(value, value)
    elif field == "lang":
        value = re.split("[-_]", value.lower())[0]
        if not re.fullmatch("[a-z]{2,3}", value):
            raise UsageError("lang: takes a language's code, such as en, es or ca.")
    elif exact:
        return OneOf(field, (value,))
    elif field == "site":
        value = value.lower().split("://")[-1].removeprefix("*").strip("./")
    return Filter(field, value)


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
