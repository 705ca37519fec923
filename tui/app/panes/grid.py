"""A self-organising map as a grid of labelled cells. Under HSOM, an open cell shows a grid of its own."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from tui.app.drawing.lines import Piece, fitted, wrapped
from tui.app.messages import OpenNode, SelectNode
from tui.app.panes.pane import Pane
from tui.app.state.nodes import TreeNode
from tui.plain import line

_MIN_WIDTH = 9
_SIDESTEP = 9  # the extra cost of a cell sideways from the direction of a move


class MapGrid(Pane):
    NAME = "Grid"
    HINTS = "left", "greater_than_sign", "less_than_sign", "enter"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "step(-1, 0)", "Move", key_display="←↑↓→", tooltip="The cell to the left"),
        Binding("right,l", "step(1, 0)", "The cell to the right"),
        Binding("up,k", "step(0, -1)", "The cell above"),
        Binding("down,j", "step(0, 1)", "The cell below"),
        Binding("enter", "screen.do('documents')", "Documents", tooltip="Go to its documents"),
    ]

    @property
    def _cells(self) -> dict[tuple[int, ...], TreeNode]:
        return {tuple(map(int, node.group.position)): node for node in self.view.layer if node.group}

    @property
    def _shape(self) -> tuple[int, int]:
        return next((node.group.grid for node in self.view.layer if node.group and node.group.grid), (1, 1))

    def update(self) -> None:
        parent = next((node.parent for node in self.view.layer), None)
        self.entitle(f"Map of {parent.label}" if parent else "Map", "{} × {} cells".format(*self._shape))
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Strip]:
        cells, (columns, rows, across, down) = self._cells, self._window()
        strips = []
        for row in rows:
            drawn = [self._cell(cells.get((column, row)), across, down) for column in columns]
            strips += [Strip.join(parts).adjust_cell_length(width) for parts in zip(*drawn, strict=True)]
        return strips

    def _window(self) -> tuple[range, range, int, int]:
        """The columns and rows that fit around the selected cell, and the size of a cell."""
        here = next((cell for cell, node in self._cells.items() if node is self.view.node), (0, 0))
        spans = []
        for count, room, minimum, at in zip(self._shape, self.size, (_MIN_WIDTH, 2), here, strict=True):
            shown = max(1, min(count, room // minimum))
            first = min(max(at - shown // 2, 0), count - shown)
            spans.append((range(first, first + shown), max(2, room // shown)))
        return spans[0][0], spans[1][0], spans[0][1], spans[1][1]

    def _cell(self, node: TreeNode | None, width: int, height: int) -> list[Strip]:
        """Its last column and, where there is room, its last line part it from the next."""
        palette, inner, tall = self.palette, width - 2, height - (height > 3)
        texts: list[Piece] = [("·", palette.faint)]
        edge, tint = (" ", palette.faint), Style()
        if node is not None:
            colour, is_selected = self.view.colours[node.key], node is self.view.node
            edge, tint = ("█" if is_selected else "▏", palette.group(colour)), palette.tint(colour)
            named = palette.group(colour) + palette.strong + Style(reverse=is_selected)
            tick = "✔ " * (node.key in self.view.marked)
            texts = [(text, named) for text in wrapped(line(tick + node.label), inner, tall - 1)]
            texts.append((f"{len(node.members):,}", None))
            texts += [(text, palette.quiet) for text in wrapped(line(node.about), inner, tall - len(texts))]
        texts = [*[("", None)] * ((tall - len(texts)) // 2), *texts, *[("", None)] * tall][:tall]
        strips = [
            fitted([edge, (" " * ((inner - cell_len(text)) // 2), None), (text, style)], width - 1).apply_style(tint)
            for text, style in texts
        ]
        return [strip.extend_cell_length(width) for strip in strips] + [Strip.blank(width)] * (height - tall)

    def action_step(self, across: int, down: int) -> None:
        """To the nearest filled cell in a direction."""
        cells = self._cells
        x, y = next((cell for cell, node in cells.items() if node is self.view.node), (-across, -down))
        ahead = [cell for cell in cells if (cell[0] - x) * across + (cell[1] - y) * down > 0]

        def distance(cell: tuple[int, ...]) -> int:
            return abs(cell[0] - x) * (1 + _SIDESTEP * abs(down)) + abs(cell[1] - y) * (1 + _SIDESTEP * abs(across))

        if ahead:
            self.post(SelectNode(cells[min(ahead, key=distance)]))

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        columns, rows, across, down = self._window()
        if event.chain == 2:
            self.post(OpenNode(self.view.node))
        elif node := self._cells.get((columns.start + at.x // across, rows.start + at.y // down)):
            self.post(SelectNode(node))
