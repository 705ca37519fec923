"""A self-organising map as a grid of labelled cells. Under HSOM, an open cell shows a grid of its own."""

from collections.abc import Sequence
from typing import ClassVar

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.strip import Strip

from tui.app.lines import Piece, fitted, shortened
from tui.app.panes.pane import Pane
from tui.app.places import TreeNode
from tui.plain import line

_MIN_WIDTH = 9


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
        return {tuple(map(int, place.group.position)): place for place in self.view.layer if place.group}

    @property
    def _shape(self) -> tuple[int, int]:
        return next((place.group.grid for place in self.view.layer if place.group and place.group.grid), (1, 1))

    def update(self) -> None:
        parent = next((place.parent for place in self.view.layer), None)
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
        here = next((cell for cell, place in self._cells.items() if place is self.view.place), (0, 0))
        spans = []
        for count, room, least, at in zip(self._shape, self.size, (_MIN_WIDTH, 2), here, strict=True):
            shown = max(1, min(count, room // least))
            first = min(max(at - shown // 2, 0), count - shown)
            spans.append((range(first, first + shown), max(2, room // shown)))
        return spans[0][0], spans[1][0], spans[0][1], spans[1][1]

    def _cell(self, place: TreeNode | None, width: int, height: int) -> list[Strip]:
        """Its last column and, where there is room, its last line part it from the next."""
        palette, inner, tall = self.palette, width - 2, height - (height > 3)
        texts: list[Piece] = [("·", palette.faint)]
        edge, tint = (" ", palette.faint), Style()
        if place is not None:
            colour, is_selected = self.view.colours[place.key], place is self.view.place
            edge, tint = ("█" if is_selected else "▏", palette.group(colour)), palette.tint(colour)
            named = palette.group(colour) + palette.strong + Style(reverse=is_selected)
            tick = "✔ " * (place.key in self.view.marked)
            texts = [(text, named) for text in self._wrapped(tick + place.label, inner, tall - 1)]
            texts.append((f"{len(place.members):,}", None))
            texts += [(text, palette.quiet) for text in self._wrapped(place.about, inner, tall - len(texts))]
        texts = [*[("", None)] * ((tall - len(texts)) // 2), *texts, *[("", None)] * tall][:tall]
        strips = [
            fitted([edge, (" " * ((inner - cell_len(text)) // 2), None), (text, style)], width - 1).apply_style(tint)
            for text, style in texts
        ]
        return [strip.extend_cell_length(width) for strip in strips] + [Strip.blank(width)] * (height - tall)

    def _wrapped(self, text: str, width: int, most: int) -> list[str]:
        texts = [each.plain.strip() for each in Text(line(text)).wrap(self.app.console, width, overflow="ellipsis")]
        if len(texts) > most > 0:
            texts[most - 1] = shortened(" ".join(texts[most - 1 :]), width)
        return texts[: max(most, 0)]

    def action_step(self, across: int, down: int) -> None:
        """To the nearest filled cell in a direction."""
        cells = self._cells
        x, y = next((cell for cell, place in cells.items() if place is self.view.place), (-across, -down))
        ahead = [cell for cell in cells if (cell[0] - x) * across + (cell[1] - y) * down > 0]
        if ahead:
            self._select(
                cells[
                    min(
                        ahead, key=lambda c: abs(c[0] - x) * (1 + 9 * abs(down)) + abs(c[1] - y) * (1 + 9 * abs(across))
                    )
                ]
            )

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        columns, rows, across, down = self._window()
        if event.chain == 2:
            self.state.open(self.view.place)
        elif place := self._cells.get((columns.start + at.x // across, rows.start + at.y // down)):
            self._select(place)

    def _select(self, place: TreeNode) -> None:
        self.view.select(place)
        self.state.changed()
