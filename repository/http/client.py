"""Makes one GET request at a bounded cost, and explains its failures."""

import socket
import ssl
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from functools import lru_cache
from http.client import responses
from importlib.metadata import version
from typing import Any, Self
from urllib.parse import quote

import requests
import urllib3
from urllib3.util import Retry

from repository.errors import AlphacutError
from repository.http import guard, urls
from repository.http.connections import GuardedAdapter

ROBOT_NAME = "alphacut"
MAX_BODY_BYTES = 64 << 20
MAX_REDIRECTS = 10
CONNECT_SECONDS = 5
SILENCE_SECONDS = 30
PASSING = frozenset({408, 425, 429, *range(500, 600)})
"""The statuses after which it is worth asking again."""

Credentials = Mapping[str, tuple[str, str]]
"""A name and a password for each of some origins."""


class FetchError(AlphacutError):
    """No usable reply. Its text is a reason, without the URL."""


class UnreachableError(FetchError):
    """No connection at all, or one that was lost: it costs little to try again."""


@dataclass(frozen=True)
class Reply:
    url: str
    status: int
    headers: urllib3.HTTPHeaderDict
    media_type: str
    charset: str | None
    body: bytes
    whole: bool
    """False where the body was cut off at its limit."""
    private: bool
    """Whether it came from a private address, so that its links may lead to one."""

    @property
    def redirects(self) -> bool:
        return self.status in (301, 302, 303, 307, 308) and "Location" in self.headers

    @property
    def target(self) -> str:
        # http.client reads a header as Latin-1, and servers send this one as UTF-8.
        location = self.headers.getlist("Location")[0].encode("latin-1").decode("utf-8", "surrogateescape")
        if (target := urls.resolve(self.url, location)) is None:
            raise FetchError("it redirects to something that is not an http or https URL")
        return target

    @property
    def retry_after(self) -> float | None:
        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", ""))
        except (urllib3.exceptions.InvalidHeader, ValueError):
            return None

    @property
    def complaint(self) -> str:
        return f"the server answered {self.status} {responses.get(self.status, '')}".rstrip()


def user_agent(contact: str = "") -> str:
    """How a request names its sender. `contact` is the user's email address or web page, for a site that asks."""
    about = quote(contact, safe=" !#$%&'*+,/:;=?@") or "a personal search tool"
    return f"{ROBOT_NAME}/{version('alphacut')} ({about})"


class Client:
    """An HTTP client that keeps no cookies, and is safe to share between threads."""

    def __init__(
        self,
        credentials: Credentials | None = None,
        resolver: guard.Resolver = guard.system_resolver,
        contact: str = "",
    ) -> None:
        self._credentials = credentials or {}
        self._resolver = resolver
        self._adapters = {trusted: GuardedAdapter(trusted, resolver) for trusted in (False, True)}
        self._public: set[str] = set()
        self._environment = lru_cache(maxsize=1024)(_environment)
        self._headers = {
            "User-Agent": user_agent(contact),
            "Accept": "*/*",
            "Accept-Encoding": "gzip, deflate",
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for adapter in self._adapters.values():
            adapter.close()

    def get(
        self,
        url: str,
        trusted: bool,
        headers: Mapping[str, str] | None = None,
        limit: Callable[[str], int] = lambda media_type: MAX_BODY_BYTES,
    ) -> Reply:
        """Asks for a normalised URL, and reads as many unpacked bytes as `limit` allows for their media type.

        Only a `trusted` request may reach a private address, and not by a name that has led to a public one.
        """
        origin, host = urls.origin(url), urls.host(url)
        trusted = trusted and host not in self._public
        request = requests.PreparedRequest()
        request.method, request.url = "GET", url
        try:
            request.prepare_headers({**self._headers, **(headers or {})})
            if login := self._login(origin):
                request.prepare_auth(tuple(part.encode("utf-8", "surrogateescape") for part in login))
            proxies, verify = self._environment(origin)
            private = bool(proxies) and self._is_private(host, trusted)
            with self._adapters[trusted].send(
                request, stream=True, timeout=(CONNECT_SECONDS, SILENCE_SECONDS), verify=verify, proxies=proxies
            ) as response:
                connection: Any = response.raw.connection
                private = private if proxies else connection.private
                if not private:
                    self._public.add(host)
                return _read(url, response.raw, limit, private)
        except (requests.RequestException, urllib3.exceptions.HTTPError, ValueError) as error:
            raise _failure(error) from None

    def follow(self, url: str, trusted: bool, limit: Callable[[str], int] = lambda media_type: MAX_BODY_BYTES) -> Reply:
        """The reply at the end of the URL's redirects."""
        for _ in range(MAX_REDIRECTS + 1):
            reply = self.get(url, trusted, limit=limit)
            if not reply.redirects:
                return reply
            url, trusted = reply.target, reply.private
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    def _login(self, origin: str) -> tuple[str, str] | None:
        """A login for a host's plain address serves for its encrypted one too, but not the other way."""
        return self._credentials.get(origin) or self._credentials.get(origin.replace("https:", "http:", 1))

    def _is_private(self, host: str, trusted: bool) -> bool:
        """A proxy looks the name up itself, so all that can be done is to look first."""
        with suppress(OSError):  # many networks resolve outside names only on the proxy
            return not any(map(guard.is_public, guard.permitted(host, trusted, self._resolver)))
        return False


def _environment(origin: str) -> tuple[dict[str, str], Any]:
    """The proxy and the certificates that the user's environment names for an origin."""
    with requests.Session() as session:
        found = session.merge_environment_settings(origin, {}, None, None, None)
    proxy = requests.utils.select_proxy(origin, found["proxies"])
    return {"all": proxy} if proxy else {}, found["verify"]


def _read(url: str, raw: Any, limit: Callable[[str], int], private: bool) -> Reply:
    kind = Message()
    kind["Content-Type"] = declared = raw.headers.get("Content-Type", "")
    media_type = declared.partition(";")[0].strip().lower()
    max_bytes = limit(media_type)
    body = bytearray()
    while len(body) <= max_bytes and (piece := raw.read(min(max_bytes + 1 - len(body), 1 << 20), decode_content=True)):
        body += piece
    whole = len(body) <= max_bytes
    del body[max_bytes:]
    return Reply(url, raw.status, raw.headers, media_type, kind.get_content_charset(), bytes(body), whole, private)


def _failure(error: BaseException) -> FetchError:
    """Explains an error by its deepest cause. The libraries' own texts are long, and may quote a header or a proxy."""
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    if isinstance(error, requests.exceptions.ProxyError):
        return UnreachableError("the proxy cannot be reached, or refuses")
    for cause in reversed(causes):
        match cause:
            case ssl.SSLCertVerificationError():
                return FetchError(f"its certificate is not trusted: {cause.verify_message}")
            case socket.gaierror() | UnicodeError():
                return UnreachableError("its name was not found")
            case ConnectionRefusedError():
                return UnreachableError("the connection was refused")
            case TimeoutError():
                return FetchError("it took too long to answer")
            case ssl.SSLError():
                return UnreachableError(f"the encrypted connection failed ({cause.reason})")
            case urllib3.exceptions.DecodeError():
                return FetchError("its compressed body is damaged")
            case urllib3.exceptions.NewConnectionError():
                return UnreachableError("the network cannot reach it")
    if isinstance(error, ValueError):
        return FetchError("the request or its reply is malformed")
    return UnreachableError("the connection broke, or the reply is not HTTP")
