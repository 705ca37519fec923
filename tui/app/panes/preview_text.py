"""Makes the text that the preview shows. All of it runs in a job."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from functools import lru_cache

from repository.documents import Document, Entry
from repository.progress import Progress
from search.query.hits import locate
from search.query.result_snippets import snippets_of
from search.query.snippets import snippets
from tui.app.drawing.palette import Palette
from tui.app.drawing.plain_text import conversation_layout, plain_layout
from tui.app.drawing.rich_text import markup_size, rendered_layout
from tui.app.drawing.text_layout import TextLayout
from tui.app.state.conversation import Conversation
from tui.app.state.library import Target
from tui.app.state.view import View

_QUICK_CHARACTERS = 15_000  # of markup that renders at once; a longer document shows as plain text meanwhile
_CANDIDATE_HITS = 200  # on each side of where the snippet's hit is expected
_CONTEXT_CHARACTERS = 50, 150  # before and after a hit, as in a snippet
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class PreviewText:
    document: Document
    layout: TextLayout
    hit: int = 0
    """The one that the list's snippet shows."""
    is_draft: bool = False
    """Whether it is plain text that stands in for markup."""


@dataclass(frozen=True)
class Typesetter:
    view: View
    width: int
    palette: Palette

    def quickly(self, document: Document, entry: Entry | None, progress: Progress) -> PreviewText:
        """`entry` is the document's own, if it is among the results as it stands."""
        query, is_long = self.view.results.parsed, markup_size(document) > _QUICK_CHARACTERS
        layout = None if is_long else rendered_layout(document, query, self.width, self.palette, progress)
        layout = layout or plain_layout(document, query, self.width, progress)
        return self._at_hit(document, entry, layout, is_long)

    def rendered(self, document: Document, entry: Entry | None, progress: Progress) -> PreviewText | None:
        layout = rendered_layout(document, self.view.results.parsed, self.width, self.palette, progress)
        return self._at_hit(document, entry, layout, False) if layout else None

    def conversation(self, view: Conversation, folds: bool, progress: Progress) -> PreviewText:
        entries, starts = view.results.entries, view.messages
        documents = view.exploration.reader.documents(starts)
        attached = [entries[start + 1 : end] for start, end in zip(starts, [*starts[1:], len(entries)], strict=True)]
        messages = list(zip(documents, attached, strict=True))
        return PreviewText(
            documents[0], conversation_layout(messages, view.results.parsed, self.width, folds, progress)
        )

    def _at_hit(self, document: Document, entry: Entry | None, layout: TextLayout, is_draft: bool) -> PreviewText:
        """The hit of a document that was found by meaning alone is the sentence that its snippet shows."""
        results = self.view.results
        if not layout.hits and entry and entry.key in results.missing:
            [snippet] = snippets_of(self.view.exploration.reader, [results.keys.index(entry.key)])
            if snippet.by_meaning and (span := locate(snippet.text, layout.text)):
                layout = replace(layout, hits=[span])
        return PreviewText(document, layout, self._snippet_hit(document, entry, layout), is_draft)

    def _snippet_hit(self, document: Document, entry: Entry | None, layout: TextLayout) -> int:
        """Rendering changes the offsets, so the hit is known by the words around it."""
        if len(layout.hits) < 2:
            return 0
        [snippet] = snippets([document], self.view.results.parsed, [entry] if entry and entry.words else None)
        words, (before, after) = set(_WORD.findall(snippet.text)), _CONTEXT_CHARACTERS
        offset = snippet.offset * len(layout.text) // max(1, len(document.text))
        expected = bisect_left(layout.hits, (offset, 0))

        def likeness(number: int) -> tuple[int, int]:
            start = layout.hits[number][0]
            around = _WORD.findall(layout.text[max(0, start - before) : start + after])
            return len(words.intersection(around)), -abs(start - offset)

        return max(
            range(len(layout.hits))[max(0, expected - _CANDIDATE_HITS) : expected + _CANDIDATE_HITS], key=likeness
        )


def has_page(target: Target) -> bool:
    """Whether a result is only a snippet of a web page."""
    if target.kind != "web":
        return False
    from search.web import ENGINES

    return not ENGINES[target.name].gives_abstracts


@lru_cache(64)
def fetched_page(url: str, engine: str, contact: str) -> Document:
    from search.web import fetch_page

    return fetch_page(url, engine, contact)
