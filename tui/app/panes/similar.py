"""The documents that are related to the selected one by α or more, to jump to."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from tui.app.lines import Piece, fitted
from tui.app.panes.pane import Rows


class SimilarList(Rows):
    NAME = "Similar documents"
    HINTS = ("enter",)
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "jump", "Jump", tooltip="Select this document")]
    found: tuple[tuple[int, float], ...] = ()
    _asked: tuple[object, ...] = ()
    _results: object = None
    _is_known = False

    def update(self) -> None:
        exploration, document = self.view.exploration, self.view.document
        if (asked := (exploration, document)) != self._asked:
            self._asked = asked
            self.state.jobs.cancel("similar")
            if (
                document is None or self._results is not exploration.results
            ):  # else the last list stays, and does not flicker
                self._results = exploration.results
                self._show(None)
            if document is not None:
                self.state.jobs.start("similar", lambda _: exploration.similar(document), self._show, delay=0.08)
        self.redraw()

    def draw_head(self, width: int) -> list[Strip]:
        if self.count or not self._is_known:
            return []
        advice = " Lower α with [ to see more." if self.view.alpha else ""
        return [fitted([(f"None.{advice}", self.palette.quiet)], width)]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        document, degree = self.found[index]
        exploration = self.view.exploration
        home = exploration.homes[document]
        mark: Piece = self.chip(exploration.groups[home].key) if home >= 0 else ("○", self.palette.quiet)
        return [fitted([(f"{degree:.2f} ", self.palette.quiet), mark, (f" {self.view.title(document)}", None)], width)]

    def pick(self, index: int) -> None:
        self.set_rows(self.count, index)

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)
        self.action_jump()

    def action_jump(self) -> None:
        if self.count:
            self.view.select_document(self.found[self.cursor][0])
            self.state.changed()

    def _show(self, found: list[tuple[int, float]] | None) -> None:
        self.found, self._is_known = tuple(found or ()), found is not None
        alpha = self.view.exploration.alpha
        self.entitle(
            f"Similar · {len(found)}" if found else "Similar", f"related by {alpha:g} or more" if alpha else ""
        )
        self.set_rows(len(self.found), 0)
