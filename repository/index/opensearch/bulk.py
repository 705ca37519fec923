"""Writes many documents at once, and tries again those that fail for a transient reason."""

from collections.abc import Sequence
from urllib.parse import quote

from repository.batching import batched_by_size
from repository.index.opensearch.cluster import TRANSIENT, Cluster, Json
from repository.index.opensearch.failures import ClusterError, root_cause

_BATCH_BYTES = 8 << 20
_CONFLICT = 409
"""An action that names a sequence number is void once another writer has changed or deleted its document."""


def bulk(cluster: Cluster, alias: str, actions: Sequence[bytes]) -> dict[int, str]:
    """Does each action, or raises. Returns, by position, why some documents are refused for good."""
    refused: dict[int, str] = {}
    waiting = list(range(len(actions)))
    for last in cluster.attempts():
        batches = batched_by_size([actions[at] for at in waiting], len, _BATCH_BYTES)
        results = [result for batch in batches for result in _send(cluster, alias, batch)]
        failed = {
            at: result
            for at, result in zip(waiting, results, strict=True)
            if "error" in result and result["status"] != _CONFLICT
        }
        refused |= {at: root_cause(result["error"]) for at, result in failed.items() if _is_bad_document(result)}
        waiting = [at for at in failed if at not in refused]
        if stuck := [failed[at] for at in waiting if last or failed[at]["status"] not in TRANSIENT]:
            raise ClusterError(
                f"{cluster.name} did not take {len(waiting):,} changes: {root_cause(stuck[0]['error'])}. "
                "What was saved is safe, and the same command finishes the job.",
                stuck[0]["status"],
            )
        if not waiting:
            break
    return refused


def _send(cluster: Cluster, alias: str, actions: Sequence[bytes]) -> list[Json]:
    try:
        # Writing through an alias, which must exist, can neither make an index nor reach one made since.
        path = f"/{quote(alias)}/_bulk"
        answer = cluster.request("POST", path, b"".join(actions), require_alias="true", timeout="30s")
    except ClusterError as error:
        if error.status != 413 or len(actions) > 1:
            raise
        return [{"status": 413, "error": {"reason": "it is larger than the cluster takes"}}]
    return [result for item in answer["items"] for result in item.values()]


def _is_bad_document(result: Json) -> bool:
    return result["status"] in (400, 413) and result["error"].get("type") != "index_closed_exception"
