"""Puts this machine's documents into a cluster. The manifest learns of a change only after the cluster has it."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from repository.documents import Document, Skipped
from repository.errors import AlphacutError
from repository.index.opensearch.adoption import adopt_documents
from repository.index.opensearch.analysing import AnalysedText, prepare
from repository.index.opensearch.bulk import bulk
from repository.index.opensearch.cluster import PAGE_SIZE, WRITE_RETRY_SECONDS, Cluster, Json
from repository.index.opensearch.collection import open_index
from repository.index.opensearch.link import IndexLink, write_json
from repository.index.opensearch.migration import migrate, reindex
from repository.index.opensearch.records import DOCUMENT_PARTS, document_of, index_action, item_id
from repository.index.opensearch.translation import MATCH_ALL, any_term
from repository.progress import Progress
from repository.store.database import Database
from repository.store.manifest import Item, Manifest

_MAX_UNREFRESHED_ITEMS = 100_000


class RemoteStore:
    """A `writer.DocumentStore`."""

    def __init__(self, database: Database, link: IndexLink) -> None:
        self.prepare: Callable[[Sequence[Document]], Any] = prepare
        self._manifest, self._link = Manifest(database), link
        self._database = database
        self._cluster = Cluster(link.urls, link.index)
        self._migrated = False
        self._journal = database.folder / "under-way.json"
        """The locations of the last write, in case the process dies before the manifest has it too."""
        self._stale: dict[str, set[str]] = {}
        """For each item that is being saved, the documents that it held and has not given again."""
        self._unrefreshed: set[str] = set()

    def put(self, items: Sequence[Item], uids: Sequence[str], prepared: Sequence[AnalysedText]) -> None:
        items = [item for item in items if item.documents or item.continued or not item.keep]
        if not items:
            return
        self._stale |= self._saved_ids([item.location for item in items if not item.continued])
        documents = [(item.location, document) for item in items for document in item.documents]
        actions = []
        for (location, read), uid, analysed in zip(documents, uids, prepared, strict=True):
            document = replace(read, uid=uid)
            record_id, action = index_action(document, analysed, self._link.owner, self._item(location))
            actions.append(action)
            self._stale[location].discard(record_id)
        write_json(self._journal, [item.location for item in items])
        for at, reason in bulk(self._cluster, self._link.write_alias, actions).items():
            location, document = documents[at]
            self._manifest.refuse(
                location, Skipped(document.location or location, f"OpenSearch refused {document.id}: {reason}")
            )
        ended = [(item, self._stale.pop(item.location)) for item in items if not item.more]
        self._delete([record_id for item, stale in ended if not item.keep for record_id in stale])

    def delete(self, locations: Sequence[str]) -> None:
        self._delete([record_id for ids in self._saved_ids(locations).values() for record_id in ids])

    def everything(self) -> Iterator[Document]:
        return open_index(self._cluster, self._link).everything()

    def documents_at(self, location: str) -> list[Document]:
        body: Json = {"query": any_term("item", [self._item(location)]), "_source": DOCUMENT_PARTS}
        return [document_of(hit["_source"]) for hit in self._cluster.hits(body, PAGE_SIZE)[0]]

    def count(self) -> int:
        if self._unrefreshed:
            self._refresh()
        return self._cluster.count(MATCH_ALL)

    def commit(self, progress: Progress, *, finished: bool) -> None:
        if not self._link.identity:
            name = self._database.folder.name
            raise AlphacutError(f"{name} is read-only: alphacut did not create the index {self._link.index}.")
        if not self._migrated:
            migrate(self._cluster, self._link, progress)  # a cluster that is down from the start is reported at once
            adopt_documents(self._database, self._cluster, self._link, progress)
            self._migrated, self._cluster.retry_seconds = True, WRITE_RETRY_SECONDS
        if finished:
            self._refresh()
            if self._journal.exists():
                # A process that died between the cluster's write and the manifest's left documents of no source.
                self.delete([each for each in json.loads(self._journal.read_bytes()) if not self._manifest.has(each)])
                self._refresh()
                self._journal.unlink()

    def rebuild(self, progress: Progress) -> None:
        """Analyses this machine's documents again. The cluster looks after its own files."""
        reindex(self._cluster, self._link, {"term": {"owner": self._link.owner}}, "Indexing", progress)

    def _item(self, location: str) -> str:
        return item_id(self._link.owner, location)

    def _saved_ids(self, locations: Sequence[str]) -> dict[str, set[str]]:
        """The `_id`s that the cluster has of some items, which are about to change."""
        location_of = {self._item(location): location for location in locations}
        if len(self._unrefreshed) > _MAX_UNREFRESHED_ITEMS or not self._unrefreshed.isdisjoint(location_of):
            self._refresh()  # a search sees no write before that
        self._unrefreshed.update(location_of)
        saved: dict[str, set[str]] = {location: set() for location in locations}
        body: Json = {"query": any_term("item", list(location_of)), "_source": ["item"]}
        hits, total = self._cluster.hits(body, PAGE_SIZE) if locations else (iter(()), 0)
        for hit in hits if total <= PAGE_SIZE else self._cluster.hits(body)[0]:
            saved[location_of[hit["_source"]["item"]]].add(hit["_id"])
        return saved

    def _delete(self, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), PAGE_SIZE):
            actions = [f'{{"delete":{{"_id":"{each}"}}}}\n'.encode() for each in ids[start : start + PAGE_SIZE]]
            for reason in bulk(self._cluster, self._link.write_alias, actions).values():
                raise AlphacutError(f"OpenSearch refused to delete a document: {reason}.")

    def _refresh(self) -> None:
        self._cluster.refresh()
        self._unrefreshed = set(map(self._item, self._stale))
