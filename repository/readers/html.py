"""Reads a web page: its title, date, main content and links."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborDocumentOptions, LexborHTMLParser, LexborNode

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.dates import iso_date
from repository.readers.formats import Link, Page
from repository.readers.main_content import HEADINGS, UNSEEN, main_content, remove
from repository.readers.raw import RawDocument

_BLOCKS = (
    f"{HEADINGS},p,div,li,dt,dd,td,th,br,hr,pre,ul,ol,dl,table,caption,blockquote,figure,figcaption,"
    "section,article,header,footer,aside,address,details,summary,fieldset,legend,center"
)
_LINE_END = "\x01"  # line feeds in markup are only spaces
_STYLING = re.compile(r"<(?:/(?:span|a|font)|(?:span|a|font|img)(?: [^>]*)?)>")
_SEPARATOR = r"\s+(?:[-|·•»«/>~\u2013\u2014]|::)\s+|:\s+"
_DATES = ("article:published_time", "citation_publication_date", "dc.date", "dcterms.date", "date", "datepublished")
# XHTML may close any element in its opening tag. Read as HTML, these would swallow the rest of the page.
_SELF_CLOSED = re.compile(r"<(title|script|style|textarea|iframe|a)\b([^<>]*)/>")


def read(raw: RawDocument) -> Iterator[Document]:
    yield _document(raw, parse(raw.text(is_html=True)))


def read_with_links(raw: RawDocument) -> Page:
    tree = parse(raw.text(is_html=True))
    links = [
        Link(node.attrs.sget("href") or node.attrs.sget("src"), "nofollow" in node.attrs.sget("rel").lower())
        for node in tree.css("a[href],area[href],frame[src],iframe[src]")
    ]
    for node in tree.css('meta[http-equiv="refresh" i]'):
        if target := re.search(r"(?i)url\s*=\s*['\"]?([^'\"]+)", node.attrs.sget("content")):
            links.append(Link(target[1]))
    base, canonical = (
        found.attrs.sget("href") if (found := tree.css_first(selector)) else ""
        for selector in ("base[href]", 'link[rel~="canonical" i][href]')
    )
    robots = " ".join(node.attrs.sget("content") for node in tree.css('meta[name="robots" i],meta[name="alphacut" i]'))
    try:
        document, reason = _document(raw, tree), ""
    except UnreadableError as error:
        document, reason = None, str(error)
    return Page(document, reason, tuple(links), base, canonical, frozenset(robots.lower().replace(",", " ").split()))


def parse(markup: str) -> LexborHTMLParser:
    if markup.startswith("<?xml") or "/1999/xhtml" in markup[:1000]:
        markup = _SELF_CLOSED.sub(r"<\1\2></\1>", markup)
    return LexborHTMLParser(markup, options=LexborDocumentOptions.WO_EVENTS)


def text_and_html(markup: str) -> tuple[str, str]:
    """All that some markup shows, for formats that have no menus."""
    body = parse(markup).body
    if body is None:
        return "", ""
    remove(body.css(UNSEEN))
    return _text_and_html(body)


def first_heading(html: str) -> str:
    return _words(parse(html[:2000]).css_first("body > :first-child:is(h1,h2)"))


def _document(raw: RawDocument, tree: LexborHTMLParser) -> Document:
    if tree.body is None:
        raise UnreadableError("no text")
    meta = {}
    for node in tree.css("meta[content]"):
        name = node.attrs.sget("name") or node.attrs.sget("property") or node.attrs.sget("itemprop")
        meta[name.lower()] = node.attrs.sget("content")
    stated = _words(tree.css_first("title:not(svg title)")) or meta.get("og:title", "")
    content = main_content(tree.body)
    title = _own_title(stated, [_words(node) for node in content.css(HEADINGS)[:3]], meta.get("og:site_name", ""))
    date = next(filter(None, (iso_date(meta[name]) for name in _DATES if name in meta)), "")
    text, html = _text_and_html(content)
    return raw.document("html", title, text, date, html)


def _own_title(stated: str, headings: list[str], site: str) -> str:
    """The title less the site's name, where a heading or the page's metadata tells the two apart."""
    cuts = list(re.finditer(_SEPARATOR, stated[:500]))
    parts = [(stated[: cut.start()], stated[cut.end() :]) for cut in reversed(cuts)]
    for before, after in parts:
        if site in (before, after):
            return after if before == site else before
    if stated in headings:
        return stated
    for side in (0, 1):
        for part in parts:
            if part[side] in headings:
                return part[side]
    return stated or next(filter(None, headings), "")


def _words(node: LexborNode | None) -> str:
    return " ".join(node.text().split()) if node else ""


def _text_and_html(content: LexborNode) -> tuple[str, str]:
    html = _STYLING.sub("", content.inner_html or "").strip()
    for node in content.css(_BLOCKS):
        if node.mem_id != content.mem_id:
            node.insert_before(_LINE_END)
            node.insert_after(_LINE_END)
    for node in content.css("pre"):
        if node.mem_id != content.mem_id:
            node.insert_before(node.text().replace("\n", _LINE_END))
            node.decompose(recursive=False)
    spaced = content.text().replace("\n", " ").replace("\t", " ").replace("\xa0", " ")
    lines = filter(None, map(str.strip, spaced.split(_LINE_END)))
    return "\n".join([" ".join(line.split()) if "  " in line else line for line in lines]), html
