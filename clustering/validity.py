"""Scores a partition by how well it agrees with a relation, to choose α and the number of groups."""

import numpy as np

from clustering.vectors import indicator


def hubert_gamma(
    rows: np.ndarray, labels: np.ndarray, merges: np.ndarray | None = None, balance: float = 0.5
) -> np.ndarray:
    """Hubert's Γ: the correlation, over pairs of points, of the inner product of their `rows` with sharing a group.

    `merges`, (m, k), gives m ways to merge the k labels, and each gets a score. Label -1 is left out. A `balance`
    under 0.5 moves the score toward the covariance, which prefers fewer groups.
    """
    count = int(labels.max()) + 1 if merges is None else merges.shape[1]
    merges = np.arange(count)[None] if merges is None else merges
    rows, members = rows[labels >= 0], indicator(labels[labels >= 0], count)
    sums, sizes = (members.T @ rows).astype(float), members.sum(axis=0, dtype=float)
    squares = np.einsum("ij,ij->i", rows, rows).astype(float)  # of each point with itself, which is no pair
    related = sums @ sums.T - np.diag(squares @ members)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    total = max(pairs.sum(), 1)
    mean = related.sum() / total
    variance = (np.square(rows.T @ rows).sum(dtype=float) - squares @ squares) / total - mean**2

    together = merges[:, :, None] == merges[:, None, :]
    inside = (together * pairs).sum(axis=(1, 2)) / total
    covariance = (together * related).sum(axis=(1, 2)) / total - inside * mean
    return covariance / (inside * (1 - inside) + 1e-9) ** balance / max(variance, 1e-9) ** 0.5
