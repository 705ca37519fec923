"""The whole dendrogram, down to its finest groups, with the cut as a line across it."""

from typing import ClassVar

import numpy as np
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from search.exploration import Exploration
from search.groups import Branch, Group
from search.query.result_set import ResultSet
from tui.app.drawing.branches import Leaf, leaves, levels_in
from tui.app.drawing.lines import Piece, fitted
from tui.app.messages import SelectNode, SetAlpha
from tui.app.panes.rows import Rows
from tui.app.state.nodes import TreeNode
from tui.plain import line


class Dendrogram(Rows):
    NAME = "Dendrogram"
    HINTS = "left", "right", "d"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "screen.do('coarser')", "Lower the cut"),
        Binding("right,l", "screen.do('finer')", "Raise the cut"),
    ]
    head = 1
    _finest: tuple[ResultSet, object, Branch | Group | None] | None = None
    _leaves: tuple[tuple[Leaf, TreeNode], ...] = ()
    """Each finest group, with the group of the present cut that holds it."""
    _levels: tuple[float, ...] = ()

    def update(self) -> None:
        exploration = self.view.exploration
        self.entitle("Dendrogram", "click to cut")
        if self._finest is None or self._finest[0] is not exploration.results or self._finest[1] != exploration.options:
            self._finest = exploration.results, exploration.options, None
            if exploration.steps:
                self.state.jobs.start("dendrogram", lambda _: exploration.at(exploration.steps[-1][0]), self._grown)
        root, tops = self._finest[2], self.view.cut.children(None)
        self._levels = tuple(levels_in(root)) if root else ()
        drawn = leaves(root, self._span, self._column) if root and tops else []
        votes = [np.bincount(exploration.labels[leaf.group.members] + 1, minlength=2)[1:] for leaf in drawn]
        self._leaves = tuple((leaf, tops[own.argmax()]) for leaf, own in zip(drawn, votes, strict=True))
        top = self.view.node.group and self.view.node.group.lineage[0]
        rows = [row for row, (_, node) in enumerate(self._leaves) if node.group is top]
        self.set_rows(len(drawn), self.cursor if self.cursor in rows else min(rows, default=-1))

    def draw(self, width: int, height: int) -> list[Strip]:
        if self._leaves and len(self._leaves[0][0].art) != self._span:
            self.update()  # the pane has a new width, and has yet to hear of it
        return super().draw(width, height)

    def draw_head(self, width: int) -> list[Strip]:
        if not self._leaves:
            return [
                fitted(
                    [("" if self.view.exploration.steps else " Only the α method has one.", self.palette.quiet)], width
                )
            ]
        label = f"α = {self.view.exploration.alpha:g}"
        first, last = (f"{level:.2f}" for level in (self._levels or (0,))[:1] + (self._levels or (1,))[-1:])
        at = self._cut
        text, start = (f"{label} ▼", at - len(label) - 1) if at > len(label) else (f"▼ {label}", at)
        axis = first.ljust(self._span - len(last)) + last
        before = axis[:start] if start > len(first) else " " * start
        after = axis[start + len(text) :] if start + len(text) < self._span - len(last) else ""
        return [
            fitted([(before, self.palette.quiet), (text, self.palette.warning), (after, self.palette.quiet)], width)
        ]

    def draw_row(self, index: int, width: int) -> list[Strip]:
        (leaf, node), palette, at = self._leaves[index], self.palette, self._cut
        mark, style = self.chip(node.key)
        pieces: list[Piece] = [
            (leaf.art[:at], palette.quiet),
            ("┃" if leaf.art[at] == " " else "╂", palette.warning),
            (f"{leaf.art[at + 1 :]}{mark} ", style),
            (line(leaf.group.label), None),
        ]
        return [fitted(pieces, width, [(f" {len(leaf.group.members):,}", palette.quiet)])]

    def pick(self, index: int) -> None:
        self.cursor = index
        self.post(SelectNode(self._leaves[index][1]))
        self.reveal()

    def clicked(self, index: int, event: events.Click) -> None:
        if (at := event.x - self.gutter.left) >= self._span:
            self.pick(index)
        else:
            alphas = [alpha for alpha, _ in self.view.exploration.steps]
            self.post(SetAlpha(min(alphas, key=lambda alpha: abs(self._cut_at(alpha) - at))))

    def _grown(self, finest: Exploration) -> None:
        self._finest = finest.results, finest.options, finest.dendrogram
        self.update()

    @property
    def _span(self) -> int:
        """The columns that the branches take. Levels are evenly spaced, since most crowd into a narrow range."""
        return max(6, self.width - min(28, self.width // 2))

    def _column(self, level: float) -> int:
        return 1 + 2 * (self._levels.index(level) * ((self._span - 3) // 2) // max(1, len(self._levels) - 1))

    def _cut_at(self, alpha: float) -> int:
        broken = [level for level in self._levels if level < alpha]
        return self._column(broken[-1]) + 1 if broken else 0

    @property
    def _cut(self) -> int:
        return self._cut_at(self.view.exploration.alpha or 0)
