"""The one way to change a collection: it keeps the documents, the manifest, identities and marks in step."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

from repository.collection import CACHE
from repository.documents import Document
from repository.progress import Progress
from repository.store.database import TEXT, Database
from repository.store.identities import Identities
from repository.store.manifest import Item, Manifest
from repository.store.marks import Mark, Marks

_DELETED_AT_ONCE = 2000


class DocumentStore(Protocol):
    """Where a collection's documents are kept and indexed."""

    prepare: Callable[[Sequence[Document]], Any]
    """The slow part of `put`, as a module's function, so that a worker process can do it."""

    def put(self, items: Sequence[Item], uids: Sequence[str], prepared: Any) -> None:
        """Saves the items' documents, which `prepare` was given end to end, each under its uid and without its marks.

        An item's earlier documents go once it has no `more`, unless it says `keep`.
        """

    def delete(self, locations: Sequence[str]) -> None:
        """Deletes the documents of the items at these locations."""

    def everything(self) -> Iterator[Document]: ...

    def documents_at(self, location: str) -> list[Document]:
        """The documents of the item at this location."""

    def count(self) -> int: ...

    def commit(self, progress: Progress, *, finished: bool) -> None:
        """Called after each change is saved, and at the end. When `finished`, all must be searchable."""

    def rebuild(self, progress: Progress) -> None: ...


class Writer:
    """Comes from `catalog.writing`, which holds the collection's lock. Each call is on disk when it returns."""

    def __init__(self, database: Database, store: DocumentStore, progress: Progress) -> None:
        self.manifest = Manifest(database)
        self.marks = Marks(database.folder)
        self.store = store
        self.database = database
        self._identities = Identities(database)
        self._progress = progress

    def put(self, source: str, items: Sequence[Item]) -> None:
        """Saves items, each at its own location, under a source that the manifest has. Best at about 1 MB of text."""
        self.put_each([source] * len(items), items, None)

    def put_each(self, sources: Sequence[str], items: Sequence[Item], prepared: Any) -> None:
        """Saves each item under its own source, with what `store.prepare` made of them if that is at hand."""
        if prepared is None:
            prepared = self.store.prepare([document for item in items for document in item.documents])
        with self.database.transaction(write=True):
            self._vacate([i.location for i in items if not i.continued and (i.documents or not i.keep)])
            self.manifest.record(sources, items)
            self.store.put(items, self._uids(items), prepared)
        self.store.commit(self._progress, finished=False)

    def delete(self, locations: Sequence[str]) -> None:
        """Forgets these files or pages, with their documents. Their marks stay, in case they come back."""
        for start in range(0, len(locations), _DELETED_AT_ONCE):
            some = locations[start : start + _DELETED_AT_ONCE]
            with self.database.transaction(write=True):
                self._vacate(some)
                self.manifest.forget(some)
                self.store.delete(some)

    def remove(self, source: str) -> None:
        """Forgets a source, with all that came from it and the marks on that."""
        locations = list(self.manifest.signatures(source))
        marked = marked_in(self.database, source)
        self.delete(locations)
        self.manifest.drop(source)
        self.marks.forget(marked)

    def finish(self) -> None:
        """Makes all that was saved searchable, and erases what is left of deleted and replaced documents."""
        self.store.commit(self._progress, finished=True)
        if not self.database.value("SELECT traces FROM state"):
            return
        marks = self.marks.everything()
        if heirs := self._identities.successors(marks):
            self.marks.merge({heir: marks[uid] for uid, heir in heirs.items()})
            self.marks.forget(heirs)
        self._identities.forget_vacant(self.marks.everything())
        shutil.rmtree(self.database.folder / CACHE, ignore_errors=True)
        if self.database.shrink():
            self.database.rows("UPDATE state SET traces = 0")

    def _vacate(self, locations: Sequence[str]) -> None:
        """Notes that these items are about to lose their documents."""
        self._identities.vacate(locations)
        is_known = f"EXISTS (SELECT 1 FROM items WHERE location = {TEXT})"
        self.database.each(f"UPDATE state SET traces = 1 WHERE NOT traces AND {is_known}", zip(locations))

    def _uids(self, items: Sequence[Item]) -> list[str]:
        """A uid for each document. The marks that an export brings are kept the first time it is read."""
        held = [(item.location, document) for item in items for document in item.documents]
        uids, known = self._identities.assign(held)
        brought = {
            uids[index]: Mark(document.tags, document.note)
            for index, (_, document) in enumerate(held)
            if (document.tags or document.note) and index not in known
        }
        if brought:
            self.marks.merge(brought)
        return uids


def marked_in(database: Database, source: str) -> list[str]:
    """The uids of the marked documents that only this source has."""
    marks = Marks(database.folder).everything()
    return sorted(marks.keys() & Identities(database).held_by(Manifest(database).signatures(source))) if marks else []
