"""The sets of documents that can be selected in the tree, for one cut of an exploration."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from repository.progress import SILENT, Progress
from search.exploration import Exploration
from search.groups import Group, homes_among

ALL, OUTLIERS, BRIDGES, CLASSES = "all", "outliers", "bridges", "classes"


@dataclass(frozen=True, eq=False)
class TreeNode:
    key: str
    label: str
    members: np.ndarray
    group: Group | None = None
    parent: "TreeNode | None" = None
    about: str = ""
    """What its documents have in common."""

    @property
    def opens(self) -> bool:
        return self.group.splittable if self.group else self.key == CLASSES


@dataclass(frozen=True)
class Cut:
    """An exploration with the places that it has while some groups are open. Making one can be slow."""

    exploration: Exploration
    places: dict[str, TreeNode]
    """By key. Each comes after its parent, and after its larger siblings."""

    def inside(self, place: TreeNode | None) -> list[TreeNode]:
        """The children of an open place, or the top groups."""
        return [each for each in self.places.values() if each.parent is place and (place or each.group)]


def cut_of(exploration: Exploration, opened: Collection[str] = (), progress: Progress = SILENT) -> Cut:
    places = [TreeNode(ALL, "All results", np.arange(len(exploration.results)))]

    def add(group: Group, parent: TreeNode | None) -> None:
        place = TreeNode(group.key, group.label, group.members, group, parent, ", ".join(group.terms))
        places.append(place)
        for child in exploration.children(group, progress) if group.key in opened else ():
            add(child, place)

    for group in exploration.groups:
        add(group, None)
    if exploration.groups:
        places.append(TreeNode(OUTLIERS, "Outliers", exploration.outliers, about="near no group"))
        places.append(TreeNode(BRIDGES, "Bridges", exploration.bridges, about="strong in two groups or more"))
    if classes := [members for members in exploration.classes or () if len(members) > 1]:
        about = "chains of documents that are related by α or more"
        whole = TreeNode(CLASSES, "Exact classes", np.concatenate(classes), about=about)
        places.append(whole)
        for members in classes if CLASSES in opened else ():
            first = exploration.results.entries[members[0]]
            places.append(TreeNode(f"{CLASSES}.{members[0]}", first.title or first.id, np.array(members), None, whole))
    return Cut(exploration, {place.key: place for place in places})


def strongest(places: list[TreeNode], count: int) -> np.ndarray:
    """For each of `count` documents, the index of its strongest among some groups, or -1 where none lists it."""
    groups = [place.group for place in places if place.group]
    assert len(groups) == len(places)
    return homes_among(groups, count)
