"""Asks an engine: at its pace, again after a passing failure, and at its own address only."""

import threading
from collections.abc import Mapping
from functools import cache
from urllib.parse import urlencode

from repository.http import urls
from repository.http.client import MAX_REDIRECTS, PASSING, Client, FetchError, Reply, user_agent
from repository.progress import Progress
from search.engines.engine import Engine, EngineError
from search.engines.pace import Pace

MAX_WAIT_SECONDS = 65
"""Enough to outlast a limit on the requests in a minute."""
_ATTEMPTS = 3


class Endpoint:
    """What one query to an address leaves for the next."""

    def __init__(self, address: str) -> None:
        url, login = urls.named_by_user(address)
        self.url = url.partition("?")[0].rstrip("/")
        self.client = Client({urls.origin(url): login} if login else None)
        self.pace = Pace()
        self.lock = threading.Lock()
        self.private = False
        """Whether the user named it and it has answered from a private address. Its results may then lie at one."""


endpoint_at = cache(Endpoint)


class Service:
    """An engine at its address, for the length of one query."""

    def __init__(self, engine: Engine, contact: str, progress: Progress) -> None:
        if not engine.address:
            raise EngineError(f"{engine.title} has no address: set {engine.variable} to that of your instance.")
        self._engine, self._progress = engine, progress
        self._endpoint = endpoint_at(engine.address)
        self.url = self._endpoint.url
        self._user_agent = user_agent(engine.contact_to_send(contact))
        self._per_minute = None if contact else engine.anonymous_per_minute
        self._advice = ""
        if self._per_minute:
            self._advice = (
                f" It allows {self._per_minute} requests a minute, and more once settings.toml has a `contact`: "
                "your email address or web page."
            )

    def ask(self, path: str, parameters: Mapping[str, object], headers: Mapping[str, str] | None = None) -> Reply:
        """The reply, whatever its status: each engine has its own way to word an error."""
        url = f"{self.url}{path}?{urlencode(parameters, errors='replace')}"
        engine, endpoint = self._engine, self._endpoint
        with endpoint.lock:
            for attempt in range(_ATTEMPTS):
                endpoint.pace.wait(self._per_minute, f"{engine.title} limits requests.{self._advice}", self._progress)
                reply = self._get(url, {"User-Agent": self._user_agent, **(headers or {})})
                wait = 2**attempt if reply.retry_after is None else reply.retry_after
                again = reply.status in PASSING and wait <= MAX_WAIT_SECONDS
                again &= reply.status not in engine.lasting_statuses
                endpoint.pace.record(max(engine.pause, wait) if again else engine.pause)
                if not again:
                    break
        endpoint.private = engine.address != engine.default_url and reply.private
        return reply

    def error(self, reason: str) -> EngineError:
        return EngineError(f"{self._engine.title} ({urls.origin(self.url + '/')}): {reason[:400].rstrip('.')}.")

    def check(self, reply: Reply) -> None:
        """Raises EngineError unless the status is 200."""
        if reply.status == 429:
            raise self.error(f"too many requests; try again later.{self._advice}")
        if reply.status != 200:
            raise self.error(reply.complaint)

    def _get(self, url: str, headers: Mapping[str, str]) -> Reply:
        try:
            for _ in range(MAX_REDIRECTS):
                reply = self._endpoint.client.get(url, True, headers)
                if not reply.redirects:
                    break
                here, url = urls.origin(url), reply.target
                if urls.origin(url) not in (here, here.replace("http:", "https:", 1)):  # they would get the key
                    raise self.error(f"it redirects to {urls.origin(url)}; to ask there, set {self._engine.variable}")
        except FetchError as error:
            raise self.error(f"{error}. Check that you are online, and the address") from None
        return reply
