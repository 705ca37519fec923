"""Where the documents come from: a collection, a web engine or a file."""

import threading
from dataclasses import dataclass, replace
from typing import Literal

from repository import catalog
from repository.collection import Collection
from repository.progress import Progress
from search.query.lookup import look_up
from search.query.result_set import ResultSet


@dataclass(frozen=True)
class Source:
    kind: Literal["collection", "web", "file"]
    name: str

    @property
    def title(self) -> str:
        return f"web: {self.name}" if self.kind == "web" else self.name


@dataclass(frozen=True)
class Request:
    source: Source
    query: str = ""
    limit: int | None = None
    """None is all the matches."""
    typing: bool = False
    """Whether the query's last word is taken as a prefix."""


class Library:
    """Answers requests, from any thread. A collection stays open once it has been asked."""

    def __init__(self, progress: Progress) -> None:
        """`progress` hears of it when an index has to be healed."""
        self._progress = progress
        self._open: dict[str, Collection] = {}
        self._lock = threading.Lock()

    def results(self, request: Request, progress: Progress) -> ResultSet:
        name = request.source.name
        if request.source.kind == "web":
            from search.web import web_results

            return web_results(request.query, name, request.limit, progress)
        return look_up(self._opened(name), request.query, request.limit, prefix_last=request.typing)

    def collection(self, source: Source) -> Collection | None:
        return self._opened(source.name) if source.kind == "collection" else None

    def _opened(self, name: str) -> Collection:
        with self._lock:
            if name not in self._open:
                self._open[name] = catalog.open_collection(name, progress=self._progress)
            return self._open[name]

    def close(self) -> None:
        for collection in list(self._open.values()):
            collection.close()

    def holding(self, request: Request, ids: set[str], progress: Progress) -> ResultSet:
        """The matches that have these ids, though they may no longer be among the best."""
        results = self.results(request, progress)
        if len(results) < results.total and not ids <= {entry.id for entry in results.entries}:
            results = self.results(replace(request, limit=None), progress)
        return replace(with_ids(results, ids), total=results.total)


def with_ids(results: ResultSet, ids: set[str]) -> ResultSet:
    return results.subset([index for index, entry in enumerate(results.entries) if entry.id in ids])
