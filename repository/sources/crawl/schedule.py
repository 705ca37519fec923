"""Orders the requests: one request at a time to a site, with a pause after each, and its shallowest page first."""

import heapq
import itertools
import math
import time
from dataclasses import dataclass, field

from repository.http import urls
from repository.readers.registry import unread_kind
from repository.sources.crawl.frontier import PageState
from repository.sources.crawl.plan import MAX_WAIT_SECONDS

MAX_FAILURES_IN_A_ROW = 10


@dataclass(eq=False)
class Site:
    delay: float
    queue: list[tuple[bool, float, int, PageState]] = field(default_factory=list)
    ready: float = 0.0
    engaged: bool = False
    """It is waiting for its turn, or having it."""
    failures: int = 0
    closed: str = ""
    """Why it is asked no more in this run."""

    def pause(self, seconds: float) -> None:
        if seconds > MAX_WAIT_SECONDS:
            self.closed = (
                f"the site asks for a wait of {seconds:,.0f} s, and a crawl waits {MAX_WAIT_SECONDS} s at most"
            )
        else:
            self.ready = max(self.ready, time.monotonic() + seconds)

    def fail(self, reason: str) -> None:
        self.failures += 1
        if self.failures >= MAX_FAILURES_IN_A_ROW:
            self.closed = f"the site failed {self.failures} times in a row: {reason}"


class Schedule:
    def __init__(self, delay: float) -> None:
        self._delay = delay
        self._sites: dict[str, Site] = {}
        self._turns: list[tuple[float, int, Site]] = []
        self._order = itertools.count()
        self.queued: set[PageState] = set()

    def add(self, page: PageState, first: bool = False) -> None:
        """Queues a page. Those that failed before go last, so that a few broken ones cannot keep a site closed."""
        name = urls.site(page.url)
        site = self._sites.get(name) or self._sites.setdefault(name, Site(self._delay))
        rank: tuple[bool, float] = (False, -1) if first else (page.failed, _depth_in_queue(page))
        heapq.heappush(site.queue, (*rank, next(self._order), page))
        self.queued.add(page)
        if not site.engaged:
            self.release(site)

    def take(self) -> tuple[Site, PageState] | None:
        """A page whose turn has come. Its site gets no other until it is released."""
        while self._turns and self.wait() == 0:
            site = heapq.heappop(self._turns)[-1]
            page = heapq.heappop(site.queue)[-1]
            if page in self.queued:  # else it was added again at a lesser depth, and has had its turn
                self.queued.remove(page)
                return site, page
            self.release(site)
        return None

    def release(self, site: Site) -> None:
        """Lets the site have its next request, after its pause."""
        site.engaged = bool(site.queue)
        if site.queue:
            heapq.heappush(self._turns, (0 if site.closed else site.ready, next(self._order), site))

    def wait(self) -> float:
        """The seconds until the next turn."""
        return max(0, self._turns[0][0] - time.monotonic()) if self._turns else MAX_WAIT_SECONDS


def _depth_in_queue(page: PageState) -> float:
    if page.sitemap:
        # After the pages that it lists, so that of many sitemaps only as many are read as the crawl has room for.
        return 1.5
    # Only its Content-Type tells /api/Node.js from a script, but most such URLs hold no document.
    return math.inf if page.depth and unread_kind(page.url) else page.depth
