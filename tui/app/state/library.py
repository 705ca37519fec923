"""Answers the app's requests from collections and web engines."""

import threading
from dataclasses import dataclass, replace
from typing import Literal

from repository import catalog
from repository.collection import Collection
from repository.progress import Progress
from repository.store.marks import Mark
from search.query.lookup import look_up
from search.query.result_set import ResultSet


@dataclass(frozen=True)
class Target:
    """Where a query goes, or the file that the documents came from."""

    kind: Literal["collection", "web", "file"]
    name: str

    @property
    def title(self) -> str:
        return f"web: {self.name}" if self.kind == "web" else self.name


@dataclass(frozen=True)
class Request:
    target: Target
    query: str = ""
    limit: int | None = None
    """None is all the matches."""
    typing: bool = False
    """Whether the query's last word is taken as a prefix."""
    exact: bool = False
    """Whether every word must match, as it is spelled."""
    full_only: bool = False
    """Whether partial matches are left out, as they are from a facet's counts."""


class Library:
    """Safe to call from any thread. A collection stays open once it has been asked."""

    def __init__(self, progress: Progress, contact: str = "") -> None:
        """`progress` hears of it when an index has to be repaired. `contact` is sent to engines that ask for one."""
        self._progress, self.contact = progress, contact
        self._open: dict[str, Collection] = {}
        self._lock = threading.Lock()

    def results(self, request: Request, progress: Progress) -> ResultSet:
        if (collection := self.collection(request.target)) is None:
            from search.web import web_results

            return web_results(request.query, request.target.name, request.limit, progress, self.contact)
        results = look_up(collection, request.query, request.limit, prefix_last=request.typing, exact=request.exact)
        if request.full_only and results.missing:
            return replace(results.subset(range(results.full_count)), notes=())
        return results

    def collection(self, target: Target) -> Collection | None:
        if target.kind != "collection":
            return None
        with self._lock:
            if target.name not in self._open:
                self._open[target.name] = catalog.open_collection(target.name, progress=self._progress)
            return self._open[target.name]

    def revision(self, target: Target) -> str:
        collection = self.collection(target)
        return "" if collection is None else collection.revision()

    def marks(self, target: Target) -> dict[str, Mark]:
        collection = self.collection(target)
        return {} if collection is None else collection.marks.everything()

    def close(self) -> None:
        """Closes every collection. The next request opens its own anew."""
        closing, self._open = self._open, {}
        for collection in closing.values():
            collection.close()
