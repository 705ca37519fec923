"""Reads a web page: its title, metadata, content, boilerplate and links."""

import re
from collections import defaultdict
from collections.abc import Iterator

import turbohtml

from repository.documents import Document, Skipped
from repository.errors import UnreadableError
from repository.logins import without_login
from repository.readers.dates import publication_date
from repository.readers.page import Link, Page
from repository.readers.raw import RawDocument, as_title
from repository.readers.web.main_content import split_page
from repository.readers.web.markup import as_content, as_text, parse, visible_body

_SEPARATOR = r"\s+(?:[-|·•»«/>~\u2013\u2014]|::)\s+|:\s+"
_REFRESH = 'meta[http-equiv="refresh" i]'
_REFRESH_TARGET = re.compile(r"""(?i)url\s*=\s*['"]?([^'"]+)""")
_MAX_REDIRECT_SECONDS, _MAX_REDIRECT_CHARACTERS = 10, 300  # a page that stays longer, or says more, is there to be read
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


class _RedirectError(UnreadableError):
    """A page that only leads to another."""


def read(raw: RawDocument) -> Iterator[Document | Skipped]:
    try:
        yield _document(raw, _parse(raw))
    except _RedirectError as error:
        yield Skipped(raw.id, str(error), "redirect")


def read_with_links(raw: RawDocument) -> Page:
    tree = _parse(raw)
    links = [
        Link(_attribute(node, "href") or _attribute(node, "src"), "nofollow" in _attribute(node, "rel").lower())
        for node in tree.select("a[href],area[href],frame[src],iframe[src]")
    ]
    links += (Link(target) for _, target in _refreshes(tree.select(_REFRESH)))
    base, canonical = (
        _attribute(found, "href") if (found := tree.select_one(selector)) else ""
        for selector in ("base[href]", 'link[rel~="canonical" i][href]')
    )
    robots = " ".join(
        _attribute(node, "content") for node in tree.select('meta[name="robots" i],meta[name="alphacut" i]')
    )
    try:
        document, reason = _document(raw, tree), ""
    except UnreadableError as error:
        document, reason = None, str(error)
    return Page(document, reason, tuple(links), base, canonical, frozenset(robots.lower().replace(",", " ").split()))


def _parse(raw: RawDocument) -> turbohtml.Document:
    return parse(raw.text(is_html=True), is_xml=raw.id.lower().endswith((".xhtml", ".xht")))


def _document(raw: RawDocument, tree: turbohtml.Document) -> Document:
    meta: dict[str, list[str]] = defaultdict(list)
    for node in tree.select("meta[content]"):
        name = _attribute(node, "name") or _attribute(node, "property") or _attribute(node, "itemprop")
        if value := _attribute(node, "content").strip():
            meta[name.lower()].append(value)

    def stated(names: str) -> list[str]:
        return next(filter(None, map(meta.get, names.split())), [""])

    fields = {name: stated(names) for name, names in _FIELDS.items()}
    fields["author"] = [name for name in fields["author"] if "://" not in name]  # some give a profile's address
    fields["keywords"] = re.split("[,;]", ",".join(fields["keywords"]))
    date = next(filter(None, (publication_date(meta[name][0]) for name in _DATES.split() if name in meta)), "")
    title_tag = tree.select_one("title:not(svg title)")
    title = stated("citation_title")[0] or (title_tag.text.strip() if title_tag else "") or stated("og:title")[0]

    refreshes = _refreshes(tree.select(f"{_REFRESH}:not(noscript *)"))
    redirect = next((target for seconds, target in refreshes if seconds <= _MAX_REDIRECT_SECONDS), "")

    if not (body := visible_body(tree)):
        raise UnreadableError("no text")
    main, boilerplate = split_page(body)
    main_headings = [" ".join(heading.text.split()) for heading in main.select("h1")]
    content = as_content(main).with_boilerplate(as_text(boilerplate))
    if redirect and 0 < len(content.text) <= _MAX_REDIRECT_CHARACTERS:
        raise _RedirectError(f"only redirects to {as_title(without_login(redirect))}")
    headings = [
        " ".join(content.text[start:end].split()) for start, end, kind in content.zones[:3] if kind == "heading"
    ]
    title = _own_title(" ".join(title.split()), headings, main_headings, stated("og:site_name")[0])
    return raw.document("html", title, content.text, date, content.html, fields=fields, zones=content.zones)


def _refreshes(tags: list[turbohtml.Element]) -> Iterator[tuple[float, str]]:
    """After how many seconds each of some <meta> tags sends a browser on, and where to."""
    for tag in tags:
        content = _attribute(tag, "content")
        if target := _REFRESH_TARGET.search(content):
            delay = re.match(r"\s*([0-9]+)", content)
            yield float(delay[1]) if delay else 0, target[1]


def _attribute(element: turbohtml.Element, name: str) -> str:
    return element.attr(name) or ""


def _own_title(stated: str, headings: list[str], main_headings: list[str], site: str) -> str:
    """The title less the site's name, where a heading or the page's metadata tells the two apart.

    `headings` are the page's first, and `main_headings` its <h1> elements.
    """
    cuts = list(re.finditer(_SEPARATOR, stated[:500]))
    parts = [(stated[: cut.start()], stated[cut.end() :]) for cut in reversed(cuts)]
    for before, after in parts:
        if site in (before, after):
            return after if before == site else before
    if stated in headings:
        return stated
    for before, _ in parts:
        if before in headings:
            return before
    for before, after in parts:
        if after in headings:
            # A masthead that names the site comes first, and the page's own heading may say more than its title.
            following = headings[headings.index(after) + 1 :]
            return before if any(before in heading for heading in following[:1] if heading in main_headings) else after
    return stated or next(filter(None, headings), "")
