"""Reads plain text."""

import re
from collections.abc import Iterator

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.plain.message_zones import looks_like_message, message_zones
from repository.readers.raw import RawDocument
from repository.readers.zones import boilerplate, underlined_headings

_TITLE_CHARACTERS = 120
_XML_TAG = re.compile(r"<[\w/?][^<>]*>")
_ASCIIDOC_MACRO = re.compile(r"(?:include|image|ifdef|ifndef|endif)::\S{0,200}\]|link[a-z]{0,9}:(?=\S{1,200}\[)")


def read(raw: RawDocument) -> Iterator[Document]:
    text = raw.text()
    if text.count("\0") > len(text) / 10:
        raise UnreadableError("not text, or UTF-16 with no byte-order mark")
    zones = message_zones(text) if looks_like_message(text) else list(underlined_headings(text))
    if "]" in text and ("link" in text or "::" in text):
        zones += boilerplate(found.span() for found in _ASCIIDOC_MACRO.finditer(text))
    if text.startswith("<?xml"):
        zones += boilerplate(found.span() for found in _XML_TAG.finditer(text))
    yield raw.document("text", _heading(text), text, zones=zones)


def _heading(text: str) -> str:
    """The first line, where it is short and stands apart from what follows."""
    first, second, rest = [*text[:2000].strip().split("\n", 2), "", ""][:3]
    apart = rest and not second.strip(" \t=-~*#")
    worded = sum(map(str.isalpha, first)) > len(first) / 2 and first[0].isalnum()
    return first if apart and worded and len(first) <= _TITLE_CHARACTERS and first.rstrip()[-1] not in ",:;" else ""
