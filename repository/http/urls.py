"""Gives each URL one spelling, without changing what it means (RFC 3986, section 6.2.2)."""

import re
import string
from functools import lru_cache
from urllib.parse import quote, unquote, urljoin, urlsplit

from urllib3.util import parse_url

from repository.errors import UsageError

LONGEST_URL = 4096
_PORTS = {"http": 80, "https": 443}
_UNRESERVED = frozenset(string.ascii_letters + string.digits + "-._~")
_ESCAPE = re.compile("%([0-9a-fA-F]{2})?")
_HOST = re.compile(r"[a-z0-9_.-]+|\[[0-9a-f:.]+\]")
_EDGES = "".join(map(chr, range(33)))


def normalise(url: str) -> str | None:
    """The URL without its fragment or credentials. None where it is malformed, too long, or not HTTP."""
    try:
        parts = urlsplit(url.strip(_EDGES))
        start = _origin(parts.scheme, parts.netloc.rpartition("@")[2])
        path, query = _without_dots(_escaped(parts.path)), _escaped(parts.query)
    except ValueError:
        return None
    normal = f"{start}{path}?{query}" if query else start + path
    return normal if len(normal) <= LONGEST_URL else None


def resolve(base: str, href: str) -> str | None:
    """Where a link on the page at `base` leads."""
    href = href.strip(_EDGES).partition("#")[0]
    if len(href) > LONGEST_URL:
        return None
    # Most links don't depend on the page's own name, so the pages of a folder can share the work.
    if href and href[0] != "?" and ":" not in href and base.count("/") > 2:
        base = base.partition("?")[0].rpartition("/")[0] + "/"
    return _joined(base, href)


def named_by_user(text: str) -> tuple[str, tuple[str, str] | None]:
    """A URL as it was typed, with or without a scheme, and the name and password that it held."""
    text = text.strip()
    if "://" not in text:
        text = f"{'http' if re.match(r'localhost([:/]|$)|[0-9.]+([:/]|$)', text) else 'https'}://{text}"
    if (url := normalise(text)) is None:
        raise UsageError(f"Not an http or https URL: {re.sub('//.*@', '//', text, flags=re.DOTALL)[:200]}")
    parts = urlsplit(text)
    return url, None if parts.username is None else (unquote(parts.username), unquote(parts.password or ""))


def origin(url: str) -> str:
    """The scheme, host and port of a normalised URL."""
    return url[: url.index("/", 8)]


def host(url: str) -> str:
    return urlsplit(url).hostname or ""


def on_site(url: str) -> str:
    """A normalised URL without its scheme and `www.`, which don't make another site."""
    return url.partition("://")[2].removeprefix("www.")


def site(url: str) -> str:
    return on_site(origin(url))


@lru_cache(maxsize=8192)
def _joined(base: str, href: str) -> str | None:
    path, mark, query = href.partition("?")
    path = path.replace("\\", "/")  # as browsers read it
    try:
        if urlsplit(href).scheme or not path or path[0] == "/":
            return normalise(urljoin(base, path + mark + query))
        # urljoin drops the empty segments of a relative path, and a server may tell a//b from a/b.
        parts = urlsplit(base)
        return normalise(f"{parts.scheme}://{parts.netloc}{parts.path.rpartition('/')[0]}/{path}{mark}{query}")
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _origin(scheme: str, authority: str) -> str:
    parts = parse_url(f"{scheme}://{authority}")  # lower case and IDNA, as the request will have them
    if scheme not in _PORTS or parts.path or not _HOST.fullmatch(parts.host or ""):
        raise ValueError(authority)
    port = "" if parts.port in (None, _PORTS[scheme]) else f":{parts.port}"
    return f"{scheme}://{parts.host}{port}"


def _escaped(part: str) -> str:
    part = quote(part, safe="%/?:@!$&'()*+,;=", errors="surrogateescape")
    return _ESCAPE.sub(_one_escape, part)


def _one_escape(found: re.Match[str]) -> str:
    if not found[1]:
        return "%25"
    character = chr(int(found[1], 16))
    return character if character in _UNRESERVED else found[0].upper()


def _without_dots(path: str) -> str:
    if "/." not in path:
        return path or "/"
    kept: list[str] = []
    for segment in path.split("/")[1:]:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if path.endswith(("/.", "/..")):
        kept.append("")
    return "/" + "/".join(kept)
