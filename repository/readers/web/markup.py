"""Parses HTML and XHTML within limits, and turns markup into lines of text with their headings marked."""

import re
from dataclasses import dataclass
from html import escape, unescape
from html.entities import name2codepoint
from itertools import accumulate
from xml.etree import ElementTree

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from repository.documents import Zone
from repository.errors import UnreadableError

MAX_ELEMENTS = 2_000_000
MAX_DEPTH = 5000
"""The parser's time grows with the square of the depth."""
HEADINGS = "h1,h2,h3,h4,h5,h6"

_UNSEEN = "script,style,template,svg,iframe,noembed,noframes,select,textarea,rp"
_NESTING = "div|ul|ol|dl|table|blockquote|pre|figure|section|article|main|nav|header|footer|aside|address|details|"
_NESTING += "fieldset|center"
_NESTING_TAG = re.compile(rf"<(/?)(?:{_NESTING})[\s>]", re.IGNORECASE)
_BLOCK_TAG = re.compile(
    rf"</?(?:p|li|dt|dd|td|th|br|h[r1-6]|caption|figcaption|summary|legend|button|{_NESTING})\b[^>]*>"
)
_TAG = re.compile(r"<[^>]*>")
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_STYLING = re.compile(r"</?(?:span|a|font|img)(?: [^>]*)?>")
_PREFORMATTED = re.compile(r"<pre\b.*?(?:</pre>|\Z)", re.DOTALL)
_HEADING = re.compile(r"(<h[1-6]\b.*?(?:</h[1-6]>|\Z))", re.DOTALL)
_LINE_END = "\x01"  # a line feed in markup is only a space

_XHTML = "http://www.w3.org/1999/xhtml"
_EMPTY_TAG = re.compile(r"<(?!br\b)([\w:-]++)([^<>]*)/>")
_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)


@dataclass(frozen=True)
class Content:
    """Text with its zones, and the markup that a preview shows."""

    text: str = ""
    zones: tuple[Zone, ...] = ()
    html: str = ""

    def with_boilerplate(self, text: str) -> "Content":
        """This content, followed by text that is searched but not previewed."""
        return joined([self, Content(text, (Zone(0, len(text), "boilerplate"),))]) if text else self

    def opening_heading(self) -> str:
        return next((self.text[: zone.end] for zone in self.zones if zone.kind == "heading" and not zone.start), "")


def joined(parts: list[Content], separator: str = "\n") -> Content:
    starts = accumulate((len(part.text) + len(separator) for part in parts), initial=0)
    zones = [
        Zone(start + zone.start, start + zone.end, zone.kind)
        for part, start in zip(parts, starts, strict=False)
        for zone in part.zones
    ]
    return Content(separator.join(part.text for part in parts), tuple(zones), "".join(part.html for part in parts))


def parse(markup: str, is_xml: bool = False) -> LexborHTMLParser:
    """Raises UnreadableError for markup that would take too much time or memory."""
    elements = markup.count("<") - markup.count("</")
    check_element_count(elements)
    if is_xml or markup.startswith("<?xml") or _XHTML in markup[:1000]:
        markup = _xhtml_as_html(markup)
    if elements > 2 * MAX_DEPTH:
        depths = accumulate(-1 if closes else 1 for closes in _NESTING_TAG.findall(markup))
        if max(depths, default=0) > MAX_DEPTH:
            raise UnreadableError(f"nested more than {MAX_DEPTH:,} elements deep")
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def check_element_count(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise UnreadableError(f"over the size limit of {MAX_ELEMENTS:,} elements")


def visible_body(tree: LexborHTMLParser) -> LexborNode:
    """The body, less what a browser does not show as text."""
    if tree.body is None:
        raise UnreadableError("no text")
    for node in tree.body.css(_UNSEEN):
        node.decompose(recursive=False)
    return tree.body


def read_markup(markup: str, is_xml: bool = False) -> Content:
    """All that some markup shows, for formats that have no menus. Ruby readings follow the text."""
    tree = parse(markup, is_xml)
    if tree.body is None:
        return Content()
    body = visible_body(tree)
    readings = " ".join(node.text() for node in body.css("rt"))
    body.strip_tags(["rt"])
    return as_content(body.inner_html or "").with_boilerplate(readings.strip())


def as_content(html: str) -> Content:
    """The content of markup that the parser wrote, so that its tags are regular."""
    html = _STYLING.sub("", _COMMENT.sub("", html)).strip()
    parts = []
    for position, piece in enumerate(_HEADING.split(html)):
        if text := _lines(piece):
            parts.append(Content(text, (Zone(0, len(text), "heading"),) if position % 2 else ()))
    whole = joined(parts)
    return Content(whole.text, whole.zones, html)


def as_text(html: str) -> str:
    """Only the text of markup that the parser wrote."""
    return _lines(_COMMENT.sub("", html))


def _lines(html: str) -> str:
    html = _PREFORMATTED.sub(lambda found: found[0].replace("\n", _LINE_END), html)
    text = unescape(_TAG.sub("", _BLOCK_TAG.sub(_LINE_END, html))).replace("\xad", "")
    return "\n".join(filter(None, map(str.strip, " ".join(text.split()).split(_LINE_END))))


def _xhtml_as_html(markup: str) -> str:
    """Spells out what only XML has: declared entities, prefixes, empty tags and CDATA.

    Much that calls itself XHTML is not well-formed, so the HTML parser still does the parsing.
    """
    if "<!ENTITY" in markup[:2000]:
        markup = _with_entities_expanded(markup)
    if prefix := re.search(rf"""<(\w+):html\b[^>]*xmlns:\1=["']{_XHTML}""", markup[:2000]):
        markup = re.sub(rf"(</?){prefix[1]}:", r"\1", markup)
    return _EMPTY_TAG.sub(r"<\1\2></\1>", _CDATA.sub(lambda found: escape(found[1]), markup))


def _with_entities_expanded(markup: str) -> str:
    def by_number(found: re.Match[str]) -> str:
        return f"&#{name2codepoint[found[1]]};" if found[1] in name2codepoint else found[0]

    try:
        return ElementTree.canonicalize(re.sub(r"&(?!amp;|lt;)(\w+);", by_number, markup)).replace("</br>", "")
    except ElementTree.ParseError:
        return markup
