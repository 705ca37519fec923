"""Scores the ranking on the Cranfield collection, beside stock Whoosh."""

import math
import os
import re
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage

from benchmarks.harness import Row, alphacut, main, records
from repository.catalog import open_collection
from search.query.lookup import look_up

_DEPTH = 10
_TARGET = 0.39


def ndcg(data: Path, ranked: Callable[[str], list[str]]) -> float:
    """The mean over the queries, each with its words joined by OR, and with binary relevance."""
    gains = [1 / math.log2(rank + 2) for rank in range(_DEPTH)]
    scores = []
    for query in records(data / "cranfield-queries.jsonl.gz"):
        relevant = set(query["relevant"])
        found = ranked(" OR ".join(re.findall(r"\w+", query["query"].lower())))
        gained = sum(gain for gain, name in zip(gains, found, strict=False) if name in relevant)
        scores.append(gained / sum(gains[: len(relevant)]))
    return statistics.mean(scores)


def stock_whoosh(data: Path) -> float:
    stemmed = analysis.StemmingAnalyzer()
    schema = fields.Schema(id=fields.ID(stored=True), title=fields.TEXT(stemmed), text=fields.TEXT(stemmed))
    index = RamStorage().create_index(schema)
    with index.writer() as writer:
        for record in records(data / "cranfield.jsonl.gz"):
            writer.add_document(id=record["id"], title=record["title"], text=record["text"])
    parser = qparser.MultifieldParser(["title", "text"], schema)
    with index.searcher() as searcher:
        return ndcg(data, lambda text: [hit["id"] for hit in searcher.search(parser.parse(text), limit=None)[:_DEPTH]])


def ranking(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as home:
        alphacut(Path(home), "add", data / "cranfield.jsonl.gz")
        os.environ["ALPHACUT_HOME"] = home
        with closing(open_collection("default")) as collection:
            ours = ndcg(data, lambda text: [entry.id for entry in look_up(collection, text, _DEPTH).entries])
    peer = f"stock Whoosh {stock_whoosh(data):.3f}"
    yield Row("Cranfield, nDCG@10", f"{ours:.3f}", peer, "", f"≥ {_TARGET}", ours >= _TARGET)


if __name__ == "__main__":
    main(ranking)
