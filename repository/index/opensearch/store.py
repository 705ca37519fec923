"""Puts this machine's documents into a cluster. The manifest learns of a change only after the cluster has it."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from repository.documents import Document, Skipped
from repository.errors import AlphacutError
from repository.index.opensearch import records
from repository.index.opensearch.cluster import PAGE, WRITE_PATIENCE, Cluster, Json
from repository.index.opensearch.collection import Layout, layout_of
from repository.index.opensearch.link import Link, write_whole
from repository.index.opensearch.records import Record, digest
from repository.progress import Progress
from repository.store.database import Database
from repository.store.manifest import Item, Manifest

_UNREFRESHED_ITEMS = 100_000
_REBUILT_AT_ONCE = 200


def write_alias(link: Link) -> str:
    return f"{link.index}-{link.identity}"


class RemoteStore:
    """A `writer.DocumentStore`. An `_id` comes from the machine, item and content, so saving twice is harmless."""

    def __init__(self, database: Database, link: Link) -> None:
        self.prepare: Callable[[Sequence[Document]], Any] = records.prepare
        self._manifest, self._link = Manifest(database), link
        self._name = database.folder.name
        self._cluster = Cluster(link.urls, link.index)
        self._under_way = database.folder / "under-way.json"
        self._stale: dict[str, set[str]] = {}
        """For each item that is being saved, the documents that it held and has not given again."""
        self._unrefreshed: set[str] = set()

    @cached_property
    def _layout(self) -> Layout:
        return layout_of(self._cluster, self._link)

    def put(self, items: Sequence[Item], prepared: Sequence[Record]) -> None:
        items = [item for item in items if item.documents or item.continued or not item.keep]
        if not items:
            return
        self._stale |= self._held([item.location for item in items if not item.continued])
        held = [(item.location, document) for item in items for document in item.documents]
        actions = []
        for (location, _), record in zip(held, prepared, strict=True):
            item = self._item(location)
            own = digest(item, record.fingerprint)
            actions.append(self._saving(own, item, record))
            self._stale[location].discard(own)
        write_whole(self._under_way, [item.location for item in items])
        for at, reason in self._cluster.bulk(write_alias(self._link), actions).items():
            location, document = held[at]
            self._manifest.refuse(
                location, Skipped(document.location or location, f"OpenSearch refused {document.id}: {reason}")
            )
        ended = [(item, self._stale.pop(item.location)) for item in items if not item.more]
        self._delete([own for item, stale in ended if not item.keep for own in stale])

    def delete(self, locations: Sequence[str]) -> None:
        self._delete([own for held in self._held(locations).values() for own in held])

    def everything(self) -> Iterator[Document]:
        return self._layout.everything()

    def count(self) -> int:
        if self._unrefreshed:
            self._refresh()
        return self._cluster.count({"match_all": {}})

    def commit(self, progress: Progress, *, finished: bool) -> None:
        if not self._link.identity:
            raise AlphacutError(f"{self._name} is read-only: alphacut did not create the index {self._link.index}.")
        _ = self._layout  # a cluster that is down from the start is reported at once
        self._cluster.patience = WRITE_PATIENCE
        if finished:
            self._refresh()
            if self._under_way.exists():
                # A process that died between the cluster's write and the manifest's left documents of no source.
                self.delete([each for each in json.loads(self._under_way.read_bytes()) if not self._manifest.has(each)])
                self._refresh()
                self._under_way.unlink()

    def rebuild(self, progress: Progress) -> None:
        """Analyses this machine's documents again. The cluster looks after its own files."""
        own = {"query": {"term": {"owner": self._link.owner}}, "_source": ["item", *records.DOCUMENT_FIELDS]}
        hits, total = self._cluster.hits(own, page=_REBUILT_AT_ONCE)
        done = 0
        while batch := list(islice(hits, _REBUILT_AT_ONCE)):
            documents = [records.document_of(hit["_source"]) for hit in batch]
            prepared = zip(batch, records.prepare(documents), strict=True)
            actions = [self._saving(hit["_id"], hit["_source"]["item"], record) for hit, record in prepared]
            for at, reason in self._cluster.bulk(write_alias(self._link), actions).items():
                progress.say(f"{documents[at].id} stays as it was: {reason}.")
            progress.step("Indexing", done := done + len(batch), total)

    def _item(self, location: str) -> str:
        return digest(self._link.owner, location)

    def _saving(self, own: str, item: str, record: Record) -> bytes:
        fields = json.dumps({"key": record.fingerprint + own, "owner": self._link.owner, "item": item})
        return f'{{"index":{{"_id":"{own}"}}}}\n{fields[:-1]},'.encode() + record.fields[1:] + b"\n"

    def _held(self, locations: Sequence[str]) -> dict[str, set[str]]:
        """The `_id`s that the cluster has of some items, which are about to change."""
        location_of = {self._item(location): location for location in locations}
        if len(self._unrefreshed) > _UNREFRESHED_ITEMS or not self._unrefreshed.isdisjoint(location_of):
            self._refresh()  # a search sees no write before that
        self._unrefreshed.update(location_of)
        held: dict[str, set[str]] = {location: set() for location in locations}
        body: Json = {"query": {"terms": {"item": list(location_of)}}, "_source": ["item"]}
        hits, total = self._cluster.hits(body, PAGE) if locations else (iter(()), 0)
        for hit in hits if total <= PAGE else self._cluster.hits(body)[0]:
            held[location_of[hit["_source"]["item"]]].add(hit["_id"])
        return held

    def _delete(self, ids: Sequence[str]) -> None:
        for start in range(0, len(ids), PAGE):
            actions = [f'{{"delete":{{"_id":"{own}"}}}}\n'.encode() for own in ids[start : start + PAGE]]
            for reason in self._cluster.bulk(write_alias(self._link), actions).values():
                raise AlphacutError(f"OpenSearch refused to delete a document: {reason}.")

    def _refresh(self) -> None:
        self._cluster.request("POST", f"{self._cluster.path}/_refresh")
        self._unrefreshed = set(map(self._item, self._stale))
