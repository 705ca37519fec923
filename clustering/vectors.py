"""Linear algebra on rows of points, dense or sparse: lengths, cosines, distances and principal axes."""

from typing import TypeAlias, TypeVar

import numpy as np
from scipy import sparse

Rows: TypeAlias = np.ndarray | sparse.csr_array
AnyRows = TypeVar("AnyRows", np.ndarray, sparse.csr_array)

_DENSE_SHARE = 0.028  # BLAS multiplies a column this full faster than a sparse product does
_POWER_STEPS = 3
_BLOCK = 4096  # points a step


def unit_sparse(rows: sparse.csr_array) -> sparse.csr_array:
    lengths = np.sqrt(np.add.reduceat(np.append(rows.data, np.float32(0)) ** 2, rows.indptr[:-1]))
    values = rows.data / np.repeat(np.maximum(lengths, 1e-20), np.diff(rows.indptr))
    return sparse.csr_array((values, rows.indices, rows.indptr), shape=rows.shape)


def shares(rows: np.ndarray) -> np.ndarray:
    """The rows scaled to sum to 1. Rows of zeros stay."""
    return rows / np.maximum(rows.sum(axis=-1, keepdims=True), np.float32(1e-30))


def indicator(labels: np.ndarray, count: int) -> np.ndarray:
    """Crisp memberships, (n, count). A label of -1 gives a row of zeros."""
    return (labels[:, None] == np.arange(count)).astype(np.float32)


def sparse_indicator(labels: np.ndarray) -> sparse.csr_array:
    """`indicator` as a sparse matrix, for labels that are many and never -1."""
    starts = np.arange(len(labels) + 1, dtype=np.int32)
    return sparse.csr_array((np.ones(len(labels), np.float32), labels.astype(np.int32), starts))


def sums_by_label(rows: AnyRows, labels: np.ndarray) -> AnyRows:
    """A row for each label from 0 on: the sum of the rows that have it."""
    return sparse_indicator(labels).T.tocsr() @ rows


def inner_products(rows: sparse.csr_array) -> np.ndarray:
    """Every row times every row, (n, n)."""
    count, width = rows.shape
    if count * width < 1 << 18:
        dense = rows.toarray()
        return dense @ dense.T
    full = np.bincount(rows.indices, minlength=width) > _DENSE_SHARE * count
    dense, thin = rows[:, full].toarray(), rows[:, ~full]
    products = (thin @ thin.T).toarray()
    products += dense @ dense.T
    return products


def squared_distances(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Squared Euclidean distances, (len(points), len(others))."""
    squares = points @ (-2 * others.T)
    squares += np.einsum("ij,ij->i", points, points)[:, None]
    squares += np.einsum("ij,ij->i", others, others)
    return np.maximum(squares, 0, out=squares)


def nearest_of(points: np.ndarray, others: np.ndarray) -> np.ndarray:
    """For each point, the index of the nearest of the others, in memory that does not grow with their product."""
    half_norms = np.einsum("ij,ij->i", others, others) / 2
    best = np.empty(len(points), np.intp)
    for start in range(0, len(points), _BLOCK):
        closeness = points[start : start + _BLOCK] @ others.T
        closeness -= half_norms
        best[start : start + _BLOCK] = closeness.argmax(axis=1)
    return best


def principal_axes(rows: Rows, count: int, seed: int = 0) -> np.ndarray:
    """Up to `count` directions in which the rows vary most, strongest first, as columns.

    It stands in for scikit-learn's solvers, whose import takes longer than a whole search.
    """
    if len(basis := _spanning_basis(rows, count, seed)) < 2:
        return np.zeros((rows.shape[1], 1), np.float32)
    reduced = rows.T @ (basis - basis.mean(axis=0))
    variances, turns = np.linalg.eigh(reduced.T @ reduced)
    kept = np.flatnonzero(variances > max(1e-5 * variances[-1], 1e-10))[::-1][:count]
    if not len(kept):
        return np.zeros((rows.shape[1], 1), np.float32)
    return reduced @ (turns[:, kept] / np.sqrt(variances[kept]))


def _spanning_basis(rows: Rows, count: int, seed: int) -> np.ndarray:
    """Orthonormal columns, (n, a few more than count), that nearly hold the centred rows' strongest directions."""
    size = rows.shape[0]
    if size <= count + 8:
        return np.eye(size, dtype=np.float32)
    basis = np.random.default_rng(seed).standard_normal((size, count + 8), np.float32)
    transposed = rows.T
    for step in range(_POWER_STEPS):
        basis = rows @ (transposed @ (basis - basis.mean(axis=0)))
        basis -= basis.mean(axis=0)
        if step % 2 == 0:
            basis = np.linalg.qr(basis)[0]
    return basis
