"""The one way to change a collection: it keeps the documents and the manifest in step."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from repository.documents import Document
from repository.progress import Progress
from repository.store.database import Database
from repository.store.manifest import Item, Manifest

_DELETED_AT_ONCE = 2000


class DocumentStore(Protocol):
    """Where a collection's documents are kept and indexed."""

    prepare: Callable[[Sequence[Document]], Any]
    """The slow part of `put`, as a module's function, so that a worker process can do it."""

    def put(self, items: Sequence[Item], prepared: Any) -> None:
        """Saves the items' documents, which `prepare` was given end to end.

        An item's earlier documents go once it has no `more`, unless it says `keep`.
        """

    def delete(self, locations: Sequence[str]) -> None:
        """Deletes the documents of the items at these locations."""

    def everything(self) -> Iterator[Document]: ...

    def count(self) -> int: ...

    def commit(self, progress: Progress, *, finished: bool) -> None:
        """Called after each change is saved, and at the end. When `finished`, all must be searchable."""

    def rebuild(self, progress: Progress) -> None: ...


class Writer:
    """Comes from `catalog.writing`, which holds the collection's lock. Each call is on disk when it returns."""

    def __init__(self, database: Database, store: DocumentStore, progress: Progress) -> None:
        self.manifest = Manifest(database)
        self.store = store
        self.database = database
        self._progress = progress

    def put(self, source: str, items: Sequence[Item]) -> None:
        """Saves items, each at its own location, under a source that the manifest has. Best at about 1 MB of text."""
        self.put_each([source] * len(items), items, None)

    def put_each(self, sources: Sequence[str], items: Sequence[Item], prepared: Any) -> None:
        """Saves each item under its own source, with what `store.prepare` made of them if that is at hand."""
        if prepared is None:
            prepared = self.store.prepare([document for item in items for document in item.documents])
        with self.database.transaction(write=True):
            self.manifest.record(sources, items)
            self.store.put(items, prepared)
        self.store.commit(self._progress, finished=False)

    def delete(self, locations: Sequence[str]) -> None:
        """Forgets these files or pages, with their documents."""
        for start in range(0, len(locations), _DELETED_AT_ONCE):
            with self.database.transaction(write=True):
                self.manifest.forget(locations[start : start + _DELETED_AT_ONCE])
                self.store.delete(locations[start : start + _DELETED_AT_ONCE])

    def remove(self, source: str) -> None:
        """Forgets a source, with all that came from it."""
        self.delete(list(self.manifest.signatures(source)))
        self.manifest.drop(source)
