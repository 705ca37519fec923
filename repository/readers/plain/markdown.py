"""Reads Markdown. The text stays as it is written, and its markup is marked as boilerplate."""

import re
from collections.abc import Iterator

from repository.documents import Document, Zone
from repository.readers.plain.front_matter import front_matter
from repository.readers.raw import RawDocument
from repository.readers.zones import boilerplate

_FENCED = re.compile(r"\n[ \t]*(?P<fence>`{3,}+|~{3,}+)(?P<info>[^`\n]*)(?:\n(?![ \t]*(?P=fence)).*)*+(?:\n.*)?")
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t\xa0]+(.+)|^(\w.*)\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)
_INLINE = re.compile(r"!\[[^\]]*\]\([^)]*\)|\[([^\]]*)\]\([^)]*\)|\*\*|`|\s#+\s*$|\{#[\w-]+\}")
_MARKUP = re.compile(
    r"""\[!\[[^\[\]\n]*\]\([^()\s]*\)             # a badge
      | \]\([^()\s]*(?:\([^()\s]*\))?[^()\s]*     # a link's target
      | \]\[[^\[\]\n]+\]
      | \n\[[^\[\]\n^]+\]:[ \t]+\S+
      | <!--(?:[^<-]++|-(?!->)|<(?!!--))*+-->
      | </?[A-Za-z][\w-]*(?:\s[^<>]*=[^<>]*|\s?/)?>
      | &[a-z]{2,8};
      | \{[{%\#:.][^{}]*\}                        # a template's tag, an anchor or attributes
      | \{[\w:-]+\}(?=`)                          # a role of MyST
      | \[![A-Z]+\] | \n[ ]*(?::::+|!!!)[ ]?\{?[\w-]+
      | \nimport[ ].*[ ]from[ ]['"].*             # of MDX
    """,
    re.VERBOSE,
)
_TITLE_WITHIN = 20_000


def read(raw: RawDocument) -> Iterator[Document]:
    text = raw.text()
    front = front_matter(text)
    zones, title = list(front.zones), front.title
    lined = f"\n{text}"  # so that the first line starts as all do, which moves offsets by one
    start = front.end
    for fence in [*_FENCED.finditer(lined, start), None]:
        end = fence.start() if fence else len(lined)
        for heading in _HEADING.finditer(lined, start, end):
            zones.append(Zone(heading.start() - 1, heading.end() - 1, "heading"))
            if not title and heading.start() < _TITLE_WITHIN:
                title = _INLINE.sub(
                    r"\1", _INLINE.sub(r"\1", (heading[1] or heading[2])[:500])
                )  # twice: a linked badge
        spans = [found.span() for found in _MARKUP.finditer(lined, start, end)] + (
            [fence.span("info")] if fence else []
        )
        zones += boilerplate((max(first - 1, 0), last - 1) for first, last in spans)
        start = fence.end() if fence else end
    yield raw.document("markdown", title, text, front.date, fields=front.fields, zones=zones)
