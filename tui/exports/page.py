"""A report as one HTML page, with a map. It has no script and loads nothing."""

import math
from html import escape
from typing import Any

from tui.exports.outline import Listed, Section, heading, link, sections

_WIDTH, _HEIGHT = 900, 450
_MAX_DOTS = 4000
_STYLE = """
:root { color-scheme: light dark; --faint: #8883; --tone: 38% }
@media (prefers-color-scheme: dark) { :root { --tone: 70% } }
body { font: 16px/1.45 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem }
[style] { --ink: hsl(var(--hue) 65% var(--tone)) }
h1 { margin-bottom: 0; overflow-wrap: anywhere }
svg { width: 100% }
svg circle { fill: var(--ink, gray); opacity: .65 }
svg text { fill: CanvasText; font-weight: 600 }
svg text { text-anchor: middle; paint-order: stroke; stroke: Canvas; stroke-width: 4 }
ellipse { fill: none; stroke: var(--faint) }
details { border-left: 4px solid var(--ink, gray); margin: .5rem 0; padding: .2rem 0 .2rem .8rem }
summary { cursor: pointer }
small, li p { opacity: .72 }
ul { list-style: none; padding: 0 }
li { margin: .6rem 0; overflow-wrap: anywhere; content-visibility: auto; contain-intrinsic-size: auto 4rem }
li p { margin: 0; font-size: .9rem }
meter { width: 3rem }
"""


def as_page(report: dict[str, Any]) -> str:
    title, summary = map(escape, heading(report))
    parts = sections(report)
    palette = [f' style="--hue: {(210 + 137 * n) % 360}"' if part.position else "" for n, part in enumerate(parts)]
    return f"""<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title><style>{_STYLE}</style></head>
<body><h1>{title}</h1><p>{summary}</p>
{_map(parts, palette, report["grid"]) if parts else ""}
{"".join(_details(part, ink, f' id="group-{n}"') for n, (part, ink) in enumerate(zip(parts, palette, strict=True)))}
</body></html>
"""


def _details(section: Section, ink: str = "", anchor: str = "") -> str:
    inside = "".join(map(_details, section.children)) or f"<ul>{''.join(map(_item, section.documents))}</ul>"
    head = f"<b>{escape(section.label)}</b> ({len(section.documents):,}) <small>{escape(section.terms)}</small>"
    return f"<details{ink}><summary>{head}</summary><div{anchor}>{inside}</div></details>\n"


def _item(document: Listed) -> str:
    url, title = link(document.location), escape(document.title)
    title = f'<a href="{escape(url)}" rel="noreferrer">{title}</a>' if url else title
    degree = document.membership
    meter = "" if degree is None else f'<meter value="{degree}"></meter> <small>{degree:.2f}</small> '
    return f"<li>{meter}{title}<p>{escape(document.snippet)}</p></li>\n"


def _map(parts: list[Section], palette: list[str], grid: list[int] | None) -> str:
    """The whole sphere laid flat, or the grid. A label opens its group."""
    middle = f'cx="{_WIDTH / 2}" cy="{_HEIGHT / 2}"'
    shapes = [] if grid else [f'<ellipse {middle} rx="{_WIDTH / 6 * n}" ry="{_HEIGHT / 2}"/>' for n in (1, 2, 3)]
    stride = -(-sum(len(part.documents) for part in parts) // _MAX_DOTS)
    labels: list[str] = []
    taken: list[tuple[float, float, float]] = []
    for number, (part, ink) in enumerate(zip(parts, palette, strict=True)):
        dots = (_flat(each.position, grid, n) for n, each in enumerate(part.documents[::stride]))
        shapes += [f"<g{ink}>", *(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3"/>' for x, y in dots), "</g>"]
        if part.position:
            x, y = _flat(part.position, grid, 0)
            half = 4.5 * len(part.label)
            x = min(max(x, half), _WIDTH - half)
            while any(abs(x - other) < half + room and abs(y - row) < 18 for other, row, room in taken):
                y += 18
            taken.append((x, y, half))
            labels.append(f'<a href="#group-{number}"><text x="{x:.0f}" y="{y:.0f}">{escape(part.label)}</text></a>')
    box = f"-10 -20 {_WIDTH + 20} {_HEIGHT + 40}"
    return f'<svg viewBox="{box}" aria-label="A map of the groups">{"".join(shapes + labels)}</svg>'


def _flat(position: list[float], grid: list[int] | None, nth: int) -> tuple[float, float]:
    """Hammer's equal-area projection or, on a grid, the nth place of a spiral in the cell."""
    if grid:
        reach, turn = 0.45 * math.sqrt(nth / (nth + 60)), 2.4 * nth
        column, row = position[0] + 0.5 + reach * math.cos(turn), position[1] + 0.5 + reach * math.sin(turn)
        return _WIDTH * column / grid[0], _HEIGHT * row / grid[1]
    x, y, z = position
    half, ring = math.atan2(x, z) / 2, math.hypot(x, z)
    scale = math.sqrt(1 + ring * math.cos(half))
    return _WIDTH / 2 * (1 + ring * math.sin(half) / scale), _HEIGHT / 2 * (1 - y / scale)
