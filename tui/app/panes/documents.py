"""The selected node's documents under its key terms and telling sentence, or the messages of a conversation."""

from typing import ClassVar

import numpy as np
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.counting import counted
from search.query.result_snippets import snippets_of
from search.query.snippets import Snippet
from tui.app.drawing.lines import Piece, bar, fitted, width_of, wrapped
from tui.app.messages import Back, Focus, Post, SelectDocument
from tui.app.panes.document_rows import marks_of, other_groups, snippet_lines, thread_line
from tui.app.panes.listing import Listing, families, listing
from tui.app.panes.rows import Rows
from tui.app.panes.sentences import Sentences
from tui.app.state.jobs import QUICK
from tui.app.state.state import State
from tui.app.state.view import View
from tui.plain import line

_BAR_COLUMNS = 5
_MIN_ROOMY_WIDTH = 56  # for a membership in figures as well as a bar
_MIN_ROOMY_HEIGHT = 40  # for snippets of two lines
_AHEAD = 12  # rows past the screen whose snippets are fetched with those on it, once the list is scrolled
_HINTS = {
    "collection": "Type to search. An empty query maps the whole collection.",
    "web": "Type a query, and press Enter to send it to the engine.",
    "file": "",
}


class DocumentList(Rows):
    NAME = "Documents"
    SLOT = "documents"
    HINTS = "enter", "C", "T", "asterisk", "s", "o", "v", "M", "y", "right"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.do('preview')", "Read", tooltip="Go to the preview"),
        Binding(
            "right,l", "unfold(True)", "Unfold", tooltip="Show its near-duplicates, or its conversation's other rows"
        ),
        Binding("left,h", "unfold(False)", "Fold them again, or go back"),
    ]

    def __init__(self, state: State, post: Post) -> None:
        super().__init__(state, post)
        self.listing = Listing(np.zeros(0, np.intp), np.zeros(0, np.intp))
        self._listed: tuple[object, ...] = (None, None)
        self._family_of = self._degrees = np.zeros(0)
        self._unfolded: frozenset[int] = frozenset()
        self._snippets: dict[int, Snippet] = {}
        self._awaited: set[int] = set()
        self._sentences = Sentences(state.jobs, "sentence", self.redraw)

    @property
    def view(self) -> View:
        return self.state.reading

    @property
    def rows(self) -> np.ndarray:
        """The document in each row."""
        return self.listing.documents

    def update(self) -> None:
        view, node, conversation, height = self.view, self.view.node, self.state.conversation, self.size.height
        if self._listed[0] != view.identity:
            self._snippets, self._awaited = {}, set()
        if self._listed[:2] != (view.identity, self.state.display.by_thread):
            self._unfolded = frozenset()
        self._list()
        if view.document is not None and view.document not in self.rows:
            self._unfolded |= {int(self._family_of[view.document])}
            self._list()
        if conversation:
            self.entitle(f"Conversation · {counted(len(conversation.messages), 'message')}", "b goes back")
        else:
            order = f"{'conversations ' * self.state.display.by_thread}by {view.sorted_by}"
            title = f"{node.label} · {len(node.members):,}" if len(view.results) else "Documents"
            self.entitle(title, order * bool(len(self.rows)))
        # A short pane describes the group while the user is choosing among groups, and then gives its rows to the list.
        lines = (
            4
            if height > 24
            else 3
            if height > 12
            else 2
            if height > 5 and self.state.display.pane != "documents"
            else 0
        )
        self.head = min(lines, 1) * bool(node.about) if node.group is None or view.results.features else lines
        self.row_height = 1 if conversation else 4 if height >= _MIN_ROOMY_HEIGHT else 2
        self._sentences.fetch([node.group] if node.group and self.head > 1 else [])
        self.set_rows(len(self.rows), int(np.argmax(self.rows == view.document)) if len(self.rows) else -1)
        self._fetch_snippets(wait=QUICK)

    def _list(self) -> None:
        view, node, by_thread = self.view, self.view.node, self.state.display.by_thread
        if (listed := (view.identity, by_thread, node, view.order, self._unfolded)) != self._listed:
            self._listed, self._family_of, self._degrees = (
                listed,
                families(view, by_thread),
                np.zeros(len(view.results)),
            )
            self.listing = listing(view, self._family_of, self._unfolded)
            if node.group:
                self._degrees[node.members] = node.group.memberships

    def draw(self, width: int, height: int) -> list[Strip]:
        if not self.count:
            return self._draw_message(width, height)
        self._fetch_snippets()  # it may have been scrolled
        return super().draw(width, height)

    def draw_head(self, width: int) -> list[Strip]:
        node, palette, has_rule = self.view.node, self.palette, self.head > 3
        sentence = wrapped(self._sentences.of(node.group), width - 2, self.head - 1 - has_rule)
        lines: list[Piece] = [(line(node.about), self.chip(node.key)[1] if node.group else palette.quiet)]
        lines += [(text, palette.quiet) for text in sentence] + [("", None)] * self.head
        lines[self.head - has_rule :] = [("─" * (width - 2), palette.fainter)] * has_rule
        return [fitted([(" ", None), piece], width) for piece in lines]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        view, palette, document = self.view, self.palette, int(self.rows[index])
        edge: Piece = ("▌", palette.accent) if index == self.cursor else (" ", None)
        if conversation := self.state.conversation:
            return [thread_line(self.state, conversation, document, edge, width - 1, palette)]
        entry, folded = view.results.entries[document], int(self.listing.folded[index])
        left = [edge]
        if view.node.group:
            degree, style = self._degrees[document], self.chip(view.node.key)[1]
            is_roomy = width >= _MIN_ROOMY_WIDTH
            left += bar(degree, _BAR_COLUMNS - 2 * (not is_roomy), style or palette.strong, palette.fainter)
            left.append((f" {degree:.2f} " if is_roomy else " ", palette.quiet))
        else:
            left.append((f"{document + 1:>{len(str(len(view.results)))}} ", palette.quiet))
        if folded:
            is_open = self._family_of[document] in self._unfolded
            left.append(("↳ " if folded < 0 else f"{'▸▾'[int(is_open)]}+{folded:,} ", palette.accent))
        left += [*marks_of(self.state, entry, palette), (view.title(document), palette.strong)]
        date: Piece = f" {line(entry.date)}" * bool(entry.date), palette.quiet
        others = other_groups(view, document, max(0, width - width_of([*left, date]) - 2), palette)
        snippet, size = self._snippets.get(document, Snippet("")), (width - 1, min(2, self.row_height - 1))
        return [fitted(left, width - 1, [*others, date]), *snippet_lines(view, document, snippet, edge, size, palette)]

    def _draw_message(self, width: int, height: int) -> list[Strip]:
        view = self.view
        message = (
            "No documents here."
            if len(view.results)
            else " ".join(view.results.notes) or _HINTS[self.state.target.kind]
        )
        texts = Text(line(message)).wrap(self.app.console, max(1, width - 4), justify="center")
        padding = [Strip.blank(width)] * ((height - len(texts)) // 3)
        return padding + [fitted([(f"  {text.plain}", self.palette.quiet)], width) for text in texts]

    def _fetch_snippets(self, wait: float = 0) -> None:
        """Those of the rows on the screen and near it, unless all that show are known or on their way."""
        reader, known, showing = self.view.exploration.reader, self._snippets, self.showing
        if self.row_height == 1 or self._awaited.issuperset(self.rows[showing.start : showing.stop].tolist()):
            return
        ahead = _AHEAD if showing.start else 0
        documents = self.rows[max(0, showing.start - ahead) : showing.stop + ahead].tolist()
        wanted = [document for document in documents if document not in known]
        self._awaited = {*known, *wanted}

        def done(snippets: list[Snippet]) -> None:
            known.update(zip(wanted, snippets, strict=True))
            self.redraw()

        self.state.jobs.start("snippets", lambda _: snippets_of(reader, np.array(wanted, np.intp)), done, wait=wait)

    def pick(self, index: int) -> None:
        self.post(SelectDocument(int(self.rows[index])))

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)
        if event.chain == 2 and self.listing.folded[self.cursor] > 0:
            self._fold(self._family not in self._unfolded)
        elif event.chain == 2:
            self.post(Focus("preview"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return (action, parameters) != ("unfold", (True,)) or bool(self.count and self.listing.folded[self.cursor] > 0)

    def action_unfold(self, unfolded: bool) -> None:
        if unfolded or (self.count and self._family in self._unfolded):
            self._fold(unfolded)
        else:
            self.post(Back(0) if self.state.conversation else Focus("groups"))

    @property
    def _family(self) -> int:
        return int(self._family_of[self.rows[self.cursor]])

    def _fold(self, unfolded: bool) -> None:
        self._unfolded = self._unfolded | {self._family} if unfolded else self._unfolded - {self._family}
        self.pick(int(np.flatnonzero(self.listing.folded[: self.cursor + 1] >= 0)[-1]))
