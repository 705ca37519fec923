"""Reads reStructuredText, and rewrites it as Markdown for the preview.

docutils drops the directives that it does not know, which are most of a Sphinx manual, so this goes by lines.
"""

import re
import textwrap
from collections.abc import Iterator

from repository.documents import Document
from repository.readers.dates import publication_date
from repository.readers.plain.rst_zones import markup_spans
from repository.readers.raw import RawDocument
from repository.readers.zones import boilerplate, underlined_headings

_RULE = r"""(?P<mark>[=\-~^"'`#*+:._])(?P=mark){2,}[ \t]*"""
_HEADING = re.compile(rf"^(?P<over>[^\w\s]{{3,}}[ \t]*\n)?(?P<title>[ \t]*+(?=.*\w)\S.*)\n{_RULE}$", re.MULTILINE)
_INDENTED = r"(?:(?:[ \t]*\n)*(?P=indent)[ \t]+\S.*\n)+"
_LITERAL = re.compile(
    r"^(?P<indent> *)(?:\.\. +(?:code|code-block|sourcecode|parsed-literal|math)::.*|(?! |\.\. )(?P<lead>.*)::)\n"
    rf"(?: +:[\w-]+:.*\n)*(?P<code>{_INDENTED})"
    r"|^(?P<table>(?: *\+[-=+]+\+\n(?: *\|.*\n)*){2,}| *=+(?: +=+)+\n(?:.+\n)+)",
    re.MULTILINE,
)
_DIRECTIVE = re.compile(r"^[ \t]*\.\. +([\w:-]+)::(.*)", re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*\.\.(?: (?!\[).*)?$", re.MULTILINE)
_REFERENCE = re.compile(r"(?::[\w:-]{1,40}:)?(?<!`)`~?([^`<]+?)(?:\s<[^`>]*>)?`(?!`)_{0,2}")
_STATED = re.compile(r"(?im)^:(authors?|date|tags|keywords|category): +(.+)")
_TITLE_WITHIN = 20_000
_STATED_WITHIN = 2000


def read(raw: RawDocument) -> Iterator[Document]:
    text = raw.text()
    heading = _HEADING.search(text[:_TITLE_WITHIN])
    title = _REFERENCE.sub(r"\1", heading["title"]).replace("``", "").lstrip("! ") if heading else ""
    stated = {name.lower(): value for name, value in _STATED.findall(text, 0, _STATED_WITHIN)}
    date = publication_date(stated.pop("date", ""))
    zones = [*underlined_headings(text), *boilerplate(markup_spans(text))]
    yield raw.document("rst", title, text, date, fields=stated, zones=zones)


def as_markdown(text: str) -> str:
    styles: list[tuple[bool, str]] = []

    def heading(found: re.Match[str]) -> str:
        style = bool(found["over"]), found["mark"]
        if style not in styles:
            styles.append(style)
        return f"{'#' * min(styles.index(style) + 1, 6)} {found['title'].strip()}"

    def prose(part: str) -> str:
        part = _DIRECTIVE.sub(lambda found: f"**{found[1].rpartition(':')[2].capitalize()}** {found[2].strip()}", part)
        part = _REFERENCE.sub(r"\1", _COMMENT.sub("", _HEADING.sub(heading, part)))
        return re.sub(r"(?m)^[ \t]{4,}", "  ", part)  # Markdown would take deeper lines for code

    text = text.expandtabs() + "\n"
    parts, end = [], 0
    for block in _LITERAL.finditer(text):
        lead = f"{block['lead'].rstrip()}:" if block["lead"] else ""
        code = textwrap.dedent(block["code"] or block["table"]).strip("\n")
        parts += [prose(text[end : block.start()] + lead), f"\n\n~~~~~~~~\n{code}\n~~~~~~~~\n\n"]
        end = block.end()
    return "".join([*parts, prose(text[end:])]).strip()
