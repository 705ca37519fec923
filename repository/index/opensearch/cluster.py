"""Sends requests to one index of a cluster. An answer is complete, or it is an error that names its cause."""

import json
import os
import time
from base64 import b64encode
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any
from urllib.parse import quote

from urllib3 import Timeout

from repository.errors import AlphacutError
from repository.index.opensearch.failures import CA, PASSWORD, USER, ClusterError, check_complete, refusal

try:
    import opensearchpy
except ImportError as missing:
    raise AlphacutError(
        "OpenSearch needs an extra. In alphacut's folder, run: uv tool install --reinstall '.[opensearch]'"
    ) from missing

Json = dict[str, Any]

PAGE_SIZE = 5000
READ_RETRY_SECONDS = 1
WRITE_RETRY_SECONDS = 120
"""Long enough for a replica to take over."""
TRANSIENT = (429, 500, 502, 503, 504)
"""The statuses after which a request is tried again."""
_TIMEOUT = Timeout(connect=5, read=120)
_SCROLL_LIFETIME = "10m"
_COUNTS_AT_ONCE = 500


class Cluster:
    """A client for one index, which is safe to share between threads."""

    def __init__(self, urls: Sequence[str], index: str) -> None:
        self.index = index
        self.path = "/" + quote(index, safe=",*")
        self.retry_seconds = READ_RETRY_SECONDS
        self.name = f"OpenSearch at {', '.join(urls)}"
        self._client = opensearchpy.OpenSearch(
            list(urls),
            headers=_login_header(),
            verify_certs=True,
            ca_certs=os.environ.get(CA) or None,
            max_retries=len(urls) - 1,  # once at each node
            retry_on_timeout=True,
        )

    def close(self) -> None:
        self._client.close()

    def request(self, method: str, path: str, body: object = None, **parameters: str) -> Json:
        """Sends a request and returns its JSON. It must be idempotent: a transient failure sends it again."""
        for last in self.attempts():
            try:
                return self._send(method, path, body, parameters)
            except ClusterError as error:
                if last or error.status not in TRANSIENT:
                    raise
        raise AssertionError("the last attempt returns or raises")

    def attempts(self) -> Iterator[bool]:
        """Says of each attempt whether it is the last, and waits longer and longer between them."""
        end, pause = time.monotonic() + self.retry_seconds, 0.2
        while time.monotonic() + pause < end:
            yield False
            time.sleep(pause)
            pause = min(2 * pause, 5)
        yield True

    def refresh(self) -> None:
        """Makes all writes so far visible to searches."""
        self.request("POST", f"{self.path}/_refresh")

    def search(self, body: Json, **parameters: str) -> Json:
        return self.request("POST", f"{self.path}/_search", body, allow_partial_search_results="false", **parameters)

    def count(self, query: Json) -> int:
        return self.search(_counting(query))["hits"]["total"]["value"]

    def counts(self, queries: Sequence[Json]) -> list[int]:
        """How many documents match each query, in few requests."""
        totals = []
        for start in range(0, len(queries), _COUNTS_AT_ONCE):
            lines = (f"{{}}\n{json.dumps(_counting(query))}\n" for query in queries[start : start + _COUNTS_AT_ONCE])
            for answer in self.request("POST", f"{self.path}/_msearch", "".join(lines))["responses"]:
                if "error" in answer:
                    raise refusal(self.name, self.index, answer["status"], answer["error"])
                check_complete(self.name, self.index, answer)
                totals.append(answer["hits"]["total"]["value"])
        return totals

    def buckets(self, query: Json, source: Json, after: str | None = None) -> Iterator[tuple[str, int]]:
        """Each value of a composite aggregation's source, in order from `after`, and how many matches have it."""
        while True:
            page = {"size": PAGE_SIZE, "sources": [{"value": source}]}
            page |= {} if after is None else {"after": {"value": after}}
            answer = self.search({"query": query, "size": 0, "aggs": {"values": {"composite": page}}})
            buckets = answer.get("aggregations", {}).get("values", {}).get("buckets", ())
            yield from ((bucket["key"]["value"], bucket["doc_count"]) for bucket in buckets)
            if len(buckets) < PAGE_SIZE:
                return
            after = buckets[-1]["key"]["value"]

    def hits(
        self, body: Json, limit: int | None = None, page_size: int = PAGE_SIZE, **parameters: str
    ) -> tuple[Iterator[Json], int]:
        """Up to `limit` hits, all as of one moment, and how many there are in all."""
        body = {"sort": ["_doc"], **body, "track_total_hits": True}
        if limit is not None and limit <= page_size:
            found = self.search({**body, "size": limit}, **parameters)["hits"]
            return iter(found["hits"]), found["total"]["value"]
        answer = self.search({**body, "size": page_size}, scroll=_SCROLL_LIFETIME, **parameters)
        total = answer["hits"]["total"]["value"]
        return self._scrolled(answer, total if limit is None else min(total, limit)), total

    def _scrolled(self, answer: Json, wanted: int) -> Iterator[Json]:
        try:
            while hits := answer["hits"]["hits"][:wanted]:
                yield from hits
                if not (wanted := wanted - len(hits)):
                    break
                next_page = {"scroll": _SCROLL_LIFETIME, "scroll_id": answer["_scroll_id"]}
                answer = self.request("POST", "/_search/scroll", next_page)
            if wanted:  # a page was lost to a retry
                raise ClusterError(f"{self.name} gave only part of the answer. Try again.")
        finally:
            with suppress(opensearchpy.OpenSearchException, KeyError):
                self._client.clear_scroll(body={"scroll_id": answer["_scroll_id"]})

    def _send(self, method: str, path: str, body: object, parameters: dict[str, str]) -> Json:
        try:
            answer = self._client.transport.perform_request(method, path, parameters, body, timeout=_TIMEOUT)  # type: ignore[arg-type]
        except opensearchpy.SerializationError:
            answer = None
        except opensearchpy.SSLError:
            raise ClusterError(
                f"{self.name} has no certificate that is trusted, or does not speak TLS. "
                f"For an authority of your own, set {CA} to its certificate."
            ) from None
        except opensearchpy.ConnectionError:
            raise ClusterError(f"{self.name} cannot be reached. Is it running?", 503) from None
        except opensearchpy.TransportError as error:
            details = error.info.get("error") if isinstance(error.info, dict) else None
            raise refusal(self.name, self.index, int(error.status_code), details) from None
        if not isinstance(answer, dict):
            raise ClusterError(f"{self.name} does not answer as OpenSearch does. Check the address.")
        check_complete(self.name, self.index, answer)
        return answer


def _counting(query: Json) -> Json:
    return {"query": query, "size": 0, "track_total_hits": True}


def _login_header() -> dict[str, str]:
    """OpenSearch reads a login as UTF-8, and the client library would send it as Latin-1."""
    if not (user := os.environ.get(USER)):
        return {}
    login = f"{user}:{os.environ.get(PASSWORD, '')}".encode("utf-8", "surrogateescape")
    return {"authorization": f"Basic {b64encode(login).decode()}"}
