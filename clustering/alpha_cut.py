"""The α-cut method: close a fuzzy relation, find its cores, assign the other points, and choose a level to cut at."""

import math
from dataclasses import dataclass

import numpy as np

from clustering.closure import Closure, close, runs
from clustering.cores import Cores, alpha_steps, find_cores
from clustering.norms import unit
from clustering.validity import hubert_gamma

MIN_POINTS_FOR_OUTLIERS = 6  # fewer points are all cores of their own
_MIN_POINTS_FOR_TRIPLES = 12  # fewer have cores of two
_MIN_CORE_SIZE = 3
_CORE_SIZE_PER_ROOT = 1 / 3  # of the number of points
_MAX_CORES = 90  # among many points, small tight cores would use up the groups and leave the rest as one
_CLEAN = 0.9  # a cut with this Γ leaves nothing to be split
_MIN_AFFINITY = 0.25  # a point that is less related to every core that it could join is an outlier


@dataclass(frozen=True)
class Hierarchy:
    """The nested groups of all α. The groups at one α are the runs of cores that `joins` still holds together."""

    closure: Closure
    joins: np.ndarray
    """The level at which each core joins the next, (cores - 1,)."""

    @property
    def alphas(self) -> np.ndarray:
        """One α for each distinct cut, ascending."""
        return alpha_steps(self.joins)

    def cut(self, alpha: float) -> np.ndarray:
        """Each core's group."""
        return runs(self.joins, alpha)


def build_hierarchy(
    relation: np.ndarray,
    profiles: np.ndarray,
    outliers: np.ndarray,
    groups: int | None = None,
    weights: np.ndarray | int = 1,
) -> tuple[Hierarchy, np.ndarray, np.ndarray]:
    """The hierarchy of a relation, (n, n), each point's core or -1, and whether the point is inside that core.

    `profiles`, (n, d), are unit rows that say which core a point outside all of them is nearest. `outliers` marks the
    points that join no group. Toward the size of a core, a point counts as the whole number in `weights`. If a number
    of `groups` is wanted, cores are made small enough to allow it.
    """
    closure = close(relation)
    copies = np.repeat(np.arange(len(outliers)), weights)
    cores = _enough_cores(closure.expanded(copies), outliers[copies], groups)
    cores = Cores(cores.joins, cores.reach[copies.searchsorted(np.arange(len(outliers)))])
    return Hierarchy(closure, cores.joins), _assign(cores, profiles, outliers), cores.members.sum(axis=1) > 0


def choose_alpha(
    hierarchy: Hierarchy, labels: np.ndarray, likeness: np.ndarray, max_groups: int, tolerance: float = 0
) -> float:
    """The α whose cut, of 2 to `max_groups` groups, correlates best with the inner products of `likeness`, (n, d).

    Unless that cut is all but perfect, it is the finest cut whose score is within `tolerance` of the best.
    """
    alphas = hierarchy.alphas
    if len(alphas) == 1:
        return float(alphas[0])
    cuts = np.array([hierarchy.cut(alpha) for alpha in alphas[1:]])
    allowed = max(np.count_nonzero(cuts[:, -1] < max_groups), 1)
    scores = hubert_gamma(likeness, labels, cuts[:allowed])
    best = scores.argmax()
    if scores[best] < _CLEAN:
        best = np.flatnonzero(scores >= scores[best] - tolerance * abs(scores[best]))[-1]
    return float(alphas[1 + best])


def alpha_for(hierarchy: Hierarchy, groups: int) -> float:
    """The lowest α whose cut comes nearest to a number of groups."""
    return float(min(hierarchy.alphas, key=lambda alpha: abs(hierarchy.cut(alpha)[-1] + 1 - groups)))


def min_core_size(points: int) -> int:
    """The size from which a class counts as a group rather than as stray points."""
    if points < _MIN_POINTS_FOR_TRIPLES:
        return 1 if points < MIN_POINTS_FOR_OUTLIERS else 2
    return max(_MIN_CORE_SIZE, round(_CORE_SIZE_PER_ROOT * math.sqrt(points)), points // _MAX_CORES)


def _enough_cores(closure: Closure, outliers: np.ndarray, groups: int | None) -> Cores:
    """Lowers the size of a core until there are `groups` of them, or by default two of at least two points."""
    size, smallest = min_core_size(len(outliers)), 1 if groups else 2
    cores = find_cores(closure, size, outliers)
    while len(cores.joins) + 1 < (groups or 2) and size > smallest:
        size = size * 2 // 3
        cores = find_cores(closure, size, outliers)
    return cores


def _assign(cores: Cores, profiles: np.ndarray, outliers: np.ndarray) -> np.ndarray:
    """Each point's nearest core among those that it stays with longest, so that no cut parts it from its class."""
    members = cores.members
    affinity = np.where(cores.reach, profiles @ unit(members.T.astype(np.float32) @ profiles).T, -np.inf)
    unrelated = (affinity.max(axis=1) < _MIN_AFFINITY) & ~members.any(axis=1)
    return np.where(outliers | unrelated, -1, affinity.argmax(axis=1))
