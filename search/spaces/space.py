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
# A node of n rows counts as a power of n. A long conversation is a fair group among a few results, but not among many.
_NODE_POWER_BY_ROWS = (500, SAMPLE), (0.85, 0.5)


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
    """Of the first nodes, which include the sample's."""
    blank: np.ndarray
    """Whether a row has nothing to be compared by."""
    notes: tuple[str, ...] = ()

    @cached_property
    def nodes(self) -> np.ndarray:
        """Each sampled row's node, numbered from 0. A node's rows, such as a conversation's, are related as one."""
        return np.arange(self.duplicates.sampled)

    @cached_property
    def node_weights(self) -> np.ndarray:
        """How many rows each node counts as."""
        return np.round(np.bincount(self.nodes) ** np.interp(len(self.nodes), *_NODE_POWER_BY_ROWS)).astype(np.intp)

    @property
    def sample(self) -> Rows:
        """The vectors of the sample's nodes."""
        count = len(self.node_weights)
        return self.vectors if count == self.vectors.shape[0] else self.vectors[:count]

    @cached_property
    def neighbourhoods(self) -> Neighbourhoods:
        return self._neighbourhoods()

    @abstractmethod
    def _neighbourhoods(self) -> Neighbourhoods:
        """The random walks among the sample's nodes."""

    def likeness(self, profiles: np.ndarray) -> np.ndarray:
        """The sample's nodes as rows whose inner products a good partition agrees with, given where its walks end."""
        return profiles

    @abstractmethod
    def points(self, groups: int) -> np.ndarray:
        """Every row as a dense point, in few enough dimensions for c-means to find so many groups."""

    @abstractmethod
    def grade(self, crisp: np.ndarray) -> np.ndarray:
        """Graded memberships for every row, from the crisp ones of the sample's nodes."""
