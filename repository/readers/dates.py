"""Reads dates as people and programs spell them."""

import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, timedelta

_MONTH_NAMES = (
    "january januar jänner janvier enero gener gennaio janeiro januari",
    "february februar février febrero febrer febbraio fevereiro februari",
    "march märz mars marzo març março maart",
    "april avril abril aprile",
    "may mai mayo maig maggio maio mei",
    "june juni juin junio juny giugno junho",
    "july juli juillet julio juliol luglio julho",
    "august août agosto agost augustus",
    "september sept septembre septiembre setembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre desembre dicembre dezembro",
)
MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in (names[:3], *names.split())}
"""By their names in English, German, French, Spanish, Catalan, Italian, Portuguese and Dutch."""
MONTH = rf"(?:{'|'.join(sorted(MONTHS, key=len, reverse=True))})\b"
_DAY_SECONDS = 86_400
_YEAR_FIRST = re.compile(r"(\d{4})(?:([-/.]?)(\d\d)\2(\d\d)|[-/.](\d\d?)[-/.](\d\d?))(?!\d)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d)(?!\d)")
_NAMED = re.compile(
    rf"(?:\b(\d\d?)(?:st|nd|rd|th|er)?[-. ]+(?:de |d'|of )?)?\b({MONTH})\.?(?: del?)?,?[- ]+"
    r"(?(1)|(\d\d?)(?:st|nd|rd|th)?,? +)(\d{4}|\d\d)\b"
)
_PARTIAL = re.compile(
    rf"(?:(?P<before>{MONTH})\.?,? +)?(?P<year>1[4-9]\d\d|2[01]\d\d)"
    rf"(?:\.0|/*|[-/](?P<month>\d\d?)/*| +(?P<after>{MONTH})\.?(?: +(?P<day>\d\d?))?(?:[-/].*)?"
    r"|(?:///| +)[a-z].*)"
)


def iso_date(spelling: str, day_first: bool | None = None) -> str:
    """YYYY-MM-DD, or empty where it is no date, or one such as 01/02/2024 whose order is not known."""
    spelling = spelling.strip().lower()[:80]
    try:
        if re.fullmatch(r"1\d{9}(\d{3}|\.\d+)?", spelling):  # Unix time, in seconds or milliseconds
            return datetime.fromtimestamp(int(spelling[:10]), UTC).date().isoformat()
        if re.fullmatch(r"[2-5]\d{4}(\.\d+)?", spelling):  # a spreadsheet's count of days
            return (date(1899, 12, 30) + timedelta(int(spelling[:5]))).isoformat()
        if found := _YEAR_FIRST.match(spelling):
            return date(int(found[1]), int(found[3] or found[5]), int(found[4] or found[6])).isoformat()
        if found := _NAMED.search(spelling):
            return date(_year(found[4]), MONTHS[found[2]], int(found[1] or found[3])).isoformat()
        if found := _YEAR_LAST.match(spelling):
            if (order := is_day_first([spelling])) is None:
                order = True if int(found[1]) == int(found[3]) else day_first
            if order is not None:
                day, month = (found[1], found[3]) if order else (found[3], found[1])
                return date(_year(found[4]), int(month), int(day)).isoformat()
    except ValueError:
        pass
    return ""


def publication_date(spelling: str, day_first: bool | None = None) -> str:
    """As `iso_date`, but a year or a month will do, and stands for its first day: "2009 Mar" is 2009-03-01."""
    if not spelling:
        return ""
    if found := _PARTIAL.fullmatch(spelling.strip().lower()[:80]):
        name = found["before"] or found["after"]
        month = MONTHS[name] if name else int(found["month"] or 1)
        return iso_date(f"{found['year']}-{month}-{found['day'] or 1}") or f"{int(found['year'])}-01-01"
    return iso_date(spelling, day_first)


def day_of(timestamp: float) -> str:
    """Empty for the start of 1970, which stands for no date, and for what is out of range."""
    try:
        return date.fromtimestamp(timestamp).isoformat() if timestamp > _DAY_SECONDS else ""
    except (ValueError, OverflowError, OSError):
        return ""


def is_ambiguous(spelling: str) -> bool:
    """Whether it is a date only once the order of day and month is known."""
    return bool(_YEAR_LAST.match(spelling) and not iso_date(spelling) and iso_date(spelling, day_first=True))


def is_day_first(spellings: Iterable[str]) -> bool | None:
    """The order of day and month in some dates, if they show it and agree."""
    dates = [found for spelling in spellings if (found := _YEAR_LAST.match(spelling.strip()))]
    day_first = any(int(found[1]) > 12 or found[2] == "." for found in dates)
    month_first = any(int(found[3]) > 12 for found in dates)
    return None if day_first == month_first else day_first


def _year(digits: str) -> int:
    year = int(digits)
    return year if len(digits) == 4 else year + (1900 if year > 68 else 2000)
