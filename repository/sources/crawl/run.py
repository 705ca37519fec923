"""One run of a crawl: visits every page that waits, as robots.txt, the schedule and the limits allow."""

from collections import Counter
from collections.abc import Collection

from repository.errors import AlphacutError
from repository.http import urls
from repository.http.client import PASSING, Client, Reply, UnreachableError
from repository.http.guard import PrivateAddressError
from repository.progress import Progress
from repository.sources.changes import UNREACHABLE_PAGE
from repository.sources.crawl.discovery import Discovery
from repository.sources.crawl.fetch_pool import Fetched, FetchPool, Read, Visit
from repository.sources.crawl.frontier import Frontier, PageState
from repository.sources.crawl.outages import Answer, OutageDetector
from repository.sources.crawl.outcomes import Outcomes
from repository.sources.crawl.plan import Plan
from repository.sources.crawl.reading import unread_kind_of
from repository.sources.crawl.robots import RobotsRules
from repository.sources.crawl.schedule import Schedule, Site
from repository.sources.crawl.traps import TrapDetector

MAX_ATTEMPTS = 3
_FIRST_BACKOFF = 0.25
_TICK = 0.25


class CrawlRun:
    """All the state is on one thread. Only fetching and parsing happen elsewhere, in a FetchPool."""

    def __init__(self, frontier: Frontier, plan: Plan, elsewhere: Collection[str], progress: Progress) -> None:
        self._frontier, self._plan, self._progress = frontier, plan, progress
        self._schedule = Schedule(plan.delay)
        self._discovery = Discovery(frontier, self._schedule, plan, elsewhere)
        self._traps = TrapDetector(frontier.pages.values())
        self._outcomes = Outcomes(frontier, self._discovery, self._traps)
        self._outages = OutageDetector(frontier.pages.values(), frontier.stored_documents)
        self._rules: dict[str, RobotsRules | str] = {}
        """For each origin, its rules, or why they could not be had."""
        self._attempts: Counter[str] = Counter()
        self._in_flight: set[PageState] = set()
        self._deferred: list[PageState] = []
        """Pages that may prove to lie in a trap, once those in flight have been read."""
        self._tried: set[PageState] = set()
        self._done = 0
        self.changes = self._outcomes.changes
        self.limit_met = ""

    def visit_all(self, client: Client) -> None:
        for page in self._frontier.pages.values():
            if page.waiting:
                self._schedule.add(page)
        with FetchPool(client) as fetch_pool:
            while self._schedule.queued:
                while self._schedule.queued or self._in_flight:
                    self._step(fetch_pool)
                self._release_answers(everything=True)
                if not self._schedule.queued:
                    self._outcomes.resolve_redirects()
        self._frontier.save()

    def _step(self, fetch_pool: FetchPool) -> None:
        while self._may_send(fetch_pool) and (turn := self._schedule.take()):
            if visit := self._visit(*turn):
                self._in_flight.add(visit.page)
                fetch_pool.fetch(visit)
            else:
                self._schedule.release(turn[0])
        if not (self._in_flight or self._schedule.queued):
            return
        match fetch_pool.event(min(_TICK, self._schedule.wait()) if self._may_send(fetch_pool) else _TICK):
            case Fetched(visit, reply):
                self._in_flight.remove(visit.page)
                self._fetched(visit, reply, fetch_pool)
                visit.site.pause(visit.site.delay)
                self._schedule.release(visit.site)
            case Read(page, reply, parsed):
                self._in_flight.remove(page)
                if isinstance(parsed, AlphacutError):
                    self._outcomes.finish(page, str(parsed), kind=unread_kind_of(reply.media_type))
                else:
                    self._receive(Answer(page, reply, parsed))
        if not self._in_flight:
            while self._deferred:
                self._schedule.add(self._deferred.pop())
        self._frontier.save_if_due()
        room = max(0, self._plan.max_total_pages - self.changes["added"] - self.changes["unchanged"])
        self._progress.step("Crawling", self._done, self._done + min(len(self._schedule.queued), room))

    def _receive(self, answer: Answer) -> None:
        if self._outages.hold(answer):
            self._release_answers(everything=False)
        else:
            self._act_on(answer)

    def _release_answers(self, *, everything: bool) -> None:
        for answer, outage in self._outages.release(everything=everything):
            if outage:
                self._outcomes.finish(answer.page, outage, failed=True)
            else:
                self._act_on(answer)

    def _act_on(self, answer: Answer) -> None:
        if answer.parsed:
            self._outcomes.read(answer.page, answer.reply, answer.parsed)
        else:
            self._outcomes.answered(answer.page, answer.reply)

    def _room(self) -> int:
        """How many more pages the crawl may keep."""
        return self._plan.max_total_pages - self._frontier.stored - len(self._outages.unstored)

    def _may_send(self, fetch_pool: FetchPool) -> bool:
        """Near the page limit, the pages in flight count as kept."""
        in_flight = self._in_flight
        return fetch_pool.has_room and (len(in_flight) < self._room() or all(page.stored for page in in_flight))

    def _visit(self, site: Site, page: PageState) -> Visit | None:
        """The request that the page needs next, if it gets one."""
        if page in self._in_flight or not page.waiting or self._outages.holds(page):
            return None
        rules = self._rules.get(urls.origin(page.url))
        if self._traps.holds(page):
            self._outcomes.explain(page, self._traps.reason(page))
        elif self._traps.holds(page, self._in_flight):
            self._deferred.append(page)
        elif refusal := self._discovery.refusal(page):
            self._outcomes.explain(page, refusal)
        elif not page.stored and (limit := self._limit(page)):
            self._outcomes.explain(page, "" if self.limit_met else f"not fetched, and perhaps others with it: {limit}")
            self.limit_met = self.limit_met if page.guessed else limit
        elif trouble := site.closed or (isinstance(rules, str) and rules):
            self._outcomes.explain(page, trouble, UNREACHABLE_PAGE)
        elif not isinstance(rules, RobotsRules) or not rules.fresh:
            return Visit(site, page, page.trusted, {}, for_robots=True)
        elif not rules.allow(page.url):
            self._outcomes.finish(page, "robots.txt forbids it")
        else:
            if not page.visited:
                self._tried.add(page)
            return Visit(site, page, page.trusted, page.validators, for_robots=False)
        return None

    def _limit(self, page: PageState) -> str:
        """The limit that keeps the crawl from a new page, if any."""
        if self._room() <= 0:
            return f"the crawl has its {self._plan.max_pages:,} pages (--max-pages)"
        if len(self._tried) >= self._plan.max_visits and not page.visited:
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
        elif reply.status == 304 and visit.validators != page.validators:  # its text has been called for meanwhile
            self._schedule.add(page)
        else:
            visit.site.failures = 0
            self._done += 1
            page.trusted &= reply.private  # a name that has been public never becomes a way in
            if reply.status in (200, 203):
                self._in_flight.add(page)
                fetch_pool.read(page, reply)
            else:
                self._receive(Answer(page, reply, None))

    def _failed(self, visit: Visit, reply: Reply | AlphacutError) -> None:
        site, page = visit.site, visit.page
        asked = urls.origin(page.url) if visit.for_robots else page.url
        self._attempts[asked] += 1
        again = self._attempts[asked] < MAX_ATTEMPTS and isinstance(reply, Reply | UnreachableError)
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
        rules = self._rules[origin] = RobotsRules(reply)
        visit.site.delay = max(visit.site.delay, rules.delay)
        self._schedule.add(visit.page, first=True)
        if self._plan.depth and self._discovery.on_own_site(visit.page.url):
            # Depth 0 makes what a sitemap lists one step from the seeds.
            for url in rules.sitemaps or [origin + "/sitemap.xml"]:
                self._discovery.add(PageState(url, 0, reply.private, sitemap=True, guessed=not rules.sitemaps))
