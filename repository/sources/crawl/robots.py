"""Reads a site's robots.txt, as RFC 9309 says."""

import time

from protego import Protego

from repository.http import urls
from repository.http.client import ROBOT_NAME, Reply

LARGEST_ROBOTS = 512 << 10
_FRESH_SECONDS = 24 * 3600


class Rules:
    """From a reply that is no passing failure: after one of those, nothing may be fetched."""

    def __init__(self, reply: Reply) -> None:
        body = reply.body if 200 <= reply.status < 300 else b""  # a site without the file allows everything
        if not reply.whole:
            body = body.rpartition(b"\n")[0]  # half a rule is another rule
        self._parsed = Protego.parse(body.decode("utf-8-sig", "replace"))
        self._read = time.monotonic()
        self.delay = self._parsed.crawl_delay(ROBOT_NAME) or 0
        self.sitemaps = [url for named in self._parsed.sitemaps if (url := urls.resolve(reply.url, named))]

    @property
    def fresh(self) -> bool:
        return time.monotonic() < self._read + _FRESH_SECONDS

    def allow(self, url: str) -> bool:
        return self._parsed.can_fetch(url, ROBOT_NAME)
