"""Fetches on several threads and reads in a worker process, so that the crawl itself never waits on either."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from queue import Empty, SimpleQueue
from typing import Self

from repository.errors import AlphacutError, UnreadableError
from repository.http import urls
from repository.http.client import ROBOT_NAME, Client, Reply
from repository.readers.guard.workers import Worker
from repository.sources.crawl import reading
from repository.sources.crawl.frontier import PageState
from repository.sources.crawl.robots import MAX_ROBOTS_BYTES
from repository.sources.crawl.schedule import Site

MAX_SITES_AT_ONCE = 8
_MAX_UNREAD_PAGES = 48
_MAX_UNREAD_BYTES = 16 << 20


@dataclass(frozen=True)
class Visit:
    site: Site
    page: PageState
    trusted: bool
    validators: dict[str, str]
    for_robots: bool
    """It fetches the robots.txt that the page waits for."""


@dataclass(frozen=True)
class Fetched:
    visit: Visit
    reply: Reply | AlphacutError


@dataclass(frozen=True)
class Read:
    page: PageState
    reply: Reply
    parsed: reading.ParsedPage | UnreadableError


def read_bodies(
    worker: Worker, bodies: Sequence[reading.FetchedBody]
) -> Iterator[reading.ParsedPage | UnreadableError]:
    """Yields one answer for each body. A page that hangs or crashes its reader costs only itself."""
    return worker.read_each(reading.read_body, bodies, max(len(body.data or b"") for body in bodies))


class FetchPool:
    """The threads are daemons, so that Ctrl-C does not wait for a slow server."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._visits: SimpleQueue[Visit | None] = SimpleQueue()
        self._replies: SimpleQueue[tuple[PageState, Reply] | None] = SimpleQueue()
        self._events: SimpleQueue[Fetched | Read | Exception] = SimpleQueue()
        self._worker = Worker()
        self._fetching = self._unread = self._unread_bytes = 0

    def __enter__(self) -> Self:
        for work in [self._read] + [self._fetch] * MAX_SITES_AT_ONCE:
            threading.Thread(target=self._run, args=(work,), daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self._worker.close()
        self._replies.put(None)
        for _thread in range(MAX_SITES_AT_ONCE):
            self._visits.put(None)

    @property
    def has_room(self) -> bool:
        """Bodies wait in memory to be read, so fetching must not run far ahead."""
        return (
            self._fetching < MAX_SITES_AT_ONCE
            and self._unread < _MAX_UNREAD_PAGES
            and self._unread_bytes < _MAX_UNREAD_BYTES
        )

    def fetch(self, visit: Visit) -> None:
        self._fetching += 1
        self._visits.put(visit)

    def read(self, page: PageState, reply: Reply) -> None:
        self._unread += 1
        self._unread_bytes += len(reply.body)
        self._replies.put((page, reply))

    def event(self, seconds: float) -> Fetched | Read | None:
        try:
            event = self._events.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(event, Exception):
            raise event
        if isinstance(event, Read):
            self._unread -= 1
            self._unread_bytes -= len(event.reply.body)
        else:
            self._fetching -= 1
        return event

    def _run(self, work: Callable[[], Iterable[Fetched | Read]]) -> None:
        try:
            for event in work():
                self._events.put(event)
        except Exception as error:  # or the crawl would wait for ever
            self._events.put(error)

    def _fetch(self) -> Iterator[Fetched]:
        while visit := self._visits.get():
            try:
                yield Fetched(visit, self._ask(visit))
            except AlphacutError as error:
                yield Fetched(visit, error)

    def _ask(self, visit: Visit) -> Reply:
        page = visit.page
        if visit.for_robots:
            return self._client.follow(urls.origin(page.url) + "/robots.txt", visit.trusted, lambda _: MAX_ROBOTS_BYTES)
        return self._client.get(
            page.url, visit.trusted, visit.validators, partial(reading.bytes_wanted, page.url, sitemap=page.sitemap)
        )

    def _read(self) -> Iterator[Read]:
        with self._worker as worker:
            while True:
                # All that has piled up goes at once, so that the worker need not wait between pages.
                taken = [self._replies.get(), *(self._replies.get() for _ in range(self._replies.qsize()))]
                tasks = list(filter(None, taken))
                if len(tasks) < len(taken):
                    return
                bodies = [reading.body_of(reply, ROBOT_NAME, page.sitemap) for page, reply in tasks]
                for (page, reply), found in zip(tasks, read_bodies(worker, bodies), strict=True):
                    yield Read(page, reply, found)
