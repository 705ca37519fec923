"""What a reply means for its page, and for what the collection holds of it."""

from repository.http.client import MAX_REDIRECTS, FetchError, Reply
from repository.sources.changes import SKIPPED_PAGE, UNREACHABLE_PAGE
from repository.sources.crawl.discovery import Discovery
from repository.sources.crawl.duplicates import PageDeduplicator
from repository.sources.crawl.frontier import Frontier, PageState
from repository.sources.crawl.reading import ParsedPage
from repository.sources.crawl.traps import TrapDetector

_GONE = (404, 410)
_PERMANENT = (301, 308)
_MAX_VALIDATOR_LENGTH = 1000


class Outcomes:
    """Only a sure answer removes a document: it is gone, has moved, is a copy, or asks not to be indexed."""

    def __init__(self, frontier: Frontier, discovery: Discovery, traps: TrapDetector) -> None:
        self._frontier, self._discovery, self._traps = frontier, discovery, traps
        self._duplicates = PageDeduplicator(frontier, discovery.read_again)
        self.changes = self._duplicates.changes

    def finish(self, page: PageState, reason: str = "", failed: bool = False, kind: str = "") -> None:
        """Ends the page's visit. One that `failed` is tried again in the next run."""
        page.waiting, page.visited, page.failed = False, True, failed
        self._frontier.note(page)
        self.explain(page, reason, kind or (UNREACHABLE_PAGE if failed else SKIPPED_PAGE))

    def explain(self, page: PageState, reason: str, kind: str = SKIPPED_PAGE) -> None:
        """Sets what `status` says of the page. One that waits goes on waiting, for a later run."""
        reason += "; the earlier copy stays" if reason and page.stored else ""
        if (page.reason, page.kind) != (reason, kind):
            page.reason, page.kind = reason, kind
            self._frontier.note(page)

    def answered(self, page: PageState, reply: Reply) -> None:
        """Acts on a reply that has no body to read."""
        page.target, page.moved = "", False
        if reply.status == 304 and page.validators:
            self.changes["unchanged"] += page.stored
            self.finish(page)
        elif reply.redirects:
            self._redirected(page, reply)
        elif reply.status in _GONE:
            page.malformed = ""
            self._duplicates.drop(page)
            self.finish(page, reply.complaint)
        else:
            self.finish(page, reply.complaint, failed=True)

    def read(self, page: PageState, reply: Reply, parsed: ParsedPage) -> None:
        """Follows the links of a page that was read, and stores it."""
        page.target, page.moved, page.malformed = "", False, parsed.malformed
        self._traps.notice(page, parsed.outline)
        self._discovery.links(parsed.links, page.depth + 1, reply.private, page.repeats)
        for url in parsed.sitemaps if page.hops < MAX_REDIRECTS else ():
            self._discovery.add(PageState(url, page.depth, reply.private, sitemap=True, hops=page.hops + 1))
        if parsed.canonical not in ("", page.url) and page.depth:
            self._discovery.links([parsed.canonical], page.depth, reply.private, page.repeats)

        page.forget_validators()
        if parsed.noindex:
            self._duplicates.drop(page)
            self.finish(page, "it asks not to be indexed (noindex)")
            return
        if parsed.document:
            self._duplicates.offer(page, parsed)
        if not parsed.reason:  # a 304 would not say again what was wrong
            validators = (reply.headers.get(name, "") for name in ("ETag", "Last-Modified"))
            page.etag, page.modified = (
                v if v.isprintable() and len(v) < _MAX_VALIDATOR_LENGTH else "" for v in validators
            )
        self.finish(page, parsed.reason)

    def resolve_redirects(self) -> None:
        """Drops each moved page whose new place has been read, and reports loops."""
        pages = self._frontier.pages
        for page in [page for page in pages.values() if page.target and not page.waiting]:
            chain = [page]
            while (following := pages.get(chain[-1].target)) and len(chain) <= MAX_REDIRECTS + 1:
                chain.append(following)
            end = chain[-1]
            if len(set(chain)) < len(chain):
                self.finish(page, "its redirects go round in a loop")
            elif page.stored and page.moved and end.digest and not (end.target or end.waiting or end.reason):
                self._duplicates.drop(page)
                self.finish(page)

    def _redirected(self, page: PageState, reply: Reply) -> None:
        try:
            target = reply.target
        except FetchError as error:
            self.finish(page, str(error))
            return
        if page.hops >= MAX_REDIRECTS:
            self.finish(page, f"it ends a chain of more than {MAX_REDIRECTS} redirects")
            return
        # A page that had text and now redirects for a while is more likely a login or an outage than a move.
        page.moved = reply.status in _PERMANENT or not page.digest
        if page.is_seed and page.moved:
            self._discovery.widen(target)
        if not (page.sitemap or self._discovery.in_scope(target)):
            self.finish(page, f"it redirects out of the crawl's scope, to {target}")
            return
        page.target = target
        depth = page.depth if page.moved else max(page.depth, 1)  # only a seed has depth 0
        self._discovery.add(
            PageState(target, depth, reply.private, page.sitemap, page.guessed, page.hops + 1, page.doubtful)
        )
        self.finish(page, f"it now redirects to {target}" if page.stored else "")
