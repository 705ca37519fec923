"""What an exploration is made of: groups, and the branches that join them."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

_CLEAR = 0.6  # the least mean membership in the strongest group


@dataclass(frozen=True, eq=False)
class Group:
    key: str
    """The same for as long as the group survives changes of α. A child's is its parent's, a dot and a number."""
    label: str
    terms: tuple[str, ...]
    """What sets it apart, most telling first."""
    members: np.ndarray
    """Indices in the result set, strongest first: those for which it is the strongest group, or half as strong."""
    memberships: np.ndarray
    """Of each of `members`. In a child, that share of the membership in its parent."""
    typical: tuple[int, ...]
    """The members nearest its centroid."""
    position: tuple[float, ...]
    """A unit vector or, where there is a `grid`, its column and row."""
    grid: tuple[int, int] | None
    """The columns and rows of the map on which it and its siblings lie."""
    splittable: bool
    parent: "Group | None" = None

    @property
    def lineage(self) -> tuple["Group", ...]:
        """Its ancestors from the top, then itself."""
        return (*self.parent.lineage, self) if self.parent else (self,)


@dataclass(frozen=True)
class Branch:
    """Groups that are one at `alpha` and below."""

    alpha: float
    parts: tuple["Branch | Group", ...]

    @property
    def groups(self) -> tuple[Group, ...]:
        return tuple(group for part in self.parts for group in (part.groups if isinstance(part, Branch) else [part]))


def dendrogram(groups: list[Group], joins: list[float]) -> Branch | Group:
    """The tree over a line of groups, each of which joins the next at a level."""
    if not joins:
        return groups[0]
    lowest = min(joins)
    edges = [0, *(index + 1 for index, level in enumerate(joins) if level == lowest), len(groups)]
    return Branch(lowest, tuple(dendrogram(groups[a:b], joins[a : b - 1]) for a, b in pairwise(edges)))


def merged(memberships: np.ndarray, homes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Sums the memberships in parts into those in the parts' groups, with each row strongest in its home's group."""
    sums = np.add.reduceat(memberships, np.flatnonzero(np.diff(groups, prepend=-1)), axis=1)
    home = np.arange(len(sums)), groups[homes]
    own, sums[home] = sums[home], 0
    sums[home] = np.maximum(own, 1.02 * sums.max(axis=1) + 1e-6)
    sums /= sums.sum(axis=1, keepdims=True)
    # Where the groups hardly differ the grades say little, and the homes count for more.
    if (placed := homes >= 0).any() and (clearness := sums[home][placed].mean()) < _CLEAR:
        sums *= (1 - _CLEAR) / (1 - clearness)
        sums[home] += (_CLEAR - clearness) / (1 - clearness)
    sums[~placed] = 0
    return sums


def listed(memberships: np.ndarray) -> np.ndarray:
    """The memberships that put a document on a group's list, and zeros for the rest."""
    return memberships * (memberships >= memberships.max(axis=1, keepdims=True) / 2)


def homes_among(groups: Iterable[Group], count: int) -> np.ndarray:
    """For each of `count` documents, the index of its strongest group, or -1 where none lists it."""
    homes, best = np.full(count, -1), np.zeros(count)
    for index, group in enumerate(groups):
        stronger = group.memberships > best[group.members]
        homes[group.members[stronger]], best[group.members[stronger]] = index, group.memberships[stronger]
    return homes
