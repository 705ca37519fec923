"""What an exploration is made of: groups, and the branches that join them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np


@dataclass(frozen=True)
class Name:
    label: str
    terms: tuple[str, ...] = ()
    """What sets the group apart, most telling first."""


@dataclass(frozen=True)
class Sentence:
    """A sentence that tells what a group is about, as one of its typical members has it."""

    text: str
    document: int
    """That member's index in the result set."""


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
    parts: tuple[int, ...] = ()
    """The parts of its partition that it is made of: cores, in an α-cut."""
    find_sentence: Callable[[], Sentence | None] = field(default=lambda: None, repr=False)

    @cached_property
    def sentence(self) -> Sentence | None:
        """None where no member has a fit sentence, as in a table. The first use reads a few documents."""
        return self.find_sentence()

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


def labels_among(groups: Iterable[Group], count: int) -> np.ndarray:
    """For each of `count` documents, the index of its strongest group, or -1 where none lists it."""
    labels, best = np.full(count, -1), np.zeros(count)
    for index, group in enumerate(groups):
        stronger = group.memberships > best[group.members]
        labels[group.members[stronger]], best[group.members[stronger]] = index, group.memberships[stronger]
    return labels
