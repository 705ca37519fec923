"""Weighted fuzzy c-means, standard and entropy-based."""

from dataclasses import dataclass, replace

import numpy as np

from clustering.vectors import squared_distances

_CLEAR = 0.55  # how far from uniform to crisp the mean strongest membership must get


@dataclass(frozen=True)
class CMeans:
    """Centroids, (c, d), and the rule that gives any point its memberships in them."""

    centroids: np.ndarray
    softness: float
    """m - 1 in the standard objective; the temperature 1/λ in the entropy-based one."""
    entropy: bool = False

    def memberships(self, points: np.ndarray) -> np.ndarray:
        """(n, c), in rows that sum to 1."""
        return self._grade(squared_distances(self.centroids, points)).T

    def objective(self, points: np.ndarray, weights: np.ndarray) -> float:
        squares = squared_distances(self.centroids, points)
        memberships = self._grade(squares)
        costs = self._pull(memberships) * squares
        if self.entropy:
            costs += self.softness * memberships * np.log(np.maximum(memberships, 1e-30))
        return float(costs.sum(axis=0) @ weights)

    def fitted(self, points: np.ndarray, weights: np.ndarray, steps: int = 100, tolerance: float = 1e-3) -> "CMeans":
        """Alternates memberships and centroids until no membership changes by more than `tolerance`."""
        centroids, before = self.centroids, None
        for _ in range(steps):
            memberships = self._grade(squared_distances(centroids, points))
            if tolerance and before is not None and abs(memberships - before).max() < tolerance:
                break
            pull = self._pull(memberships) * weights
            mass = pull.sum(axis=1, keepdims=True)
            centroids = np.divide(pull @ points, mass, out=centroids.copy(), where=mass > 0)
            before = memberships
        return replace(self, centroids=centroids)

    def _grade(self, squares: np.ndarray) -> np.ndarray:
        """Memberships from squared distances, both (c, n): sums over the short axis are then whole rows."""
        if self.entropy:
            memberships = np.exp((squares.min(axis=0) - squares) / self.softness)
        else:
            floored = np.maximum(squares, 1e-20)
            memberships = (floored.min(axis=0) / floored) ** (1 / self.softness)
        memberships /= memberships.sum(axis=0)
        return memberships

    def _pull(self, memberships: np.ndarray) -> np.ndarray:
        return memberships if self.entropy else memberships ** (1 + self.softness)


def fuzzy_cmeans(
    points: np.ndarray, count: int, weights: np.ndarray, *, entropy: bool = False, starts: int = 3, seed: int = 0
) -> CMeans:
    """The best of several starts, with fewer centroids than `count` only if the points have fewer places.

    In many dimensions the centroids slide together and every membership becomes 1/c. Where that happens the
    fit is repeated less softly.
    """
    random = np.random.default_rng(seed)
    seeds = [_spread_out(points, count, weights, random) for _ in range(starts)]
    scatter = float(np.average(squared_distances(seeds[0], points).min(axis=0), weights=weights))
    softness = 0.5 * max(scatter, 1e-6) if entropy else 0.4
    uniform = 1 / len(seeds[0])
    for _ in range(12):
        first = CMeans(seeds[0], softness, entropy).fitted(points, weights)
        if first.memberships(points).max(axis=1).mean() >= uniform + _CLEAR * (1 - uniform) - 1e-6:
            break
        softness *= 0.6
    fits = [first, *(replace(first, centroids=centroids).fitted(points, weights) for centroids in seeds[1:])]
    return min(fits, key=lambda fit: fit.objective(points, weights))


def _spread_out(points: np.ndarray, count: int, weights: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: of a few far points, each step takes the one that leaves the least scatter."""
    mass = weights.astype(float)
    chosen = [random.choice(len(points), p=mass / mass.sum())]
    gaps = squared_distances(points[chosen], points)[0]
    noise = 1e-5 * float(np.einsum("ij,ij->i", points, points).max())
    while len(chosen) < count and (odds := np.where(gaps > noise, gaps, 0) * mass).any():
        tried = random.choice(len(points), 5, p=odds / odds.sum())
        left = np.minimum(squared_distances(points[tried], points), gaps)
        best = (left @ mass).argmin()
        chosen.append(tried[best])
        gaps = left[best]
    return points[chosen]
