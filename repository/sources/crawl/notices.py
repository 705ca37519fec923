"""Tells whether the texts that would replace a site's pages are one notice, though their words vary."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from repository.analysis.body import title_and_body
from repository.documents import Document

_COMPARED_CHARACTERS = 2000
_SHRINKAGE = 4
_WORD = re.compile(r"\w+")


class Notice(NamedTuple):
    """A text that has little of the page that it would replace."""

    title: str
    """Empty if the stored page has it too."""
    words: frozenset[str]
    """Those at the start of its body."""
    has_shrunk: bool


def as_notice(document: Document, stored: Iterable[Document]) -> Notice | None:
    """None if the document keeps half of the stored page's words, as an edited page does.

    The bodies are compared, since a notice may keep the site's menus, and the whole texts, since an index has no body.
    """
    earlier = next(iter(stored), Document("", "", ""))
    (title, body), (earlier_title, earlier_body) = title_and_body(document), title_and_body(earlier)
    if _keeps_half(body, earlier_body) and _keeps_half(document.text, earlier.text):
        return None
    has_shrunk = _SHRINKAGE * len(body) < len(earlier_body)
    return Notice("" if title == earlier_title else title, _words(body[:_COMPARED_CHARACTERS]), has_shrunk)


class NoticeCounts:
    """What the notices that would replace one site's pages have in common."""

    def __init__(self) -> None:
        self.total = 0
        self._shrunk = 0
        self._titles: Counter[str] = Counter()
        self._words: Counter[str] = Counter()

    def add(self, notice: Notice) -> None:
        self.total += 1
        self._shrunk += notice.has_shrunk
        self._titles[notice.title] += bool(notice.title)
        self._words.update(notice.words)

    def is_outage(self, notice: Notice, min_pages: float, site_pages: int) -> bool:
        """Whether enough pages have this one's new title or half of its words, or most of the site has shrunk."""
        shared = sum(self._words[word] >= max(min_pages, self.total / 2) for word in notice.words)
        return (
            self._titles[notice.title] >= min_pages
            or 2 * shared >= len(notice.words) > 0
            or self._shrunk >= max(min_pages, site_pages / 2)
        )


def _keeps_half(text: str, earlier: str) -> bool:
    earlier_words = _words(earlier)
    return 2 * len(_words(text) & earlier_words) >= len(earlier_words) > 0


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))
