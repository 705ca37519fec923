"""The tree: all the results, the groups as they join above the cut, and the children of those that are open."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from search.options import Method
from tui.app.drawing.branches import leaves, levels_in
from tui.app.drawing.lines import Piece, fitted
from tui.app.messages import CloseNode, OpenNode, SelectNode, ToggleMark
from tui.app.panes.rows import Rows
from tui.app.state.nodes import ALL, BRIDGES, CLASSES, OUTLIERS, TreeNode
from tui.app.state.state import State
from tui.plain import line

_NAME_COLUMNS = 32  # kept for names before the branches get any more
_SPLIT_BY = {Method.HSC: "hsc", Method.HSOM: "som"}


@dataclass(frozen=True)
class _Row:
    node: TreeNode
    guide: str = ""
    origin: str = ""
    """The α at which it joins the groups above it, or the method that split it from its parent."""


class GroupTree(Rows):
    NAME = "Groups"
    SLOT = "groups"
    HINTS = "right", "enter", "slash", "space", "r", "x", "R"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "open", "Split", tooltip="Split the group, or step into it"),
        Binding("left,h", "close", "Close", tooltip="Close the group, or step out to its parent"),
        Binding("enter", "screen.do('documents')", "Documents", tooltip="Go to its documents"),
    ]
    _rows: tuple[_Row, ...] = ()

    def update(self) -> None:
        view = self.view
        self._rows = tuple(_tree_rows(self.state, self.width))
        method = view.exploration.options.method
        legend = "size · joins at α" if view.exploration.dendrogram and self.state.display.details else ""
        self.entitle("Groups" if method == Method.ALPHA else f"Groups by {method}", legend)
        nodes = [row.node for row in self._rows]
        self.set_rows(len(nodes), nodes.index(view.node) if view.node in nodes else -1)

    def draw_row(self, index: int, width: int) -> list[Strip]:
        row, view, palette = self._rows[index], self.view, self.palette
        node = row.node
        arrow = "▾" if node.key in view.opened else "▸" if node.opens else " "
        left: list[Piece] = [(row.guide, palette.faint)]
        if node.group:
            mark, is_marked = self.chip(node.key), node.key in view.marked
            left += [("✔", mark[1] or palette.strong) if is_marked else mark, (f"{arrow} ", palette.quiet)]
            left.append((line(node.label), palette.strong if is_marked else None))
        else:
            left.append((line(node.label), palette.strong if node.key == ALL else palette.quiet))
            left.append((f" {arrow}" * node.opens, palette.quiet))
        origin = f"{row.origin[:4]:>5}" if self.state.display.details else ""
        return [fitted(left, width, [(f" {len(node.members):,}", None), (origin, palette.quiet)])]

    def pick(self, index: int) -> None:
        self.post(SelectNode(self._rows[index].node))

    def clicked(self, index: int, event: events.Click) -> None:
        row = self._rows[index]
        self.pick(index)
        if event.button == 3 or event.ctrl:
            self.post(ToggleMark(row.node) if row.node.group else None)
        elif event.chain == 2 or event.x - self.gutter.left == len(row.guide) + 1:
            self.post(CloseNode(row.node) if row.node.key in self.view.opened else OpenNode(row.node))

    def action_open(self) -> None:
        self.post(OpenNode(self.view.node, enter=self.view.node.key in self.view.opened))

    def action_close(self) -> None:
        view, node = self.view, self.view.node
        self.post(CloseNode(node) if node.key in view.opened else SelectNode(node.parent or view.cut.nodes[ALL]))


def _tree_rows(state: State, width: int) -> list[_Row]:
    view, cut = state.view, state.view.cut

    def family(row: _Row, below: str) -> Iterator[_Row]:
        yield row
        children = cut.children(row.node) if row.node.key in view.opened else []
        origin = _SPLIT_BY.get(view.exploration.options.method, "fcm") if row.node.group else ""
        for child in children:
            guide, under = ("╰┄", "  ") if child is children[-1] else ("├┄", "┊ ")
            yield from family(_Row(child, below + guide, origin), below + under)

    rows = [_Row(cut.nodes[ALL])] if len(view.results) else []
    if root := cut.exploration.dendrogram:
        ranks = {level: rank for rank, level in enumerate(levels_in(root))}
        room = max(1, min(len(ranks), (width - _NAME_COLUMNS) // 4))
        for leaf in leaves(root, room + 1, lambda level: ranks[level] * room // len(ranks)):
            joins = "" if leaf.joins is None else f"{leaf.joins:f}".removeprefix("0")
            rows += family(_Row(cut.nodes[leaf.group.key], leaf.art, joins), leaf.below)
    else:
        for node in (tops := cut.children(None)):
            guide, below = ("╰─", "  ") if node is tops[-1] else ("├─", "│ ")
            rows += family(_Row(node, guide), below)
    for key in (OUTLIERS, BRIDGES, *[CLASSES] * _shows_classes(state)):
        rows += family(_Row(cut.nodes[key]), "") if key in cut.nodes else ()
    return rows


def row_count(state: State) -> int:
    """How many rows the tree needs, without drawing its branches."""
    return sum(_shows_classes(state) or not key.startswith(CLASSES) for key in state.view.cut.nodes)


def _shows_classes(state: State) -> bool:
    return state.display.details or state.view.node.key.startswith(CLASSES)
