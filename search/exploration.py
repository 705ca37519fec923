"""Turns a result set into an exploration: the one object that the app, the commands and the exports show."""

from functools import cached_property
from itertools import pairwise

import numpy as np

from repository.collection import Collection
from repository.errors import UsageError
from repository.progress import SILENT, Progress
from search import overviews
from search.features.duplicates import first_of_each_row
from search.groups import Branch, Group, dendrogram, labels_among
from search.methods import OVERVIEW
from search.model import ClusterModel
from search.options import Method, Options, Similarity
from search.query.result_reader import ResultReader
from search.query.result_set import ResultSet

_MAX_SIMILAR = 50
_CATCH_ALL_SHARE, _CATCH_ALL_RATIO = 0.2, 3  # of the results, and to the median group
_MIN_TO_OPEN = 12  # fewer results are taken in at a glance


def explore(
    results: ResultSet, options: Options, progress: Progress = SILENT, collection: Collection | None = None
) -> "Exploration":
    """Groups a result set. `collection` is the one that it came from, if any."""
    _check(results, options)
    reader = ResultReader(results, collection)
    if not len(results):
        return Exploration(reader, options, None, options.alpha)
    file = overviews.file_for(reader, options)
    kept = overviews.load(file) if file else None
    model = ClusterModel(reader, options, progress, kept)
    alpha = model.top.partition.alpha if options.alpha is None else options.alpha
    exploration = Exploration(reader, options, model, alpha)
    if file and kept is None:
        for group in exploration.groups:
            group.find_sentence()  # so that opening the kept overview need not read its sample
        overviews.keep(file, model.top)
    return exploration


def _check(results: ResultSet, options: Options) -> None:
    of_text = ("similarity", "weighting", "min_documents")
    for name in ("scale",) if results.features is None else of_text:
        if getattr(options, name) not in (getattr(Options(), name), Similarity.LEXICAL):
            kind = "text" if results.features is None else "a table of numbers"
            raise UsageError(f"--{name.replace('_', '-')} does not apply to {kind}.")


