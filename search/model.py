"""The work that every cut shares: its space, its partition, its names and its splits."""

import threading
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from clustering.placement import middle
from clustering.vectors import squared_distances
from repository.progress import SILENT, Progress
from search.groups import Group, listed, merged
from search.methods import MAP_AXES, Partition, split, top_partition
from search.options import Method, Options
from search.query.result_reader import ResultReader
from search.spaces.numbers import NumberSpace
from search.spaces.space import DuplicateMap, Name, Space
from search.spaces.texts import TextSpace

_TYPICAL = 3


@dataclass(frozen=True)
class Layer:
    """Some documents parted once: the whole result set, or the members of one group."""

    documents: np.ndarray
    duplicates: DuplicateMap
    partition: Partition
    points: np.ndarray
    notes: tuple[str, ...] = ()
    names: dict[str, Name] = field(default_factory=dict)
    """By group key, as far as they have been needed."""


class ClusterModel:
    """Safe to use from several threads."""

    def __init__(self, reader: ResultReader, options: Options, progress: Progress, top: Layer | None = None) -> None:
        self.reader, self.results, self.options = reader, reader.results, options
        self.lock = threading.RLock()
        self._spaces: dict[str, Space] = {}
        self._splits: dict[str, Layer] = {}
        if top is None:
            everything = np.arange(len(self.results))
            space = self._space("", everything, progress)
            top = Layer(
                everything, space.duplicates, top_partition(space, options), space.points(MAP_AXES), space.notes
            )
        self.top = top

    @cached_property
    def positions(self) -> np.ndarray:
        assert self.top.partition.positions is not None
        return self.top.partition.positions[self.top.duplicates.row_of]

    def top_groups(self, cut: np.ndarray) -> list[Group]:
        """The groups that a cut makes of the top partition's parts."""
        partition = self.top.partition
        memberships = merged(partition.memberships, partition.homes, cut)
        firsts = np.flatnonzero(np.diff(cut, prepend=-1))
        lasts = np.append(firsts[1:], len(cut)) - 1
        keys = [f"{first}-{last}" for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)]
        return self._groups(self.top, keys, memberships, None)

    def children(self, parent: Group, progress: Progress) -> list[Group]:
        if not parent.splittable:
            return []
        with self.lock:
            if parent.key not in self._splits:
                self._splits[parent.key] = self._split(parent, progress)
        layer = self._splits[parent.key]
        parts = np.arange(layer.partition.memberships.shape[1])
        memberships = merged(layer.partition.memberships, layer.partition.homes, parts)
        keys = [f"{parent.key}.{part}" for part in parts]
        children = self._groups(layer, keys, memberships, parent)
        return sorted(children, key=lambda child: -len(child.members)) if len(children) > 1 else []

    def reasons(self, document: int, group: Group) -> list[str]:
        layer = self._splits[group.parent.key] if group.parent else self.top
        memberships = np.zeros(len(layer.duplicates.indices), np.float32)
        memberships[self._rows(layer, group.members)] = 1
        space = self._space(group.parent.key if group.parent else "", layer.documents)
        return space.reasons(document, memberships[: layer.duplicates.sampled])

    def related(self, row: int) -> np.ndarray:
        """How closely each top row is related to one: by the neighbour relation, or past the sample by distance."""
        if self.top.duplicates.sampled == len(self.top.points):
            far = self._space("", self.top.documents).neighbourhoods.far
            return np.clip(far @ far[row], 0, 1)
        squares = squared_distances(self.top.points[[row]], self.top.points)[0]
        return 1 - squares / (squares.max() or 1)

    def _space(self, key: str, documents: np.ndarray, progress: Progress = SILENT) -> Space:
        with self.lock:
            if key not in self._spaces:
                features = self.results.features
                self._spaces[key] = (
                    TextSpace(self.reader, documents, self.options, progress)
                    if features is None
                    else NumberSpace(features, documents, self.options)
                )
            return self._spaces[key]

    def _split(self, parent: Group, progress: Progress) -> Layer:
        documents, weights = self._members(parent)
        space = self._space(parent.key, documents, progress)
        weights = weights[np.searchsorted(documents, space.duplicates.indices)]
        later = self.options.groups[1:]
        count = later[min(len(parent.lineage), len(later)) - 1] if later else None
        partition = split(space, self.options, count, weights, self.positions[space.duplicates.indices])
        return Layer(documents, space.duplicates, partition, space.points(MAP_AXES))

    def _members(self, group: Group | None) -> tuple[np.ndarray, np.ndarray]:
        """A group's documents, ascending, and their memberships. None stands for the whole result set."""
        if group is None:
            return self.top.documents, np.ones(len(self.results), np.float32)
        order = group.members.argsort()
        return group.members[order], group.memberships[order]

    def _rows(self, layer: Layer, documents: np.ndarray) -> np.ndarray:
        """Each document's row in a layer. One that joined the group at another α borrows its nearest member's."""
        if documents is layer.documents:
            return layer.duplicates.row_of
        places = np.minimum(np.searchsorted(layer.documents, documents), len(layer.documents) - 1)
        if len(new := np.flatnonzero(layer.documents[places] != documents)):
            sampled = layer.duplicates.indices[: layer.duplicates.sampled]
            points, known = (self.top.points[self.top.duplicates.row_of[some]] for some in (documents[new], sampled))
            places[new] = np.searchsorted(layer.documents, sampled[squared_distances(points, known).argmin(axis=1)])
        return layer.duplicates.row_of[places]

    def _groups(self, layer: Layer, keys: list[str], memberships: np.ndarray, parent: Group | None) -> list[Group]:
        """A group for each column of the rows' memberships that is the strongest of some row."""
        documents, inherited = self._members(parent)
        row_of = self._rows(layer, documents)
        firsts = np.full(len(memberships), len(documents))
        np.minimum.at(firsts, row_of, np.arange(len(documents)))
        memberships[firsts == len(documents)] = 0  # rows whose documents left the parent at another α
        filled = np.unique(memberships.argmax(axis=1)[memberships.any(axis=1)]).tolist()
        shown = listed(memberships)[:, filled]
        names = self._names(layer, [keys[column] for column in filled], shown, parent)
        positions = layer.partition.positions
        positions = self.positions[layer.duplicates.indices] if positions is None else positions

        groups = []
        for column, name, own in zip(filled, names, np.ascontiguousarray(shown.T), strict=True):
            rows = np.flatnonzero(own)
            points = layer.points[rows]
            distances = np.linalg.norm(points - own[rows] @ points / own[rows].sum(), axis=1)
            nearest = rows[np.argsort((distances + 0.1) / own[rows], kind="stable")[:_TYPICAL]]
            typical = documents[firsts[nearest]]
            degrees = own[row_of] * inherited
            places = np.flatnonzero(degrees)
            places = places[np.argsort(-degrees[places], kind="stable")]
            position = positions[rows[0]] if layer.partition.grid else middle(positions[rows], own[rows] ** 2)
            groups.append(
                Group(
                    key=keys[column],
                    label=name.label,
                    terms=name.terms,
                    members=documents[places],
                    memberships=degrees[places],
                    typical=tuple(typical.tolist()),
                    position=tuple(position.tolist()),
                    grid=layer.partition.grid,
                    splittable=len(rows) > 1 and self.options.method != Method.SOM,
                    parent=parent,
                )
            )
        return groups

    def _names(self, layer: Layer, keys: list[str], memberships: np.ndarray, parent: Group | None) -> list[Name]:
        """A group keeps its name from one cut to the next, unless it meets another of the same name."""
        taken = [ancestor.label for ancestor in parent.lineage] if parent else []
        with self.lock:
            new = []
            for column, key in enumerate(keys):
                if key in layer.names and layer.names[key].label.casefold() not in map(str.casefold, taken):
                    taken.append(layer.names[key].label)
                else:
                    new.append(column)
            if new:
                space = self._space(parent.key if parent else "", layer.documents)
                names = space.names(memberships[: layer.duplicates.sampled, new], taken)
                layer.names.update(zip((keys[column] for column in new), names, strict=True))
            return [layer.names[key] for key in keys]
