"""Sammon's mapping onto the unit sphere, where the largest distance becomes the angle π."""

import numpy as np

from clustering.norms import unit
from clustering.vectors import principal_axes


def angles_for(distances: np.ndarray) -> np.ndarray:
    return distances * (np.pi / (distances.max(initial=0) or 1))


def sammon(angles: np.ndarray, steps: int = 30, seed: int = 0) -> np.ndarray:
    """Unit vectors, (n, 3), whose angles are close to the given ones, (n, n)."""
    size = len(angles)
    positions = np.random.default_rng(seed).normal(0, 0.01, (size, 3)).astype(np.float32)
    cosines = np.cos(angles, dtype=np.float32)
    start = (cosines - cosines.mean(axis=0)) @ principal_axes(cosines, 3)
    positions[:, : start.shape[1]] += start / (abs(start).max() or 1)
    positions = unit(positions)

    angles = angles.astype(np.float32)
    weights = 1 / np.maximum(angles, 0.02)
    np.fill_diagonal(weights, 0)
    weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-9)
    speed = np.zeros_like(positions)
    for _ in range(steps):
        cosines = np.clip(positions @ positions.T, -0.99999, 0.99999)
        # Each point moves along the great circle to every other, by its weighted share of that pair's error.
        pull = weights * (np.arccos(cosines) - angles) / np.sqrt(1 - cosines * cosines)
        speed = 0.7 * speed + pull @ positions
        speed -= np.einsum("ij,ij->i", speed, positions)[:, None] * positions
        positions = unit(positions + speed)
    return positions


def stress(distances: np.ndarray, positions: np.ndarray) -> float:
    """Sammon's stress of a layout: 0 when its angles are proportional to the distances."""
    wanted = angles_for(distances)
    apart = (wanted > 1e-6) & ~np.eye(len(wanted), dtype=bool)
    errors = np.arccos(np.clip(positions @ positions.T, -1, 1))[apart] - wanted[apart]
    return float((errors**2 / wanted[apart]).sum() / (wanted[apart].sum() or 1))
