"""Places groups on the sphere by their centroids, and points by their memberships."""

import numpy as np

from clustering.norms import unit
from clustering.sammon import angles_for, sammon
from clustering.vectors import shares, squared_distances

_COVERED = 0.55  # the share of the sphere that the groups' caps take up


def place(points: np.ndarray, memberships: np.ndarray) -> np.ndarray:
    """Unit vectors, (n, 3), for points, (n, d), with memberships, (n, c). No row of these may be all zeros.

    Each group gets a cap in proportion to its size. Its points fill the cap evenly, in the order of their two
    main directions, and are then drawn toward their other groups.
    """
    labels = memberships.argmax(axis=1)
    caps = 2 * _COVERED * np.bincount(labels, minlength=memberships.shape[1]) / len(labels)  # 1 - cos(radius)
    radii = np.arccos(1 - caps)
    centroids = shares(memberships.T) @ points
    angles = angles_for(np.sqrt(squared_distances(centroids, centroids)))
    centres = sammon(np.clip(angles, radii[:, None] + radii, np.pi) * (1 - np.eye(len(radii))), steps=15)

    turns, depths = _polar_ranks(points, labels)
    heights = 1 - depths * caps[labels]
    east = unit(np.cross(centres, np.eye(3)[abs(centres).argmin(axis=1)]))
    north = np.cross(centres, east)
    aside = np.cos(turns)[:, None] * east[labels] + np.sin(turns)[:, None] * north[labels]
    in_cap = heights[:, None] * centres[labels] + np.sqrt(1 - heights**2)[:, None] * aside

    pull = memberships**2
    own_pull = pull[np.arange(len(labels)), labels][:, None]
    return unit(pull @ centres + 1.01 * own_pull * in_cap - own_pull * centres[labels]).astype(np.float32)


def _polar_ranks(points: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """An angle for each point, and a depth in [0, 1), both spread evenly within its group."""
    sizes = np.bincount(labels)
    order, firsts = labels.argsort(kind="stable"), np.cumsum(sizes) - sizes
    parts = [part - part.sum(axis=0) / max(len(part), 1) for part in np.split(points[order], firsts[1:])]
    variances, axes = np.linalg.eigh(np.stack([part.T @ part for part in parts]))
    mains = axes[:, :, [-1, -min(2, points.shape[1])]]
    mains /= np.sqrt(np.maximum(variances[:, None, [-1, -min(2, points.shape[1])]], 1e-12))
    x, y = np.vstack([part @ own for part, own in zip(parts, mains, strict=True)]).T

    def spread(values: np.ndarray) -> np.ndarray:
        ranks = np.empty(len(labels))
        ranks[order[np.lexsort((values, labels[order]))]] = np.arange(len(labels))
        return (ranks - firsts[labels]) / sizes[labels]

    return 2 * np.pi * spread(np.arctan2(y, x)), spread(np.hypot(x, y))


def middle(positions: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The point of the sphere amid some weighted positions."""
    mean = weights @ positions
    return unit(mean) if abs(mean).max() > 1e-6 else positions[0]
