"""Describes groups of a table's rows by the columns in which they stand out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from clustering.vectors import shares
from search.groups import Name
from search.query.result_set import FeatureMatrix

_HIGH, _VERY_HIGH = 0.3, 1.5  # standard deviations from the mean
_TERMS = 6
_MAX_TRAITS = 4  # in a label


@dataclass(frozen=True)
class ColumnTraits:
    """A `Describer` of rows of numbers."""

    features: FeatureMatrix
    means: np.ndarray
    deviations: np.ndarray
    standardised: np.ndarray
    """The sampled rows."""

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        used, names = set(taken), []
        for means in shares(memberships.T) @ self.standardised:
            traits = [self._trait(column, means[column]) for column in np.argsort(-abs(means), kind="stable")[:_TERMS]]
            labels = [", ".join(traits[:length]) for length in range(min(2, len(traits)), _MAX_TRAITS + 1)]
            label = next((label for label in labels if label not in used), None)
            label = label or next(other for number in count(2) if (other := f"{labels[0]} ({number})") not in used)
            used.add(label)
            names.append(Name(label, tuple(traits)))
        return names

    def sentence(self, memberships: np.ndarray, name: Name) -> None:
        """Rows of numbers have no sentences."""

    def reasons(self, document: int, memberships: np.ndarray) -> list[str]:
        own = np.nan_to_num((self.features.values[document] - self.means) / self.deviations)
        agreed = own * (shares(memberships) @ self.standardised)
        return [self._trait(column, own[column]) for column in np.argsort(-agreed)[:_TERMS] if agreed[column] > 0]

    def _trait(self, column: int, z_score: float) -> str:
        if abs(z_score) < _HIGH:
            return f"middling {self.features.columns[column]}"
        degree = "very " if abs(z_score) > _VERY_HIGH else ""
        return f"{degree}{'high' if z_score > 0 else 'low'} {self.features.columns[column]}"
