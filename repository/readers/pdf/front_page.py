"""Finds the title, the authors and the DOI that a PDF prints on its first page."""

import re
import statistics

from repository.readers.metadata import is_placeholder
from repository.readers.pdf.pdf_pages import Line
from repository.readers.pdf.pdf_text import mend

_SAME_SIZE, _SAME_SIZE_AS_NAME = 0.13, 0.05
_SAME_WORDS = 0.6
_LONG_PHRASE = 4  # words
_STANDS_OUT = 1.1
_LOGO = 3  # times the tallest phrase, for a single word
_MAX_TITLE = 250  # characters
_NOT_A_TITLE = re.compile(
    r"(?i)^\W*(?:\d\W*)?(?:abstract|introduction|summary|(?:table of )?contents|preface|"
    r"chapter \w+|(?:\w+ )?articles?)\W*$"
    r"|\b(?:journal of|proceedings of|transactions on|(?:technical|research) report|arxiv:|vol\. ?\d|volume \d)|@|://"
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_OPENING = re.compile(r"(?i)(?:1\.? )?(?:abstract|introduction)")
_NAME = re.compile(r"(?:[A-Z][\w.-]+,? ?){2,3}")
_NOTE_MARK = re.compile(r" ?[∗†‡⋆]+(?: (?=:))?| ?\*$|(?<=[a-z]{4})[12]\b")

_DOI = re.compile(r"(?i)\bdoi(?:\.org/|:? ?)(10\.\d{4,9}/\S*\w)")


def choose_title(stated: str, lines: list[Line], page: str) -> str:
    """The print that stands out most, unless the metadata's title is that same one, or a long phrase on the page."""
    printed, stated = _printed_title(lines), re.sub(r"^\[[^]]*\] ", "", stated)
    if is_placeholder(stated):
        return printed or _first_line_title(lines)
    if not printed:
        return stated
    words, printed_words = _WORD.findall(stated.lower()), _WORD.findall(printed.lower())
    is_same = len(set(words) & set(printed_words)) >= _SAME_WORDS * len(set(words + printed_words))
    is_on_page = len(words) >= _LONG_PHRASE and "".join(words) in "".join(_WORD.findall(page.lower()))
    is_cut_short = printed.lower().startswith(stated.lower()) and len(printed_words) > len(words)
    return stated if (is_same or is_on_page) and not is_cut_short and not _NOT_A_TITLE.search(stated) else printed


def _first_line_title(lines: list[Line]) -> str:
    """For a paper that is all in one size: a first line of capitalised words, soon before its opening section."""
    words = lines[0].text.split() if lines else []
    is_capitalised = len(words) > 2 and all(word[0].isupper() for word in words if len(word) > 4)
    opens = any(_OPENING.fullmatch(line.text.strip()) for line in lines[1:8])
    return _as_title(lines[:1]) if is_capitalised and opens and not _NOT_A_TITLE.search(lines[0].text) else ""


def _printed_title(lines: list[Line]) -> str:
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
    titles = [(max(line.height for line in run), _as_title(run)) for run in runs if run]
    titles = [(height, title) for height, title in titles if 4 <= len(title) <= _MAX_TITLE]
    if not titles:
        return ""
    phrases = [(height, title) for height, title in titles if " " in title]
    if phrases and max(titles)[0] > _LOGO * max(phrases)[0]:
        titles = phrases
    tallest = max(height for height, _ in titles)
    usual = min(statistics.median_low(line.height for line in upright), upright[-1].height)
    is_cover = len(upright) <= 3 and len(runs) > 1
    if tallest < _STANDS_OUT * usual and not is_cover:  # a typewriter has only its capitals
        return next((title for _, title in titles[:2] if title.isupper() and title.count(" ") > 1), "")
    # A single word, such as a journal's short name, has to win clearly.
    return max(titles, key=lambda found: round(found[0] / tallest * (1 if " " in found[1] else 0.7), 1))[1]


def _continues(run: list[Line], line: Line) -> bool:
    leaves_capitals = run[-1].text.isupper() != line.text.isupper() and not run[-1].text.rstrip().endswith(":")
    is_acronym = " " not in run[-1].text.strip() or " " not in line.text.strip()
    tolerance = _SAME_SIZE_AS_NAME if _NAME.fullmatch(line.text.strip()) else _SAME_SIZE
    return abs(line.height / run[-1].height - 1) < tolerance and (is_acronym or not leaves_capitals)


def _as_title(run: list[Line]) -> str:
    title = " ".join(mend(["\n".join(line.text.strip() for line in run)])[0].split())
    return _NOTE_MARK.sub("", title).strip(": ")


def printed_authors(stated: list[str], page: str) -> list[str]:
    """Those of the metadata's authors whom a paper names. The others are its typesetter, or a computer's account."""
    printed = set(_WORD.findall(page.lower()))
    return [name for name in stated if " " in name and printed.issuperset(_WORD.findall(name.lower())[-1:])]


def printed_doi(page: str) -> str:
    return found[1] if (found := _DOI.search(page)) else ""
