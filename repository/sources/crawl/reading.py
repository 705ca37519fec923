"""Turns a reply's body into a document and the URLs that it leads to. A crawl runs this in a worker process."""

import hashlib
import mimetypes
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, replace
from email.utils import parsedate_to_datetime
from itertools import islice
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from repository.documents import Document
from repository.errors import UnreadableError
from repository.http import urls
from repository.logins import without_login
from repository.readers import formats, secrets
from repository.readers.charsets import decode
from repository.readers.registry import BY_MEDIA_TYPE, reader_version, unread_kind
from repository.sources.crawl.sitemaps import parse_sitemap

if TYPE_CHECKING:
    from repository.http.client import Reply

MAX_PAGE_BYTES = 64 << 20
MAX_LINKS = 50_000  # what the sitemap protocol allows in one file

_VAGUE_TYPES = (
    "",
    "application/octet-stream",
    "binary/octet-stream",
    "application/x-pdf",
    "application/force-download",
)
_SITEMAP_TYPES = ("text/xml", *(f"application/{name}" for name in ("xml", "rss+xml", "atom+xml", "gzip", "x-gzip")))
_MAX_GIST_BYTES = 20_000  # an outage page is short
_DIGITS = b"0123456789"
_MEANT_FOR_HTTP = re.compile(r"(?i)\s*(https?:|//)")
_RULES_WITH_VALUES = ("max-snippet", "max-image-preview", "max-video-preview", "unavailable_after")


@dataclass(frozen=True)
class FetchedBody:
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
class ParsedPage:
    """What a page or a sitemap holds."""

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
    gist: str = ""
    """The same for pages that differ only in their own path and in words with digits, such as a request's id."""
    reader: str = ""
    """The version of its reader."""


def bytes_wanted(url: str, media_type: str, sitemap: bool = False) -> int:
    """How much of a body to download: nothing, if no reader takes its type."""
    wanted = sitemap or media_type in _SITEMAP_TYPES or formats.reads_media_type(_likely_type(url, media_type))
    return MAX_PAGE_BYTES if wanted else 0


def unread_kind_of(media_type: str) -> str:
    """What a reply of this type is counted as, such as "picture", if no reader takes it."""
    return "" if media_type in _VAGUE_TYPES else unread_kind(mimetypes.guess_extension(media_type) or "")


def body_of(reply: "Reply", robot: str, sitemap: bool = False) -> FetchedBody:
    """`robot` is the name under which X-Robots-Tag headers address this crawler."""
    too_large = not reply.whole and bool(reply.body)
    robots: set[str] = set()
    for header in reply.headers.getlist("X-Robots-Tag"):
        audience = robot
        for rule in header.lower().split(","):
            name, colon, rest = (part.strip() for part in rule.partition(":"))
            if colon and name not in _RULES_WITH_VALUES and " " not in name:  # "googlebot: noindex, nofollow"
                audience, name = name, rest
            if audience == robot:
                robots.add(name)
    media_type, modified = _likely_type(reply.url, reply.media_type), reply.headers.get("Last-Modified", "")
    data = None if too_large else reply.body
    return FetchedBody(reply.url, data, media_type, reply.charset, frozenset(robots), modified, sitemap)


def read_body(body: FetchedBody) -> ParsedPage:
    """Raises UnreadableError with the reason."""
    if body.data is None:
        raise UnreadableError(f"larger than {MAX_PAGE_BYTES >> 20} MB once unpacked, or it never ends")
    return (_read_sitemap if body.sitemap or body.media_type in _SITEMAP_TYPES else _read_page)(body, body.data)


def _read_page(body: FetchedBody, data: bytes) -> ParsedPage:
    page = formats.read_page(data, body.url, body.media_type, body.charset)
    robots = body.robots | page.robots
    base = (page.base and urls.resolve(body.url, page.base)) or body.url
    hrefs = () if robots & {"nofollow", "none"} else (link.href for link in page.links if not link.nofollow)
    targets = {href: urls.resolve(base, href) for href in dict.fromkeys(href.partition("#")[0] for href in hrefs)}
    malformed = next((href for href, url in targets.items() if not url and _MEANT_FOR_HTTP.match(href)), "")
    links = list(filter(None, dict.fromkeys(targets.values())))
    document = page.document and secrets.without_private_keys(secrets.without_logins(page.document))
    text = f"{document.title}\n{document.text}".encode(errors="replace") if document else b""
    if document and not document.date:
        with suppress(ValueError, OverflowError):
            document = replace(document, date=parsedate_to_datetime(body.modified).date().isoformat())
    return ParsedPage(
        document,
        page.reason,
        bool(robots & {"noindex", "none"}),
        tuple(links[:MAX_LINKS]),
        malformed=without_login(malformed)[:200],
        canonical=_canonical(body.url, page.canonical and urls.resolve(base, page.canonical)),
        digest=_hash(text),
        outline=_hash(text.translate(None, _DIGITS + b" \t\n")),
        gist=_gist(text, body.url),
        reader=reader_version(f"page.{BY_MEDIA_TYPE[body.media_type.lower()].suffixes.split()[0]}"),
    )


def _read_sitemap(body: FetchedBody, data: bytes) -> ParsedPage:
    if data.startswith(b"\x1f\x8b"):
        try:
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, MAX_PAGE_BYTES)
        except zlib.error as error:
            raise UnreadableError("its compressed body is damaged") from error
    if (sitemap := parse_sitemap(decode(data), may_be_plain=body.sitemap)) is None:
        raise UnreadableError("not a sitemap" if body.sitemap else f"the type {body.media_type} is not read")
    found = tuple(filter(None, (urls.resolve(body.url, url) for url in islice(sitemap.urls, MAX_LINKS))))
    return ParsedPage(sitemaps=found) if sitemap.is_index else ParsedPage(links=found)


def _canonical(url: str, named: str | None) -> str:
    """A site speaks only for itself. Many templates name the home page on every page, which would lose them all."""
    if not named or urls.site(named) != urls.site(url):
        return ""
    home = urls.origin(named) + "/"
    is_home = re.fullmatch(r"/((index|default)\.\w+)?(\?.*)?", url.removeprefix(urls.origin(url)))
    return "" if named == home and not is_home else named


def _gist(text: bytes, url: str) -> str:
    if len(text) > _MAX_GIST_BYTES:
        return _hash(text)
    words = text.replace(urlsplit(url).path.encode(), b"").replace(b"/", b"").split()
    return _hash(b" ".join(word for word in words if word.translate(None, _DIGITS) == word))


def _likely_type(url: str, media_type: str) -> str:
    if media_type not in _VAGUE_TYPES:
        return media_type
    return mimetypes.guess_type(url.partition("?")[0])[0] or media_type or "text/html"


def _hash(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=10).hexdigest()
