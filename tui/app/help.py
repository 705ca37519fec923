"""The help screen: what the app shows, and every key."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.content import Content
from textual.keys import format_key
from textual.widgets import Static

from tui.app.dialogs import Dialog
from tui.app.keys import ACTIONS
from tui.app.panes.alpha import AlphaSlider
from tui.app.panes.dendrogram import Dendrogram
from tui.app.panes.documents import DocumentList
from tui.app.panes.facets import FacetList
from tui.app.panes.grid import MapGrid
from tui.app.panes.preview import Preview
from tui.app.panes.query import QueryBox
from tui.app.panes.rows import Rows
from tui.app.panes.similar import SimilarList
from tui.app.panes.sphere import Sphere
from tui.app.panes.timeline import TimelinePane
from tui.app.panes.tree import GroupTree

_INTRODUCTION = """\
Type a query, and its matches fall into named groups. To go from there to a finding:

  [b $primary]↑ ↓[/]    pick a group. [b $primary]→[/] splits it, and [b $primary]\\[ ][/] give fewer or more groups
  [b $primary]f  w[/]   see who wrote it, and when. Enter narrows, and [b $primary]b[/] goes back
  [b $primary]3  C[/]   go to its documents, and read a message's conversation
  [b $primary]T  *[/]   tag a document, and give others the same tag. [b $primary]Z[/] undoes
  [b $primary]H[/]      write what you tagged as one page for a colleague

α says how closely documents must be related to share a group. A document about two things is in both groups, each \
with a membership from 0 to 1. Groups that lie close on the sphere are about similar things.

Queries take "phrases", OR, -word, prefix*, and filters such as from:, to:, tag:, date:, type:, title: and path:.
The mouse works everywhere: click to select, double-click to split, right-click to mark, drag the sphere, the \
slider or a span of time, and turn the wheel to scroll or zoom."""
_PANES = (
    QueryBox,
    GroupTree,
    AlphaSlider,
    DocumentList,
    Preview,
    SimilarList,
    FacetList,
    TimelinePane,
    Sphere,
    MapGrid,
    Dendrogram,
)


def key_tables() -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each topic, with its keys and what they do."""
    for topic, actions in ACTIONS.items():
        yield topic, _rows([action.binding for action in actions])
    yield "In any list", _rows(Rows.BINDINGS)
    for pane in _PANES:
        yield f"In the {pane.NAME.lower()}", _rows(pane.BINDINGS)


def _rows(bindings: Sequence[BindingType]) -> list[tuple[str, str]]:
    return [
        (" ".join(_key_name(key) for key in binding.key.split(",")), binding.tooltip or binding.description)
        for binding in bindings
        if isinstance(binding, Binding)
    ]


def _key_name(key: str) -> str:
    return key if key in ("enter", "backspace") else "+".join(map(format_key, key.split("+")))


class Help(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q,f1", "dismiss(None)"),
        Binding("j", "scroll(1)"),
        Binding("k", "scroll(-1)"),
    ]

    def compose(self) -> ComposeResult:
        with self.frame("Help", "↑↓ scroll · esc closes"), VerticalScroll():
            yield Static(Content.from_markup(_INTRODUCTION))
            for topic, rows in key_tables():
                lines = (Content.assemble((f"  {keys:<19}", "bold $primary"), text) for keys, text in rows)
                yield Static(Content("\n").join([Content.styled(f"\n{topic}", "bold"), *lines]))

    def action_scroll(self, lines: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=lines, animate=False)
