"""Reads the bibliographies that tag their lines: RIS, MEDLINE, and the plain text of Web of Science.

They differ only in their tags, so one parser streams them all.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.readers.raw import RawDocument
from repository.readers.records import references


class _Dialect(NamedTuple):
    line: re.Pattern[str]
    """Gives a line's tag and its value. Any other line continues the value above."""
    opening: str
    """The tag of a record's first line."""
    tags: dict[str, str]
    """The tags for each of `references.COLUMNS`, by preference."""
    by_line: tuple[str, ...] = ()
    """The tags under which each line is a value of its own."""


_RIS = _Dialect(
    re.compile(r"([A-Z][A-Z0-9])\s{1,3}[-\u2013](?:\s|$)(.*)"),
    "TY",
    {
        "id": "ID",
        "title": "TI T1 CT BT",
        "abstract": "AB N2",
        "author": "AU A1 A2 ED",
        "date": "PY Y1 DA",
        "journal": "JF T2 JO JA J2",
        "doi": "DO DI",
        "keywords": "KW",
        "url": "UR",
        "publication_type": "M3 TY",
        "volume": "VL",
        "publisher": "PB",
    },
    ("KW", "UR"),
)
_MEDLINE = _Dialect(
    re.compile(r"(?=.{4}-)([A-Z]{2,4}) *- ?(.*)"),
    "PMID",
    {
        "id": "PMID",
        "title": "TI BTI TT",
        "abstract": "AB OAB",
        "author": "FAU AU CN FED",
        "date": "DP",
        "journal": "JT TA",
        "doi": "AID LID",
        "keywords": "OT",
        "index_terms": "MH",
        "publication_type": "PT",
        "volume": "VI",
        "affiliation": "AD",
    },
)
_WEB_OF_SCIENCE = _Dialect(
    re.compile(r"([A-Z][A-Z0-9])(?: |$)(.*)"),
    "PT",
    {
        name: " ".join(tag.upper() for tag in headings.split() if len(tag) == 2)
        for name, headings in references.COLUMNS.items()
    }
    | {"index_terms": "ID"},
    ("AU", "AF"),
)
_DIALECTS = (_RIS, _MEDLINE, _WEB_OF_SCIENCE)
_TOP_LINES = 50


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    lines = (line.rstrip() for line in raw.lines())
    top = list(islice(lines, _TOP_LINES))
    for line in top:
        for dialect in _DIALECTS:
            if (found := dialect.line.match(line)) and found[1] == dialect.opening:
                return references.documents(raw, _references(chain(top, lines), dialect))
    raise UnreadableError("no references: no line opens one, as TY does in RIS and PMID in MEDLINE")


def _references(lines: Iterable[str], dialect: _Dialect) -> Iterator[tuple[str, references.Reference]]:
    values: dict[str, list[list[str]]] = defaultdict(list)
    start, tag = 0, ""
    for number, line in enumerate(lines, 1):
        if found := dialect.line.match(line):
            tag = found[1]
            if tag == dialect.opening:
                if start:
                    yield f"line {start}", _reference(values, dialect)
                values, start = defaultdict(list), number
            values[tag].append([found[2]])
        elif tag in dialect.by_line:
            values[tag].append([line])
        elif tag:
            values[tag][-1].append(line)
    yield f"line {start}", _reference(values, dialect)


def _reference(values: dict[str, list[list[str]]], dialect: _Dialect) -> references.Reference:
    found = {}
    for name, tags in dialect.tags.items():
        given = [[" ".join(lines).strip() for lines in values[tag]] for tag in tags.split()]
        found[name] = next(filter(any, given), [])
        if name == "doi" and dialect is _MEDLINE:  # it lists each id with its kind
            found[name] = [each.removesuffix("[doi]") for each in chain(*given) if each.endswith("[doi]")]
    terms = (
        term.partition("/")[0].strip("*") if dialect is _MEDLINE else term for term in found.get("index_terms", [])
    )
    return found | {
        "keywords": [each.strip("*") for listed in found["keywords"] for each in listed.split(";")],
        "index_terms": [each for listed in terms for each in listed.split(";")],
    }
