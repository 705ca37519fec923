"""The rows of a table as points, named by their telling columns."""

from collections.abc import Sequence
from itertools import count

import numpy as np

from clustering.relations import Neighbourhoods, closeness, nearest, neighbourhoods
from clustering.vectors import principal_axes, shares, squared_distances
from search.options import Options, Scale
from search.query.result_set import FeatureMatrix
from search.spaces.space import SAMPLE, DuplicateMap, Name, Space

_NEIGHBOURS = 30  # more than for texts: in few dimensions a short walk sees only a small patch
_MAX_AXES = 100  # wider tables, such as feature vectors, are reduced to their principal axes
_VOTERS = 8
_BATCH = 2000
_TELLING = 0.3  # standard deviations from the mean
_TERMS = 6


class NumberSpace(Space):
    def __init__(self, features: FeatureMatrix, indices: np.ndarray, options: Options) -> None:
        values = features.values[indices].astype(float)
        missing = np.isnan(values)
        values[:, missing.all(axis=0)] = 0  # a column without values is the same for every row
        if missing.any():
            gaps = ", ".join(
                f"{n} in {name}" for name, n in zip(features.columns, missing.sum(axis=0), strict=True) if n
            )
            self.notes = (f"Missing values are estimated from the nearest rows: {gaps}.",)

        rows = np.ascontiguousarray(values + 0).view(np.dtype((np.void, values[0].nbytes))).ravel()  # + 0 drops -0
        _, firsts, row_of = np.unique(rows, return_index=True, return_inverse=True)
        order = np.random.default_rng(0).permutation(len(firsts))
        self.duplicates = DuplicateMap(order.argsort()[row_of], indices[firsts[order]], min(len(order), SAMPLE))
        ordered = np.sort(values, axis=0)  # sums that do not depend on the order of the rows
        least, most = ordered[0].copy(), np.nanmax(ordered, axis=0)
        sizes = np.maximum(np.maximum(-least, most), 1e-300)  # squares of the values could overflow
        ordered /= sizes
        self._mean = np.nanmean(ordered, axis=0) * sizes
        self._spread = np.where(least < most, np.nanstd(ordered, axis=0) * sizes, 1)
        standard = _filled((values[firsts[order]] - self._mean) / self._spread * (least < most))
        self._measures, self._standard = features, standard.astype(np.float32)
        self.vectors = self._standard if options.scale == Scale.STANDARD else standard * self._spread
        points = (self.vectors / (abs(self.vectors).max() or 1)).astype(np.float32)
        sample = points[: self.duplicates.sampled]
        self._points = points if points.shape[1] <= _MAX_AXES else points @ principal_axes(sample, _MAX_AXES)
        self._sampled_points = self._points[: len(sample)]
        self.blank = missing.all(axis=1)[firsts[order]]

    def _neighbourhoods(self) -> Neighbourhoods:
        neighbours = max(2, min(_NEIGHBOURS, self.duplicates.sampled // 4))
        return neighbourhoods(closeness(self._sampled_points, neighbours), neighbours)

    def likeness(self) -> np.ndarray:
        """Neighbourhoods alone would favour many small patches, and positions alone two halves."""
        spread = np.sqrt((self._sampled_points**2).sum(axis=1).mean()) or 1
        return np.hstack((self._sampled_points / spread, self.neighbourhoods.near))

    def points(self, groups: int) -> np.ndarray:
        return self._points

    def grade(self, homes: np.ndarray) -> np.ndarray:
        """By the votes of each row's nearest sampled rows."""
        batches = np.array_split(self._points, -(-len(self.vectors) // _BATCH))
        squares = (squared_distances(batch, self._sampled_points) + np.float32(1e-9) for batch in batches)
        votes = [nearest(1 / (own + own.mean() / 100), _VOTERS) @ homes for own in squares]
        return shares(np.vstack(votes))

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        used, names = set(taken), []
        for means in self._means(memberships):
            traits = [self._trait(column, means[column]) for column in np.argsort(-abs(means), kind="stable")[:_TERMS]]
            labels = [", ".join(traits[:length]) for length in range(min(2, len(traits)), 5)]
            label = next((label for label in labels if label not in used), None)
            label = label or next(other for number in count(2) if (other := f"{labels[0]} ({number})") not in used)
            used.add(label)
            names.append(Name(label, tuple(traits)))
        return names

    def reasons(self, document: int, memberships: np.ndarray) -> list[str]:
        own = np.nan_to_num((self._measures.values[document] - self._mean) / self._spread)
        agreed = own * self._means(memberships[:, None])[0]
        return [self._trait(column, own[column]) for column in np.argsort(-agreed)[:_TERMS] if agreed[column] > 0]

    def _means(self, memberships: np.ndarray) -> np.ndarray:
        return shares(memberships.T) @ self._standard[: len(memberships)]

    def _trait(self, column: int, deviations: float) -> str:
        if abs(deviations) < _TELLING:
            return f"middling {self._measures.columns[column]}"
        degree = "very " if abs(deviations) > 1.5 else ""
        return f"{degree}{'high' if deviations > 0 else 'low'} {self._measures.columns[column]}"


def _filled(rows: np.ndarray) -> np.ndarray:
    """A column's mean or median would pull a row out of its group, so a gap takes its neighbours' values."""
    if not np.isnan(rows).any():
        return rows
    from sklearn.impute import KNNImputer

    imputer = KNNImputer(keep_empty_features=True).fit(rows[:SAMPLE])
    return np.vstack([imputer.transform(rows[start : start + _BATCH]) for start in range(0, len(rows), _BATCH)])
