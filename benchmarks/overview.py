"""Groups all the newsgroup posts beside scikit-learn, and then ten times as many, and a million."""

import json
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

from benchmarks.corpora import write_records
from benchmarks.grouping import as_documents, as_texts
from benchmarks.harness import ALPHACUT, Row, alphacut, duration, main, records, time_ratio, timed
from benchmarks.indexing import run


def pipeline(texts: list[str], found: list[int]) -> None:
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(texts)
    points = normalize(TruncatedSVD(100, random_state=0).fit_transform(vectors))
    found += MiniBatchKMeans(20, n_init=3, random_state=0).fit_predict(points).tolist()


def overview(data: Path, times: int) -> tuple[float, float, float, dict]:
    """The whole command's time and memory, its time once the overview is kept, and the JSON of the posts once."""
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder, "home")
        alphacut(home, "add", write_records(data, Path(folder, "posts.jsonl"), times))
        runs = []
        for _ in range(3):
            for cache in home.glob("**/cache"):
                shutil.rmtree(cache)
            runs.append(run(ALPHACUT, "search", home=home))
        report = json.loads(alphacut(home, "search", "--json")) if times == 1 else {}
        return *sorted(runs)[1], run(ALPHACUT, "search", home=home)[0], report


def measure(data: Path) -> Iterator[Row]:
    posts = records(data / "newsgroups.jsonl.gz")
    truth, texts = [post["labels"][0] for post in posts], as_texts(as_documents(posts))
    found: list[int] = []
    theirs = timed(lambda: pipeline(texts, found))
    seconds, _, kept, report = overview(data, 1)
    members = sorted(
        (m["membership"], m["id"], n) for n, group in enumerate(report["groups"]) for m in group["members"]
    )
    labels = {name: number for _, name, number in members}
    ours = adjusted_rand_score(truth, [labels.get(post["id"], -1 - number) for number, post in enumerate(posts)])
    peer = adjusted_rand_score(truth, found)
    work, groups = f"Overview, {len(posts):,} posts", f"{len(report['groups'])} groups"
    yield Row(work, f"ARI {ours:.2f}", f"scikit-learn, told 20 groups: {peer:.2f}", groups, "higher", ours > peer)
    yield time_ratio(f"{work}, whole process", seconds, "scikit-learn, loaded", theirs, 0.5)
    yield Row("A kept overview, whole process", duration(kept))

    for times, at_most in (10, 3), (54, 10):
        large, peak, kept, _ = overview(data, times)
        work = f"Overview, {times * len(posts):,} posts"
        yield time_ratio(work, large, "the posts once", seconds, at_most)
        yield Row(f"{work}: memory", f"{peak / 1e6:.0f} MB", target="< 2 GB", met=peak < 2e9)
        yield Row(f"{work}, kept", duration(kept))


if __name__ == "__main__":
    main(measure)
