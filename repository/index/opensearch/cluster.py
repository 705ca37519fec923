"""Talks to one index of a cluster. An answer is whole, or it is an error that names its cause."""

import json
import os
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from urllib3 import Timeout

from repository.errors import AlphacutError, UsageError

try:
    import opensearchpy
except ImportError as missing:
    raise AlphacutError(
        "OpenSearch needs an extra. In alphacut's folder, run: uv tool install --reinstall '.[opensearch]'"
    ) from missing

Json = dict[str, Any]

PAGE = 5000
READ_PATIENCE = 1
WRITE_PATIENCE = 120
"""For how many seconds a passing failure is tried again: long enough for a replica to take over."""
_USER, _PASSWORD, _CA = (f"ALPHACUT_OPENSEARCH_{name}" for name in ("USER", "PASSWORD", "CA"))
_PASSING = (429, 500, 502, 503, 504)
_BULK_BYTES = 8 << 20


class ClusterError(AlphacutError):
    def __init__(self, message: str, status: int | None = None, kind: str = "") -> None:
        super().__init__(message)
        self.status, self.kind = status, kind


class Cluster:
    """Safe to share between threads."""

    def __init__(self, urls: Sequence[str], index: str) -> None:
        self.index = index
        self.path = "/" + quote(index, safe=",*")
        self.patience = READ_PATIENCE
        self._where = f"OpenSearch at {', '.join(urls)}"
        self._client = opensearchpy.OpenSearch(
            list(urls),
            headers=_login_header(),
            verify_certs=True,
            ca_certs=os.environ.get(_CA) or None,
            max_retries=len(urls) - 1,  # once at each node
            retry_on_timeout=True,
        )

    def close(self) -> None:
        self._client.close()

    def request(self, method: str, path: str, body: object = None, **parameters: str) -> Json:
        """Only for what does no harm when it is done twice."""
        for last in self._attempts():
            try:
                answer = self._client.transport.perform_request(
                    method,
                    path,
                    parameters,
                    body,
                    timeout=Timeout(connect=5, read=120),  # type: ignore[arg-type]
                )
                if not isinstance(answer, dict):
                    raise opensearchpy.SerializationError
                if answer.get("timed_out") or (shards := answer.get("_shards", {})).get("failed"):
                    raise self._partial(answer)
                if "hits" in answer and shards.get("successful") != shards.get("total"):
                    raise self._partial(answer)
                return answer
            except opensearchpy.SerializationError:
                raise ClusterError(f"{self._where} does not answer as OpenSearch does. Check the address.") from None
            except (opensearchpy.TransportError, ClusterError) as error:
                failure = error if isinstance(error, ClusterError) else self._failure(error)
                if last or failure.status not in _PASSING:
                    raise failure from None
        raise AssertionError("the last attempt returns or raises")

    def search(self, body: Json, **parameters: str) -> Json:
        return self.request("POST", f"{self.path}/_search", body, allow_partial_search_results="false", **parameters)

    def count(self, query: Json) -> int:
        return self.search({"query": query, "size": 0, "track_total_hits": True})["hits"]["total"]["value"]

    def hits(
        self, body: Json, limit: int | None = None, page: int = PAGE, **parameters: str
    ) -> tuple[Iterator[Json], int]:
        """Up to `limit` hits, all as of one moment, and how many there are in all."""
        body = {"sort": ["_doc"], **body, "track_total_hits": True}
        if limit is not None and limit <= page:
            found = self.search({**body, "size": limit}, **parameters)["hits"]
            return iter(found["hits"]), found["total"]["value"]
        answer = self.search({**body, "size": page}, scroll="10m", **parameters)
        total = answer["hits"]["total"]["value"]
        return self._scrolled(answer, total if limit is None else min(total, limit)), total

    def bulk(self, alias: str, actions: Sequence[bytes]) -> dict[int, str]:
        """Does each action, or raises. Returns, by position, why some documents are refused for good."""
        refused: dict[int, str] = {}
        waiting = list(range(len(actions)))
        for last in self._attempts():
            results = [
                result for group in _groups([actions[at] for at in waiting]) for result in self._bulk(alias, group)
            ]
            failed = {at: result for at, result in zip(waiting, results, strict=True) if "error" in result}
            refused |= {at: _reason(result["error"]) for at, result in failed.items() if _is_its_own_fault(result)}
            waiting = [at for at in failed if at not in refused]
            if stuck := [failed[at] for at in waiting if last or failed[at]["status"] not in _PASSING]:
                raise ClusterError(
                    f"{self._where} did not take {len(waiting):,} changes: {_reason(stuck[0]['error'])}. "
                    "What was saved is safe, and the same command finishes the job."
                )
            if not waiting:
                break
        return refused

    def _bulk(self, alias: str, actions: Sequence[bytes]) -> list[Json]:
        try:
            # Writing through an alias, which must exist, can neither make an index nor reach one made since.
            answer = self.request(
                "POST", f"/{quote(alias)}/_bulk", b"".join(actions), require_alias="true", timeout="30s"
            )
        except ClusterError as error:
            if error.status != 413 or len(actions) > 1:
                raise
            return [{"status": 413, "error": {"reason": "it is larger than the cluster takes"}}]
        return [result for item in answer["items"] for result in item.values()]

    def _scrolled(self, answer: Json, wanted: int) -> Iterator[Json]:
        try:
            while hits := answer["hits"]["hits"][:wanted]:
                yield from hits
                if not (wanted := wanted - len(hits)):
                    break
                answer = self.request("POST", "/_search/scroll", {"scroll": "10m", "scroll_id": answer["_scroll_id"]})
            if wanted:  # a page was lost to a retry
                raise ClusterError(f"{self._where} gave only part of the answer. Try again.")
        finally:
            with suppress(opensearchpy.OpenSearchException, KeyError):
                self._client.clear_scroll(body={"scroll_id": answer["_scroll_id"]})

    def _attempts(self) -> Iterator[bool]:
        """Says of each attempt whether it is the last, and waits between them."""
        end, pause = time.monotonic() + self.patience, 0.2
        while time.monotonic() + pause < end:
            yield False
            time.sleep(pause)
            pause = min(2 * pause, 5)
        yield True

    def _partial(self, answer: Json) -> ClusterError:
        shards = answer.get("_shards", {})
        causes = (_reason(failure.get("reason")) for failure in shards.get("failures", ()))
        cause = next(causes, "it timed out" if answer.get("timed_out") else "some shards are not available")
        answered = f"{shards.get('successful')} of {shards.get('total')} shards"
        return ClusterError(
            f"{self._where} answered from {answered} of {self.index}, so nothing is shown: {cause}.", 503
        )

    def _failure(self, error: opensearchpy.TransportError) -> ClusterError:
        if isinstance(error, opensearchpy.SSLError):
            return ClusterError(
                f"{self._where} has no certificate that is trusted, or does not speak TLS. "
                f"For an authority of your own, set {_CA} to its certificate."
            )
        if isinstance(error, opensearchpy.ConnectionError):
            return ClusterError(f"{self._where} cannot be reached. Is it running?", 503)
        status = int(error.status_code)
        details = error.info.get("error") if isinstance(error.info, dict) else None
        kind, reason = details.get("type", "") if isinstance(details, dict) else "", _reason(details)
        if status == 401:
            message = f"refused the login (401). Check {_USER} and {_PASSWORD}"
        elif status == 403:
            message = f"refused access (403): {reason}. docs/opensearch.md lists the rights that {_USER} needs"
        elif kind == "index_not_found_exception":
            message = f"has no index named {self.index}"
        elif "maxClauseCount" in json.dumps(details):
            raise UsageError(f"The query has more words than {self._where} takes.")
        elif status == 503 and kind == "search_phase_execution_exception":
            message = f"lacks some shards of {self.index}, so nothing is shown: {reason}"
        else:
            message = f"answered {status}: {reason}"
        return ClusterError(f"{self._where} {message}.", status, kind)


def _login_header() -> dict[str, str]:
    """OpenSearch reads a login as UTF-8, and the client library would send it as Latin-1."""
    if not (user := os.environ.get(_USER)):
        return {}
    login = f"{user}:{os.environ.get(_PASSWORD, '')}".encode("utf-8", "surrogateescape")
    return {"authorization": f"Basic {b64encode(login).decode()}"}


def _reason(error: object) -> str:
    """The deepest cause that OpenSearch gives."""
    if not isinstance(error, dict):
        return str(error or "it gives no reason")[:300]
    deeper = error.get("caused_by") or next(iter(error.get("root_cause", ())), None)
    return _reason(deeper or error.get("reason") or error.get("type"))


def _is_its_own_fault(result: Json) -> bool:
    return result["status"] in (400, 413) and result["error"].get("type") != "index_closed_exception"


def _groups(actions: Sequence[bytes]) -> Iterator[list[bytes]]:
    group: list[bytes] = []
    size = 0
    for action in actions:
        if group and size + len(action) > _BULK_BYTES:
            yield group
            group, size = [], 0
        group.append(action)
        size += len(action)
    if group:
        yield group
