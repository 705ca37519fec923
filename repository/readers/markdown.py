"""Reads Markdown. The text stays as it is written."""

import re
from collections.abc import Iterator

from repository.documents import Document
from repository.readers.dates import iso_date
from repository.readers.raw import RawDocument

FRONT_MATTER = re.compile(r"\A(---|\+\+\+)[ \t]*\n(?=[\w-]+ ?[:=])(?P<fields>.*?\n)\1[ \t]*\n", re.DOTALL)
_FENCED = re.compile(r"^(```|~~~).*?(^\1|\Z)", re.DOTALL | re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t\xa0]+(.+)|^(\w.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_INLINE = re.compile(r"!\[[^\]]*\]\([^)]*\)|\[([^\]]*)\]\([^)]*\)|\*\*|`|\s#+\s*$|\{#[\w-]+\}")
_START = 20_000


def read(raw: RawDocument) -> Iterator[Document]:
    text = raw.text()
    start, fields = text[:_START], {}
    if front := FRONT_MATTER.match(start):
        pairs = re.findall(r"(?m)^(\w+) ?[:=](.*)", front["fields"])
        fields = {name.lower(): value.strip().strip("\"'") for name, value in pairs}
        start = start[front.end() :]
    title = fields.get("title", "").strip(">|-")
    if not title and (heading := _HEADING.search(_FENCED.sub("", start))):
        title = _INLINE.sub(r"\1", _INLINE.sub(r"\1", (heading[1] or heading[2])[:500]))  # twice: a badge in a link
    yield raw.document("markdown", title, text, iso_date(fields.get("date", "")))
