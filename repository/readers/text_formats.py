"""Declares the formats of plain text, mail, records, bibliographies and archives."""

import re

from repository.readers.declaration import Format, Sample

_HEADERS = re.compile(r"(?:[!-9;-~]+:.*\n(?:[ \t].*\n)*)+")
_HEADER_NAME = re.compile(r"(?m)^[\w-]+")
_MESSAGE_HEADERS = {"message-id", "date", "subject", "to", "mime-version", "received"}
_MIN_MESSAGE_HEADERS = 3
_SCOPUS_BANNER = r"Scopus\s+EXPORT DATE:.*\n"
_SCOPUS = re.compile(rf"\s*{_SCOPUS_BANNER}")
_BIBTEX = re.compile(rf"\s*+(?:{_SCOPUS_BANNER}|%.*\n|\s)*+@[A-Za-z]+ ?\{{(?:[^,\n]*+,)?\s*[\w-]+\s*=")
_TAGGED = re.compile(
    r"\s*+(?:(?:[A-Z][a-z]+: ?.*\s+){0,4}TY  - \w+\s+[A-Z][A-Z0-9]  - "
    r"|PMID- ?\d+\s+[A-Z]{2,4} *- |FN .*\nVR 1|PT [A-Z]\nAU )"
)


def _header_names(text: str) -> set[str]:
    headers = _HEADERS.match(text)
    return set(_HEADER_NAME.findall(headers[0].lower())) if headers else set()


def _has_mail_headers(text: str) -> bool:
    names = _header_names(text)
    return "received" in names or ("from" in names and bool(names & {"date", "subject", "message-id"}))


def _is_whole_message(sample: Sample) -> bool:
    """Under .txt it takes more headers to tell a message, since a note may open with From: and Subject: too."""
    names = _header_names(sample.text)
    return "from" in names and len(names & _MESSAGE_HEADERS) >= _MIN_MESSAGE_HEADERS


def _is_mbox(sample: Sample) -> bool:
    return sample.text.startswith("From ") and _has_mail_headers(sample.text.partition("\n")[2])


def _is_bibtex(sample: Sample) -> object:
    return _BIBTEX.match(sample.text)


def _is_tagged(sample: Sample) -> object:
    return _TAGGED.match(sample.text)


def _is_json_over_lines(sample: Sample) -> object:
    """An array, or indented objects. An array with a record a line is left to the JSONL reader, which streams it."""
    return re.match(rb"(\xef\xbb\xbf)?\s*(\[\s*\{(?!.*\},?\r?\n)|\{\r?\n(?s:.*)\n\}\s*\{)", sample.head)


TEXT = Format("text", "plain.text", "text", "txt text", 3, media_types=("text/plain",))
TEXT_FORMATS = (
    TEXT,
    Format(
        "markdown", "plain.markdown", "markdown", "md markdown mdown mkd mdx rmd qmd", 2, media_types=("text/markdown",)
    ),
    Format("rst", "plain.rst", "rst", "rst rest", 2, media_types=("text/x-rst",)),
    Format(
        "mail",
        "mail.eml",
        "email",
        "eml emlx",
        4,
        aliases="mail",
        sniff=lambda sample: _has_mail_headers(sample.text),
        container=True,
    ),
    Format("mailtext", "mail.eml", "email", "", sniff=_is_whole_message, sniffed_in="txt", container=True),
    Format(
        "mbox", "mail.mbox", "email", "mbox mbx", 4, sniff=_is_mbox, sniffed_in="txt", container=True, divisible=True
    ),
    Format(
        "jsonl",
        "records.jsonl",
        "record",
        "jsonl ndjson",
        3,
        sniff=lambda sample: re.match(r'\{".*\}\s*\n\{"', sample.text),
        divisible=True,
    ),
    Format("json", "records.json", "record", "json", 3, sniff=_is_json_over_lines, sniffed_in="jsonl ndjson"),
    Format("delimited", "records.delimited", "record", "csv tsv tab", 3, divisible=True),
    Format("bibtex", "records.bibtex", "reference", "bib bibtex", sniff=_is_bibtex, sniffed_in="txt"),
    Format(
        "tagged",
        "records.tagged",
        "reference",
        "ris nbib medline ciw",
        aliases="pubmed",
        sniff=_is_tagged,
        sniffed_in="txt",
    ),
    Format(
        "scopus", "records.scopus", "reference", "", sniff=lambda sample: _SCOPUS.match(sample.text), sniffed_in="txt"
    ),
    Format(
        "wos",
        "records.delimited",
        "reference",
        "",
        sniff=lambda sample: sample.text.startswith("PT\tAU\t"),
        sniffed_in="txt",
    ),
    Format("zip", "archives.zip", "", "zip", container=True),
    Format(
        "tar",
        "archives.tar",
        "",
        "tar tgz tbz tbz2 txz",
        sniff=lambda sample: sample.head[257:262] == b"ustar",
        container=True,
    ),
    Format("sevenzip", "archives.sevenzip", "", "7z", container=True),
    Format("npy", "records.npy", "", "npy"),
)
