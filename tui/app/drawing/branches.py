"""Draws a dendrogram in box characters, a row for each group, with its root at the top left."""

from collections.abc import Callable
from dataclasses import dataclass

from search.groups import Branch, Group

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_GLYPHS = " │││─╯╮┤─╰╭├─┴┬┼"


@dataclass(frozen=True)
class Leaf:
    group: Group
    art: str
    below: str
    """The lines that pass between it and the next leaf."""
    joins: float | None
    """The α at which it joins the groups above it."""


def levels_in(part: Branch | Group) -> list[float]:
    """The distinct levels at which branches join, ascending."""
    if not isinstance(part, Branch):
        return []
    return sorted({part.alpha, *(level for inner in part.parts for level in levels_in(inner))})


def leaves(root: Branch | Group, width: int, column_of: Callable[[float], int]) -> list[Leaf]:
    """The larger side of each branch comes first."""
    rows: list[tuple[Group, list[int], float | None]] = []

    def draw(part: Branch | Group, start: int, joins: float | None) -> None:
        top, end = len(rows), width
        if isinstance(part, Branch):
            end, last = column_of(part.alpha), top
            for inner in sorted(part.parts, key=_size, reverse=True):
                last = len(rows)
                draw(inner, end, joins if last == top else part.alpha)
            for row in range(top, last):
                rows[row][1][end] |= _DOWN
                rows[row + 1][1][end] |= _UP
        else:
            rows.append((part, [0] * (width + 1), joins))
        for column in range(start, end):
            rows[top][1][column] |= _RIGHT
            rows[top][1][column + 1] |= _LEFT

    draw(root, 0, None)
    return [
        Leaf(
            group,
            "".join(_GLYPHS[cell] for cell in arms[:width]),
            "".join("│" if cell & _DOWN else " " for cell in arms[:width]),
            joins,
        )
        for group, arms, joins in rows
    ]


def _size(part: Branch | Group) -> int:
    return sum(len(group.members) for group in (part.groups if isinstance(part, Branch) else [part]))
