"""Grades crisp groups of sparse vectors into memberships, by votes for the groups' centroids."""

import numpy as np
from scipy import sparse

from clustering.norms import unit
from clustering.vectors import indicator, shares

_WITNESSES = 3  # members that must have a term for it to be in their centroid
_SETTLING_STEPS = 3
_FLOOR = 0.5  # of a part's best cosine: less is chance overlap
_FLOOR_OF_WHOLE = 0.75  # a whole text overlaps more with every group
_SOFTNESS = 0.6  # the power to which votes are raised, which favours a second topic
_NUANCE = 0.2  # the weight of the plain cosines, which rank the members whose votes are unanimous


def settled_centroids(rows: sparse.csr_array, crisp: np.ndarray) -> np.ndarray:
    """Unit centroids after some steps of spherical k-means. `crisp` has the first rows' crisp memberships."""
    centroids = seeds = unit((rows[: len(crisp)].T @ crisp).T)
    for _ in range(_SETTLING_STEPS):
        nearest = indicator((rows @ centroids.T).argmax(axis=1), len(centroids))
        centroids = unit((rows.T @ nearest).T + 1e-3 * seeds)
    return centroids


def shared_centroids(rows: sparse.csr_array, crisp: np.ndarray) -> np.ndarray:
    """Unit centroids from what several of a group's rows have, so that no row vouches for itself."""
    present = sparse.csr_array((np.ones_like(rows.data), rows.indices, rows.indptr), shape=rows.shape)
    needed = np.clip(crisp.sum(axis=0), 1, _WITNESSES)
    return unit(((rows.T @ crisp) * (present.T @ crisp >= needed)).T)


def graded(parts: sparse.csr_array, centroids: np.ndarray, parts_each: int = 1) -> np.ndarray:
    """Memberships for things of so many parts each, such as texts in passages. Every part has one vote.

    Without the equal votes, the topic with the more telling words would take all of a text about two.
    """
    cosines = np.maximum(parts @ centroids.T, 0).reshape(-1, parts_each, len(centroids))
    floor = _FLOOR if parts_each > 1 else _FLOOR_OF_WHOLE
    votes = np.maximum(cosines - floor * cosines.max(axis=2, keepdims=True), 0)
    votes = shares(shares(votes).sum(axis=1) ** _SOFTNESS)
    return shares(votes + _NUANCE * shares(cosines.sum(axis=1) ** 2) * (votes == 0))
