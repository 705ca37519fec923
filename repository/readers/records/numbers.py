"""Reads numbers as spreadsheets spell them: either decimal mark, thousands, currency, percentages."""

import re
import unicodedata
from typing import NamedTuple

_MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.d.", "n/d", "<na>", "nan", "null", "none", "nil", "missing", "unknown", "\\n"}
    | {"?", "-", "--", "\u2013", "\u2014", ".", "..", "...", "…", ":"}
)
_ERROR = re.compile(r"#[^\W\d][^#]*[!?]|#n/?[adv]|[-+]?inf(inity)?")  # #DIV/0!, #N/A, and what R writes for 1/0
_CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₩₽₺¢]|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|BRL|MXN|kr\.?|zł|Kč)"
_NUMBER = re.compile(
    rf"(?P<open>\()? ?(?P<sign>[-+])? ?{_CURRENCY}? ?(?P<inner>[-(])? ?(?P<digits>[.,]?\d(?:[\d.,' ]*\d)?\.?)"
    rf"(?P<exponent>[eE][-+]?\d+)? ?(?P<percent>%)?{_CURRENCY}?(?P<after>-)?(?P<close>\))?"
)
_LOOKALIKES = str.maketrans("\u2212\u2013’", "--'")
_WITH_MARK = {
    mark: re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:(?:[{group}' ]\d{{3}})+|(?:,\d\d)+,\d{{3}}))(?:[{mark}]\d*)?")
    for mark, group in (".,", ",.")
}


class Number(NamedTuple):
    """A cell's value if its decimal mark is a point, and if it is a comma. None where that cannot be."""

    with_point: float | None
    with_comma: float | None


def is_missing(cell: str) -> bool:
    folded = cell.lower()
    return folded in _MISSING or bool(_ERROR.fullmatch(folded))


def number(cell: str) -> Number | None:
    """Parses a cell, or gives None if it is no number."""
    unwrapped = cell.removeprefix("'").removeprefix("=").strip('"')  # how a sheet keeps a number as typed
    found = (
        _NUMBER.fullmatch(unicodedata.normalize("NFKC", unwrapped).translate(_LOOKALIKES)) if len(cell) < 80 else None
    )
    if not found or bool(found["close"]) != bool(found["open"] or found["inner"] == "("):
        return None
    negative = "-" in (found["sign"], found["inner"], found["after"]) or found["close"]
    scale = (-1 if negative else 1) / (100 if found["percent"] else 1)

    def value(mark: str) -> float | None:
        if not _WITH_MARK[mark].fullmatch(found["digits"]):
            return None
        digits = re.sub(rf"[^\d{mark}]", "", found["digits"]).replace(mark, ".")
        return scale * float(digits + (found["exponent"] or ""))

    both = Number(value("."), value(","))
    return None if both == (None, None) else both
