"""Times text to groups, query to groups and fuzzy c-means, beside scikit-learn and scikit-fuzzy."""

import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from benchmarks.corpora import write_records
from benchmarks.harness import Row, alphacut, main, median_time, records, speed_ratio, time_ratio
from clustering.cmeans import CMeans
from repository.catalog import open_collection
from repository.documents import Document
from search.exploration import Exploration, explore
from search.options import Options, Similarity
from search.query.lookup import look_up
from search.query.parser import loose
from search.query.result_set import results_of_documents

QUERIES = ("power", "question", "state")


def baseline(texts: Sequence[str]) -> np.ndarray:
    """TF-IDF, LSA and k-means: the usual recipe, which stands in for Carrot2."""
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(texts)
    points = normalize(TruncatedSVD(20, random_state=0).fit_transform(vectors))
    return KMeans(8, n_init=3, random_state=0).fit_predict(points)


def as_documents(rows: Sequence[dict]) -> list[Document]:
    return [Document(row["id"], row["title"], row["text"]) for row in rows]


def as_texts(documents: Sequence[Document]) -> list[str]:
    return [f"{document.title}\n{document.text}" for document in documents]


def grouped(documents: Sequence[Document], query: str = "", **options: object) -> Exploration:
    return explore(results_of_documents(documents, query, loose(query)), Options(**options))


def text_to_groups(data: Path) -> Iterator[Row]:
    lists = [
        (as_documents(each["documents"]), each["query"]) for each in records(data / "result-lists/ambient.jsonl.gz")
    ]
    ours = np.median([median_time(partial(grouped, *each)) for each in lists])
    theirs = np.median([median_time(partial(baseline, as_texts(documents))) for documents, _ in lists])
    yield time_ratio("Text to groups, 100 snippets", ours, "baseline", theirs, 2)

    posts = as_documents(records(data / "newsgroups.jsonl.gz"))
    for count, at_most in (1000, 1.25), (5000, 1.25):
        ours, theirs = (
            median_time(partial(grouped, posts[:count])),
            median_time(partial(baseline, as_texts(posts[:count]))),
        )
        yield time_ratio(f"Text to groups, {count:,} posts", ours, "baseline", theirs, at_most)
    tracemalloc.start()
    grouped(posts[:5000])
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Row("Memory allocated for 5,000 posts", f"{peak:.0f} MB", target="< 600 MB", met=peak < 600)

    ours = median_time(partial(grouped, posts[:500], similarity=Similarity.WORDNET))
    yield time_ratio("WordNet, 500 posts", ours, "lexical", median_time(partial(grouped, posts[:500])), 3)


def query_to_groups(data: Path) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", ALPHACUT_HOME=folder):
        home = Path(folder)
        write_records(data, home / "posts.jsonl", 1)
        alphacut(home, "add", home / "posts.jsonl")
        with closing(open_collection("default")) as collection:
            ours = theirs = 0.0
            for query in QUERIES:
                results = look_up(collection, query, 1000)
                assert len(results) == 1000
                ours += median_time(
                    lambda query=query: explore(look_up(collection, query, 1000), Options(), collection=collection)
                )
                theirs += median_time(
                    partial(baseline, as_texts(collection.documents([entry.key for entry in results.entries])))
                )
        yield time_ratio("Query to groups, 1,000 matches", ours / len(QUERIES), "baseline", theirs / len(QUERIES), 0.7)

        wall = partial(median_time, clock=time.perf_counter)
        ours = np.mean([wall(partial(alphacut, home, "search", query, "--json")) for query in QUERIES])
        theirs = wall(partial(subprocess.run, [sys.executable, "-c", "import sklearn.cluster"], check=True))
        yield time_ratio("`search --json`, whole process", ours, "`import sklearn.cluster`", theirs, 1)


def cmeans() -> Iterator[Row]:
    from skfuzzy import cmeans as their_cmeans

    random = np.random.default_rng(0)
    for size, width, count in (500, 8, 4), (5000, 20, 10):
        centres = random.normal(0, 2, (count, width))
        points = (centres[random.integers(count, size=size)] + random.normal(size=(size, width))).astype(np.float32)
        start = CMeans(points[:count] + 0.1, softness=0.4)
        ours = median_time(partial(start.fitted, points, np.ones(size, np.float32), steps=50, tolerance=0))
        theirs = median_time(partial(their_cmeans, points.T, count, 1.4, 0, 50, init=start.memberships(points).T))
        yield speed_ratio(f"Fuzzy c-means, {size:,} × {width}, c = {count}, 50 steps", ours, "scikit-fuzzy", theirs, 3)


def measure(data: Path) -> Iterator[Row]:
    with threadpool_limits(1):
        yield from text_to_groups(data)
        yield from query_to_groups(data)
        yield from cmeans()


if __name__ == "__main__":
    main(measure)
