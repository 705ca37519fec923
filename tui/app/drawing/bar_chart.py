"""Draws stacked bars with plotext."""

from collections.abc import Sequence

import numpy as np
from rich.style import Style
from textual.strip import Strip

from tui.app.drawing.canvas import Canvas

_MAX_BAR_COLUMNS = 6
_LOW_BAR = "▂"  # for a bar of under half a row, which must not look like none


def bar_columns(count: int, columns: int) -> list[int]:
    """The column at which each of some bars of equal width starts, and last the one after them."""
    each = max(1, min(_MAX_BAR_COLUMNS, columns // count))
    return list(range(0, each * count + 1, each))


def stacked_bars(
    series: Sequence[tuple[np.ndarray, Style, str]], width: int, height: int, margin: int, axis: Style
) -> Sequence[Strip]:
    """Each series has its counts, style and glyph. The first is at the bottom, and the scale is in the left margin."""
    tops = np.cumsum([counts for counts, _, _ in series], axis=0)
    highest = max(1, int(tops[-1].max()))
    edges = bar_columns(tops.shape[1], width - margin - 1)
    each = edges[1]
    bar_of = np.repeat(np.arange(tops.shape[1]), each)
    columns = np.flatnonzero((np.arange(len(bar_of)) % each < each - 1) | (each < 3))  # wide bars have gaps
    # A cell shows the series that its middle falls in.
    middles = (np.arange(height) + 0.5) * highest / height
    shown = (tops[:, None, bar_of[columns]] <= middles[None, :, None]).sum(axis=0)
    is_low = (shown[0] == len(series)) & (tops[-1, bar_of[columns]] > 0)
    lowest = np.argmax([counts > 0 for counts, _, _ in series], axis=0)[bar_of[columns]]
    shown[0] = np.where(shown[0] < len(series), lowest, shown[0])  # so the first series shows wherever it has any

    canvas = Canvas(width, height)
    for number, (_, style, glyph) in enumerate(series):
        rows, at = np.nonzero(shown == number)
        canvas.marks(margin + columns[at] + 0.5, height - rows - 0.5, style, glyph)
        low = columns[is_low & (lowest == number)]
        canvas.marks(margin + low + 0.5, np.full(len(low), height - 0.5), style, _LOW_BAR)
    canvas.text(0, 0, f"{highest if highest < 100_000 else f'{highest // 1000}k':>{margin - 1}}", axis)
    if height > 1:
        canvas.text(0, height - 1, f"{0:>{margin - 1}}", axis)
    return canvas.strips()
