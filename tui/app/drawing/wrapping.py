"""Breaks plain text into lines, fast enough for megabytes of it."""

import re
from collections.abc import Iterator

from rich.cells import cell_len, chop_cells


def line_starts(text: str, width: int) -> Iterator[int]:
    """The offset at which each line starts. Lines break after spaces where they can."""
    pattern = re.compile(rf".{{0,{width}}}(?:\n|\Z)|.{{1,{width}}} +\n?|.{{{width}}}")
    at = 0
    while at < len(text):
        yield at
        found = pattern.match(text, at)
        assert found is not None
        piece = found[0]
        if not piece.isascii() and cell_len(piece.rstrip()) > width:
            piece = chop_cells(piece, width)[0] or piece[0]
            piece = piece[: piece.rfind(" ", len(piece) // 2) + 1 or None]
        at += len(piece)
