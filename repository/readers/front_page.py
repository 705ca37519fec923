"""Finds the title, the date and the DOI that a PDF prints on its first page."""

import re
import statistics
from datetime import date

from repository.readers.metadata import is_placeholder
from repository.readers.pdf_pages import Line
from repository.readers.pdf_text import mend

_SAME_SIZE = 0.12
_STANDS_OUT = 1.1
_MAX_TITLE = 250  # characters
_NOT_A_TITLE = re.compile(
    r"(?i)^\W*(?:\d\W*)?(?:abstract|introduction|summary|(?:table of )?contents|preface|"
    r"chapter \w+|(?:\w+ )?articles?)\W*$"
    r"|\b(?:journal of|proceedings of|transactions on|(?:technical|research) report|arxiv:|vol\. ?\d|volume \d)|@|://"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_NOTE_MARKS = " *∗†‡⋆"

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
_MONTH += r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
_DAY = r"(?:st|nd|rd|th)?(?: ?[-–] ?\d\d?)?"
_YEAR = r"(?P<year>19\d\d|20\d\d)\b"
_DATE = re.compile(rf"(?i)\b(?:(?:(?P<before>\d\d?){_DAY} )?{_MONTH}(?: (?P<after>\d\d?){_DAY})?,? )?{_YEAR}")
_VENUE = re.compile(
    r"(?i)\b(?:proc(?:\.|eedings)|conference|symposium|workshop|journal|transactions|vol(?:\.|ume)|report|arxiv|"
    r"publi(?:shed|cation)|appear(?:s|ed)? in|pp\.|no\. ?\d)|['’]\d\d\b|\d+ ?[-–] ?\d+, \d{4}|\d{4}\)[ ,]+\d+"
)
_COPYRIGHT = re.compile(r"(?i)©|copyright|\d{4} (?:IEEE|ACM)\b|^\W*c\W* ?\d{4} ")
_LABEL = re.compile(r"(?i)\W*(?:(?:date|dated|version|draft|revised|updated|issued|of|last|on|\w+day)\W*)*")
_DOI = re.compile(r"(?i)\bdoi(?:\.org/|:? ?)(10\.\d{4,9}/\S*\w)")
_EDGE_LINES = 3


def choose_title(stated: str, lines: list[Line], opening: str) -> str:
    """The metadata's title where the opening pages bear it out, and else the print that stands out most."""
    printed = printed_title(lines)
    if is_placeholder(stated):
        return printed
    words, squeezed = _WORD.findall(stated.lower()), "".join(opening.lower().split())
    is_borne_out = len(words) > 1 and sum(word in squeezed for word in words) >= 0.8 * len(words)
    adds_a_source = stated.lower().startswith(f"{printed.lower()} - ")
    is_cut_short = printed.lower().startswith(stated.lower()) and len(printed) > len(stated) + 2
    if printed and (not is_borne_out or adds_a_source or is_cut_short or _NOT_A_TITLE.search(stated)):
        return printed
    return stated


def printed_title(lines: list[Line]) -> str:
    """The tallest run of lines that reads like a title, if it is taller than the page's usual print."""
    upright = [line for line in lines if line.height and _WORD.search(line.text)]
    runs: list[list[Line]] = []
    for line in upright:
        if _NOT_A_TITLE.search(line.text):
            runs.append([])
        elif runs and runs[-1] and _continues(runs[-1], line):
            runs[-1].append(line)
        else:
            runs.append([line])
    titles = [(run[0].height, _as_title(run)) for run in runs if run]
    titles = [(height, title) for height, title in titles if 4 <= len(title) <= _MAX_TITLE]
    if not titles:
        return ""
    tallest = max(height for height, _ in titles)
    usual = min(statistics.median_low(line.height for line in upright), upright[-1].height)
    is_cover = len(upright) <= 3 and len(runs) > 1
    if tallest < _STANDS_OUT * usual and not is_cover:  # a typewriter has only its capitals
        return next((title for _, title in titles[:2] if title.isupper() and title.count(" ") > 1), "")
    # A logo or a journal's short name may be taller still.
    return max(titles, key=lambda found: round(found[0] / tallest * (1 if " " in found[1] else 0.7), 1))[1]


def _continues(run: list[Line], line: Line) -> bool:
    leaves_capitals = run[-1].text.isupper() != line.text.isupper() and not run[-1].text.rstrip().endswith(":")
    is_acronym = " " not in run[-1].text.strip() or " " not in line.text.strip()
    return abs(line.height / run[0].height - 1) < _SAME_SIZE and (is_acronym or not leaves_capitals)


def _as_title(run: list[Line]) -> str:
    title = " ".join(mend(["\n".join(line.text.strip() for line in run)])[0].split())
    return re.sub(r"(?<=[a-z]{3})1$", "", title.rstrip(_NOTE_MARKS).lstrip(": "))


def printed_date(page: str, created: str) -> str:
    """The date of publication on a first page: one that stands alone, or else beside a venue or a copyright sign.

    `created`, the day on which the file was made, fills in the month and day where it agrees with the rest.
    """
    lines = page.split("\n")
    ranked = []
    for number, line in enumerate(lines):
        for found in _DATE.finditer(line[:200]):
            rest = line[: found.start()] + line[found.end() :]
            is_prose = sum(word.islower() for word in rest.split()) > max(4, len(rest.split()) / 2)
            at_edge = number < _EDGE_LINES or number >= len(lines) - _EDGE_LINES
            if found["month"] and _LABEL.fullmatch(rest[:40]):
                ranked.append((0, number, found))
            elif _VENUE.search(line) and not is_prose and (found["month"] or at_edge):
                ranked.append((1 if found["month"] else 2, number, found))
            elif _COPYRIGHT.search(line):
                ranked.append((3, number, found))
    for _, _, found in sorted(ranked, key=lambda candidate: candidate[:2]):
        month = _MONTHS.index(found["month"][:3].lower()) + 1 if found["month"] else 0
        day = int(found["before"] or found["after"] or 0)
        try:
            stated = date(int(found["year"]), month or 1, day or 1).isoformat()
        except ValueError:
            continue
        return created if not day and created.startswith(stated[: 7 if month else 4]) else stated
    return ""


def printed_doi(page: str) -> str:
    return found[1] if (found := _DOI.search(page)) else ""
