"""Keeps one of the pages that have the same text or name the same canonical URL."""

from collections import Counter, defaultdict
from collections.abc import Callable

from repository.documents import Document
from repository.sources.crawl.frontier import Frontier, Page


class Copies:
    def __init__(self, frontier: Frontier, read_again: Callable[[Page], None]) -> None:
        self._frontier = frontier
        self._read_again = read_again
        self._holders: dict[str, Page] = {}
        self._copies: defaultdict[str, list[Page]] = defaultdict(list)
        self.changes: Counter[str] = Counter()
        for page in frontier.pages.values():
            if page.stored:
                self._holders.update(dict.fromkeys(_keys(page), page))
            elif page.copy_of:
                self._copies[page.copy_of].append(page)

    def offer(self, page: Page, document: Document, digest: str, canonical: str) -> None:
        """Stores a page that was just read, unless another stands for it."""
        if page.stored and (page.digest, page.canonical) == (digest, canonical):
            self.changes["unchanged"] += 1
            return
        had_text = page.stored and page.digest
        self._release(page)
        page.digest, page.canonical = digest, canonical
        rivals = list(dict.fromkeys(self._holders[key] for key in _keys(page) if key in self._holders))
        if holder := next((rival for rival in rivals if not _gives_way(rival, page)), None):
            self._make_copy(page, holder)
            return
        for rival in rivals:
            self._forget(rival)
            for copy in [*(copy for copy in self._copies.pop(rival.url, ()) if copy.copy_of == rival.url), rival]:
                self._make_copy(copy, page)
        self._holders.update(dict.fromkeys(_keys(page), page))
        self._frontier.store(page, document)
        self.changes["changed" if had_text else "added"] += 1

    def drop(self, page: Page) -> None:
        """The page has no document any more."""
        self._release(page)
        page.digest = page.canonical = ""
        page.forget_version()
        self._remove(page)

    def _release(self, page: Page) -> None:
        """Its copies may still hold the text that it had, so one of them must take its place."""
        self._forget(page)
        page.copy_of = ""
        for copy in self._copies.pop(page.url, ()):
            if copy.copy_of == page.url:
                self._read_again(copy)

    def _forget(self, page: Page) -> None:
        for key in _keys(page):
            if self._holders.get(key) is page:
                del self._holders[key]

    def _make_copy(self, page: Page, holder: Page) -> None:
        page.copy_of, page.reason = holder.url, ""
        self._copies[holder.url].append(page)
        self._remove(page)

    def _remove(self, page: Page) -> None:
        self.changes["removed"] += page.stored
        self._frontier.store(page, None)  # even if this crawl never stored it: another source may have


def _keys(page: Page) -> list[str]:
    return [page.digest, page.canonical or page.url] if page.digest else []


def _gives_way(holder: Page, page: Page) -> bool:
    return (
        holder.moved or holder.canonical == page.url or (page.canonical == page.url and holder.canonical != holder.url)
    )
