"""Decides which of the URLs that a crawl comes across it will visit."""

from collections.abc import Collection, Iterable

from repository.http import urls
from repository.sources.crawl.frontier import Frontier, PageState
from repository.sources.crawl.plan import DEFAULT_DEPTH, CrawlScope, Plan
from repository.sources.crawl.schedule import Schedule

_TOO_DEEP = "not fetched, and perhaps others with it: it lies past --depth"


class Discovery:
    def __init__(self, frontier: Frontier, schedule: Schedule, plan: Plan, elsewhere: Collection[str]) -> None:
        """`elsewhere` holds the URLs of the collection's other crawls, which keep those off this one's sites."""
        self._frontier, self._schedule, self._plan, self._elsewhere = frontier, schedule, plan, elsewhere
        self._roots: dict[str, set[str]] = {}
        self._told_of_depth = any(page.depth > plan.depth and page.waiting for page in frontier.pages.values())
        for page in frontier.pages.values():
            if page.is_seed:
                self.widen(page.url)

    def widen(self, seed: str) -> None:
        """Takes the seed's site, or its folder, into the scope."""
        folder = (
            urls.on_site(seed).partition("?")[0].rpartition("/")[0] if self._plan.scope == CrawlScope.FOLDER else ""
        )
        self._roots.setdefault(urls.site(seed), set()).add(f"{folder}/" if folder else "")

    def on_own_site(self, url: str) -> bool:
        return urls.site(url) in self._roots

    def in_scope(self, url: str) -> bool:
        if roots := self._roots.get(urls.site(url)):
            return "" in roots or urls.on_site(url).startswith(tuple(roots))
        return self._plan.scope == CrawlScope.WEB and url not in self._elsewhere

    def refusal(self, page: PageState) -> str:
        """Why a page is too deep to visit, if it is. It waits for a crawl with a greater depth."""
        return f"{_TOO_DEEP} {self._plan.depth}" if page.depth > self._plan.depth and not page.visited else ""

    def links(self, found: Iterable[str], depth: int, trusted: bool, doubtful: bool) -> None:
        """Queues those of a page's links that are in scope, at `depth`."""
        pages = self._frontier.pages
        for url in found:
            page = pages.get(url)
            if page and page.depth <= depth and page.trusted >= trusted and page.doubtful <= doubtful:
                continue  # as most are
            if not self.in_scope(url):
                continue
            if depth > self._plan.depth and not page:
                # One is enough for `status` to show that the limit was met.
                if self._told_of_depth or not self._plan.depth:
                    continue
                self._told_of_depth = True
            self.add(PageState(url, depth, trusted, doubtful=doubtful))

    def add(self, found: PageState) -> None:
        """Queues a new page. A known one takes the lesser depth and the greater trust of this link to it."""
        page = self._frontier.pages.get(found.url)
        if page is None:
            if len(self._frontier.pages) < self._plan.max_urls or found.is_seed:
                self.queue(found)
            return
        if page.sitemap != found.sitemap:
            return
        # Its links were followed to too small a depth, or with too little trust.
        if found.depth < page.depth and page.visited and not page.waiting and self._plan.depth != DEFAULT_DEPTH:
            self.read_again(page)
        freed = found.trusted > page.trusted or found.doubtful < page.doubtful or found.depth < page.depth
        page.depth, page.hops = min(page.depth, found.depth), min(page.hops, found.hops)
        page.trusted, page.doubtful = page.trusted or found.trusted, page.doubtful and found.doubtful
        page.guessed &= found.guessed
        self._frontier.note(page)
        if freed and page.waiting:
            self._schedule.add(page)

    def queue(self, page: PageState) -> None:
        page.waiting = True
        self._frontier.note(page)
        self._schedule.add(page)

    def read_again(self, page: PageState) -> None:
        page.forget_validators()
        self.queue(page)
