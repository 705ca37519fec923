"""Tells whether the short texts that have replaced a site's pages are one notice, though their words vary."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from repository.analysis.body import title_and_body
from repository.documents import Document

_MAX_CHARACTERS = 2000
_SHRINKAGE = 4
_WORD = re.compile(r"\w+")


class Notice(NamedTuple):
    """A short text that has little of the page that it would replace."""

    title: str
    """Empty if the stored page has it too."""
    words: frozenset[str]
    has_shrunk: bool


def is_short(document: Document) -> bool:
    return len(title_and_body(document)[1]) <= _MAX_CHARACTERS


def as_notice(document: Document, stored: Iterable[Document]) -> Notice | None:
    """None if the document keeps half of the stored page's words, as an edited page does."""
    title, body = title_and_body(document)
    stored_title, stored_body = next(map(title_and_body, stored), ("", ""))
    words, stored_words = _words(body), _words(stored_body)
    if stored_words and 2 * len(words & stored_words) >= len(stored_words):
        return None
    return Notice("" if title == stored_title else title, words, _SHRINKAGE * len(body) < len(stored_body))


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

    def is_common(self, notice: Notice, pages: float) -> bool:
        """Whether so many pages have shrunk as this one has, or have its new title, or half of its words."""
        shared = sum(self._words[word] >= max(pages, self.total / 2) for word in notice.words)
        return (
            (notice.has_shrunk and self._shrunk >= pages)
            or self._titles[notice.title] >= pages
            or 2 * shared >= len(notice.words) > 0
        )


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))
