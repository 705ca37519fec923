"""A text broken into lines of one width, with its hits, its styled parts and its pages."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip

from search.query.hits import Span
from tui.app.drawing.palette import Palette

RunKind = Literal["body", "heading", "quoted", "boilerplate", "label", "sender"]
"""The last two are the preview's own words, which hold no hits."""


class Run(NamedTuple):
    start: int
    kind: RunKind


@dataclass(frozen=True)
class TextLayout:
    text: str = ""
    starts: Sequence[int] = ()
    """The offset in `text` of each line."""
    hits: Sequence[Span] = ()
    runs: Sequence[Run] = ()
    """Each lasts until the next."""
    styled: Sequence[Strip] = ()
    """The last lines, where they were rendered from markup."""
    sections: Sequence[int] = ()
    """The offset of each page, slide or sheet, or of each message of a conversation."""
    section_names: Sequence[str] = ()

    def line_of(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    def section_of(self, line: int) -> int:
        return max(0, bisect_right(self.sections, self.starts[min(line, len(self.starts) - 1)]) - 1)

    def line_text(self, line: int) -> str:
        return self.text[self.starts[line] : self.starts[line + 1] if line + 1 < len(self.starts) else None].rstrip()

    def strip(self, line: int, current: int, palette: Palette) -> Strip:
        """One line, with its hits marked, and hit number `current` most of all."""
        start, segments = self.starts[line], self._segments(line, palette)
        end = start + sum(len(segment.text) for segment in segments)
        numbers = range(bisect_right(self.hits, start, key=lambda hit: hit[1]), bisect_left(self.hits, (end, 0)))
        pieces = []
        for text, style, _ in segments:
            done = 0
            for number in numbers:
                low, high = (min(max(edge - start, 0), len(text)) for edge in self.hits[number])
                mark = palette.current_hit if number == current else palette.hit
                pieces += [Segment(text[done:low], style), Segment(text[low:high], style + mark if style else mark)]
                done = high
            pieces.append(Segment(text[done:], style))
            start += len(text)
        return Strip(piece for piece in pieces if piece.text)

    def _segments(self, line: int, palette: Palette) -> list[Segment]:
        if (rendered := line - len(self.starts) + len(self.styled)) >= 0:
            return list(self.styled[rendered])
        start, text = self.starts[line], self.line_text(line)
        first = bisect_right(self.runs, start, key=lambda run: run.start) - 1
        runs = self.runs[first : bisect_left(self.runs, start + len(text), key=lambda run: run.start)]
        edges = [0, *(run.start - start for run in runs[1:]), len(text)]
        return [Segment(text[edges[at] : edges[at + 1]], _style(run.kind, palette)) for at, run in enumerate(runs)]


def _style(kind: RunKind, palette: Palette) -> Style | None:
    dimmed = {"quoted": palette.quiet, "label": palette.quiet, "boilerplate": palette.faint}
    return {**dimmed, "heading": palette.strong, "sender": palette.accent}.get(kind)
