"""Lays styled pieces of text out as lines of an exact width. Text is never read as markup."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from tui.app.drawing.wrapping import line_starts

Piece = tuple[str, Style | None]


def shortened(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    start = text[: width - 1]
    return f"{start if text[:width].isascii() else set_cell_size(text, width - 1)}…" if width > 0 else ""


def short_name(label: str, width: int) -> str:
    """Shortens a group's name. One of several phrases loses its last ones whole."""
    while cell_len(label) > width and ", " in label:
        label = label.rpartition(", ")[0]
    return shortened(label, width)


def wrapped(text: str, width: int, max_lines: int) -> list[str]:
    """The first lines of a text that has no line breaks, with an ellipsis if it goes on."""
    starts = list(islice(line_starts(text, max(1, width)), max(0, max_lines)))
    return [shortened(text[start:end].rstrip(), width) for start, end in pairwise([*starts, len(text)])]


def width_of(pieces: Iterable[Piece]) -> int:
    return sum(cell_len(text) for text, _ in pieces)


def fitted(left: Sequence[Piece], width: int, right: Sequence[Piece] = ()) -> Strip:
    """A line with some pieces at each end. Those on the left give way, with an ellipsis."""
    room = max(0, width - width_of(right))
    spare = room - width_of(left)
    segments = []
    for text, style in left:
        if spare < 0 and cell_len(text) >= room:
            segments.append(Segment(shortened(f"{text}…", room), style))
            break
        segments.append(Segment(text, style))
        room -= cell_len(text)
    segments += [Segment(" " * max(0, spare)), *(Segment(text, style) for text, style in right)]
    return Strip(segments).adjust_cell_length(width)


def marked(text: str, spans: Iterable[tuple[int, int]], style: Style | None, hit: Style) -> list[Piece]:
    """The text with some spans, which are in order and may reach outside it, in another style."""
    pieces: list[Piece] = []
    done = 0
    for start, end in spans:
        if end > 0 and start < len(text):
            pieces += [(text[done : max(start, 0)], style), (text[max(start, 0) : end], hit)]
            done = end
    return [*pieces, (text[done:], style)]


def bar(share: float, width: int, style: Style, rest: Style) -> list[Piece]:
    """A bar in half cells, on a thinner track."""
    whole, half = divmod(max(1, round(2 * width * min(share, 1))), 2)
    return [("━" * whole + "╸" * half, style), ("┄" * (width - whole - half), rest)]
