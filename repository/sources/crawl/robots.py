"""Reads a site's robots.txt, as RFC 9309 says."""

import re
import time

from protego import Protego

from repository.http import urls
from repository.http.client import ROBOT_NAME, Reply

MAX_ROBOTS_BYTES = 512 << 10
_FRESH_SECONDS = 24 * 3600
_USER_AGENT = re.compile(r"(?i)(?<![^\r\n])[ \t]*user[ -]?agent[ \t]*:?[ \t]*(?P<token>\*|[\w-]*)[^\r\n]*")


class RobotsRules:
    """What a site allows. Make it only from a lasting answer: after a 5xx or a 429, nothing may be fetched."""

    def __init__(self, reply: Reply) -> None:
        body = reply.body if 200 <= reply.status < 300 else b""  # a site without the file allows everything
        if not reply.whole:
            body = body.rpartition(b"\n")[0]  # half a rule is another rule
        self._parsed = Protego.parse(_USER_AGENT.sub(_exact_agent, body.decode("utf-8-sig", "replace")))
        self._read = time.monotonic()
        self.delay = self._parsed.crawl_delay(ROBOT_NAME) or 0
        self.sitemaps = [url for named in self._parsed.sitemaps if (url := urls.resolve(reply.url, named))]

    @property
    def fresh(self) -> bool:
        return time.monotonic() < self._read + _FRESH_SECONDS

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, ROBOT_NAME)


def _exact_agent(line: re.Match[str]) -> str:
    """Protego takes a group for any start of the crawler's name. The RFC asks for the whole name, in any case."""
    token = line["token"].lower()
    return f"User-agent: {token if token in ('*', ROBOT_NAME) else 'other'}"
