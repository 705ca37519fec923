"""Grows one embedded collection and one in OpenSearch side by side, to find the size at which to move.

It needs the server that `.ci/opensearch start` runs. Times are CPU seconds, the command's and the server's together.
"""

import json
import os
import secrets
import statistics
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path

import requests

from benchmarks.corpora import posts
from benchmarks.harness import Row, alphacut, duration, main, records, timed
from benchmarks.ranking import ndcg
from repository.catalog import open_collection
from search.query.lookup import look_up

URL = os.environ.get("ALPHACUT_TEST_OPENSEARCH", "").split(",")[0]
TIMES = (1, 10, 30)
QUERIES = {"a word": "windows", "a phrase of common words": '"it is not"', "a filter alone": "path:round"}
_MIN_NDCG = 0.43
_KINDS = ("embedded", "remote")


def cpu_time() -> float:
    nodes = requests.get(f"{URL}/_nodes/stats/process", timeout=60).json()["nodes"].values()
    return sum(os.times()[2:4]) + sum(node["process"]["cpu"]["total_in_millis"] for node in nodes) / 1000


def own_cpu_time() -> float:
    return sum(os.times()[2:4])


def growth(data: Path, home: Path, index: str) -> Iterator[Row]:
    alphacut(home, "connect", URL, "--index", index, "-c", "remote")
    clocks = dict(zip(_KINDS, (own_cpu_time, cpu_time), strict=True))
    stream, once = posts(data, TIMES[-1]), len(records(data / "newsgroups.jsonl.gz"))
    adding = dict.fromkeys(_KINDS, 0.0)
    for before, times in zip((0, *TIMES), TIMES, strict=False):
        for round_ in range(before, times):
            path = home / f"round-{round_}.jsonl"
            path.write_text("".join(f"{json.dumps(post)}\n" for post in islice(stream, once)), encoding="utf-8")
            for kind in _KINDS:
                adding[kind] += timed(partial(alphacut, home, "add", path, "-c", kind), clocks[kind])
            path.unlink()
        size = f"{once * times:,} posts"
        yield Row(f"{size}: `add`", duration(adding["embedded"]), f"OpenSearch {duration(adding['remote'])}")
        while requests.get(f"{URL}/{index}/_stats/merge", timeout=60).json()["_all"]["total"]["merges"]["current"]:
            time.sleep(1)
        for name, query in QUERIES.items():
            runs = {kind: partial(alphacut, home, "search", query, "--json", "-c", kind) for kind in _KINDS}
            ours, theirs = (statistics.median(timed(runs[kind], clocks[kind]) for _ in range(5)) for kind in _KINDS)
            yield Row(f"{size}: `search`, {name}", duration(ours), f"OpenSearch {duration(theirs)}")
        embedded = sum(file.stat().st_size for file in (home / "collections" / "embedded").rglob("*"))
        remote = requests.get(f"{URL}/{index}/_stats/store", timeout=60).json()["_all"]["total"]["store"][
            "size_in_bytes"
        ]
        yield Row(f"{size}: disk", f"{embedded / 1e6:,.0f} MB", f"OpenSearch {remote / 1e6:,.0f} MB")


def ranking(data: Path, home: Path, index: str) -> Iterator[Row]:
    alphacut(home, "connect", URL, "--index", index)
    alphacut(home, "add", data / "cranfield.jsonl.gz")
    os.environ["ALPHACUT_HOME"] = str(home)
    with closing(open_collection("default")) as collection:
        score = ndcg(data, lambda text: [entry.id for entry in look_up(collection, text, 10, complete=True).entries])
    yield Row("Cranfield, nDCG@10, in OpenSearch", f"{score:.3f}", "", "", f"≥ {_MIN_NDCG}", score >= _MIN_NDCG)


def measure(data: Path) -> Iterator[Row]:
    if not URL:
        yield Row("OpenSearch", "not run: it needs `.ci/opensearch start`")
        return
    for part in (ranking, growth):
        index = f"benchmark-{secrets.token_hex(4)}"
        try:
            with tempfile.TemporaryDirectory() as home:
                yield from part(data, Path(home), index)
        finally:
            requests.delete(f"{URL}/{index}", timeout=60)


if __name__ == "__main__":
    main(measure)
