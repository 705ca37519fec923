"""One run of a crawl: visits every page that waits, as robots.txt, the schedule and the limits allow."""

from collections import Counter
from collections.abc import Collection

from repository.errors import AlphacutError
from repository.http import urls
from repository.http.client import PASSING, Client, Reply, UnreachableError
from repository.http.guard import PrivateAddressError
from repository.progress import Progress
from repository.sources.crawl.discovery import Discovery
from repository.sources.crawl.fetch_pool import Fetched, FetchPool, Read, Visit
from repository.sources.crawl.frontier import Frontier, Page
from repository.sources.crawl.outcomes import Outcomes
from repository.sources.crawl.plan import Plan
from repository.sources.crawl.robots import Rules
from repository.sources.crawl.schedule import Schedule, Site
from repository.sources.crawl.traps import Traps

ATTEMPTS = 3
_FIRST_BACKOFF = 0.25
_TICK = 0.25


class Run:
    def __init__(self, frontier: Frontier, plan: Plan, elsewhere: Collection[str], progress: Progress) -> None:
        self._frontier, self._plan, self._progress = frontier, plan, progress
        self._schedule = Schedule(plan.delay)
        self._discovery = Discovery(frontier, self._schedule, plan, elsewhere)
        self._traps = Traps(frontier.pages.values())
        self._outcomes = Outcomes(frontier, self._discovery, self._traps)
        self._rules: dict[str, Rules | str] = {}
        """For each origin, its rules, or why they could not be had."""
        self._attempts: Counter[str] = Counter()
        self._away: set[Page] = set()
        self._tried: set[Page] = set()
        self._done = 0
        self.changes = self._outcomes.changes
        self.limit_met = ""

    def go(self, client: Client) -> None:
        for page in self._frontier.pages.values():
            if page.waiting:
                self._schedule.add(page)
        with FetchPool(client) as fetch_pool:
            while self._schedule.queued:
                while self._schedule.queued or self._away:
                    self._step(fetch_pool)
                self._outcomes.settle_redirects()
        self._frontier.save()

    def _step(self, fetch_pool: FetchPool) -> None:
        while self._may_send(fetch_pool) and (turn := self._schedule.take()):
            if visit := self._visit(*turn):
                self._away.add(visit.page)
                fetch_pool.fetch(visit)
            else:
                self._schedule.release(turn[0])
        if not (self._away or self._schedule.queued):
            return
        match fetch_pool.event(min(_TICK, self._schedule.wait()) if self._may_send(fetch_pool) else _TICK):
            case Fetched(visit, reply):
                self._away.remove(visit.page)
                self._fetched(visit, reply, fetch_pool)
                visit.site.pause(visit.site.delay)
                self._schedule.release(visit.site)
            case Read(page, reply, reading):
                self._away.remove(page)
                if isinstance(reading, AlphacutError):
                    self._outcomes.finish(page, str(reading))
                else:
                    self._outcomes.read(page, reply, reading)
        self._frontier.save_if_due()
        room = max(0, self._plan.most_pages - self.changes["added"] - self.changes["unchanged"])
        self._progress.step("Crawling", self._done, self._done + min(len(self._schedule.queued), room))

    def _may_send(self, fetch_pool: FetchPool) -> bool:
        """Near the page limit, what is on its way decides whether there is room for more."""
        room = self._plan.most_pages - self._frontier.stored
        return fetch_pool.has_room and (len(self._away) < room or all(page.stored for page in self._away))

    def _visit(self, site: Site, page: Page) -> Visit | None:
        """The request that the page needs next, if it gets one."""
        if page in self._away or not page.waiting:
            return None
        rules = self._rules.get(urls.origin(page.url))
        if self._traps.holds(page):
            self._outcomes.explain(page, self._traps.reason(page))
        elif refusal := self._discovery.refusal(page):
            self._outcomes.explain(page, refusal)
        elif not page.stored and (limit := self._limit(page)):
            self._outcomes.explain(page, "" if self.limit_met else f"not fetched, and perhaps others with it: {limit}")
            self.limit_met = self.limit_met if page.guessed else limit
        elif trouble := site.closed or (isinstance(rules, str) and rules):
            self._outcomes.explain(page, trouble)
        elif not isinstance(rules, Rules) or not rules.fresh:
            return Visit(site, page, page.trusted, {}, for_robots=True)
        elif not rules.allow(page.url):
            self._outcomes.finish(page, "robots.txt forbids it")
        else:
            if not page.visited:
                self._tried.add(page)
            return Visit(site, page, page.trusted, page.versions, for_robots=False)
        return None

    def _limit(self, page: Page) -> str:
        if self._frontier.stored >= self._plan.most_pages:
            return f"the crawl has its {self._plan.max_pages:,} pages (--max-pages)"
        if len(self._tried) >= self._plan.most_visits and not page.visited:
            return f"the crawl has tried {len(self._tried):,} URLs for its {self._plan.max_pages:,} pages (--max-pages)"
        return ""

    def _fetched(self, visit: Visit, reply: Reply | AlphacutError, fetch_pool: FetchPool) -> None:
        page = visit.page
        if isinstance(reply, PrivateAddressError):
            self._outcomes.explain(page, str(reply))
            if page.trusted > visit.trusted:  # a private page has linked to it meanwhile
                self._schedule.add(page)
        elif isinstance(reply, AlphacutError) or reply.status in PASSING:
            self._failed(visit, reply)
        elif visit.for_robots:
            self._learn_rules(visit, reply)
        elif reply.status == 304 and visit.versions != page.versions:  # its text has been called for meanwhile
            self._schedule.add(page)
        else:
            visit.site.failures = 0
            self._done += 1
            page.trusted &= reply.private  # a name that has been public never becomes a way in
            if reply.status in (200, 203):
                self._away.add(page)
                fetch_pool.read(page, reply)
            else:
                self._outcomes.answered(page, reply)

    def _failed(self, visit: Visit, reply: Reply | AlphacutError) -> None:
        site, page = visit.site, visit.page
        asked = urls.origin(page.url) if visit.for_robots else page.url
        self._attempts[asked] += 1
        again = self._attempts[asked] < ATTEMPTS and isinstance(reply, Reply | UnreachableError)
        backoff = max(site.delay, _FIRST_BACKOFF) * 2 ** (self._attempts[asked] - 1) if again else 0
        site.pause(max(min(backoff, 60), (isinstance(reply, Reply) and reply.retry_after) or 0))
        reason = reply.complaint if isinstance(reply, Reply) else str(reply)
        if not again and not visit.for_robots:
            self._outcomes.finish(page, reason, failed=True)
            if not isinstance(reply, Reply) or reply.status != 500:  # that one is the page's fault, not the site's
                site.fail(reason)
            return
        if not again:
            self._rules[asked] = f"robots.txt cannot be read, so nothing may be fetched: {reason}"
        self._schedule.add(page, first=True)

    def _learn_rules(self, visit: Visit, reply: Reply) -> None:
        origin = urls.origin(visit.page.url)
        rules = self._rules[origin] = Rules(reply)
        visit.site.delay = max(visit.site.delay, rules.delay)
        self._schedule.add(visit.page, first=True)
        if self._plan.depth and self._discovery.on_own_site(visit.page.url):
            # Depth 0 makes what a sitemap lists one step from the seeds.
            for url in rules.sitemaps or [origin + "/sitemap.xml"]:
                self._discovery.add(Page(url, 0, reply.private, sitemap=True, guessed=not rules.sitemaps))
