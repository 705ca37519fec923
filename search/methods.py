"""The methods that part a space into groups: each takes a space and gives a partition."""

import math
from dataclasses import dataclass

import numpy as np

from clustering import som
from clustering.alpha_cut import MIN_POINTS_FOR_OUTLIERS, Hierarchy, alpha_for, build_hierarchy, choose_alpha
from clustering.cmeans import fuzzy_cmeans
from clustering.memberships import summed
from clustering.norms import unit
from clustering.placement import place
from clustering.relations import minkowski_relation, nearest
from clustering.sammon import angles_for, sammon
from clustering.validity import hubert_gamma
from clustering.vectors import indicator, shares, squared_distances
from search.options import Fuzziness, Method, Options, Relation
from search.spaces.space import Space

MAP_AXES = 16
_MAX_IN_CUT, _MAX_IN_OVERVIEW = 16, 24  # groups at the first α
OVERVIEW = 1000  # more rows than this are an overview
_TOLERANCE, _OVERVIEW_TOLERANCE = 0.02, 0.1  # in Γ: the best cut tends to keep a mixed group that no name can cover
_MAX_AT_TOP, _MAX_IN_SPLIT, _MAX_CELLS_IN_SPLIT = 12, 6, 4  # under the other methods
_MAX_MAPPED = 800  # points in one Sammon mapping, whose every step is O(n²)
_BALANCE = 0.35  # in Γ, when a number of groups is chosen: plain Γ has c-means make too many
_ROUGH = 400  # points in a fit that only compares numbers of groups


@dataclass(frozen=True)
class Partition:
    """The rows of a space in parts: groups or, under a hierarchy, the cores that its groups are made of."""

    memberships: np.ndarray
    labels: np.ndarray
    """Each row's own part, or -1 for an outlier."""
    positions: np.ndarray | None = None
    """Each row's place on the sphere or its cell of the grid, unless it keeps the place that it had."""
    grid: tuple[int, int] | None = None
    hierarchy: Hierarchy | None = None
    """Of the sampled rows."""
    alpha: float | None = None
    """The cut to start at."""


def top_partition(space: Space, options: Options) -> Partition:
    count = options.groups[0] if options.groups else None
    weights = np.ones(len(space.blank), np.float32)
    match options.method:
        case Method.ALPHA:
            return _by_alpha_cut(space, options, count)
        case Method.FCM:
            memberships = _fuzzy(space, weights, count, _MAX_AT_TOP, options)
            positions = place(space.points(MAP_AXES), memberships)
            return Partition(memberships, np.where(space.blank, -1, memberships.argmax(axis=1)), positions)
        case Method.HSC:
            positions = _on_sphere(space.points(count or _MAX_AT_TOP))
            return _crisp(_spherical(space, positions, count, _MAX_AT_TOP), positions, outliers=space.blank)
        case _:
            return _on_grid(space, count, _MAX_AT_TOP, outliers=space.blank)


def split(space: Space, options: Options, count: int | None, weights: np.ndarray, positions: np.ndarray) -> Partition:
    """Parts one group's members, which have these memberships in it and lie at these positions."""
    match options.method:
        case Method.HSC:
            return _crisp(_spherical(space, positions, count, _MAX_IN_SPLIT))
        case Method.HSOM:
            return _on_grid(space, count, _MAX_CELLS_IN_SPLIT)
        case _:
            memberships = _fuzzy(space, weights, count, _MAX_IN_SPLIT, options)
            return Partition(memberships, memberships.argmax(axis=1))


def _by_alpha_cut(space: Space, options: Options, count: int | None) -> Partition:
    nodes, weights, walks = space.nodes, space.node_weights, space.neighbourhoods
    outliers = np.bincount(nodes, ~space.blank[: len(nodes)]) == 0
    if options.relation == Relation.MINKOWSKI:
        relation = minkowski_relation(space.sample, options.minkowski or 2, options.delta)
    else:
        relation, outliers = walks.relation(), outliers | (walks.isolated & (len(nodes) >= MIN_POINTS_FOR_OUTLIERS))
    hierarchy, node_labels, in_core = build_hierarchy(relation, walks.far, outliers, count, weights)
    memberships, labels = _graded(space, node_labels, in_core, len(hierarchy.joins) + 1)
    if count and options.alpha is None:
        alpha = alpha_for(hierarchy, count)
    else:
        limits = (_MAX_IN_CUT, _TOLERANCE) if len(labels) <= OVERVIEW else (_MAX_IN_OVERVIEW, _OVERVIEW_TOLERANCE)
        node_labels[nodes] = labels[: len(nodes)]
        likeness = np.repeat(space.likeness(walks.far), weights, axis=0)
        alpha = choose_alpha(hierarchy, np.repeat(node_labels, weights), likeness, *limits)
    hierarchy = Hierarchy(hierarchy.closure.expanded(nodes), hierarchy.joins)

    # Outliers are placed as if they were one more group.
    grouped = np.column_stack((summed(memberships, hierarchy.cut(alpha)) * (labels >= 0)[:, None], labels < 0))
    positions = place(space.points(MAP_AXES), grouped[:, grouped.any(axis=0)])
    return Partition(memberships, labels, positions, hierarchy=hierarchy, alpha=alpha)


