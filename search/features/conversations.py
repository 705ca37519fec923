"""Tells which documents are one conversation: a message, and the replies that kept its subject."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from clustering.vectors import sparse_indicator
from repository.documents import Entry
from search.query.threads import split_subject

_DAMPING = 0.5  # a conversation of n messages counts as the root of n


@dataclass(frozen=True)
class Conversations:
    """Each array has an item for each document. One that is no reply and has none is a conversation of its own."""

    numbers: np.ndarray
    """Its conversation. They are numbered in the order in which they first appear."""
    is_reply: np.ndarray
    """Whether its title only repeats that of another."""
    families: np.ndarray
    """A number that it shares with all that it may quote or copy: those of its thread, and those with its title."""

    @cached_property
    def sizes(self) -> np.ndarray:
        """Of each conversation."""
        return np.bincount(self.numbers)

    @cached_property
    def weights(self) -> np.ndarray:
        """How much each document counts: less in a long conversation, which would otherwise outvote many short ones."""
        return self.sizes[self.numbers].astype(np.float32) ** -_DAMPING

    def sums(self, rows: np.ndarray) -> np.ndarray:
        """Sums a row for each document into a row for each conversation."""
        return rows if len(self.sizes) == len(self.numbers) else self._indicator.T @ rows

    def means(self, columns: sparse.csr_array) -> sparse.csr_array:
        """Averages a column for each document into a column for each conversation."""
        if len(self.sizes) == len(self.numbers):
            return columns
        means = columns @ self._indicator
        means.data /= self.sizes[means.indices]
        return means

    @cached_property
    def _indicator(self) -> sparse.csr_array:
        return sparse_indicator(self.numbers)


def conversations_of(entries: Sequence[Entry]) -> Conversations:
    """A reply that changes the subject starts another conversation. Threads part those that share one, like "Help"."""
    split = [split_subject(entry.title) for entry in entries]
    subjects = [subject for subject, _ in split]
    is_reply = [has_prefix or _answers(entry) for entry, (_, has_prefix) in zip(entries, split, strict=True)]
    starters = Counter(subject for subject, answers in zip(subjects, is_reply, strict=True) if not answers)

    conversations: dict[object, int] = {}
    firsts: dict[object, int] = {}  # of each family, by its subjects and threads
    numbers, families = [], []
    for index, (entry, subject, answers) in enumerate(zip(entries, subjects, is_reply, strict=True)):
        thread = entry.fields.get("thread")
        key: object = subject
        if not subject or starters[subject] > 1:
            key = subject, thread or (answers and subject) or index
        numbers.append(conversations.setdefault(key, len(conversations)))
        family = firsts.setdefault(subject, index) if subject else index
        families.append(firsts.setdefault(thread, family) if thread else family)
    return Conversations(np.array(numbers, np.intp), np.array(is_reply, bool), np.array(families, np.intp))


def _answers(entry: Entry) -> bool:
    """Whether it is a mail that refers to another. The references of a paper are something else."""
    return entry.type == "email" and "references" in entry.fields
