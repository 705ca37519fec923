"""Makes one kind of record of a reference, whichever bibliography or export it comes from."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from repository.documents import Document, Skipped
from repository.readers.columns import field_key
from repository.readers.dates import publication_date
from repository.readers.raw import RawDocument
from repository.readers.records import record_documents as records

Reference = Mapping[str, Sequence[str]]
"""Values under the names of `COLUMNS`."""

COLUMNS = {
    "id": "eid ut utuniquewosid utuniqueid pmid key",
    "title": "title articletitle documenttitle ti",
    "abstract": "abstract abstractnote ab",
    "author": "authorfullnames af authors author au",
    "date": "year publicationyear py",
    "journal": "sourcetitle publicationtitle journalbook journal so",
    "doi": "doi di",
    "keywords": "authorkeywords de manualtags keywords",
    "index_terms": "indexkeywords keywordsplus automatictags",
    "url": "link url",
    "publication_type": "documenttype itemtype dt",
    "volume": "volume vl",
    "publisher": "publisher pu",
    "affiliation": "affiliations c3",
    "cited_by": "citedby timescitedalldatabases tc",
}
"""The headings, as `field_key` spells them, in the sheets of Scopus, Web of Science, PubMed, Zotero and IEEE Xplore."""
_SIGNATURES = (
    {"eid"},
    {"sourcetitle"},
    {"pt", "au"},
    {"pmid", "journalbook"},
    {"itemtype", "abstractnote"},
    {"documenttitle", "publicationtitle"},
)
_LISTS = ("author", "keywords", "index_terms", "affiliation")
_NOTHING = re.compile(r"\[(No .* (available|found)|Anonymous)\]")
_AUTHOR_NUMBER = re.compile(r" \(\d{6,}\)$")
_TAG = re.compile(r"</?(?:jats:)?(?:p|i|b|em|sub|sup|inf|italic|bold)>")
_DOI_PREFIX = re.compile(r"(?i)^(https?://(dx\.)?doi\.org/|doi: ?)")


def documents(raw: RawDocument, placed: Iterable[tuple[str, Reference | str]]) -> Iterator[Document | Skipped]:
    """A document for each reference, or the reason given in its place. The text is the abstract and the keywords."""
    made = ((place, found if isinstance(found, str) else _record(found)) for place, found in placed)
    return records.documents(replace(raw, text_column=None), made, "reference")


def from_rows(raw: RawDocument, placed: Iterable[records.Placed]) -> Iterator[Document | Skipped]:
    """As `documents`, for rows under the headings of `COLUMNS`."""
    return documents(raw, ((place, row if isinstance(row, str) else _reference(row)) for place, row in placed))


def is_header(cells: Sequence[str]) -> bool:
    """Whether a sheet's row is the header of a database's export."""
    keys = set(map(field_key, cells))
    named = [name for name in ("title", "author") if keys.intersection(COLUMNS[name].split())]
    return len(named) == 2 and any(signature <= keys for signature in _SIGNATURES)


def _reference(row: Mapping[str, str]) -> Reference:
    cells = {field_key(heading): cell for heading, cell in row.items() if cell}
    found = {name: next(filter(None, map(cells.get, headings.split())), "") for name, headings in COLUMNS.items()}
    found["author"] = _parted_authors(found["author"])
    return {name: value.split(";") if name in _LISTS else [value] for name, value in found.items()}


def _parted_authors(authors: str) -> str:
    """With semicolons between them. Scopus and PubMed may write "Roy B., Greco S." or "Roy B, Greco S."."""
    if ";" in authors:
        return authors
    if re.fullmatch(r"([^,]+ [A-Z][A-Z.-]{0,8}(?: Jr\.?)?(?:, |$))+", authors[:5000]):
        return authors.replace(", ", ";").removesuffix("" if re.search(r"\., ", authors) else ".")
    return re.sub(r"(?<=\.), (?=[^,]+, [A-Z])", ";", authors)


def _record(reference: Reference) -> dict[str, object]:
    found = {
        name: [
            value
            for given in values
            if (value := " ".join(_TAG.sub("", given).split())) and not _NOTHING.fullmatch(value)
        ]
        for name, values in reference.items()
    }
    single = {name: next(iter(found.pop(name, [])), "") for name in ("id", "title", "date", "doi", "url")}
    day = publication_date(single["date"]) or publication_date("".join(re.findall(r"\d{4}", single["date"])[:1]))
    doi = _DOI_PREFIX.sub("", single["doi"])
    terms = found.pop("index_terms", [])
    paragraphs = [*found.pop("abstract", []), "; ".join(found.get("keywords", []))]
    return {
        **found,
        **single,
        "id": single["id"] or doi,
        "text": "\n\n".join(filter(None, paragraphs)),
        "author": [_AUTHOR_NUMBER.sub("", author) for author in found.get("author", [])],
        "keywords": [*found.get("keywords", []), *terms],
        "doi": doi,
        "date": day,
    }