class Exploration:
    """The groups of a result set at one α. It never changes, and any thread may use it.

    Documents are indices in `results.entries`. Reading an attribute is quick; `at`, `children`, `reasons` and
    `similar` compute, and may read the collection.
    """

    def __init__(self, reader: ResultReader, options: Options, model: ClusterModel | None, alpha: float | None) -> None:
        self.reader, self.results = reader, reader.results
        self.options, self.alpha = options, alpha
        self._model = model
        self._hierarchy = model.top.partition.hierarchy if model else None
        self._line: list[Group] = []
        """The top groups in the order of their cores."""
        self.positions = np.zeros((0, 3))
        """Each document's unit vector or, on a grid, its column and row. They do not move with α."""
        self.grid: tuple[int, int] | None = None
        """The columns and rows of the map, under the methods that draw one in place of the sphere."""
        if model is not None:
            cut = np.arange(model.top.partition.memberships.shape[1])
            if self._hierarchy is not None and alpha is not None:
                cut = self._hierarchy.cut(alpha)
            self._line = model.top_groups(cut)
            self.positions, self.grid = model.positions, model.top.partition.grid
        self.groups = tuple(sorted(self._line, key=self._size, reverse=True))
        """The top groups, largest first. Partial matches count only among groups with as many full ones."""

    def _size(self, group: Group) -> tuple[int, int]:
        return int(np.count_nonzero(group.members < self.results.full_count)), len(group.members)

    def at(self, alpha: float) -> "Exploration":
        """The same documents at another cut. A group that survives keeps its key and its split."""
        return Exploration(self.reader, self.options, self._model, alpha) if self._hierarchy else self

    def children(self, group: Group, progress: Progress = SILENT) -> tuple[Group, ...]:
        """Splits a group, largest child first. None come of one whose documents cannot be told apart."""
        return tuple(self._model.children(group, progress)) if self._model else ()

    def reasons(self, document: int, group: Group) -> list[str]:
        """Why a document is in a group: the terms, or the columns, that it shares with it."""
        return self._model.reasons(document, group) if self._model else []

    def similar(self, document: int) -> list[tuple[int, float]]:
        """The documents that are related to one by α or more, with their degrees, closest first.

        Without an α they are simply the closest.
        """
        if self._model is None:
            return []
        duplicates = self._model.top.duplicates
        degrees = self._model.related(int(duplicates.row_of[document]))[duplicates.row_of]
        degrees[document] = 0
        closest = np.argsort(-degrees, kind="stable")[:_MAX_SIMILAR]
        closest = closest[degrees[closest] >= max(self.alpha or 0, 1e-3)]
        return list(zip(closest.tolist(), degrees[closest].tolist(), strict=True))

    @cached_property
    def steps(self) -> tuple[tuple[float, int], ...]:
        """An α for each set of groups that a cut can give, with their number. Empty under other methods."""
        if self._hierarchy is None:
            return ()
        joins = self._hierarchy.joins
        return tuple((alpha, int((joins < alpha).sum()) + 1) for alpha in self._hierarchy.alphas.tolist())

    @cached_property
    def dendrogram(self) -> Branch | Group | None:
        """How the top groups join as α falls. None under other methods, and where there is no group."""
        if self._hierarchy is None or not self._line:
            return None
        joins = self._hierarchy.joins
        between = [joins[left.parts[-1] : right.parts[0]].min().item() for left, right in pairwise(self._line)]
        return dendrogram(self._line, between)

    @property
    def levels(self) -> list[float] | None:
        """The closure's distinct values, ascending."""
        if self.options.method != Method.ALPHA:
            return None
        return self._hierarchy.closure.levels.tolist() if self._hierarchy else []

    @cached_property
    def classes(self) -> list[list[int]] | None:
        """The closure's exact cut at α, largest class first. It covers the sample where there is one."""
        if self._model is None or self._hierarchy is None or self.alpha is None:
            return [] if self.options.method == Method.ALPHA else None
        duplicates = self._model.top.duplicates
        documents = np.flatnonzero(duplicates.row_of < duplicates.sampled)
        labels = self._hierarchy.closure.cut(self.alpha)[duplicates.row_of[documents]]
        parts = np.split(documents[labels.argsort(kind="stable")], np.cumsum(np.bincount(labels))[:-1])
        return sorted((part.tolist() for part in parts), key=lambda part: (-len(part), part[0]))

    @cached_property
    def labels(self) -> np.ndarray:
        """For each document, the index in `groups` of its strongest group, or -1 for an outlier."""
        return labels_among(self.groups, len(self.results))

    @cached_property
    def dominant(self) -> Group | None:
        """The top group that is shown already split: one with over half of the results, or an overview's catch-all."""
        if len(self.results) < _MIN_TO_OPEN or not self.groups:
            return None
        sizes = np.bincount(self.labels + 1, minlength=len(self.groups) + 1)[1:]
        share, largest = sizes.max() / len(self.results), self.groups[sizes.argmax()]
        dwarfs_others = share > _CATCH_ALL_SHARE and sizes.max() > _CATCH_ALL_RATIO * np.median(sizes)
        is_dominant = share > 0.5 or (len(self.results) > OVERVIEW and dwarfs_others)
        return largest if is_dominant and largest.splittable else None

    @cached_property
    def outliers(self) -> np.ndarray:
        """The documents that are near no group."""
        return np.flatnonzero(self.labels < 0)

    @cached_property
    def bridges(self) -> np.ndarray:
        """The documents that two top groups or more list."""
        members = np.concatenate([np.zeros(0, np.intp), *(group.members for group in self.groups)])
        return np.flatnonzero(np.bincount(members) > 1)

    def memberships(self, document: int) -> list[tuple[Group, float]]:
        """The top groups that list a document, strongest first."""
        documents, groups, degrees = self._listings
        own = slice(*documents.searchsorted((document, document + 1)))
        found = zip(map(self.groups.__getitem__, groups[own].tolist()), degrees[own].tolist(), strict=True)
        return sorted(found, key=lambda pair: -pair[1])

    @cached_property
    def _listings(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The document, the index in `groups` and the membership of each listing in a top group, by document."""
        documents = np.concatenate([np.zeros(0, np.intp), *(group.members for group in self.groups)])
        degrees = np.concatenate([np.zeros(0, np.float32), *(group.memberships for group in self.groups)])
        groups = np.repeat(np.arange(len(self.groups)), [len(group.members) for group in self.groups])
        order = documents.argsort(kind="stable")
        return documents[order], groups[order], degrees[order]

    @cached_property
    def originals(self) -> np.ndarray:
        """For each document, the best-ranked of its near-duplicates: itself, if it has none."""
        if self._model is None:
            return np.zeros(0, np.intp)
        return first_of_each_row(self._model.top.duplicates.row_of)

    @property
    def sampled(self) -> int | None:
        """How many documents shaped the groups, if not all did."""
        duplicates = self._model.top.duplicates if self._model else None
        return duplicates.sampled if duplicates and duplicates.sampled < len(duplicates.indices) else None

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know about these documents and groups."""
        notes = (*self.results.notes, *(self._model.top.notes if self._model else ()))
        if self.sampled:
            notes += (f"A sample of {self.sampled:,} documents shaped the groups; the counts are of all.",)
        return notes
