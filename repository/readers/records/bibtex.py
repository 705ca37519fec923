"""Reads BibTeX and BibLaTeX, as people, Scopus and Web of Science write them."""

import logging
import re
from collections.abc import Iterator

import bibtexparser
from bibtexparser.middlewares.names import split_multiple_persons_names
from bibtexparser.model import Entry, ParsingFailedBlock, String
from pylatexenc.latex2text import LatexNodes2Text

from repository.documents import Document, Skipped
from repository.readers.raw import RawDocument
from repository.readers.records import references

_FIELDS = {
    "title": "title",
    "abstract": "abstract annote annotation",
    "journal": "journal journaltitle booktitle",
    "doi": "doi",
    "volume": "volume",
    "publisher": "publisher school institution",
}
_INHERITED = ("booktitle", "year", "month", "date", "publisher", "volume")
_LATEX = LatexNodes2Text()
_LATEX_WORD = re.compile(r"(?<!\S)(?=[^\s\\]*+\\)(?:\\[a-zA-Z] (?=\w)|\S)++")
_ESCAPED = re.compile(r"\\([&%#_$])")
_PIECE = re.compile(r'\s*(?:"([^"]*)"|\{([^{}]*)\}|([\w:.-]+))\s*(?:#|$)')

for _library in ("bibtexparser", "pylatexenc"):  # what fails is reported with its line
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    return references.documents(raw, _references(raw.text()))


def _references(source: str) -> Iterator[tuple[str, references.Reference | str]]:
    strings: dict[str, str] = {}
    blocks = bibtexparser.parse_string(source, parse_stack=[]).blocks
    entries = {block.key.lower(): block for block in blocks if isinstance(block, Entry)}
    for block in blocks:
        place = f"line {(block.start_line or 0) + 1}"
        # Scopus repeats both keys and fields, which the parser takes for faults.
        while isinstance(block, ParsingFailedBlock) and block.ignore_error_block:
            block = block.ignore_error_block
        if isinstance(block, String):
            strings[block.key.lower()] = _value(block.value, strings)[:1000]
        elif isinstance(block, Entry):
            yield place, _reference(_fields(block, entries), block, strings)
        elif isinstance(block, ParsingFailedBlock):
            yield place, "not valid BibTeX: a brace, a quote or a comma is missing"


def _fields(entry: Entry, entries: dict[str, Entry]) -> dict[str, str]:
    """Its fields as they are written. A paper takes its year and its book from the entry that `crossref` names."""
    own = {field.key.lower().replace(" ", ""): field.value for field in reversed(entry.fields)}
    if not (book := entries.get(own.get("crossref", "").strip('{}"').lower())):
        return own
    shared = _fields(book, {})
    return {"booktitle": shared.get("title", "")} | {name: shared[name] for name in _INHERITED if name in shared} | own


def _reference(written: dict[str, str], entry: Entry, strings: dict[str, str]) -> references.Reference:
    def first(names: str) -> str:
        return next(filter(None, (_value(written[name], strings) for name in names.split() if name in written)), "")

    def listed(names: str) -> list[str]:
        terms = _plain(first(names))
        return terms.split(";" if ";" in terms else ",")

    # Scopus has the authors' keywords apart, and its own under the usual name.
    own, added = ("author_keywords", "keywords") if "author_keywords" in written else ("keywords", "keywords-plus")
    people = split_multiple_persons_names(" ".join(first("author editor").split()))
    found = {name: [_plain(first(names))] for name, names in _FIELDS.items()}
    return found | {
        "id": [entry.key],
        "url": [_ESCAPED.sub(r"\1", first("url")).strip("{}")],
        "author": [_plain(person) for person in people if person != "others"],
        "date": [
            _plain(f"{first('year')} {first('month')[:8]}" if "year" in written else first("date earlyaccessdate"))
        ],
        "keywords": listed(own),
        "index_terms": listed(added),
        "publication_type": [_plain(first("document_type type")) or entry.entry_type],
    }


def _value(written: str, strings: dict[str, str]) -> str:
    """Without its outer braces or quotes, and with the names of @string entries replaced."""
    if written.startswith("{") and written.endswith("}") and not re.search(r"\}\s*#", written):
        return written[1:-1]
    if written.startswith('"') and written.endswith('"') and not re.search(r'"\s*#', written):
        return written[1:-1]
    pieces = _PIECE.findall(written[:5000])
    return "".join(quoted or braced or strings.get(name.lower(), name) for quoted, braced, name in pieces)


def _plain(latex: str) -> str:
    """Only words with a command are converted: exports leave % and $ bare, which would cost the rest of the text."""
    if "\\" in latex:
        latex = _LATEX_WORD.sub(lambda word: _converted(word[0]), _ESCAPED.sub(r"\1", latex))
    return (
        re.sub(r"(?<=\S)~(?=\w)", " ", latex.replace("{", "").replace("}", ""))
        .replace("---", "\u2014")
        .replace("--", "\u2013")
    )


def _converted(word: str) -> str:
    escaped = re.sub(r"([%&])", r"\\\1", word.replace("$", ""))
    try:
        converted = _LATEX.latex_to_text(escaped + "}" * (word.count("{") - word.count("}")))
    except Exception:  # it raises all manner of errors at a command that lacks its arguments
        return word
    return converted.strip() or ("" if "{\\" in word else word.lstrip("\\"))
