"""What an engine is, and how it is asked: at its pace, again after a passing failure, and at its own address only."""

import json
import os
import re
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from repository.documents import Document
from repository.errors import AlphacutError
from repository.http import urls
from repository.http.client import MAX_REDIRECTS, PASSING, Client, FetchError, Reply

LONGEST_WAIT = 15
_ATTEMPTS = 3


class EngineError(AlphacutError):
    """The engine gave no results, for the reason in the text."""


@dataclass(frozen=True)
class Results:
    """One page of results, best first."""

    documents: list[Document]
    total: int | None = None
    note: str = ""


@dataclass(frozen=True)
class Engine:
    title: str
    variable: str
    """The environment variable that sets its address."""
    default_url: str
    pause: float
    """The seconds that its terms of use ask for between requests."""
    search: Callable[["Service", str, int], Iterator[Results]]
    """Gives pages for a query until there are no more. The number is how many results are wanted."""
    gives_abstracts: bool = False
    """Whether a result holds all the prose of its page."""

    @property
    def address(self) -> str:
        return os.environ.get(self.variable) or self.default_url


class Service:
    """An engine at its address."""

    def __init__(self, engine: Engine, address: str) -> None:
        if not address:
            raise EngineError(f"{engine.title} has no address: set {engine.variable} to that of your instance.")
        url, login = urls.named_by_user(address)
        self.url = url.partition("?")[0].rstrip("/")
        self.private = False
        """Whether the user named it and it has answered from a private address. Its results may then lie at one."""
        self._engine = engine
        self._named = address != engine.default_url
        self._client = Client({urls.origin(url): login} if login else None)
        self._lock = threading.Lock()
        self._ready = 0.0

    def ask(self, path: str, parameters: Mapping[str, object], headers: Mapping[str, str] | None = None) -> Reply:
        """The reply, whatever its status: each engine has its own way to word an error."""
        url = f"{self.url}{path}?{urlencode(parameters, errors='replace')}"
        with self._lock:
            for attempt in range(_ATTEMPTS):
                time.sleep(max(0, self._ready - time.monotonic()))
                reply = self._get(url, headers)
                self._ready = time.monotonic() + self._engine.pause
                wait = 2**attempt if reply.retry_after is None else reply.retry_after
                if reply.status not in PASSING or wait > LONGEST_WAIT:
                    break
                self._ready = max(self._ready, time.monotonic() + wait)
        self.private = self._named and reply.private
        return reply

    def error(self, reason: str) -> EngineError:
        return EngineError(f"{self._engine.title} ({urls.origin(self.url + '/')}): {reason[:400].rstrip('.')}.")

    def check(self, reply: Reply) -> None:
        if reply.status == 429:
            raise self.error("too many requests; try again later")
        if reply.status != 200:
            raise self.error(reply.complaint)

    def _get(self, url: str, headers: Mapping[str, str] | None) -> Reply:
        try:
            for _ in range(MAX_REDIRECTS):
                reply = self._client.get(url, True, headers)
                if not reply.redirects:
                    break
                here, url = urls.origin(url), reply.target
                if urls.origin(url) not in (here, here.replace("http:", "https:", 1)):  # they would get the key
                    raise self.error(f"it redirects to {urls.origin(url)}; to ask there, set {self._engine.variable}")
        except FetchError as error:
            raise self.error(f"{error}. Check that you are online, and the address") from None
        return reply


def json_object(reply: Reply) -> dict[str, Any]:
    """Empty where the body is something else, such as a proxy's error page."""
    try:
        found = json.loads(reply.body)
    except (ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}


def result(url: str, title: str | None, text: str | None, date: str | None = None) -> Document:
    """A result, with an empty id where its URL is no web address."""
    url = urls.normalise(url) or ""
    day = re.match(r"\d{4}-\d\d-\d\d", date or "")
    title, text = (" ".join((part or "").encode(errors="replace").decode().split()) for part in (title, text))
    return Document(url, title or url, text, url, type="html", date=day[0] if day else "")


def without_markup(snippet: str | None) -> str:
    from selectolax.lexbor import LexborHTMLParser

    return LexborHTMLParser(snippet or "").text()
