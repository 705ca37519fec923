"""The rows of a table as points."""

import numpy as np

from clustering.relations import Neighbourhoods, closeness, nearest, neighbourhoods
from clustering.vectors import principal_axes, shares, squared_distances
from search.options import Options, Scale
from search.query.result_set import FeatureMatrix
from search.spaces.columns import ColumnTraits
from search.spaces.space import SAMPLE, DuplicateMap, Space

_NEIGHBOURS = 30  # more than for texts: in few dimensions a short walk sees only a small patch
_MAX_AXES = 100  # wider tables, such as feature vectors, are reduced to their principal axes
_VOTERS = 8
_BATCH = 2000


class NumberSpace(Space):
    def __init__(self, features: FeatureMatrix, indices: np.ndarray, options: Options) -> None:
        values = features.values[indices].astype(float, copy=False)
        values += 0  # drops -0
        missing = np.isnan(values)
        values[:, missing.all(axis=0)] = 0  # a column without values is the same for every row
        if missing.any():
            gaps = ", ".join(
                f"{n} in {name}" for name, n in zip(features.columns, missing.sum(axis=0), strict=True) if n
            )
            self.notes = (f"Missing values are estimated from the nearest rows: {gaps}.",)

        rows = np.ascontiguousarray(values).view(np.dtype((np.void, values[0].nbytes))).ravel()
        firsts, row_of = np.unique(rows, return_index=True, return_inverse=True)[1:]
        order = np.random.default_rng(0).permutation(len(firsts))
        self.duplicates = DuplicateMap(order.argsort()[row_of], indices[firsts[order]], min(len(order), SAMPLE))
        means, deviations, varies = _moments(values)
        standard = values[firsts[order]]
        del values, rows  # a table may have 50 million cells
        standard -= means
        standard /= deviations
        standard *= varies
        standard = _filled(standard)
        self.describer = ColumnTraits(features, means, deviations, standard[:SAMPLE].astype(np.float32))
        self.vectors = standard.astype(np.float32) if options.scale == Scale.STANDARD else standard * deviations
        points = (self.vectors / (abs(self.vectors).max() or 1)).astype(np.float32, copy=False)
        sample = points[: self.duplicates.sampled]
        self._points = points if points.shape[1] <= _MAX_AXES else points @ principal_axes(sample, _MAX_AXES)
        self._sampled_points = self._points[: len(sample)]
        self.blank = missing.all(axis=1)[firsts[order]]

    def _neighbourhoods(self) -> Neighbourhoods:
        neighbours = max(2, min(_NEIGHBOURS, self.duplicates.sampled // 4))
        return neighbourhoods(closeness(self._sampled_points, neighbours), neighbours)

    def likeness(self, profiles: np.ndarray) -> np.ndarray:
        """Neighbourhoods alone would favour many small patches, and positions alone two halves."""
        spread = np.sqrt((self._sampled_points**2).sum(axis=1).mean()) or 1
        return np.hstack((self._sampled_points / spread, profiles))

    def points(self, groups: int) -> np.ndarray:
        return self._points

    def grade(self, crisp: np.ndarray) -> np.ndarray:
        """By the votes of each row's nearest sampled rows."""
        batches = np.array_split(self._points, -(-len(self.vectors) // _BATCH))
        squares = (squared_distances(batch, self._sampled_points) + np.float32(1e-9) for batch in batches)
        votes = [nearest(1 / (own + own.mean() / 100), _VOTERS) @ crisp for own in squares]
        return shares(np.vstack(votes))


def _moments(values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each column's mean, its standard deviation (1 if it is constant), and whether it varies."""
    ordered = np.sort(values, axis=0)  # so that the sums do not depend on the order of the rows
    lowest, highest = ordered[0].copy(), np.nanmax(ordered, axis=0)
    sizes = np.maximum(np.maximum(-lowest, highest), 1e-300)  # squares of the values could overflow
    ordered /= sizes
    varies = lowest < highest
    return np.nanmean(ordered, axis=0) * sizes, np.where(varies, np.nanstd(ordered, axis=0) * sizes, 1), varies


def _filled(rows: np.ndarray) -> np.ndarray:
    """Fills each gap from the nearest rows. A column's mean or median would pull a row out of its group."""
    if not np.isnan(rows).any():
        return rows
    from sklearn.impute import KNNImputer

    imputer = KNNImputer(keep_empty_features=True).fit(rows[:SAMPLE])
    return np.vstack([imputer.transform(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)])
