"""Fuzzy compatibility relations: reflexive, symmetric, and in [0, 1]."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.norms import unit
from clustering.vectors import Rows, squared_distances

_WALK_WIDTH = 128  # walks over many more points than this are projected to so many dimensions
_LARGEST_SPARSE_Q = 8  # past it, the sparse sum cancels away its own precision


def minkowski_relation(points: Rows, q: float = 2, delta: float | None = None) -> np.ndarray:
    """1 - δ times the Minkowski distance, clipped at 0. By default δ is 1 over the largest distance."""
    distances = _minkowski_distances(points, q)
    largest = distances.max(initial=0)
    return np.clip(1 - distances * (delta or 1 / (largest or 1)), 0, 1)


def _minkowski_distances(points: Rows, q: float) -> np.ndarray:
    """The distances, (n, n). In sparse rows only the columns that two rows share need comparing."""
    if isinstance(points, np.ndarray) or q > _LARGEST_SPARSE_Q:
        from scipy.spatial.distance import pdist, squareform

        dense = points if isinstance(points, np.ndarray) else points.toarray()
        scale = float(np.ptp(dense, axis=0).max(initial=0)) or 1  # keeps the powers from overflowing
        return squareform(pdist(dense / scale, "minkowski", p=q)) * scale
    columns = points.tocsc().astype(float)
    own = np.bincount(columns.indices, abs(columns.data) ** q, points.shape[0]).astype(float)
    sums = own[:, None] + own
    cuts = columns.indptr[1:-1]
    for rows, values in zip(np.split(columns.indices, cuts), np.split(columns.data, cuts), strict=True):
        powers = abs(values) ** q
        sums[rows[:, None], rows] += abs(values[:, None] - values) ** q - (powers[:, None] + powers)
    np.fill_diagonal(sums, 0)
    return np.maximum(sums, 0) ** (1 / q)


def closeness(points: np.ndarray, neighbours: int) -> np.ndarray:
    """Similarities in [0, 1] from Euclidean distances, on the scale of each point's own neighbourhood."""
    squares = squared_distances(points, points)
    rank = min(neighbours, len(points) - 1)
    reach = np.sqrt(np.partition(squares, rank, axis=1)[:, rank]) + np.float32(1e-6)
    return 1 / (1 + squares / np.outer(reach, reach))


def nearest(similarity: np.ndarray, count: int) -> sparse.csr_array:
    """Each row's `count` largest positive similarities, and any that tie with the last."""
    width = similarity.shape[1]
    rank = max(width - count, 0)
    thresholds = np.maximum(np.partition(similarity, rank, axis=1)[:, rank], 1e-6)
    found = np.flatnonzero(similarity >= thresholds[:, None])
    starts = np.searchsorted(found, np.arange(len(similarity) + 1) * width)
    return sparse.csr_array((similarity.ravel()[found], found % width, starts), shape=similarity.shape)


@dataclass(frozen=True)
class Neighbourhoods:
    """A random walk from each point to its nearest neighbours.

    Plain cosines chain into one blob under max-min closure. Where short walks from two points end is a far
    steadier sign of a shared topic, so the neighbour relation is the cosine between those endings.
    """

    step: sparse.csr_array
    """The chance of going from a point to another, (n, n)."""
    near: np.ndarray
    """Unit rows whose inner products relate the points after two steps."""
    far: np.ndarray
    """The same after four steps: `far @ far.T` is the neighbour relation."""
    isolated: np.ndarray
    """Whether a point is so unlike even its nearest neighbours that it was left out of the walk."""

    def relation(self) -> np.ndarray:
        relation = self.far @ self.far.T
        np.fill_diagonal(relation, 1)
        return np.clip(relation, 0, 1, out=relation)


def neighbourhoods(
    similarity: np.ndarray, neighbours: int, power: float = 1, inertia: np.ndarray | int = 1, seed: int = 0
) -> Neighbourhoods:
    """Walks on a matrix of similarities, (n, n), whose diagonal it overwrites.

    A link is taken in proportion to its similarity to the `power`. Staying at a point is `inertia` times as likely as
    taking its strongest link, or the median point's if that is stronger: a point with only weak links keeps to itself.
    """
    size = len(similarity)
    np.fill_diagonal(similarity, 0)
    links = nearest(similarity, max(2, min(neighbours, size // 3)))
    starts = np.repeat(np.arange(size), np.diff(links.indptr))
    isolated = _isolated(np.bincount(starts, links.data, size) + np.bincount(links.indices, links.data, size))

    kept = ~(isolated[starts] | isolated[links.indices])
    starts, ends, weights = starts[kept], links.indices[kept], links.data[kept] ** np.float32(power) / 2
    loops = np.full(size, 1e-9, np.float32)
    np.maximum.at(loops, starts, 2 * weights)
    loops = np.maximum(loops, np.median(loops)) * np.float32(inertia)
    rows, columns = np.r_[starts, ends, :size], np.r_[ends, starts, :size]
    weights = np.concatenate((weights, weights, loops))
    degrees = np.bincount(rows, weights, size).astype(np.float32)
    step = sparse.csr_array((weights / degrees[rows], (rows, columns)), shape=(size, size))

    if size <= 4 * _WALK_WIDTH:
        begin = np.diag(degrees**-0.5)
    else:
        begin = np.random.default_rng(seed).standard_normal((size, _WALK_WIDTH), np.float32) * degrees[:, None] ** -0.5
    near = step @ (step @ begin)
    near[isolated] = 0
    return Neighbourhoods(step, unit(near), unit(step @ (step @ near)), isolated)


def _isolated(strengths: np.ndarray) -> np.ndarray:
    """Points with no link, and the few whose links are far weaker than the usual point's."""
    ranked = np.sort(strengths)
    return (strengths <= 0) | (strengths < min(0.3 * ranked[len(ranked) // 2], ranked[int(0.06 * len(ranked))]))
