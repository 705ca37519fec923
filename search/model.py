"""The work that every cut shares: the vector spaces, the top partition, the splits of groups, and their names."""

import threading
from dataclasses import dataclass, field
from functools import cached_property, partial

import numpy as np

from clustering.memberships import listed, merged
from clustering.placement import middle
from clustering.vectors import nearest_of, squared_distances
from repository.progress import SILENT, Progress
from search.groups import Group, Name, Sentence
from search.methods import MAP_AXES, Partition, split, top_partition
from search.options import Method, Options
from search.query.result_reader import ResultReader
from search.spaces.numbers import NumberSpace
from search.spaces.space import Describer, DuplicateMap, Space
from search.spaces.text_sample import TextSample
from search.spaces.texts import TextSpace

_TYPICAL = 3
_MIN_WEIGHT = 0.1  # of a member in its group's split


@dataclass(frozen=True)
class Layer:
    """One partition of some documents: the whole result set, or one group."""

    documents: np.ndarray
    """Indices in the result set, ascending."""
    duplicates: DuplicateMap
    partition: Partition
    points: np.ndarray
    notes: tuple[str, ...] = ()
    names: dict[tuple[str, ...], list[Name]] = field(default_factory=dict)
    """The names made so far, by all that they depend on: the keys of a cut's groups, then their ancestors' labels."""
    sentences: dict[tuple[str, ...], Sentence | None] = field(default_factory=dict)
    """The same for sentences, with the group's own key first."""


