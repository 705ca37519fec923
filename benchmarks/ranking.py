"""Scores the ranking on Cranfield, beside stock Whoosh, and on questions put to three of Debian's manuals."""

import csv
import math
import os
import re
import statistics
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from unittest.mock import patch

from whoosh import analysis, fields, qparser
from whoosh.filedb.filestore import RamStorage

from benchmarks.harness import Row, alphacut, main, records
from repository.catalog import open_collection
from search.query.lookup import look_up

_DEPTH = 10
_TARGET = 0.43
_FIRST_PAGES = 3
_QUESTIONS = Path(__file__).with_name("questions.tsv")  # model-written and model-labelled, before any tuning
_DOCS = Path(os.environ.get("ALPHACUT_BENCH_DOCS", "/usr/share/doc"))
MANUALS = {
    "git": _DOCS / "git-doc",
    "python": _DOCS / "python3.11/html",
    "postgresql": _DOCS / "postgresql-doc-15/html",
}


def ndcg(data: Path, ranked: Callable[[str], list[str]]) -> float:
    """The mean over the questions, typed as plain words, with binary relevance."""
    gains = [1 / math.log2(rank + 2) for rank in range(_DEPTH)]
    scores = []
    for query in records(data / "cranfield-queries.jsonl.gz"):
        relevant = set(query["relevant"])
        found = ranked(" ".join(re.findall(r"\w+", query["query"].lower())))
        gained = sum(gain for gain, name in zip(gains, found, strict=False) if name in relevant)
        scores.append(gained / sum(gains[: len(relevant)]))
    return statistics.mean(scores)


def page_ranks(manual: str, ranked: Callable[[str], list[str]]) -> dict[str, float]:
    """The rank of the first right page for each of a manual's questions. A page and its source count as one."""
    with _QUESTIONS.open(encoding="utf-8") as lines:
        questions = [row for row in csv.DictReader(lines, delimiter="\t") if row["manual"] == manual]
    ranks = {}
    for row in questions:
        paths = (Path(name).relative_to(MANUALS[manual]).as_posix() for name in ranked(row["question"]))
        pages = dict.fromkeys(re.sub(r"^_sources/|(\.rst)?\.(html|txt)$", "", path) for path in paths)
        right = row["right pages"].split()
        ranks[row["question"]] = next((rank for rank, page in enumerate(pages, 1) if page in right), math.inf)
    return ranks


def stock_whoosh(data: Path) -> float:
    stemmed = analysis.StemmingAnalyzer()
    schema = fields.Schema(id=fields.ID(stored=True), title=fields.TEXT(stemmed), text=fields.TEXT(stemmed))
    index = RamStorage().create_index(schema)
    with index.writer() as writer:
        for record in records(data / "cranfield.jsonl.gz"):
            writer.add_document(id=record["id"], title=record["title"], text=record["text"])
    parser = qparser.MultifieldParser(["title", "text"], schema)
    with index.searcher() as searcher:

        def ranked(text: str) -> list[str]:
            return [hit["id"] for hit in searcher.search(parser.parse(" OR ".join(text.split())), limit=None)[:_DEPTH]]

        return ndcg(data, ranked)


def ranking(data: Path) -> Iterator[Row]:
    with _searching(data / "cranfield.jsonl.gz") as ranked:
        ours = ndcg(data, ranked)
    peer = f"stock Whoosh {stock_whoosh(data):.3f}"
    yield Row("Cranfield, nDCG@10", f"{ours:.3f}", peer, "", f"≥ {_TARGET}", ours >= _TARGET)
    for manual, folder in MANUALS.items():
        if folder.exists():
            with _searching(folder) as ranked:
                ranks = page_ranks(manual, ranked).values()
            right = sum(rank <= _FIRST_PAGES for rank in ranks)
            yield Row(f"The {manual} manual, a right page in the first three", f"{right} of {len(ranks)}")


@contextmanager
def _searching(path: Path) -> Iterator[Callable[[str], list[str]]]:
    """Adds a path to a new collection, and gives a function from a query to the ids of its best hits."""
    with tempfile.TemporaryDirectory() as home, patch.dict("os.environ", ALPHACUT_HOME=home):
        alphacut(Path(home), "add", path)
        with closing(open_collection("default")) as collection:
            yield lambda text: [entry.id for entry in look_up(collection, text, _DEPTH).entries]


if __name__ == "__main__":
    main(ranking)
