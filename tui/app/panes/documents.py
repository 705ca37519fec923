"""The selected place's documents, with their memberships, snippets and other groups."""

from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from search.query.snippets import Snippet
from search.report import snippets_of
from tui.app.lines import Piece, bar, fitted, marked, shortened, width_of
from tui.app.panes.pane import Rows
from tui.app.places import BRIDGES
from tui.app.state import State
from tui.app.wrapping import line_starts
from tui.plain import line, plain

_BAR = 5
_AHEAD = 12  # rows past the screen whose snippets are fetched with those on it
_HINTS = {
    "collection": "Type to search. An empty query maps the whole collection.",
    "web": "Type a query, and press Enter to send it to the engine.",
    "file": "",
}


class DocumentList(Rows):
    NAME = "Documents"
    HINTS = "enter", "s", "o", "y", "right"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.do('preview')", "Read", tooltip="Go to the preview"),
        Binding("right,l", "unfold(True)", "Copies", tooltip="Show its near-duplicates"),
        Binding("left,h", "unfold(False)", "Fold them again, or go back to the groups"),
    ]

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.rows = np.zeros(0, np.intp)
        """The document in each row."""
        self._listed: tuple[object, ...] = (None,)
        self._degrees = self._copies = np.zeros(0)
        self._unfolded: frozenset[int] = frozenset()
        self._snippets: dict[int, Snippet] = {}
        self._awaited: set[int] = set()

    def update(self) -> None:
        view, place = self.view, self.view.place
        if self._listed[0] is not view:
            self._snippets, self._awaited, self._unfolded = {}, set(), frozenset()
        self._list()
        if view.document is not None and view.document not in self.rows:
            self._unfolded |= {int(view.exploration.originals[view.document])}
            self._list()
        order = "membership" if place.group and not view.by_relevance else "relevance"
        title = f"{place.label} · {len(place.members):,}" if len(view.results) else "Documents"
        self.entitle(title, f"by {order}" * bool(len(self.rows)))
        self.head = int(bool(place.about) and self.size.height > 8)
        self.row_height = 2 if self.size.height < 40 else 4
        self.set_rows(len(self.rows), int(np.argmax(self.rows == view.document)) if len(self.rows) else -1)

    def _list(self) -> None:
        """Orders the members, with near-duplicates folded into the first of them."""
        view, place = self.view, self.view.place
        if (listed := (view, place, view.by_relevance, self._unfolded)) == self._listed:
            return
        self._listed, self._degrees = listed, np.zeros(len(view.results))
        if place.group:
            self._degrees[place.members] = place.group.memberships
        members = np.sort(place.members) if view.by_relevance or not place.group else place.members
        originals = view.exploration.originals[members]
        _, firsts, kinds, counts = np.unique(originals, return_index=True, return_inverse=True, return_counts=True)
        is_first = firsts[kinds] == np.arange(len(members))
        shown = np.flatnonzero(is_first | np.isin(originals, list(self._unfolded)))
        shown = shown[np.argsort(firsts[kinds[shown]], kind="stable")]
        self.rows, self._copies = members[shown], np.where(is_first, counts[kinds] - 1, -1)[shown]

    def draw(self, width: int, height: int) -> list[Strip]:
        if not self.count:
            return self._draw_message(width, height)
        showing = self.showing
        if any(each not in self._awaited for each in self.rows[showing.start : showing.stop].tolist()):
            self._fetch(self.rows[max(0, showing.start - _AHEAD) : showing.stop + _AHEAD].tolist())
        return super().draw(width, height)

    def draw_head(self, width: int) -> list[Strip]:
        return [fitted([(f" {line(self.view.place.about)}", self.palette.quiet)], width)] * self.head

    def draw_row(self, index: int, width: int) -> list[Strip]:
        view, palette, document = self.view, self.palette, int(self.rows[index])
        copies = int(self._copies[index])
        edge: Piece = ("▌", palette.accent) if index == self.cursor else (" ", None)
        if view.place.group:
            degree, style = self._degrees[document], self.chip(view.place.key)[1]
            lead = [*bar(degree, _BAR, style or palette.strong, palette.fainter), (f" {degree:.2f} ", palette.quiet)]
        else:
            lead = [(f"{document + 1:>{len(str(len(view.results)))}} ", palette.quiet)]
        if copies:
            is_open = view.exploration.originals[document] in self._unfolded
            lead.append(("↳ " if copies < 0 else f"{'▸▾'[int(is_open)]}+{copies:,} ", palette.accent))
        title: Piece = view.title(document), palette.strong
        others = self._others(document, max(width // 3, width - width_of([edge, *lead, title]) - 2))
        return [fitted([edge, *lead, title], width - 1, others), *self._snippet(document, edge, width - 1)]

    def _others(self, document: int, room: int) -> list[Piece]:
        """The top groups that list a document, besides the one on show."""
        place = self.view.place
        own = place.group and place.group.lineage[0]
        found = [(group, degree) for group, degree in self.view.exploration.memberships(document) if group is not own]
        named = found[: max(1, room // 12)]
        pieces: list[Piece] = [(" also", self.palette.quiet)] if own and found else []
        for group, degree in named:
            mark, style = self.chip(group.key)
            share = f" {degree:.2f}" if place.key == BRIDGES and room > 36 else ""
            length = (room - 5 * bool(own)) // len(named) - 3 - len(share)
            pieces.append((f" {mark} {shortened(line(group.label), length)}{share}", style))
        return [*pieces, (f" +{len(found) - len(named)}" * (len(found) > len(named)), self.palette.quiet)]

    def _snippet(self, document: int, edge: Piece, width: int) -> list[Strip]:
        snippet, count, room = (
            self._snippets.get(document, Snippet("")),
            min(2, self.row_height - 1),
            max(10, width - 3),
        )
        text = plain(snippet.text)
        start = 0
        if snippet.hits and snippet.hits[0][1] > room * count - 12:  # the hit must not be cut off
            start = text.rfind(" ", 0, max(0, snippet.hits[0][0] - room // 4)) + 1
        lead = (f"p. {snippet.page} " if snippet.page else "") + "…" * bool(start)
        text, shift = lead + text[start:], len(lead) - start
        starts = [*line_starts(text, room), *[len(text)] * count][:count]
        strips = []
        for low, high in zip(starts, [*starts[1:], len(text)], strict=False):
            hits = [(first + shift - low, last + shift - low) for first, last in snippet.hits]
            pieces = marked(text[low:high].rstrip(), hits, self.palette.quiet, self.palette.hit)
            strips.append(fitted([edge, ("  ", None), *pieces], width))
        return strips

    def _draw_message(self, width: int, height: int) -> list[Strip]:
        view = self.view
        message = (
            "No documents here."
            if len(view.results)
            else " ".join(view.results.notes) or _HINTS[self.state.source.kind]
        )
        texts = Text(line(message)).wrap(self.app.console, max(1, width - 4), justify="center")
        padding = [Strip.blank(width)] * ((height - len(texts)) // 3)
        return padding + [fitted([(f"  {text.plain}", self.palette.quiet)], width) for text in texts]

    def _fetch(self, documents: list[int]) -> None:
        reader, known = self.view.exploration.reader, self._snippets
        wanted = [document for document in documents if document not in known]
        self._awaited = {*known, *wanted}

        def done(snippets: list[Snippet]) -> None:
            known.update(zip(wanted, snippets, strict=True))
            self.redraw()

        self.state.jobs.start("snippets", lambda _: snippets_of(reader, np.array(wanted, np.intp)), done)

    def pick(self, index: int) -> None:
        self.view.select_document(int(self.rows[index]))
        self.state.changed()

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)
        if event.chain == 2 and self._copies[index] > 0:
            self._fold(self._original not in self._unfolded)
        elif event.chain == 2:
            self.call_later(self.run_action, "screen.do('preview')")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action, parameters) != ("unfold", (True,)) or bool(self.count and self._copies[self.cursor] > 0)

    async def action_unfold(self, unfolded: bool) -> None:
        if unfolded or (self.count and self._original in self._unfolded):
            self._fold(unfolded)
        else:
            await self.run_action("screen.do('groups')")

    @property
    def _original(self) -> int:
        return int(self.view.exploration.originals[self.rows[self.cursor]])

    def _fold(self, unfolded: bool) -> None:
        self._unfolded = self._unfolded | {self._original} if unfolded else self._unfolded - {self._original}
        self.pick(int(np.flatnonzero(self._copies[: self.cursor + 1] >= 0)[-1]))
