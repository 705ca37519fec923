"""Shows any documents of a collection in the groups of an exploration, as for handing over those that are tagged."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from repository.documents import Entry
from repository.progress import SILENT, Progress
from search.exploration import Exploration
from search.groups import Group, Sentence
from search.query.result_reader import ResultReader
from search.query.threads import thread_keys


class Selection(Exploration):
    """One that is not among the exploration's results joins a result of its conversation, or else is in no group."""

    def __init__(self, base: Exploration, entries: Sequence[Entry]) -> None:
        index_of = {entry.key: index for index, entry in enumerate(base.results.entries)}
        entries = sorted(entries, key=lambda entry: (index_of.get(entry.key, len(index_of)), entry.date))
        self._indices = [index_of.get(entry.key, -1) for entry in entries]
        missing = {entry.key: base.results.missing[entry.key] for entry in entries if entry.key in base.results.missing}
        scores = [base.results.scores[index] if index >= 0 else 0 for index in self._indices]
        results = replace(
            base.results, total=len(entries) - len(missing), entries=entries, scores=scores, missing=missing
        )
        super().__init__(ResultReader(results, base.reader.collection), base.options, None, None)
        self._base, self._unselected = base, dict[str, Group]()
        self._hosts = _hosts(base.results.entries, entries, self._indices)
        self.groups = self._selected(base.groups)
        self.positions, self.grid = base.positions[self._hosts] * (self._hosts >= 0)[:, None], base.grid

    def children(self, group: Group, progress: Progress = SILENT) -> tuple[Group, ...]:
        return self._selected(self._base.children(self._unselected[group.key], progress))

    @cached_property
    def originals(self) -> np.ndarray:
        """The user chose each document, so none folds into another."""
        return np.arange(len(self.results))

    def _selected(self, groups: Iterable[Group]) -> tuple[Group, ...]:
        selected = []
        for group in groups:
            degrees = np.zeros(len(self._base.results) + 1)  # the last is for those with no host
            degrees[group.members] = group.memberships
            if len(members := np.flatnonzero(degrees[self._hosts])):
                self._unselected[group.key] = group
                members = members[np.argsort(-degrees[self._hosts[members]], kind="stable")]
                own = replace(
                    group, members=members, memberships=degrees[self._hosts[members]], typical=(int(members[0]),)
                )
                selected.append(replace(own, find_sentence=partial(self._sentence, group)))
        return tuple(sorted(selected, key=lambda group: -len(group.members)))

    def _sentence(self, group: Group) -> Sentence | None:
        """Nothing is quoted from a document that was not chosen."""
        if group.sentence is None or group.sentence.document not in self._indices:
            return None
        return replace(group.sentence, document=self._indices.index(group.sentence.document))


def _hosts(results: Sequence[Entry], entries: Sequence[Entry], indices: list[int]) -> np.ndarray:
    """For each entry, the result whose groups it takes: itself, the best of its conversation, or -1."""
    if all(index >= 0 for index in indices):
        return np.array(indices, np.intp)
    threads = thread_keys([*results, *entries])
    first = {key: index for index, key in reversed(list(enumerate(threads[: len(results)])))}
    pairs = zip(indices, threads[len(results) :], strict=True)
    return np.array([index if index >= 0 else first.get(thread, -1) for index, thread in pairs], np.intp)
