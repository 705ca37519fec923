"""Records the identities of the documents that release 1 put in a cluster from this machine.

Release 1 kept none. Without them, marks would not follow a file that moves, and `remove` could not count them.
"""

from repository.index.opensearch import records
from repository.index.opensearch.cluster import Cluster
from repository.index.opensearch.link import IndexLink
from repository.index.opensearch.migration import stored_batches
from repository.progress import Progress
from repository.store.database import Database
from repository.store.identities import Identities


def adopt_documents(database: Database, cluster: Cluster, link: IndexLink, progress: Progress) -> None:
    """Records the identities of the cluster's documents in one transaction, unless the store has them already."""
    if not _lacks_identities(database):
        return
    with database.transaction(write=True):
        if not _lacks_identities(database):  # another process has just done it
            return
        location_of = {
            records.item_id(link.owner, each): each for (each,) in database.rows("SELECT location FROM items")
        }
        for hits in stored_batches(cluster, {"term": {"owner": link.owner}}, "Listing documents", progress):
            known = (hit["_source"] for hit in hits if hit["_source"]["item"] in location_of)
            Identities(database).assign([(location_of[each["item"]], records.document_of(each)) for each in known])


def _lacks_identities(database: Database) -> bool:
    has_identities = database.value("SELECT 1 FROM identities LIMIT 1")
    return not has_identities and bool(database.value("SELECT 1 FROM items WHERE documents LIMIT 1"))
