"""A union-find forest. SciPy has one, but importing it would take longer than most searches."""

from collections.abc import Hashable


class DisjointSets:
    """Any value that has not been joined to another is a set of its own."""

    def __init__(self) -> None:
        self._parents: dict[Hashable, Hashable] = {}

    def root(self, member: Hashable) -> Hashable:
        """The one member that stands for this one's set."""
        while (parent := self._parents.get(member, member)) != member:
            self._parents[member] = self._parents.get(parent, parent)
            member = parent
        return member

    def join(self, one: Hashable, other: Hashable) -> None:
        self._parents[self.root(one)] = self.root(other)
