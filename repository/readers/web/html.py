"""Reads a web page: its title, metadata, content, boilerplate and links."""

import re
from collections import defaultdict
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser

from repository.documents import Document
from repository.errors import UnreadableError
from repository.readers.dates import publication_date
from repository.readers.page import Link, Page
from repository.readers.raw import RawDocument
from repository.readers.web.main_content import split_page
from repository.readers.web.markup import as_content, as_text, parse, visible_body

_SEPARATOR = r"\s+(?:[-|·•»«/>~\u2013\u2014]|::)\s+|:\s+"
# Names of meta tags, the most trusted first.
_DATES = "citation_publication_date citation_date article:published_time datepublished dcterms.issued dc.date.issued "
_DATES += "dc.date dcterms.date dcterms.created date pubdate"
_FIELDS = {
    "author": "citation_author dc.creator dcterms.creator author article:author",
    "keywords": "citation_keywords keywords news_keywords article:tag dc.subject dcterms.subject",
    "description": "description og:description dc.description",
    "journal": "citation_journal_title citation_conference_title",
    "doi": "citation_doi",
}


def read(raw: RawDocument) -> Iterator[Document]:
    yield _document(raw, _parse(raw))


def read_with_links(raw: RawDocument) -> Page:
    tree = _parse(raw)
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


def _parse(raw: RawDocument) -> LexborHTMLParser:
    return parse(raw.text(is_html=True), is_xml=raw.id.lower().endswith((".xhtml", ".xht")))


def _document(raw: RawDocument, tree: LexborHTMLParser) -> Document:
    meta: dict[str, list[str]] = defaultdict(list)
    for node in tree.css("meta[content]"):
        name = node.attrs.sget("name") or node.attrs.sget("property") or node.attrs.sget("itemprop")
        if value := node.attrs.sget("content").strip():
            meta[name.lower()].append(value)

    def stated(names: str) -> list[str]:
        return next(filter(None, map(meta.get, names.split())), [""])

    fields = {name: stated(names) for name, names in _FIELDS.items()}
    fields["author"] = [name for name in fields["author"] if "://" not in name]  # some give a profile's address
    fields["keywords"] = re.split("[,;]", ",".join(fields["keywords"]))
    date = next(filter(None, (publication_date(meta[name][0]) for name in _DATES.split() if name in meta)), "")
    title_tag = tree.css_first("title:not(svg title)")
    title = stated("citation_title")[0] or (title_tag.text().strip() if title_tag else "") or stated("og:title")[0]

    main, boilerplate = split_page(visible_body(tree))
    content = as_content(main).with_boilerplate(as_text(boilerplate))
    headings = [
        " ".join(content.text[start:end].split()) for start, end, kind in content.zones[:3] if kind == "heading"
    ]
    title = _own_title(" ".join(title.split()), headings, stated("og:site_name")[0])
    return raw.document("html", title, content.text, date, content.html, fields=fields, zones=content.zones)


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
