"""The tree: all the results, the groups as they join above the cut, and the children of those that are open."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from search.options import Method
from tui.app.branches import leaves, levels_in
from tui.app.lines import Piece, fitted
from tui.app.panes.pane import Rows
from tui.app.places import ALL, TreeNode
from tui.plain import line

_SPLIT_BY = {Method.HSC: "hsc", Method.HSOM: "som"}


@dataclass(frozen=True)
class _Node:
    place: TreeNode
    guide: str = ""
    origin: str = ""
    """The α at which it joins the groups above it, or the method that split it from its parent."""


class GroupTree(Rows):
    NAME = "Groups"
    HINTS = "right", "enter", "space", "r", "x"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "open", "Split", tooltip="Split the group, or step into it"),
        Binding("left,h", "close", "Close", tooltip="Close the group, or step out to its parent"),
        Binding("enter", "screen.do('documents')", "Documents", tooltip="Go to its documents"),
    ]
    _nodes_shown: tuple[_Node, ...] = ()

    def update(self) -> None:
        view = self.view
        self._nodes_shown = tuple(self._outline()) if len(view.results) else ()
        method = view.exploration.options.method
        legend = "size · joins at α" if view.exploration.dendrogram else ""
        self.entitle("Groups" if method == Method.ALPHA else f"Groups by {method}", legend)
        places = [node.place for node in self._nodes_shown]
        self.set_rows(len(places), places.index(view.place) if places else -1)

    def outline(self) -> list[TreeNode]:
        """The places in the order in which the tree lists them."""
        return [node.place for node in self._outline()]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        node, view, palette = self._nodes_shown[index], self.view, self.palette
        place = node.place
        arrow = "▾" if place.key in view.opened else "▸" if place.opens else " "
        left: list[Piece] = [(node.guide, palette.faint)]
        if place.group:
            mark = self.chip(place.key)
            left += [
                ("✔", mark[1] or palette.strong) if place.key in view.marked else mark,
                (f"{arrow} ", palette.quiet),
            ]
            left.append((line(place.label), palette.strong if place.key in view.marked else None))
        else:
            left.append((line(place.label), palette.strong if place.key == ALL else palette.quiet))
            left.append((f" {arrow}" * place.opens, palette.quiet))
        return [
            fitted(
                left,
                width,
                [(f" {len(place.members):,}", None), (f"{node.origin:>{self._decimals + 2}}", palette.quiet)],
            )
        ]

    def pick(self, index: int) -> None:
        self.view.select(self._nodes_shown[index].place)
        self.state.changed()

    def clicked(self, index: int, event: events.Click) -> None:
        node = self._nodes_shown[index]
        self.pick(index)
        if event.button == 3 or event.ctrl:
            self.call_later(self.run_action, "screen.do('mark')")
        elif event.chain == 2 or event.x - self.gutter.left == len(node.guide) + 1:
            (self.state.close if node.place.key in self.view.opened else self.state.open)(node.place)

    def action_open(self) -> None:
        self.state.open(self.view.place, enter=self.view.place.key in self.view.opened)

    def action_close(self) -> None:
        place = self.view.place
        if place.key in self.view.opened:
            self.state.close(place)
        else:
            self.view.select(place.parent or self.view.cut.places[ALL])
            self.state.changed()

    @property
    def _decimals(self) -> int:
        return 3 if self.width > 44 else 2

    def _outline(self) -> Iterator[_Node]:
        cut = self.view.cut
        yield _Node(cut.places[ALL])
        if root := cut.exploration.dendrogram:
            ranks = {level: rank for rank, level in enumerate(levels_in(root))}
            room = max(1, min(len(ranks), (self.width - 22) // 4))
            for leaf in leaves(root, room + 1, lambda level: ranks[level] * room // len(ranks)):
                joins = "" if leaf.joins is None else f"{leaf.joins:f}".removeprefix("0")[: self._decimals + 1]
                yield from self._family(_Node(cut.places[leaf.group.key], leaf.art, joins), leaf.below)
        else:
            tops = cut.inside(None)
            for place in tops:
                last = place is tops[-1]
                yield from self._family(_Node(place, "╰─" if last else "├─"), "  " if last else "│ ")
        for place in cut.places.values():
            if not (place.group or place.parent or place.key == ALL):
                yield from self._family(_Node(place), "")

    def _family(self, node: _Node, below: str) -> Iterator[_Node]:
        yield node
        children = self.view.cut.inside(node.place) if node.place.key in self.view.opened else []
        origin = _SPLIT_BY.get(self.view.exploration.options.method, "fcm") if node.place.group else ""
        for child in children:
            last = child is children[-1]
            guide, under = ("╰┄", "  ") if last else ("├┄", "┊ ")
            yield from self._family(_Node(child, below + guide, origin), below + under)