def _graded(space: Space, labels: np.ndarray, in_core: np.ndarray, cores: int) -> tuple[np.ndarray, np.ndarray]:
    """Memberships and labels for all rows, from the labels of the sample's nodes."""
    memberships = space.grade(indicator(labels, cores))
    labels, in_core = labels[space.nodes], in_core[space.nodes]
    if len(labels) < len(memberships):  # the centroids have then seen more rows than the closure, and know better
        strongest = np.where(memberships.any(axis=1), memberships.argmax(axis=1), -1)
        strongest[: len(labels)][in_core] = labels[in_core]
        labels = strongest
    placed = np.flatnonzero(labels >= 0)
    memberships[placed, labels[placed]] += 1e-6  # a row may have no word that its core's centroid has
    return shares(memberships), labels


def _counts(space: Space, count: int | None, max_groups: int) -> range:
    """The numbers of groups to try."""
    size = space.duplicates.sampled
    if count:
        return range(min(count, size), min(count, size) + 1)
    return range(min(2, size), max(min(2, size), min(max_groups, size // 3)) + 1)


def _most_valid(space: Space, tried: list[np.ndarray]) -> int:
    """Which of some labellings of the sample agrees best with the likeness of its rows."""
    if len(tried) == 1:
        return 0
    likeness = space.likeness(space.neighbourhoods.near)[space.nodes]
    return int(np.argmax([hubert_gamma(likeness, labels, balance=_BALANCE) for labels in tried]))


def _fuzzy(space: Space, weights: np.ndarray, count: int | None, max_groups: int, options: Options) -> np.ndarray:
    size, entropy = space.duplicates.sampled, options.fuzziness == Fuzziness.ENTROPY
    counts = _counts(space, count, max_groups)
    weights = np.where(space.blank, 1e-6, weights)[:size] * (space.node_weights / np.bincount(space.nodes))[space.nodes]
    weights = weights.astype(np.float32)
    samples = [space.points(each)[:size] for each in counts]
    best = 0
    if len(counts) > 1:  # a rough fit on a part of the sample is enough to compare the counts
        rough = (
            fuzzy_cmeans(x[:_ROUGH], c, weights[:_ROUGH], entropy=entropy, starts=2).memberships(x)
            for x, c in zip(samples, counts, strict=True)
        )
        best = _most_valid(space, [memberships.argmax(axis=1) for memberships in rough])
    fit = fuzzy_cmeans(samples[best], counts[best], weights, entropy=entropy, starts=6 if count else 2)
    return fit.memberships(space.points(counts[best]))


def _on_sphere(points: np.ndarray) -> np.ndarray:
    """Sammon's mapping of the first points. Any others go amid the nearest of those."""
    mapped = points[:_MAX_MAPPED]
    positions = sammon(angles_for(np.sqrt(squared_distances(mapped, mapped))), steps=60)
    parts = [positions]
    for start in range(_MAX_MAPPED, len(points), 4 * _MAX_MAPPED):
        squares = squared_distances(points[start : start + 4 * _MAX_MAPPED], mapped) + np.float32(1e-9)
        parts.append(unit(nearest(squares.min(axis=1, keepdims=True) / squares, 4) @ positions))
    return np.vstack(parts)


def _spherical(space: Space, positions: np.ndarray, count: int | None, max_groups: int) -> np.ndarray:
    """Crisp c-means on the sphere."""
    from sklearn.cluster import KMeans

    sample = positions[: space.duplicates.sampled]
    places = len(np.unique(sample.round(3), axis=0))
    fits = [
        KMeans(min(each, places), n_init=3, random_state=0).fit(sample) for each in _counts(space, count, max_groups)
    ]
    centroids = unit(fits[_most_valid(space, [fit.labels_ for fit in fits])].cluster_centers_)
    return (positions @ centroids.T).argmax(axis=1)


def _on_grid(space: Space, count: int | None, max_groups: int, outliers: np.ndarray | None = None) -> Partition:
    cells = count or max(2, min(max_groups, space.duplicates.sampled // 4))
    rows = max(1, round(math.sqrt(cells * 0.75)))
    rows = next((near for near in (rows, rows - 1) if near and cells % near == 0 and (near > 1 or cells < 4)), rows)
    columns = math.ceil(cells / rows)
    points = space.points(cells)
    fit = som.train(points[: space.duplicates.sampled], columns, rows)
    best = fit.best_cells(points)
    return _crisp(best, fit.positions()[best], (columns, rows), outliers)


def _crisp(
    labels: np.ndarray,
    positions: np.ndarray | None = None,
    grid: tuple[int, int] | None = None,
    outliers: np.ndarray | None = None,
) -> Partition:
    own = labels if outliers is None else np.where(outliers, -1, labels)
    return Partition(indicator(labels, labels.max() + 1), own, positions, grid)
