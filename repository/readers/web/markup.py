"""Parses HTML and XHTML within limits, and turns its elements into lines of text with their headings marked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from html import escape
from html.entities import name2codepoint
from itertools import accumulate
from xml.etree import ElementTree

import turbohtml
from turbohtml import Element, Node, Text

from repository.documents import Zone
from repository.errors import UnreadableError

MAX_ELEMENTS = 2_000_000
HEADINGS = "h1,h2,h3,h4,h5,h6"

_UNSEEN = "script,style,template,svg,iframe,noembed,noframes,select,textarea,rp"
_STYLING = "span,a,font,img"
_BLOCKS = f"p,li,div,br,dt,dd,dl,pre,{HEADINGS},section,article,main,nav,header,footer,aside,address,figure,figcaption"
_SPECIAL_BLOCKS = "td,ul,th,ol,table,hr,blockquote,caption,details,summary,fieldset,legend,center,button,title"
"""The renderer would number or indent these, set them in columns, leave them out, or run them into the next word."""
_LAYOUT = turbohtml.PlainText(layout="strict", bullet="")
_HEADING_LABELS = {tag: ["heading"] for tag in HEADINGS.split(",")}
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)

_XHTML = "http://www.w3.org/1999/xhtml"
_EMPTY_TAG = re.compile(r"<(?=[^<>]*+(?<=/)>)(?!(?:br|col|hr|img|link|meta)[\s/])([\w:-]++)([^<>]*)/>")
"""Not those that are empty in HTML too. The first lookahead turns the other tags away without backtracking."""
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


def parse(markup: str, is_xml: bool = False) -> turbohtml.Document:
    """Raises UnreadableError for markup that would take too much time or memory."""
    if len(markup) > MAX_ELEMENTS:
        check_element_count(markup.count("<") - markup.count("</"))
    if is_xml or markup.startswith("<?xml") or _XHTML in markup[:1000]:
        markup = _xhtml_as_html(markup)
    return turbohtml.parse(markup, positions=False, allow_declarative_shadow_roots=False)


def check_element_count(elements: int) -> None:
    if elements > MAX_ELEMENTS:
        raise UnreadableError(f"over the size limit of {MAX_ELEMENTS:,} elements")


def visible_body(tree: turbohtml.Document) -> Element | None:
    """The body, less what a browser does not show as text. A page of frames has none."""
    body = tree.select_one("body")
    return body and body.remove(_UNSEEN)


def read_markup(markup: str, is_xml: bool = False) -> Content:
    """All that some markup shows, for formats that have no menus. Ruby readings follow the text."""
    if not (body := visible_body(parse(markup, is_xml))):
        return Content()
    readings = " ".join(node.extract().text for node in body.select("rt"))
    return as_content(body).with_boilerplate(readings.strip())


def as_content(element: Element) -> Content:
    """The text, headings and markup inside an element, which is used up."""
    html = element.strip_tags(_STYLING).inner_html
    html = (_COMMENT.sub("", html) if "--" in html else html).strip()
    text, headings = _with_plain_blocks(element).to_annotated_text(_HEADING_LABELS, _LAYOUT)
    pieces: list[tuple[str, bool]] = []
    reached = 0
    for start, end, _ in sorted(headings):
        if end > reached:
            pieces += (text[reached:start], False), (text[max(start, reached) : end], True)
            reached = end
    parts = [
        Content(lines, (Zone(0, len(lines), "heading"),) if is_heading else ())
        for piece, is_heading in (*pieces, (text[reached:], False))
        if (lines := _lines(piece))
    ]
    return replace(joined(parts), html=html)


def as_text(nodes: Iterable[Node]) -> str:
    """Only the text of some nodes, each on its own lines. They are used up."""
    texts = (_with_plain_blocks(n).to_text(_LAYOUT) if isinstance(n, Element) else _one_line(n.text) for n in nodes)
    return _lines("\n".join(texts))


def _with_plain_blocks(element: Element) -> Element:
    """Leaves only text, and blocks that the renderer simply puts on lines of their own.

    It does not end the line after a block inside an inline element, nor at any element inside a <pre>.
    """
    if element.tag != "pre":
        element.tag = "div"
    for block in element.select(_SPECIAL_BLOCKS):
        block.tag = "div"
    element.strip_tags(f":not({_BLOCKS})")
    for listing in [element] if element.tag == "pre" else element.select("pre:not(pre *)"):
        for block in listing.select("*"):
            block.insert_before(Text("\n"))
            block.insert_after(Text("\n"))
    return element


def _lines(text: str) -> str:
    """Without blank lines and soft hyphens, and with single spaces between the words."""
    lines = filter(None, map(str.strip, text.replace("\xad", "").split("\n")))
    return "\n".join([line if "  " not in line and line.isprintable() else _one_line(line) for line in lines])


def _one_line(text: str) -> str:
    return " ".join(text.split())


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
