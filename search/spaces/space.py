"""What every method needs of some documents, whether they are texts or rows of numbers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from clustering.relations import Neighbourhoods
from clustering.vectors import Rows
from search.groups import Name, Sentence

SAMPLE = 2_000  # the most documents that are compared each with each


class Describer(Protocol):
    """Puts groups into words. `memberships` are those of the sampled rows."""

    def names(self, memberships: np.ndarray, taken: Sequence[str]) -> list[Name]:
        """A name for each column of the memberships, unlike each other and the labels taken."""

    def sentence(self, memberships: np.ndarray, name: Name) -> Sentence | None:
        """A telling sentence for one group."""

    def reasons(self, document: int, memberships: np.ndarray) -> list[str]:
        """What a document of the result set shares with one group."""


@dataclass(frozen=True)
class DuplicateMap:
    """Maps documents to rows. Duplicates share a row, and the rows' order does not depend on the documents'."""

    row_of: np.ndarray
    """Each document's row."""
    indices: np.ndarray
    """The index in the result set of the document that each row was made from."""
    sampled: int
    """How many rows, from the first, shape the groups."""


class Space(ABC):
    duplicates: DuplicateMap
    describer: Describer
    vectors: Rows
    """Of the first rows, which include the sample."""
    blank: np.ndarray
    """Whether a row has nothing to be compared by."""
    notes: tuple[str, ...] = ()

    @property
    def sample(self) -> Rows:
        sampled = self.duplicates.sampled
        return self.vectors if sampled == self.vectors.shape[0] else self.vectors[:sampled]

    @cached_property
    def neighbourhoods(self) -> Neighbourhoods:
        return self._neighbourhoods()

    @abstractmethod
    def _neighbourhoods(self) -> Neighbourhoods:
        """The random walks among the sampled rows."""

    def likeness(self, profiles: np.ndarray) -> np.ndarray:
        """The sample as rows whose inner products a good partition agrees with, given where its walks end."""
        return profiles

    @abstractmethod
    def points(self, groups: int) -> np.ndarray:
        """Every row as a dense point, in few enough dimensions for c-means to find so many groups."""

    @abstractmethod
    def grade(self, crisp: np.ndarray) -> np.ndarray:
        """Graded memberships for every row, from the sample's crisp ones."""
