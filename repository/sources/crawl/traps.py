"""Notices where a site makes up pages without end, as a calendar does.

A page repeats another if they differ only in their numbers. Once many URLs of one shape have turned out to repeat,
those to which only repeating pages link are left. Whatever an index or any other real page links to is still read.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from urllib.parse import urlsplit

from repository.sources.crawl.frontier import PageState

MAX_REPEATS = 200
_NUMBERED = re.compile(r".*\d.*")


class TrapDetector:
    def __init__(self, pages: Collection[PageState]) -> None:
        self._outlines = {page.outline for page in pages}
        self._repeats = Counter(_shape(page.url) for page in pages if page.repeats)
        self._reported: set[object] = set()

    def notice(self, page: PageState, outline: str) -> None:
        """Takes note of a page that was just read."""
        if outline != page.outline:
            repeats = outline in self._outlines
            self._repeats[_shape(page.url)] += repeats - page.repeats
            self._outlines.add(outline)
            page.outline, page.repeats = outline, repeats

    def holds(self, page: PageState, in_flight: Iterable[PageState] = ()) -> bool:
        """Whether the page lies in a trap, or would if all the pages of its shape that are `in_flight` repeat."""
        if not page.doubtful or page.visited:
            return False
        shape = _shape(page.url)
        return self._repeats[shape] + sum(_shape(other.url) == shape for other in in_flight) >= MAX_REPEATS

    def reason(self, page: PageState) -> str:
        """What `status` says of a page in a trap: something for the first, and nothing for the rest."""
        shape = _shape(page.url)
        if shape in self._reported:
            return ""
        self._reported.add(shape)
        return f"left, with others like it: {MAX_REPEATS} such pages differ only in their numbers, as in a calendar"


def _shape(url: str) -> object:
    """A URL without its numbers and values. It is made of sets, so /a/b/a/b has the shape of /a/b."""
    parts = urlsplit(url)
    folders = frozenset(_NUMBERED.sub("0", folder) for folder in parts.path.split("/"))
    return parts.netloc, folders, frozenset(_NUMBERED.sub("0", pair.split("=")[0]) for pair in parts.query.split("&"))
