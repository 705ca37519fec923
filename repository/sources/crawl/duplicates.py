"""Keeps one of the pages that have the same text or name the same canonical URL."""

from collections import Counter, defaultdict
from collections.abc import Callable

from repository.sources.crawl.frontier import Frontier, PageState
from repository.sources.crawl.reading import ParsedPage


class PageDeduplicator:
    def __init__(self, frontier: Frontier, read_again: Callable[[PageState], None]) -> None:
        self._frontier = frontier
        self._read_again = read_again
        self._originals: dict[str, PageState] = {}
        self._copies: defaultdict[str, list[PageState]] = defaultdict(list)
        self.changes: Counter[str] = Counter()
        for page in frontier.pages.values():
            if page.stored:
                self._originals.update(dict.fromkeys(_keys(page), page))
            elif page.copy_of:
                self._copies[page.copy_of].append(page)

    def offer(self, page: PageState, parsed: ParsedPage) -> None:
        """Stores a page that was just read, unless it is a copy of another."""
        document, digest, canonical = parsed.document, parsed.digest, parsed.canonical
        earlier_reader, page.reader, page.gist = page.reader, parsed.reader, parsed.gist
        if page.stored and (page.digest, page.canonical) == (digest, canonical):
            self.changes["unchanged"] += 1
            if earlier_reader != parsed.reader:
                self._frontier.store(page, document)
            return
        had_text = page.stored and page.digest
        self._release(page)
        page.digest, page.canonical = digest, canonical
        rivals = list(dict.fromkeys(self._originals[key] for key in _keys(page) if key in self._originals))
        if original := next((rival for rival in rivals if not _gives_way(rival, page)), None):
            self._make_copy(page, original)
            return
        for rival in rivals:
            self._forget(rival)
            for copy in [*(copy for copy in self._copies.pop(rival.url, ()) if copy.copy_of == rival.url), rival]:
                self._make_copy(copy, page)
        self._originals.update(dict.fromkeys(_keys(page), page))
        self._frontier.store(page, document)
        self.changes["changed" if had_text else "added"] += 1

    def drop(self, page: PageState) -> None:
        """Takes the page's document out of the collection."""
        self._release(page)
        page.digest = page.canonical = ""
        page.forget_validators()
        self._remove(page)

    def _release(self, page: PageState) -> None:
        """Makes the page no longer an original. Its copies are read again, so that one can take its place."""
        self._forget(page)
        page.copy_of = ""
        for copy in self._copies.pop(page.url, ()):
            if copy.copy_of == page.url:
                self._read_again(copy)

    def _forget(self, page: PageState) -> None:
        for key in _keys(page):
            if self._originals.get(key) is page:
                del self._originals[key]

    def _make_copy(self, page: PageState, original: PageState) -> None:
        page.copy_of, page.reason = original.url, ""
        self._copies[original.url].append(page)
        self._remove(page)

    def _remove(self, page: PageState) -> None:
        self.changes["removed"] += page.stored
        self._frontier.store(page, None)  # even if this crawl never stored it: another source may have


def _keys(page: PageState) -> list[str]:
    return [page.digest, page.canonical or page.url] if page.digest else []


def _gives_way(original: PageState, page: PageState) -> bool:
    """Whether a stored page should become a copy of this one."""
    return (
        original.moved
        or original.canonical == page.url
        or (page.canonical == page.url and original.canonical != original.url)
    )
