"""Notices a site that gives one answer for many different pages, such as "Maintenance", before that replaces them.

An answer that would replace or remove a page is held back until it is known how the site's other pages answer. The
page waits meanwhile, so a crawl that is stopped asks for it again.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from repository.documents import Document
from repository.http import urls
from repository.http.client import Reply
from repository.sources.crawl.frontier import PageState
from repository.sources.crawl.notices import Notice, NoticeCounts, as_notice
from repository.sources.crawl.reading import ParsedPage

_MAX_HELD_CHARACTERS = 16_000_000


class _Threshold(NamedTuple):
    """How many pages that used to differ must give one answer for that to be an outage."""

    part_of_site: float
    whole_site: int

    def pages(self, answering: int, stored: int) -> float:
        return self.whole_site if answering >= stored else self.part_of_site


_SAME_TEXT = _Threshold(3, 2)
_NEARLY_SAME_TEXT = _Threshold(10, 2)
_VARYING_NOTICE = _Threshold(10, 3)
_GONE_OR_MOVED = _Threshold(math.inf, 3)


class _Sign(NamedTuple):
    """An answer that several pages of a site may give."""

    site: str
    answer: str
    threshold: _Threshold


class Answer(NamedTuple):
    page: PageState
    reply: Reply
    parsed: ParsedPage | None
    """None if the reply has no body to read."""
    notice: Notice | None = None

    @property
    def size(self) -> int:
        document = self.parsed and self.parsed.document
        return len(document.text) + len(document.html) if document else 0


class OutageDetector:
    def __init__(self, pages: Iterable[PageState], documents_at: Callable[[str], Iterable[Document]]) -> None:
        self._documents_at = documents_at
        self._notices: dict[str, NoticeCounts] = defaultdict(NoticeCounts)
        self._stored = Counter(urls.site(page.url) for page in pages if page.stored)
        self._held: dict[PageState, Answer] = {}
        self._held_characters = 0
        self._earlier_texts: dict[_Sign, set[str]] = defaultdict(set)
        self._stored_with: Counter[_Sign] = Counter()
        self.unstored: set[PageState] = set()
        """The held pages that the collection lacks so far. They count towards the page limit."""

    def holds(self, page: PageState) -> bool:
        return page in self._held

    def hold(self, answer: Answer) -> bool:
        """Takes the answer if it may be part of an outage. Else the caller acts on it at once."""
        page, parsed = answer.page, answer.parsed
        signs = _signs(answer)
        if not (signs and self._stored[signs[0].site]) or (parsed and parsed.digest == page.digest):
            return False
        if not page.digest and not (page.visited or signs[-1] in self._earlier_texts):
            return False
        for sign in signs if page.stored and page.digest else ():
            self._earlier_texts[sign].add(page.gist or page.outline)
            self._stored_with[sign] += 1
        notice = self._notice(answer)
        if notice and page.stored and page.digest:
            self._notices[signs[0].site].add(notice)
        self._held[page] = answer._replace(reply=replace(answer.reply, body=b""), notice=notice)
        self._held_characters += answer.size
        if parsed and not page.stored:
            self.unstored.add(page)
        return True

    def release(self, *, everything: bool) -> Iterator[tuple[Answer, str]]:
        """Yields the oldest answers until the rest fit in memory, each with its outage as a reason, if it is one."""
        while self._held and (everything or self._held_characters > _MAX_HELD_CHARACTERS):
            answer = self._held.pop(next(iter(self._held)))
            self._held_characters -= answer.size
            self.unstored.discard(answer.page)
            is_outage = any(map(self._is_common, _signs(answer))) or self._is_common_notice(answer)
            yield answer, _reason(answer) if is_outage else ""

    def _notice(self, answer: Answer) -> Notice | None:
        document = answer.parsed and answer.parsed.document
        if not document:
            return None
        return as_notice(document, self._documents_at(answer.page.url) if answer.page.stored else ())

    def _is_common(self, sign: _Sign) -> bool:
        needed = sign.threshold.pages(self._stored_with[sign], self._stored[sign.site])
        return len(self._earlier_texts.get(sign, ())) >= needed

    def _is_common_notice(self, answer: Answer) -> bool:
        site = urls.site(answer.page.url)
        notices = self._notices[site]
        needed = _VARYING_NOTICE.pages(notices.total, self._stored[site])
        return answer.notice is not None and notices.is_outage(answer.notice, needed, self._stored[site])


def _signs(answer: Answer) -> list[_Sign]:
    site, reply, parsed = urls.site(answer.page.url), answer.reply, answer.parsed
    if parsed and parsed.digest:
        return [_Sign(site, parsed.digest, _SAME_TEXT), _Sign(site, parsed.gist, _NEARLY_SAME_TEXT)]
    if reply.status == 404 or reply.redirects:
        return [_Sign(site, reply.headers.get("Location", "").partition("?")[0], _GONE_OR_MOVED)]
    return []


def _reason(answer: Answer) -> str:
    if answer.parsed is None:
        what = "redirects to one place" if answer.reply.redirects else "answers 404 Not Found"
        return f"the site {what} for every page, so it seems to be down"
    title = f' ("{answer.parsed.document.title[:60]}")' if answer.parsed.document else ""
    return f"the site gives much the same page{title} for many addresses, so it seems to be down"
