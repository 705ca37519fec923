"""Explains what a cluster's errors mean to the user."""

import json
from typing import Any

from repository.errors import AlphacutError, UsageError

USER, PASSWORD, CA = (f"ALPHACUT_OPENSEARCH_{name}" for name in ("USER", "PASSWORD", "CA"))
_MAX_REASON_CHARACTERS = 300


class ClusterError(AlphacutError):
    def __init__(self, message: str, status: int | None = None, kind: str = "") -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


class TooManyClauses(UsageError):
    """A query is larger than the cluster's `max_clause_count`."""


def refusal(server: str, index: str, status: int, details: object) -> AlphacutError:
    """The error for a reply with this status, whose JSON has `details` under "error"."""
    kind, reason = details.get("type", "") if isinstance(details, dict) else "", root_cause(details)
    if "maxClauseCount" in json.dumps(details):
        return TooManyClauses(f"The query has more words than {server} takes.")
    if status == 401:
        message = f"refused the login (401). Check {USER} and {PASSWORD}"
    elif status == 403:
        message = f"refused access (403): {reason}. docs/opensearch.md lists the rights that a user needs"
    elif kind == "index_not_found_exception":
        message = f"has no index named {index}"
    elif status == 503 and kind == "search_phase_execution_exception":
        message = f"lacks some shards of {index}, so nothing is shown: {reason}"
    else:
        message = f"answered {status}: {reason}"
    return ClusterError(f"{server} {message}.", status, kind)


def check_complete(server: str, index: str, answer: dict[str, Any]) -> None:
    """Raises ClusterError if the answer lacks some shard's part."""
    shards = answer.get("_shards", {})
    missing = "hits" in answer and shards.get("successful") != shards.get("total")
    if answer.get("timed_out") or shards.get("failed") or missing:
        causes = (root_cause(failure.get("reason")) for failure in shards.get("failures", ()))
        cause = next(causes, "it timed out" if answer.get("timed_out") else "some shards are not available")
        if "maxClauseCount" in cause:
            raise refusal(server, index, 400, cause)
        answered = f"{shards.get('successful')} of {shards.get('total')} shards"
        raise ClusterError(f"{server} answered from {answered} of {index}, so nothing is shown: {cause}.", 503)


def root_cause(error: object) -> str:
    """The deepest cause that OpenSearch gives."""
    if not isinstance(error, dict):
        return str(error or "it gives no reason")[:_MAX_REASON_CHARACTERS]
    deeper = error.get("caused_by") or next(iter(error.get("root_cause", ())), None)
    return root_cause(deeper or error.get("reason") or error.get("type"))
