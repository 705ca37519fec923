"""The max-min transitive closure of a fuzzy relation, and its α-cuts."""

from dataclasses import dataclass

import numpy as np

DECIMALS = 6  # levels are rounded, so that one that was printed cuts exactly there


@dataclass(frozen=True)
class Closure:
    """A fuzzy equivalence relation in O(n) space: its points in a line, in which every class is a run.

    Two points are related by the lowest link between them.
    """

    order: np.ndarray
    links: np.ndarray
    """The level at which each point of `order` joins the next, (n - 1,)."""

    @property
    def levels(self) -> np.ndarray:
        """The relation's distinct values, ascending."""
        return np.unique(np.append(self.links, 1.0))

    def cut(self, alpha: float) -> np.ndarray:
        """Each point's class, where points related by `alpha` or more share one."""
        classes = np.empty_like(self.order)
        classes[self.order] = runs(self.links, alpha)[: len(self.order)]
        return classes

    def expanded(self, point_of: np.ndarray) -> "Closure":
        """The closure of items, given the point that stands for each. Items with the same point are related by 1."""
        places = self.order.argsort()[point_of]
        order = places.argsort(kind="stable")
        links = np.ones(len(order) - 1)
        links[np.diff(places[order]) > 0] = self.links
        return Closure(order, links)

    def levels_from(self, place: int) -> np.ndarray:
        """How the point at a place in `order` is related to the point at every place."""
        before = np.minimum.accumulate(self.links[:place][::-1])[::-1]
        return np.concatenate((before, [1.0], np.minimum.accumulate(self.links[place:])))


def runs(links: np.ndarray, alpha: float) -> np.ndarray:
    """Numbers the runs that are left of a line when its links below `alpha` break."""
    return np.concatenate(([0], np.cumsum(links < alpha)))


def close(relation: np.ndarray) -> Closure:
    """The closure of a reflexive, symmetric relation, (n, n), in O(n²).

    The strongest path between two points lies on the maximum spanning tree, and Prim's algorithm finishes each
    class before it leaves it. Its steps are whole rows, and take less time than importing SciPy's linkage.
    """
    size = len(relation)
    order, links = np.zeros(size, np.intp), np.zeros(size)
    best, ceiling = np.zeros(size, relation.dtype), np.ones(size, relation.dtype)
    point = np.intp(0)
    for place in range(1, size):
        ceiling[point] = -1
        np.minimum(np.maximum(best, relation[point], out=best), ceiling, out=best)
        order[place] = point = best.argmax()
        links[place] = best[point]
    return Closure(order, links[1:].round(DECIMALS))