class ClusterModel:
    """Makes the groups of any cut. What it keeps only saves time, and it is safe to use from several threads."""

    def __init__(self, reader: ResultReader, options: Options, progress: Progress, top: Layer | None = None) -> None:
        self.reader, self.results, self.options = reader, reader.results, options
        self._lock = threading.RLock()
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
        """The groups of a cut, which gives the group number of each of the top partition's parts."""
        firsts = np.flatnonzero(np.diff(cut, prepend=-1))
        lasts = np.append(firsts[1:], len(cut)) - 1
        keys = [f"{first}-{last}" for first, last in zip(firsts.tolist(), lasts.tolist(), strict=True)]
        return self._groups(self.top, keys, cut, None)

    def children(self, parent: Group, progress: Progress) -> list[Group]:
        """The groups into which one splits, largest first."""
        if not parent.splittable:
            return []
        with self._lock:
            if parent.key not in self._splits:
                self._splits[parent.key] = self._split(parent, progress)
        layer = self._splits[parent.key]
        parts = np.arange(layer.partition.memberships.shape[1])
        children = self._groups(layer, [f"{parent.key}.{part}" for part in parts], parts, parent)
        return sorted(children, key=lambda child: -len(child.members)) if len(children) > 1 else []

    def reasons(self, document: int, group: Group) -> list[str]:
        """The terms, or the columns, that a document shares with a group."""
        layer = self._layer_of(group)
        memberships = np.zeros(len(layer.duplicates.indices), np.float32)
        memberships[self._rows(layer, group.members)] = 1
        with self._lock:
            return self._describer(group.parent).reasons(document, memberships[: layer.duplicates.sampled])

    def related(self, row: int) -> np.ndarray:
        """How closely each top row is related to one: by the neighbour relation, or past the sample by distance."""
        if self.top.duplicates.sampled == len(self.top.points):
            space = self._space("", self.top.documents)
            far = space.neighbourhoods.far
            return np.clip(far @ far[space.nodes[row]], 0, 1)[space.nodes]
        squares = squared_distances(self.top.points[[row]], self.top.points)[0]
        return 1 - squares / (squares.max() or 1)

    def _layer_of(self, group: Group) -> Layer:
        return self._splits[group.parent.key] if group.parent else self.top

    def _space(self, key: str, documents: np.ndarray, progress: Progress = SILENT) -> Space:
        with self._lock:
            if key not in self._spaces:
                features = self.results.features
                self._spaces[key] = (
                    TextSpace(self.reader, documents, self.options, progress)
                    if features is None
                    else NumberSpace(features, documents, self.options)
                )
            return self._spaces[key]

    def _describer(self, parent: Group | None) -> Describer:
        """What describes the children of a group, or the top groups."""
        space = self._spaces.get(parent.key if parent else "")
        return self._kept_sample if space is None else space.describer

    @cached_property
    def _kept_sample(self) -> TextSample:
        """Describes the groups of a kept overview, without reading all of its documents again."""
        indices = self.top.duplicates.indices[: self.top.duplicates.sampled]
        return TextSample(self.reader, indices, self.reader.words(indices), self.options)

    def _split(self, parent: Group, progress: Progress) -> Layer:
        """Partitions the documents whose strongest group is `parent`. Those, unlike its bridges, do not vary with α."""
        above = self._layer_of(parent)
        row_of = above.duplicates.row_of
        own = np.isin(above.partition.labels, parent.parts)[row_of]
        documents = above.documents[own]
        space = self._space(parent.key, documents, progress)
        rows = row_of[own][np.searchsorted(documents, space.duplicates.indices)]
        weights = np.maximum(above.partition.memberships[np.ix_(rows, parent.parts)].sum(axis=1), _MIN_WEIGHT)
        counts = self.options.groups[1:]
        count = counts[min(len(parent.lineage), len(counts)) - 1] if counts else None
        partition = split(space, self.options, count, weights, self.positions[space.duplicates.indices])
        return Layer(documents, space.duplicates, partition, space.points(MAP_AXES))

    def _rows(self, layer: Layer, documents: np.ndarray) -> np.ndarray:
        """Each document's row in a layer. A bridge, which did not shape the layer, borrows its nearest member's."""
        if documents is layer.documents:
            return layer.duplicates.row_of
        places = np.minimum(np.searchsorted(layer.documents, documents), len(layer.documents) - 1)
        if len(new := np.flatnonzero(layer.documents[places] != documents)):
            sampled = layer.duplicates.indices[: layer.duplicates.sampled]
            points, known = (self.top.points[self.top.duplicates.row_of[some]] for some in (documents[new], sampled))
            places[new] = np.searchsorted(layer.documents, sampled[nearest_of(points, known)])
        return layer.duplicates.row_of[places]

    def _groups(self, layer: Layer, keys: list[str], cut: np.ndarray, parent: Group | None) -> list[Group]:
        """A group for each run of parts in `cut` that is the strongest of some row."""
        partition = layer.partition
        documents, inherited = self.top.documents, np.ones(len(self.results), np.float32)
        if parent is not None:
            order = parent.members.argsort()
            documents, inherited = parent.members[order], parent.memberships[order]
        row_of = self._rows(layer, documents)
        best_ranked = np.full(len(partition.labels), len(self.results))
        np.minimum.at(best_ranked, row_of, documents)
        placed = cut[partition.labels[partition.labels >= 0]]
        sizes = np.bincount(placed, minlength=len(keys))
        filled = np.flatnonzero(sizes).tolist()
        shown = listed(merged(partition.memberships, partition.labels, cut))[:, filled]
        context = (*(keys[column] for column in filled), *_labels_above(parent))
        names = self._names(layer, context, shown, parent) if filled else []
        positions = self.positions[layer.duplicates.indices] if partition.positions is None else partition.positions

        groups = []
        for column, name, own in zip(filled, names, np.ascontiguousarray(shown.T), strict=True):
            rows = np.flatnonzero(own)
            typical = best_ranked[rows[_most_typical(layer.points[rows], own[rows])]]
            degrees = own[row_of] * inherited
            places = np.flatnonzero(degrees)
            places = places[np.argsort(-degrees[places], kind="stable")]
            position = positions[rows[0]] if partition.grid else middle(positions[rows], own[rows] ** 2)
            groups.append(
                Group(
                    key=keys[column],
                    label=name.label,
                    terms=name.terms,
                    members=documents[places],
                    memberships=degrees[places],
                    typical=tuple(typical.tolist()),
                    position=tuple(position.tolist()),
                    grid=partition.grid,
                    splittable=bool(sizes[column] > 1) and self.options.method != Method.SOM,
                    parent=parent,
                    parts=tuple(np.flatnonzero(cut == column).tolist()),
                    find_sentence=partial(self._sentence, layer, (keys[column], *context), own, name, parent),
                )
            )
        return groups

    def _names(self, layer: Layer, key: tuple[str, ...], memberships: np.ndarray, parent: Group | None) -> list[Name]:
        """Names all the groups of a cut together, unlike each other and their ancestors."""
        with self._lock:
            if key not in layer.names:
                sampled = memberships[: layer.duplicates.sampled]
                layer.names[key] = self._describer(parent).names(sampled, _labels_above(parent))
            return layer.names[key]

    def _sentence(
        self, layer: Layer, key: tuple[str, ...], memberships: np.ndarray, name: Name, parent: Group | None
    ) -> Sentence | None:
        with self._lock:
            if key not in layer.sentences:
                layer.sentences[key] = self._describer(parent).sentence(memberships[: layer.duplicates.sampled], name)
            return layer.sentences[key]


def _labels_above(parent: Group | None) -> list[str]:
    return [ancestor.label for ancestor in parent.lineage] if parent else []


def _most_typical(points: np.ndarray, memberships: np.ndarray) -> np.ndarray:
    """The few points that are nearest their centroid, for their membership."""
    distances = np.linalg.norm(points - memberships @ points / memberships.sum(), axis=1)
    return np.argsort((distances + 0.1) / memberships, kind="stable")[:_TYPICAL]
