"""Starts, resumes and refreshes the crawls of a collection."""

import netrc
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, replace

from repository.documents import Document
from repository.errors import AlphacutError
from repository.http import guard, urls
from repository.http.client import Client, Credentials
from repository.progress import Progress
from repository.sources.crawl.frontier import Frontier, PageState, known_pages
from repository.sources.crawl.plan import CrawlScope, Plan
from repository.sources.crawl.run import CrawlRun
from repository.store.manifest import Source
from repository.writer import Writer

KIND = "crawl"


def crawl(
    writer: Writer,
    seeds: Sequence[str],
    plan: Plan,
    progress: Progress,
    credentials: Credentials | None = None,
    resolver: guard.Resolver = guard.system_resolver,
) -> Counter[str]:
    """Crawls from normalised URLs that the user named, and counts what was not read by kind.

    A seed joins the crawl that has its site already. The rest start one that is named after the first of them. Raises
    AlphacutError if there is no page at all.
    """
    crawls = {source.name: source for source in _crawls(writer) if "://" in source.name}
    owners = {urls.site(p.url): name for name in crawls for p in known_pages(writer, name).values() if p.is_seed}
    first_new = next((seed for seed in seeds if urls.site(seed) not in owners), "")
    joining: dict[str, list[str]] = {}
    for seed in dict.fromkeys(seeds):
        joining.setdefault(owners.get(urls.site(seed), first_new), []).append(seed)

    stored = 0
    for name, own in joining.items():
        frontier = Frontier(writer, name)
        before = Plan(**crawls[name].settings["plan"]) if name in crawls else plan
        known = all(seed in frontier.pages and frontier.pages[seed].is_seed for seed in own)
        now = replace(plan, earlier_pages=before.earlier_pages if known else frontier.stored)
        unfinished = name in crawls and crawls[name].settings["unfinished"]
        wider = now.depth > before.depth or now.scope != before.scope or (not known and now.scope == CrawlScope.FOLDER)
        if wider:  # links that were passed over count now
            for page in frontier.pages.values():
                page.forget_validators()
        if wider or (known and not unfinished and now.max_pages <= before.max_pages):
            _queue_all(frontier)
        for seed in own:
            page = frontier.pages.get(seed) or PageState(seed)
            if page.depth:
                page.forget_validators()
                page.waiting = True
            page.depth, page.hops, page.trusted, page.doubtful = 0, 0, True, False
            frontier.note(page)
        _run(writer, frontier, now, progress, credentials or {}, resolver)
        stored += frontier.stored
    if not stored:
        pages = [frontier.pages[own[0]], *frontier.pages.values()]
        causes = (f" {page.url}: {page.reason}." for page in pages if page.reason and not page.guessed)
        raise AlphacutError(f"The crawl found no page to keep.{next(causes, '')}")
    return writer.manifest.skipped_counts(joining)


def recrawl(writer: Writer, source: Source, progress: Progress) -> None:
    """Asks for every page again, with its ETag and date, and follows the links of those that changed."""
    frontier = Frontier(writer, source.name)
    if not source.settings["unfinished"] or not any(page.waiting and page.visited for page in frontier.pages.values()):
        _queue_all(frontier)
    _run(writer, frontier, Plan(**source.settings["plan"]), progress, {}, guard.system_resolver)


def keep_pages(writer: Writer, name: str, snippets: Sequence[Document], trusted: bool, progress: Progress) -> None:
    """Fetches the pages of a web engine's results. A snippet stands for its page until that has been read."""
    frontier = Frontier(writer, name)
    elsewhere = crawled_elsewhere(writer, name)
    for snippet in snippets:
        if snippet.id not in frontier.pages and snippet.id not in elsewhere:
            frontier.store(PageState(snippet.id, trusted=trusted), snippet)
    plan = Plan(depth=0, max_pages=2 * len(frontier.pages) + 1)  # a page that redirects is two for a while
    _run(writer, frontier, plan, progress, {}, guard.system_resolver)


def crawled_elsewhere(writer: Writer, name: str) -> set[str]:
    """The URLs of the collection's crawls, but for the one of this name."""
    return {url for source in _crawls(writer) if source.name != name for url in writer.manifest.signatures(source.name)}


def _crawls(writer: Writer) -> list[Source]:
    return [source for source in writer.manifest.sources() if source.kind == KIND]


def _queue_all(frontier: Frontier) -> None:
    for page in frontier.pages.values():
        page.waiting = True
        frontier.note(page)


def _run(
    writer: Writer,
    frontier: Frontier,
    plan: Plan,
    progress: Progress,
    credentials: Credentials,
    resolver: guard.Resolver,
) -> None:
    def record(unfinished: bool) -> None:
        writer.manifest.save(Source(frontier.source, KIND, {"plan": asdict(plan), "unfinished": unfinished}))

    pages = frontier.pages.values()
    for page in pages:
        page.waiting |= page.failed
    run = CrawlRun(
        frontier, plan, crawled_elsewhere(writer, frontier.source) if plan.scope == CrawlScope.WEB else (), progress
    )
    record(unfinished=True)
    frontier.save()
    with Client({**_netrc_logins(page.url for page in pages if page.is_seed), **credentials}, resolver) as client:
        run.visit_all(client)
    record(unfinished=False)

    troubled = [page for page in pages if page.reason and not page.guessed]
    counts = [
        f"{run.changes[kind]:,} {kind}" for kind in ("added", "changed", "removed", "unchanged") if run.changes[kind]
    ]
    counts += [f"{len(troubled):,} skipped (see status)"] if troubled else []
    progress.say(f"{frontier.source}: {', '.join(counts) or 'nothing new'}.")
    if failed := [page for page in troubled if page.stored and (page.failed or page.waiting)]:
        progress.say(f"{len(failed):,} of its pages could not be checked, such as {failed[0].url}: {failed[0].reason}.")
    if run.limit_met:
        progress.say(f"More URLs wait: {run.limit_met}. The same command with a higher limit goes on.")
    if len(frontier.pages) >= plan.max_urls:
        progress.say(f"Links past the first {plan.max_urls:,} URLs were left out. A higher --max-pages takes more.")
    if not failed or len(failed) < frontier.stored:
        writer.manifest.finish(frontier.source)


def _netrc_logins(seeds: Iterable[str]) -> Credentials:
    """The logins of ~/.netrc for the seeds. Never its `default` entry, which would go wherever a seed redirects."""
    with suppress(OSError, netrc.NetrcParseError):
        logins = netrc.netrc().hosts
        named = ((urls.origin(seed), logins.get(urls.host(seed))) for seed in seeds if urls.host(seed) != "default")
        return {origin: (login[0], login[2] or "") for origin, login in named if login}
    return {}
