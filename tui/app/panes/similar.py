"""The documents that are most like the selected one: of the whole collection or, outside one, of the results."""

from typing import ClassVar, NamedTuple

from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from repository.documents import Entry
from repository.progress import Progress
from search.people import byline
from search.query.filters import filter_text
from tui.app.actions.reading import more_like_this
from tui.app.drawing.lines import Piece, fitted, shortened
from tui.app.messages import SelectDocument
from tui.app.panes.rows import Rows
from tui.app.state.library import Request
from tui.plain import line

_MAX_LISTED = 30
_PAUSE = 0.2  # seconds on a document before the search starts, so that skimming a list starts none


class Alike(NamedTuple):
    entry: Entry
    document: int | None
    """Its index, if it is among the results."""


class SimilarList(Rows):
    NAME = "Similar documents"
    SLOT = "similar"
    HINTS = "enter", "M"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "jump", "Jump", tooltip="Select this document")]
    found: tuple[Alike, ...] = ()
    _asked: tuple[object, ...] = (None,)
    _is_known = False

    def update(self) -> None:
        state, view, entry = self.state, self.view, self.state.entry
        target, exploration, document = view.request.target, view.exploration, view.document
        in_collection = target.kind == "collection"

        def find(progress: Progress) -> list[Alike]:
            assert entry is not None and document is not None
            entries = view.results.entries
            if not in_collection:
                return [Alike(entries[index], index) for index, _ in exploration.similar(document)]
            alike = state.library.results(
                Request(target, filter_text("like", entry.uid or entry.id), _MAX_LISTED), progress
            ).entries
            keys = {each.key for each in alike}
            indices = {each.key: index for index, each in enumerate(entries) if each.key in keys}
            return [Alike(each, indices.get(each.key)) for each in alike if each.key != entry.key]

        is_grouping = "group" in state.jobs.running  # which this search would slow down
        if (asked := (view.identity, entry and entry.key, in_collection or exploration, is_grouping)) != self._asked:
            if entry is None or asked[0] != self._asked[0]:  # else the last list stays, and does not flicker
                self._show(None)
            self._asked = asked
            state.jobs.cancel("similar")
            if entry is not None and not is_grouping:
                # It fails for a document that was removed meanwhile, which the offer to refresh explains.
                state.jobs.start("similar", find, self._show, failed=lambda _: self._show(None), delay=_PAUSE)
        self.redraw()

    def draw_head(self, width: int) -> list[Strip]:
        if self.count or not self._is_known:
            return []
        depends_on_alpha = self.view.alpha and self.view.request.target.kind != "collection"
        return [
            fitted([("None." + " Lower α with [ to see more." * bool(depends_on_alpha), self.palette.quiet)], width)
        ]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        (entry, document), exploration = self.found[index], self.view.exploration
        mark: Piece = ("+" if document is None else "○"), self.palette.quiet
        if document is not None and (label := exploration.labels[document]) >= 0:
            mark = self.chip(exploration.groups[label].key)
        title = line(entry.title or entry.id) if document is None else self.view.title(document)
        about = f" {shortened(line(byline(entry.fields)), width // 4)}".rstrip()
        return [fitted([mark, (f" {title}", None)], width, [(about, self.palette.quiet)])]

    def pick(self, index: int) -> None:
        self.set_rows(self.count, index)

    def clicked(self, index: int, event: events.Click) -> None:
        self.pick(index)
        self.action_jump()

    def action_jump(self) -> None:
        """One that is not among the results is shown among the others that are like the selected one."""
        if self.count and self.state.entry:
            entry, document = self.found[self.cursor]
            self.post(
                more_like_this(self.state, entry.key) if document is None else SelectDocument(document, in_results=True)
            )

    def _show(self, found: list[Alike] | None) -> None:
        self.found, self._is_known = tuple(found or ()), found is not None
        alpha = self.view.exploration.alpha
        scope = f"related by {alpha:g} or more" if alpha else ""
        if self.view.request.target.kind == "collection":
            scope = "+ is outside the results · M groups them"
        self.entitle("Similar", scope if found else "")
        self.set_rows(len(self.found), 0)
