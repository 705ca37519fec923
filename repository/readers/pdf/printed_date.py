"""Finds the date of publication that a PDF prints, among the other dates on its first page."""

import re
from datetime import date

from repository.readers.dates import MONTH, MONTHS, iso_date

_DAY = r"(?:st|nd|rd|th|er|\.)?(?: ?[-–] ?\d\d?)?"
_YEAR = r"(?P<year>19\d\d|20\d\d)\b"
_DATE = re.compile(
    rf"(?i)\b(?:(?:(?P<before>\d\d?){_DAY} (?:de |d['’]|of )?)?(?P<month>{MONTH})\.?"
    rf"(?: (?P<after>\d\d?){_DAY}| del?)?,? )?{_YEAR}"
)
# A letter's date, alone or after a label or a town.
_IN_DIGITS = re.compile(
    r"(?:(?i:dated?|datum|fecha|data|issued|\w+ date) ?:? |[A-Z][^\W\d]+, (?:den |le )?)?"
    r"(\d\d?[-./]\d\d?[-./](?:19|20)\d\d|(?:19|20)\d\d-\d\d-\d\d)"
)
_VENUE = re.compile(
    r"(?i)\b(?:proc(?:\.|eedings)|conference|symposium|workshop|journal|transactions|vol(?:ume)?\b|report|arxiv|"
    r"publi(?:shed|cation)|appear(?:s|ed)? in|pp\.|no\. ?\d)|['’]\d\d\b|\d+ ?[-–] ?\d+, \d{4}|\d{4}\)[ ,]+\d+"
)
_COPYRIGHT = re.compile(r"(?i)©|copyright|\d{4} (?:IEEE|ACM)\b|^\W*c\W* ?\d{4} ")
_LABEL = re.compile(r"(?i)\W*(?:(?:date|dated|version|draft|revised|updated|issued|of|last|on|\w+day)\W*)*")
_EDGE_LINES = 3
_MAX_LINE = 200  # characters
_MAX_IMPRINT_WORDS = 6
_IMPRINT_RANK = 2
"""A date in digits yields only to one of this rank or a surer one."""


def printed_date(first_page: str, second_page: str, created: str) -> str:
    """YYYY-MM-DD, or empty. `created`, the day on which the file was made, completes a date that it agrees with."""
    lines, heads = first_page.split("\n"), second_page.split("\n")
    placed = [(line, min(number, len(lines) - 1 - number) < _EDGE_LINES) for number, line in enumerate(lines)]
    placed += [(line, True) for line in (heads[0], heads[-1])]  # a first page often goes without the running heads
    with_year = [(line, at_edge) for line, at_edge in placed if "19" in line or "20" in line]  # `_DATE` is slow
    candidates = [
        (_rank(found, at_edge), found) for line, at_edge in with_year for found in _DATE.finditer(line[:_MAX_LINE])
    ]
    ranked = sorted((each for each in candidates if each[0]), key=lambda each: each[0])
    in_digits = next(filter(None, (iso_date(found[1]) for found in map(_IN_DIGITS.fullmatch, lines) if found)), "")
    if in_digits and not (ranked and ranked[0][0] <= _IMPRINT_RANK):
        return in_digits
    for _, found in ranked:
        month = MONTHS.get((found["month"] or "").lower(), 0)
        day = int(found["before"] or found["after"] or 0)
        try:
            stated = date(int(found["year"]), month or 1, day or 1).isoformat()
        except ValueError:
            continue
        return created if not day and created.startswith(stated[: 7 if month else 4]) else stated
    return ""


def _rank(found: re.Match[str], at_edge: bool) -> int:
    """1 for the surest kind of date, and 0 for one that is only mentioned."""
    line = found.string
    rest = line[: found.start()] + line[found.end() :]
    words = rest.split()
    in_lower_case = sum(word.islower() and word.isalpha() for word in words)
    names_venue = bool(_VENUE.search(line)) and in_lower_case <= max(4, len(words) / 2)
    is_imprint = len(words) <= _MAX_IMPRINT_WORDS and in_lower_case <= at_edge * len(words) / 4 and ":" not in rest
    if found["month"] and _LABEL.fullmatch(rest[:40]) and not line.endswith("."):
        return 1
    if found["month"] and (names_venue or is_imprint):
        return 2 if at_edge else 3 if names_venue else 5
    if _COPYRIGHT.search(line) or (names_venue and at_edge):
        return 4
    return 6 if line.startswith("Proceedings of") else 0
