"""Turns a reply's body into a document and the URLs that it leads to. A crawl runs this in a worker process."""

import hashlib
import mimetypes
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from html import unescape
from typing import TYPE_CHECKING

from repository.documents import Document
from repository.errors import UnreadableError
from repository.http import urls
from repository.readers import formats

if TYPE_CHECKING:
    from repository.http.client import Reply

LARGEST_PAGE = 64 << 20
MAX_LINKS = 50_000  # what the sitemap protocol allows in one file

_VAGUE = ("", "application/octet-stream", "binary/octet-stream", "application/x-pdf", "application/force-download")
_SITEMAP_TYPES = ("application/xml", "text/xml", "application/gzip", "application/x-gzip")
_SITEMAP = re.compile(rb"<(urlset|sitemapindex)[\s>]")
# Not an XML parser, which would lose a whole sitemap to one bare ampersand.
_LOCATION = re.compile(r"<loc>\s*+(?:<!\[CDATA\[)?([^<]*)")
_ENTITY = re.compile(r"&#?\w{1,8};")  # HTML's own rule would also take the &copy of a bare &copy=1
_MEANT_FOR_HTTP = re.compile(r"(?i)\s*(https?:|//)")
_OWN_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


@dataclass(frozen=True)
class Body:
    """What reading needs of a reply, in plain types, so that the worker need not load the HTTP libraries."""

    url: str
    data: bytes | None
    """None where it was cut off at the limit."""
    media_type: str
    charset: str | None
    robots: frozenset[str]
    modified: str
    sitemap: bool


@dataclass(frozen=True)
class Reading:
    document: Document | None = None
    reason: str = ""
    """Why there is no document, if one was to be expected."""
    noindex: bool = False
    links: tuple[str, ...] = ()
    sitemaps: tuple[str, ...] = ()
    malformed: str = ""
    canonical: str = ""
    digest: str = ""
    """The same for pages with the same title and text."""
    outline: str = ""
    """The same for pages that differ only in their numbers."""


def bytes_wanted(url: str, media_type: str, sitemap: bool = False) -> int:
    """None of a body that could not be read anyway."""
    wanted = sitemap or media_type in _SITEMAP_TYPES or formats.reads_media_type(_likely_type(url, media_type))
    return LARGEST_PAGE if wanted else 0


def body_of(reply: "Reply", robot: str, sitemap: bool = False) -> Body:
    too_large = not reply.whole and bool(reply.body)
    robots: set[str] = set()
    for header in reply.headers.getlist("X-Robots-Tag"):
        audience = robot
        for rule in header.lower().split(","):
            name, colon, rest = (part.strip() for part in rule.partition(":"))
            if colon and name not in _OWN_VALUES and " " not in name:  # "googlebot: noindex, nofollow"
                audience, name = name, rest
            if audience == robot:
                robots.add(name)
    media_type, modified = _likely_type(reply.url, reply.media_type), reply.headers.get("Last-Modified", "")
    data = None if too_large else reply.body
    return Body(reply.url, data, media_type, reply.charset, frozenset(robots), modified, sitemap)


def read_each(bodies: Sequence[Body]) -> Iterator[Reading | UnreadableError]:
    for body in bodies:
        try:
            if body.data is None:
                raise UnreadableError(f"larger than {LARGEST_PAGE >> 20} MB once unpacked, or it never ends")
            yield (_read_sitemap if body.sitemap or body.media_type in _SITEMAP_TYPES else _read_page)(body, body.data)
        except UnreadableError as error:
            yield error
        except Exception as error:  # a parser can raise anything on a malformed page
            yield UnreadableError(f"its parser failed: {type(error).__name__}")


def _read_page(body: Body, data: bytes) -> Reading:
    page = formats.read_page(data, body.url, body.media_type, body.charset)
    robots = body.robots | page.robots
    base = (page.base and urls.resolve(body.url, page.base)) or body.url
    hrefs = () if robots & {"nofollow", "none"} else (link.href for link in page.links if not link.nofollow)
    targets = {href: urls.resolve(base, href) for href in dict.fromkeys(href.partition("#")[0] for href in hrefs)}
    malformed = next((href for href, url in targets.items() if not url and _MEANT_FOR_HTTP.match(href)), "")
    links = [url for url in dict.fromkeys(targets.values()) if url and _may_be_document(url)]
    document = page.document
    text = f"{document.title}\n{document.text}".encode(errors="replace") if document else b""
    if document and not document.date:
        with suppress(ValueError, OverflowError):
            document = replace(document, date=parsedate_to_datetime(body.modified).date().isoformat())
    return Reading(
        document,
        page.reason,
        bool(robots & {"noindex", "none"}),
        tuple(links[:MAX_LINKS]),
        malformed=urls.without_login(malformed)[:200],
        canonical=_canonical(body.url, page.canonical and urls.resolve(base, page.canonical)),
        digest=_hash(text),
        outline=_hash(text.translate(None, b"0123456789 \t\n")),
    )


def _read_sitemap(body: Body, data: bytes) -> Reading:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, LARGEST_PAGE)
        except zlib.error as error:
            raise UnreadableError("its compressed body is damaged") from error
    kind = _SITEMAP.search(data, 0, 4096)
    text = data.decode("utf-8-sig", "replace")
    if kind:
        escaped = (found[1].partition("]]>")[0] for found in _LOCATION.finditer(text))
        listed = (_ENTITY.sub(lambda found: unescape(found[0]), entry) for entry in escaped)
    elif body.sitemap and text.lstrip().startswith("http"):
        listed = (found[0] for found in re.finditer(r"(?m)^http.*", text))
    else:
        raise UnreadableError("not a sitemap" if body.sitemap else f"the type {body.media_type} is not read")
    found = (urls.resolve(body.url, entry) for entry, _ in zip(listed, range(MAX_LINKS), strict=False))
    if kind and kind[1] == b"sitemapindex":
        return Reading(sitemaps=tuple(filter(None, found)))
    return Reading(links=tuple(url for url in found if url and _may_be_document(url)))


def _canonical(url: str, named: str | None) -> str:
    """A site speaks only for itself. Many templates name the home page on every page, which would lose them all."""
    if not named or urls.site(named) != urls.site(url):
        return ""
    home = urls.origin(named) + "/"
    is_home = re.fullmatch(r"/((index|default)\.\w+)?(\?.*)?", url.removeprefix(urls.origin(url)))
    return "" if named == home and not is_home else named


def _may_be_document(url: str) -> bool:
    return "?" in url or formats.is_readable(url.rpartition("/")[2])


def _likely_type(url: str, media_type: str) -> str:
    if media_type not in _VAGUE:
        return media_type
    return mimetypes.guess_type(url.partition("?")[0])[0] or media_type or "text/html"


def _hash(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=10).hexdigest()
