"""Arranges the panes for the size of the terminal, and for the one that has the focus."""

from textual.app import ComposeResult
from textual.containers import Container, Vertical

from tui.app.messages import Post
from tui.app.panes.alpha import AlphaSlider
from tui.app.panes.dendrogram import Dendrogram
from tui.app.panes.documents import DocumentList
from tui.app.panes.facets import FacetList
from tui.app.panes.grid import MapGrid
from tui.app.panes.pane import Pane
from tui.app.panes.preview import Preview
from tui.app.panes.similar import SimilarList
from tui.app.panes.sphere import Sphere
from tui.app.panes.summary import GroupSummary
from tui.app.panes.timeline import TimelinePane
from tui.app.panes.tree import GroupTree, row_count
from tui.app.state.display import READING
from tui.app.state.state import State
from tui.app.state.view import View

_WIDE = 150, 36  # the least columns and rows for three columns of panes
_MIN_MEDIUM_ROWS = 34
_MIN_SIMILAR_ROWS = 38
_BAR_ROWS = 3
_FRAME_ROWS = 2
_ALPHA_ROWS = 5
_MIN_MAP_ROWS = 12
_SPARE_TREE_ROWS = 2
_LIST_SHARE = 0.44  # of the height, where the list stands above the preview


class Panels(Container):
    """Three columns on a wide screen and two on others. Where rows are short, the map and the preview take turns."""

    def __init__(self, state: State, post: Post) -> None:
        super().__init__()
        self.state = state
        self.alpha, self.groups = AlphaSlider(state, post), GroupTree(state, post)
        self.documents, self.summary = DocumentList(state, post), GroupSummary(state, post)
        self.preview, self.similar = Preview(state, post), SimilarList(state, post)
        self.sphere, self.grid, self.dendrogram = Sphere(state, post), MapGrid(state, post), Dendrogram(state, post)
        self.facets, self.timeline = FacetList(state, post), TimelinePane(state, post)
        self.showing: list[Pane] = []
        self._arrangement: tuple[set[str], str] = set(), ""
        self._tree_rows = 0
        self._sized_for: View | None = None
        self._slots: dict[str, tuple[Pane, ...]] = {
            "groups": (self.alpha, self.groups),
            "documents": (self.documents, self.summary),
            "reading": (self.preview, self.similar),
            "map": (self.sphere, self.grid, self.dendrogram, self.facets, self.timeline),
        }

    @property
    def map(self) -> Pane:
        exploration, wanted = self.state.view.exploration, self.state.display.map_view
        if wanted in ("facets", "timeline"):
            return getattr(self, wanted)
        if exploration.grid:
            return self.grid
        return self.dendrogram if wanted == "dendrogram" and exploration.steps else self.sphere

    @property
    def available(self) -> list[Pane]:
        """In the order of Tab."""
        return [getattr(self, name) for name in self.state.panes]

    @property
    def current(self) -> Pane:
        """The pane that has the focus, or had it last."""
        return getattr(self, self.state.display.pane)

    def compose(self) -> ComposeResult:
        for name, panes in self._slots.items():
            yield Vertical(*panes, id=name)

    def update(self) -> None:
        """Shows the panes that belong on the screen, and brings them up to date."""
        size, rows = ("full", "1fr") if self.state.display.is_full else self._measure()
        showing = [self.current] if size == "full" else self._fitting(size)
        arrangement = {size, *["summary"] * (self.summary in showing)}, rows
        if (showing, arrangement) != (self.showing, self._arrangement):
            self.showing, self._arrangement = showing, arrangement
            self.set_classes(arrangement[0])
            self.styles.grid_rows = rows
            for name, panes in self._slots.items():
                self.get_child_by_id(name).display = any(pane in showing for pane in panes)
                for pane in panes:
                    pane.display = pane in showing
        for pane in showing:
            if self._awaits_groups and pane in (self.alpha, self.sphere):
                continue
            with self.state.jobs.guarded():
                pane.update()

    def on_resize(self) -> None:
        self.update()

    @property
    def _awaits_groups(self) -> bool:
        """While the user types, the last groups stay until the next are made: blanking them would flicker."""
        state = self.state
        return state.display.in_query and "group" in state.jobs.running and not state.view.exploration.groups

    def _rows_for_tree(self) -> int:
        """For one view it only grows, and by some rows at once, so that the panes keep still while α moves."""
        needed = row_count(self.state)
        if self.state.view is self._sized_for:
            self._tree_rows = self._tree_rows if needed <= self._tree_rows else needed + _SPARE_TREE_ROWS
        elif not self._awaits_groups:
            self._sized_for, self._tree_rows = self.state.view, needed
        return self._tree_rows

    def _measure(self) -> tuple[str, str]:
        """The size class and the grid's rows. The tree gets the rows that it needs before the map does."""
        width, height = self.app.size
        room = height - _BAR_ROWS
        tree = self._rows_for_tree() + _FRAME_ROWS + _ALPHA_ROWS * (self.alpha in self.available)
        if width >= _WIDE[0] and height >= _WIDE[1]:
            return "wide", f"{min(max(tree, room // 2), room - _MIN_MAP_ROWS)} 1fr"
        listed = int(_LIST_SHARE * room)
        if height >= _MIN_MEDIUM_ROWS and room - tree >= _MIN_MAP_ROWS and self.map in (self.sphere, self.grid):
            return "medium", f"{listed} {max(tree - listed, room // 7)} 1fr"
        return "small", "1fr 1fr" if self.state.shows_summary else "1fr 2fr" if self.state.conversation else "2fr 3fr"

    def _fitting(self, size: str) -> list[Pane]:
        state, hidden = self.state, []
        if size == "small":
            hidden += [self.map] if state.display.pane in READING else [self.preview, self.similar]
        if size != "wide" and self.app.size.height < _MIN_SIMILAR_ROWS and self.current is not self.similar:
            hidden.append(self.similar)
        if state.shows_summary:
            hidden += [self.documents, self.preview, self.similar]
        return [pane for pane in self.available if pane not in hidden] + [self.summary] * state.shows_summary
