"""Applies the user's corrections to the groups: a new name, a merge, or a document moved to another group.

A correction knows a group by its documents, not by its key or its name. It therefore holds at every α, and under every
method, that gives much the same group, and rests where there is none.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from repository.progress import SILENT, Progress
from search.exploration import Exploration
from search.groups import Branch, Group

MIN_OVERLAP = 0.5  # the Jaccard index above which two sets of documents are the same group


@dataclass(frozen=True, eq=False)
class Anchor:
    """A group as it once was."""

    depth: int
    """1 for a top group."""
    members: np.ndarray

    @classmethod
    def of(cls, group: Group) -> "Anchor":
        return cls(len(group.lineage), group.members)

    def find(self, groups: Sequence[Group]) -> Group | None:
        """The group that it is now, if any."""
        found, best = None, MIN_OVERLAP
        for group in groups:
            if len(group.lineage) == self.depth:
                shared = np.isin(group.members, self.members).sum()
                if (overlap := shared / (len(group.members) + len(self.members) - shared)) > best:
                    found, best = group, overlap
        return found


@dataclass(frozen=True)
class Correction:
    kind: Literal["rename", "merge", "move"]
    groups: tuple[Anchor, ...]
    """The group to rename, the siblings to merge, or the group to move to with its ancestors."""
    label: str = ""
    document: int = -1
    """The one to move."""


class CorrectedExploration(Exploration):
    """An exploration whose groups, at every α and every depth, have had some corrections applied in order."""

    def __init__(self, base: Exploration, corrections: Sequence[Correction], alpha: float | None) -> None:
        super().__init__(base.reader, base.options, base._model, alpha)
        self.corrections = tuple(corrections)
        self.groups = _corrected_siblings(self.groups, self.corrections)

    def at(self, alpha: float) -> Exploration:
        return CorrectedExploration(self, self.corrections, alpha) if self.steps else self

    def children(self, group: Group, progress: Progress = SILENT) -> tuple[Group, ...]:
        # The split is of the group as it was found, and so may name documents that have been moved out of it.
        children = [child for child in super().children(group, progress) if len(child.members)]
        children = [replace(each, typical=tuple(at for at in each.typical if at in each.members)) for each in children]
        return _corrected_siblings(children, self.corrections)

    @cached_property
    def dendrogram(self) -> Branch | Group | None:
        """A merged group stands where the first of its parts did."""
        root = super().dendrogram
        return root and _with_leaves(root, {group.key.partition("+")[0]: group for group in self.groups})


def corrected(exploration: Exploration, corrections: Sequence[Correction]) -> Exploration:
    """The exploration with these corrections in place of any that it had."""
    if not corrections and not isinstance(exploration, CorrectedExploration):
        return exploration
    return CorrectedExploration(exploration, corrections, exploration.alpha)


def _corrected_siblings(siblings: Sequence[Group], corrections: Sequence[Correction]) -> tuple[Group, ...]:
    groups = list(siblings)
    for correction in corrections:
        found = list(dict.fromkeys(filter(None, (anchor.find(groups) for anchor in correction.groups))))
        others = [group for group in groups if group not in found]
        if correction.kind == "rename" and found:
            groups = [*others, replace(found[0], label=correction.label)]
        elif correction.kind == "merge" and len(found) > 1:
            groups = [*others, _merged(found, correction.label)]
        elif correction.kind == "move" and found:
            groups = [_with(found[0], correction.document), *(_without(each, correction.document) for each in others)]
            groups = [group for group in groups if len(group.members)]
    return tuple(sorted(groups, key=lambda group: -len(group.members)))


def _merged(groups: list[Group], label: str) -> Group:
    """One group, in which a document's membership is the sum of those that it had. It lies where the largest did."""
    groups = sorted(groups, key=lambda group: -len(group.members))
    sums = np.bincount(
        np.concatenate([group.members for group in groups]), np.concatenate([group.memberships for group in groups])
    )
    members = np.argsort(-sums, kind="stable")[: np.count_nonzero(sums)]
    ranked_terms = sorted((pair for group in groups for pair in enumerate(group.terms)), key=lambda pair: pair[0])
    return replace(
        groups[0],
        key="+".join(group.key for group in groups),
        label=label,
        terms=tuple(dict.fromkeys(term for _, term in ranked_terms))[: max(len(group.terms) for group in groups)],
        members=members,
        memberships=np.minimum(sums[members], 1),
        typical=tuple(dict.fromkeys(document for group in groups for document in group.typical[:1])),
        splittable=any(group.splittable for group in groups),
        parts=tuple(sorted({part for group in groups for part in group.parts})),
    )


def _with(group: Group, document: int) -> Group:
    group = _without(group, document)
    return replace(group, members=np.insert(group.members, 0, document), memberships=np.insert(group.memberships, 0, 1))


def _without(group: Group, document: int) -> Group:
    if (kept := group.members != document).all():
        return group
    typical = tuple(each for each in group.typical if each != document)
    return replace(group, members=group.members[kept], memberships=group.memberships[kept], typical=typical)


def _with_leaves(part: Branch | Group, groups: dict[str, Group]) -> Branch | Group | None:
    """The tree with each leaf replaced by the group under its key, and pruned of the leaves that have none."""
    if not isinstance(part, Branch):
        return groups.get(part.key)
    parts = tuple(filter(None, (_with_leaves(each, groups) for each in part.parts)))
    return Branch(part.alpha, parts) if len(parts) > 1 else next(iter(parts), None)
