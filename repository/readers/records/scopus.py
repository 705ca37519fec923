"""Reads the plain text export of Scopus, in which a reference opens with its authors, its title and its source."""

import re
from collections.abc import Iterator

from repository.documents import Document, Skipped
from repository.readers.raw import RawDocument
from repository.readers.records import references

_CITATION = re.compile(r"\((?P<year>\d{4})\) (?P<journal>.*?)(?:, (?:\d|pp?\. |art\. no|\.).*|\. Cited \d.*|\.?)$")
_LABELLED = re.compile(r"([A-Z][A-Z /]{1,30}): ?(.*)")
_NOT_AUTHORS = re.compile(r"Scopus$|[A-Z][A-Z /]{1,30}:|[\d; ]+$")


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return references.from_rows(raw, _rows(raw))


def _rows(raw: RawDocument) -> Iterator[tuple[str, dict[str, str]]]:
    """Each ends at the next one's opening paragraph, which is known by the line with its year and journal."""
    row: dict[str, str] = {}
    paragraph: list[str] = []
    start = 0
    for number, line in enumerate(map(str.strip, raw.lines()), 1):
        unlabelled = [each for each in paragraph if not _NOT_AUTHORS.match(each)]
        if paragraph and (citation := _CITATION.match(line)):
            if row:
                yield f"line {start}", row
            full_names = [each.partition(":")[2] for each in paragraph if each.startswith("AUTHOR FULL NAMES:")]
            authors = next(iter(full_names or [each for each in unlabelled if each != paragraph[-1]]), "")
            row, start = {"title": paragraph[-1], "authors": authors, **citation.groupdict()}, number
        elif row and (labelled := _LABELLED.match(line)) and labelled[1] != "AUTHOR FULL NAMES":
            row.setdefault(labelled[1], labelled[2])
        elif row and line.startswith("https://www.scopus.com/"):
            row["link"] = line
        paragraph = [*paragraph[-4:], line] if line else []
    if row:
        yield f"line {start}", row
