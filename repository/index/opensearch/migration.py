"""Indexes stored documents again: to bring an index from an earlier release up to date, and for `rebuild`.

It works in place, a record at a time. The mapping changes first, after which earlier releases refuse the index. Each
record then says which version wrote it, so any machine can finish what a killed one began, or help a running one.
"""

from collections.abc import Iterator
from copy import copy

from repository.batching import batched_by_size
from repository.errors import AlphacutError
from repository.index.opensearch import records, schema
from repository.index.opensearch.analysing import prepare
from repository.index.opensearch.bulk import bulk
from repository.index.opensearch.cluster import PAGE_SIZE, WRITE_RETRY_SECONDS, Cluster, Json
from repository.index.opensearch.failures import ClusterError
from repository.index.opensearch.link import IndexLink
from repository.progress import Progress

OUTDATED = {"bool": {"must_not": {"term": {"version": schema.VERSION}}}}
DOCUMENTS_AT_ONCE = 200
_BATCH_CHARACTERS = 1_000_000


def migrate(cluster: Cluster, link: IndexLink, progress: Progress) -> None:
    """Upgrades the index in place, unless it is up to date."""
    is_current = schema.is_current(cluster, link)
    if is_current and not cluster.count(OUTDATED):
        return
    cluster = copy(cluster)  # so that searches keep their own patience
    cluster.retry_seconds = WRITE_RETRY_SECONDS
    try:
        if not is_current:
            cluster.request("PUT", f"/{link.write_alias}/_mapping", schema.mapping(link))
        cluster.refresh()
        progress.say(f"Upgrading the index {link.index}, once. The other machines that use it need this release too.")
        reindex(cluster, link, OUTDATED, "Upgrading", progress)
    except ClusterError as error:
        if error.status != 403:
            raise
        raise AlphacutError(
            f"The index {link.index} is from an earlier alphacut, and cannot be searched until a user who may write "
            f"to it has run `alphacut update` with this release. `export` works meanwhile. {error}"
        ) from None


def reindex(cluster: Cluster, link: IndexLink, query: Json, task: str, progress: Progress) -> None:
    """Analyses and saves the matching records again. It leaves any that another machine changes meanwhile."""
    for batch in stored_batches(cluster, query, task, progress):
        documents = [records.document_of(hit["_source"]) for hit in batch]
        actions = [
            records.index_action(document, analysed, hit["_source"]["owner"], hit["_source"]["item"], hit)[1]
            for document, analysed, hit in zip(documents, prepare(documents), batch, strict=True)
        ]
        for at, reason in bulk(cluster, link.write_alias, actions).items():
            progress.say(f"OpenSearch refused to index {documents[at].id} again: {reason}.")
    cluster.refresh()


def stored_batches(cluster: Cluster, query: Json, task: str, progress: Progress) -> Iterator[list[Json]]:
    """The hits of a query, with all that is stored of their documents."""
    body = {"query": query, "_source": ["owner", "item", *records.DOCUMENT_PARTS], "seq_no_primary_term": True}
    hits, total = cluster.hits(body, page_size=DOCUMENTS_AT_ONCE)
    done = 0
    for batch in batched_by_size(hits, lambda hit: len(hit["_source"]["text"]), _BATCH_CHARACTERS, PAGE_SIZE):
        yield batch
        progress.step(task, done := done + len(batch), total)
