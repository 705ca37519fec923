"""Draws dots, curves and marks with plotext, and gives the picture as Textual's lines."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import plotext
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

# The colour that plotext is given is only a number in our own table of styles, which spares parsing real ones.
_RUN = re.compile(r"(?:\x1b\[38;2;(\d+);(\d+);0m)?(?:\x1b\[48;[\d;]+m)?([^\x1b]+)(?:\x1b\[0m|$)")


class Canvas:
    """Coordinates are in cells from the top left, with fractions. What is drawn later lies on top.

    plotext has one figure, so only one canvas may be in use at a time.
    """

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._styles: list[Style] = []
        self._under: dict[int, dict[int, Segment]] = defaultdict(dict)
        self._over: dict[int, dict[int, Segment]] = defaultdict(dict)
        self._texts: list[tuple[int, int, str, Style]] = []
        self._figure = figure = plotext.figure
        plotext.terminal.limit(False, False)
        figure.clear.data()
        figure.plot_size(width, height)
        figure.axes(False)
        figure.ruler("both").frequency(0).alignment(lim="edge")
        figure.ruler("x").lim(0, width)
        figure.ruler("y").lim(0, height).direction(-1)

    def marks(self, x: np.ndarray, y: np.ndarray, style: Style, glyph: str = "braille", joined: bool = False) -> None:
        """Plots a glyph in each point's cell or, by default, one of the cell's eight dots."""
        if len(x):
            marker = plotext.marker(glyph, pixel=plotext.pixel((*divmod(len(self._styles), 256), 0)))
            self._styles.append(style)
            self._figure.draw(self._figure.signal(x.tolist(), y.tolist(), marker=marker).lines(joined))

    def dots(self, x: np.ndarray, y: np.ndarray, style: Style, glyph: str, *, on_top: bool) -> None:
        """A glyph in each point's cell, over or under what is plotted. For many points it is quicker than `marks`."""
        rows, segment = self._over if on_top else self._under, Segment(glyph, style)
        for column, row in zip(x.astype(int).tolist(), y.astype(int).tolist(), strict=True):
            rows[row][column] = segment

    def text(self, column: int, row: int, text: str, style: Style) -> None:
        """Over everything else. Unlike plotext's own text, it may hold wide characters."""
        self._texts.append((column, row, text, style))

    def strips(self) -> Sequence[Strip]:
        strips = [self._strip(*each) for each in enumerate(self._figure.build().string().split("\n")[: self.height])]
        for column, row, text, style in self._texts:
            if 0 <= row < len(strips):
                before, after = strips[row].crop(0, column), strips[row].crop(column + cell_len(text), self.width)
                strips[row] = Strip([*before, Segment(text, style), *after]).adjust_cell_length(self.width)
        return strips

    def _strip(self, row: int, plotted: str) -> Strip:
        cells, column = dict(self._under[row]), 0
        for high, low, text in _RUN.findall(plotted.removeprefix("\x1b[0m")):
            if high:
                style = self._styles[256 * int(high) + int(low)]
                cells.update((at, Segment(glyph, style)) for at, glyph in enumerate(text, column))
            column += len(text)
        segments, end = [], 0
        for column, segment in sorted((cells | self._over[row]).items()):
            segments.append(Segment(" " * (column - end) + segment.text, segment.style))
            end = column + 1
        return Strip([*segments, Segment(" " * (self.width - end))], self.width).simplify()
