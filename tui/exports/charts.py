"""Draws a page's two pictures as SVG: the map of the groups, and their timeline."""

import math
from html import escape

from repository.counting import counted
from tui.exports.outline import Listed, Section

_WIDTH, _HEIGHT = 900, 450
_MAX_DOTS = 4000
_BARS_HEIGHT, _MAX_BAR_WIDTH, _MAX_TICKS = 140, 48, 7


def timeline_figure(parts: list[Section], colours: list[str]) -> str:
    """Stacked bars, with each document in its strongest group. Empty unless the dates differ."""
    import numpy as np

    from search.timeline import timeline

    strongest: dict[str, tuple[Listed, int]] = {}
    for number, part in enumerate(parts):
        for each in part.documents:
            if each.id not in strongest or (each.membership or 0) > (strongest[each.id][0].membership or 0):
                strongest[each.id] = each, number
    labels = np.array([number for _, number in strongest.values()], int)
    found = timeline([each.date for each, _ in strongest.values()], labels, len(parts))
    if len(found.periods) < 2:
        return ""

    tops, step = found.counts.cumsum(axis=0), _WIDTH / len(found.periods)
    scale, width = _BARS_HEIGHT / tops.max(), min(0.85 * step, _MAX_BAR_WIDTH)
    shapes = [f'<path d="M0 0H{_WIDTH}M0 {_BARS_HEIGHT}H{_WIDTH}"/><text class="top" y="-5">{tops.max():,}</text>']
    for number, period in zip(*found.counts.nonzero(), strict=True):
        count, x = found.counts[number, period], (period + 0.5) * step - width / 2
        box = f'x="{x:.1f}" y="{_BARS_HEIGHT - tops[number, period] * scale:.1f}" height="{count * scale:.1f}"'
        hint = f"{found.periods[period]}, {escape(parts[number].label)}: {count:,}"
        shapes.append(f'<rect{colours[number]} {box} width="{width:.1f}"><title>{hint}</title></rect>')
    for period in range(0, len(found.periods), -(-len(found.periods) // _MAX_TICKS)):
        shapes.append(f'<text x="{(period + 0.5) * step:.0f}" y="{_BARS_HEIGHT + 18}">{found.periods[period]}</text>')
    key = " ".join(f"<span{colour}>{escape(part.label)}</span>" for part, colour in zip(parts, colours, strict=True))
    absent = found.undated + found.strays
    caption = (
        f"Documents by {found.unit}."
        + f" Not shown: {counted(absent, 'document')} with no date, or a stray one." * bool(absent)
    )
    box = f"-40 -20 {_WIDTH + 80} {_BARS_HEIGHT + 45}"
    drawing = f'<svg viewBox="{box}" aria-label="A timeline of the groups">{"".join(shapes)}</svg>'
    return f"<figure>{drawing}<figcaption>{caption}<br>{key}</figcaption></figure>"


def map_svg(parts: list[Section], colours: list[str], grid: list[int] | None) -> str:
    """The whole sphere laid flat, or the grid. A label opens its group."""
    middle = f'cx="{_WIDTH / 2}" cy="{_HEIGHT / 2}"'
    shapes = [] if grid else [f'<ellipse {middle} rx="{_WIDTH / 6 * n}" ry="{_HEIGHT / 2}"/>' for n in (1, 2, 3)]
    stride = -(-sum(len(part.documents) for part in parts) // _MAX_DOTS)
    labels: list[str] = []
    taken: list[tuple[float, float, float]] = []
    for number, (part, colour) in enumerate(zip(parts, colours, strict=True)):
        dots = (_projected(each.position, grid, n) for n, each in enumerate(part.documents[::stride]))
        shapes += [f"<g{colour}>", *(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3"/>' for x, y in dots), "</g>"]
        if part.position:
            x, y = _projected(part.position, grid, 0)
            half = 4.5 * len(part.label)
            x = min(max(x, half), _WIDTH - half)
            while any(abs(x - other) < half + room and abs(y - row) < 18 for other, row, room in taken):
                y += 18
            taken.append((x, y, half))
            labels.append(f'<a href="#group-{number}"><text x="{x:.0f}" y="{y:.0f}">{escape(part.label)}</text></a>')
    box = f"-10 -20 {_WIDTH + 20} {_HEIGHT + 40}"
    return f'<svg class="map" viewBox="{box}" aria-label="A map of the groups">{"".join(shapes + labels)}</svg>'


def _projected(position: list[float], grid: list[int] | None, nth: int) -> tuple[float, float]:
    """Hammer's equal-area projection or, on a grid, the nth place of a spiral in the cell."""
    if grid:
        reach, turn = 0.45 * math.sqrt(nth / (nth + 60)), 2.4 * nth
        column, row = position[0] + 0.5 + reach * math.cos(turn), position[1] + 0.5 + reach * math.sin(turn)
        return _WIDTH * column / grid[0], _HEIGHT * row / grid[1]
    x, y, z = position
    half, ring = math.atan2(x, z) / 2, math.hypot(x, z)
    scale = math.sqrt(1 + ring * math.cos(half))
    return _WIDTH / 2 * (1 + ring * math.sin(half) / scale), _HEIGHT / 2 * (1 - y / scale)
