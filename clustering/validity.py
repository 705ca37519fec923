"""Scores a partition by how well it agrees with a relation, to choose α and the number of groups."""

import numpy as np

from clustering.vectors import indicator


def hubert_gamma(rows: np.ndarray, labels: np.ndarray, merges: np.ndarray | None = None) -> np.ndarray:
    """Hubert's Γ up to a factor: the correlation, over pairs, of the inner product of `rows` with sharing a group.

    `merges`, (m, k), gives m ways to merge the k labels, and each gets a score. Label -1 is left out.
    """
    count = int(labels.max()) + 1 if merges is None else merges.shape[1]
    merges = np.arange(count)[None] if merges is None else merges
    members = indicator(labels, count)
    sums, sizes = (members.T @ rows).astype(float), members.sum(axis=0, dtype=float)
    related = sums @ sums.T - np.diag(np.einsum("ij,ij->i", rows, rows) @ members)
    pairs = np.outer(sizes, sizes) - np.diag(sizes)
    together = merges[:, :, None] == merges[:, None, :]
    inside = (together * pairs).sum(axis=(1, 2)) / max(pairs.sum(), 1)
    excess = (together * related).sum(axis=(1, 2)) - inside * related.sum()
    return excess / (inside * (1 - inside) + 1e-9) ** 0.5
