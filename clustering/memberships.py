"""Turns memberships in the parts of a partition into memberships in the groups of a cut."""

import numpy as np

from clustering.vectors import indicator

_MIN_MEAN_MEMBERSHIP = 0.6  # in a point's own group
_MIN_LISTED = 0.3  # a point that is a little like many groups is no bridge between them
_LEAD = 1.02  # of a point's own group over its next strongest, at least


def summed(memberships: np.ndarray, cut: np.ndarray) -> np.ndarray:
    """Sums memberships, (n, parts), over the parts of each group. `cut` has each part's group, ascending."""
    return memberships @ indicator(cut, cut[-1] + 1)


def merged(memberships: np.ndarray, labels: np.ndarray, cut: np.ndarray) -> np.ndarray:
    """The `summed` memberships, adjusted so that each point is strongest in the group of its label."""
    sums = summed(memberships, cut)
    own = np.arange(len(sums)), cut[labels]
    before, sums[own] = sums[own], 0
    sums[own] = np.maximum(before, _LEAD * sums.max(axis=1) + 1e-6)
    sums /= sums.sum(axis=1, keepdims=True)
    # Where the groups hardly differ the memberships say little, and the labels count for more.
    if (placed := labels >= 0).any() and (mean := sums[own][placed].mean()) < _MIN_MEAN_MEMBERSHIP:
        sums *= (1 - _MIN_MEAN_MEMBERSHIP) / (1 - mean)
        sums[own] += (_MIN_MEAN_MEMBERSHIP - mean) / (1 - mean)
    sums[~placed] = 0
    return sums


def listed(memberships: np.ndarray) -> np.ndarray:
    """Keeps each row's strongest membership, and any other that is half as strong and not small. Zeroes the rest."""
    strongest = memberships.max(axis=1, keepdims=True)
    return memberships * (memberships >= np.minimum(strongest, np.maximum(strongest / 2, _MIN_LISTED)))
