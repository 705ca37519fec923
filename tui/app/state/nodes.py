"""The nodes of the tree, for one cut of an exploration: the sets of documents that can be selected."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from repository.progress import SILENT, Progress
from search.exploration import Exploration
from search.groups import Group, labels_among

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


@dataclass(frozen=True, eq=False)
class Cut:
    """An exploration with the nodes that it has while some groups are open. Making one can be slow."""

    exploration: Exploration
    nodes: dict[str, TreeNode]
    """By key. Each comes after its parent, and after its larger siblings."""

    @property
    def groups(self) -> list[Group]:
        """The top groups, and the children of those that are open."""
        return [node.group for node in self.nodes.values() if node.group]

    @property
    def depth(self) -> int:
        """How many levels of groups show."""
        return max((len(group.lineage) for group in self.groups), default=1)

    def children(self, node: TreeNode | None) -> list[TreeNode]:
        """The children of an open node or, for None, the top groups."""
        return [each for each in self.nodes.values() if each.parent is node and (node or each.group)]


def cut_of(exploration: Exploration, opened: Collection[str] = (), progress: Progress = SILENT) -> Cut:
    nodes = [TreeNode(ALL, "All results", np.arange(len(exploration.results)))]

    def add(group: Group, parent: TreeNode | None) -> None:
        node = TreeNode(group.key, group.label, group.members, group, parent, ", ".join(group.terms))
        nodes.append(node)
        for child in exploration.children(group, progress) if group.key in opened else ():
            add(child, node)

    for group in exploration.groups:
        add(group, None)
    if exploration.groups:
        nodes.append(TreeNode(OUTLIERS, "Outliers", exploration.outliers, about="near no group"))
        nodes.append(TreeNode(BRIDGES, "Bridges", exploration.bridges, about="strong in two groups or more"))
    if classes := [members for members in exploration.classes or () if len(members) > 1]:
        about = "chains of documents that are related by α or more"
        whole = TreeNode(CLASSES, "Exact classes", np.concatenate(classes), about=about)
        nodes.append(whole)
        for members in classes if CLASSES in opened else ():
            first = exploration.results.entries[members[0]]
            nodes.append(TreeNode(f"{CLASSES}.{members[0]}", first.title or first.id, np.array(members), None, whole))
    return Cut(exploration, {node.key: node for node in nodes})


def first_cut(exploration: Exploration, progress: Progress = SILENT) -> Cut:
    """The cut that a new result opens on: its dominant group is already split."""
    return cut_of(exploration, [group.key] if (group := exploration.dominant) else [], progress)


def strongest(nodes: list[TreeNode], count: int) -> np.ndarray:
    """For each of `count` documents, the index of its strongest among some groups, or -1 where none lists it."""
    groups = [node.group for node in nodes if node.group]
    assert len(groups) == len(nodes)
    return labels_among(groups, count)
