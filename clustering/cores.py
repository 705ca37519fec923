"""The condensed tree of a closure: the classes large enough to be groups, and the levels at which they part."""

from dataclasses import dataclass

import numpy as np

from clustering.closure import DECIMALS, Closure


@dataclass(frozen=True)
class Cores:
    """The classes that never split into two large ones, in the closure's order.

    The groups at an α are the runs of cores that `joins` still holds together, so raising α only splits groups.
    """

    joins: np.ndarray
    """The level at which each core joins the next, (k - 1,)."""
    reach: np.ndarray
    """Whether a core is among those that a point stays with longest as α rises, (n, k)."""

    @property
    def members(self) -> np.ndarray:
        """Whether a point is in a core's class as that parts from the others, (n, k)."""
        return self.reach & (self.reach.sum(axis=1, keepdims=True) == 1)


def find_cores(closure: Closure, min_size: int, outliers: np.ndarray) -> Cores:
    """The cores of `min_size` points or more, of which there must be that many. Outliers alone make none."""
    # The level up to which each window of `min_size` points holds together peaks once in every core.
    if min_size == 1:
        holds = np.ones(2 * len(closure.order) - 1)
        holds[1::2] = closure.links
    else:
        holds = np.lib.stride_tricks.sliding_window_view(closure.links, min_size - 1).min(axis=1)
    plateaus = np.flatnonzero(np.diff(holds, prepend=-1))
    heights = np.concatenate(([-1], holds[plateaus], [-1]))
    peaks = plateaus[(heights[1:-1] > heights[:-2]) & (heights[1:-1] > heights[2:])]
    places = peaks // 2 if min_size == 1 else peaks
    if (real := ~outliers[closure.order[places]]).any():
        peaks, places = peaks[real], places[real]

    levels = np.empty((len(closure.order), len(peaks)))
    levels[closure.order] = np.column_stack([closure.levels_from(p) for p in places])
    return Cores(np.minimum.reduceat(holds, peaks)[:-1], levels == levels.max(axis=1, keepdims=True))


def alpha_steps(joins: np.ndarray) -> np.ndarray:
    """An α for each distinct set of groups, ascending: just past the join that breaks, where classes are fullest."""
    levels = np.unique(joins)
    room = np.diff(levels, append=1.0)
    short = np.floor(levels * 1000 + 1 + 1e-6) / 1000
    alphas = np.where(short <= levels + room, short, levels + 10.0**-DECIMALS)
    return np.concatenate(([0.0], alphas.round(DECIMALS)))
