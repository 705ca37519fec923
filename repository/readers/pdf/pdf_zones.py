"""Marks the headings of a PDF's text, and its boilerplate: running heads, authors, notices and references."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from repository.documents import PAGE_BREAK, Zone

_EDGE_LINES = 2
_MIN_RUNNING_PAGES = 3
_MAX_RUNNING_HEAD = 200  # characters
_MAX_FRONT_LINES = 60
_MAX_NOTICE_LINES = 12
_MAX_REFERENCE_LINES = 12

_NUMBERED = r"(?:§?[\dIVX]+\.? +)?"
_DIGITS = re.compile(r"\d+")
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page )?(?:\d{1,4}|[ivx]{1,6})(?: ?(?:of|/) ?\d+)?\W*")
_OPENING = re.compile(rf"(?i){_NUMBERED}(?:abstract|summary|introduction|resumen|résumé|zusammenfassung)\b")
_AFFILIATION = re.compile(r"(?i)@|univers|institut|department|laborator|college|school of|research|\binc\b")
_REFERENCES = re.compile(
    rf"(?i){_NUMBERED}(?:references?|references and notes|bibliograph(?:y|ie)|(?:works|literature) cited|"
    r"literatur(?:verzeichnis)?|références|referencias|referências|bibliograf[ií]a|"
    r"参考文献|(?:список )?литератур[аы]):?"
)
_THANKS = re.compile(rf"(?i){_NUMBERED}acknowledge?ments?(?:[.:]|$)")
_HEADING = re.compile(r"(?:\d\d?(?:\.\d\d?){0,3}\.?|[IVX]{1,4}\.) +[A-Z][a-zA-Z]{2}[^.,;=\d]{0,60}(?<=[^\W\d])")
_PERMISSION = re.compile(r"Permission (?:to (?:make|copy|freely)|is (?:hereby )?granted)|This work is licensed under")
_LEGAL = re.compile(r"(?i)permission|copyright|\bfee\b|licen[sc]e|©|\$\d|\bdoi\b")
_NOTICE = re.compile(
    r"©|(?:Copyright|\(c\)) +(?:c +|© *)?\d{4}|arXiv:|Authorized licensed use|(?:This content )?(?i:downloaded) from|"
    r"Categories and Subject Descriptors|General Terms|CCS Concepts|Authors?['’]s? address|E-?mail address"
)
_YEAR = re.compile(r"\b(?:19|20)\d\d[a-z]?\b")


def pdf_zones(text: str, title: str) -> list[Zone]:
    pages = [page.split("\n") for page in text.split(PAGE_BREAK)]
    lines = [line.strip() for page in pages for line in page]
    starts = list(accumulate((len(line) + 1 for page in pages for line in page), initial=0))
    title_lines = _title_lines(lines[: min(len(pages[0]), _MAX_FRONT_LINES)], title)
    boilerplate = {*_running_heads(pages), *_front_matter(lines, title_lines), *_notices_and_references(lines)}
    boilerplate.difference_update(title_lines)
    headings = {*title_lines, *(number for number, line in enumerate(lines) if _HEADING.fullmatch(line))} - boilerplate
    return [
        *(Zone(starts[first], starts[end] - 1, "heading") for first, end in _runs(headings)),
        *(Zone(starts[first], starts[end] - 1, "boilerplate") for first, end in _runs(boilerplate)),
    ]


def _runs(numbers: set[int]) -> Iterator[tuple[int, int]]:
    """The start and end of each run of consecutive numbers."""
    firsts = sorted(number for number in numbers if number - 1 not in numbers)
    return zip(firsts, sorted(number + 1 for number in numbers if number + 1 not in numbers), strict=True)


def _title_lines(lines: list[str], title: str) -> range:
    """The numbers of the lines that spell the title."""
    wanted, *spelled = (re.sub(r"[\W\d_]", "", line.lower()) for line in (title, *lines))
    for first in range(len(lines)):
        if spelled[first] and wanted.startswith(spelled[first]):
            for end, so_far in enumerate(accumulate(spelled[first:]), first + 1):
                if so_far == wanted:
                    return range(first, end)
    return range(0)


def _running_heads(pages: list[list[str]]) -> Iterator[int]:
    """Page numbers, and lines that recur at the top or bottom of pages with only their numbers changed."""
    edges, first = [], 0
    for page in pages:
        depth = min(_EDGE_LINES, (len(page) + 1) // 3)
        numbers = {*range(depth), *range(len(page) - depth, len(page))}
        edges.append({first + number: page[number] for number in numbers if len(page[number]) < _MAX_RUNNING_HEAD})
        first += len(page)
    counts = Counter(shape for edge in edges for shape in set(map(_without_numbers, edge.values())))
    needed = max(2, min(_MIN_RUNNING_PAGES, len(pages) - 1))
    for edge in edges:
        for number, line in edge.items():
            if line and (_PAGE_NUMBER.fullmatch(line) or counts[_without_numbers(line)] >= needed):
                yield number


def _without_numbers(line: str) -> str:
    return _DIGITS.sub("", line).strip()


def _front_matter(lines: list[str], title_lines: range) -> range:
    """What a paper prints before its abstract or its first prose: its journal, authors and their addresses."""
    for number in range(title_lines.stop, min(len(lines), _MAX_FRONT_LINES) if title_lines else 0):
        if _OPENING.match(lines[number]) or _is_prose(lines[number]):
            between = lines[title_lines.stop : number]
            is_paper = lines[number].lower().startswith("abstract") or any(map(_AFFILIATION.search, between))
            has_prose_above = any(map(_is_prose, lines[: title_lines.start]))
            return range(title_lines.stop if has_prose_above else 0, number) if is_paper else range(0)
    return range(0)


def _is_prose(line: str) -> bool:
    words = line.split()
    return sum(word.isalpha() and word.islower() for word in words) > max(3, 0.4 * len(words))


def _notices_and_references(lines: list[str]) -> Iterator[int]:
    end = 0
    for number, line in enumerate(lines):
        if number < end or line[:1].islower():
            continue
        if _NOTICE.match(line):
            end = number + 1
        elif _PERMISSION.match(line):
            following = range(number, min(number + _MAX_NOTICE_LINES, len(lines)))
            end = max(later for later in following if _LEGAL.search(lines[later])) + 1
        elif _REFERENCES.fullmatch(line):
            end = _end_of_references(lines, number)
        elif _THANKS.match(line):
            following = range(number + 1, min(number + 2 * _MAX_NOTICE_LINES, len(lines)))
            ends = (n for n in following if _REFERENCES.fullmatch(lines[n]) or _HEADING.fullmatch(lines[n]))
            end = next(ends, number + 1)
        yield from range(number, end)


def _end_of_references(lines: list[str], heading: int) -> int:
    """A list of references goes on for as long as years or [labels] keep coming. An appendix may follow it."""
    last, years = heading, 0
    for number in range(heading + 1, len(lines)):
        if number - last > _MAX_REFERENCE_LINES or lines[number].lower().startswith("appendix"):
            break
        if _YEAR.search(lines[number]) or lines[number].startswith("["):
            last, years = number, years + 1
    is_cut_off = last + 1 < len(lines) and not lines[last].endswith(".")
    return last + 1 + is_cut_off if years > 1 else heading
