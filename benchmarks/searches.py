"""Scores the groups of searches in labelled collections, with and without what the whole collection knows."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.grouping import grouped
from benchmarks.harness import Row, alphacut, main, records
from repository.catalog import open_collection
from repository.collection import Collection
from search.exploration import Exploration, explore
from search.options import DEFAULT_LIMIT, Options
from search.query.lookup import look_up

_TARGET = 0.45


def measure(data: Path) -> Iterator[Row]:
    means = []
    for name, about in json.loads((data / "collections/queries.json").read_text()).items():
        given = records(data / "collections" / f"{name}.jsonl.gz")
        truth = {row["id"]: row["labels"][0] for row in given}
        with tempfile.TemporaryDirectory() as folder, patch.dict("os.environ", ALPHACUT_HOME=folder):
            path = Path(folder, "documents.jsonl")
            path.write_text("\n".join(json.dumps({key: row[key] for key in ("id", "title", "text")}) for row in given))
            alphacut(Path(folder), "add", path)
            with closing(open_collection("default")) as collection:
                means.append(np.mean([_scores(collection, query, truth) for query in about["queries"]], axis=0))
        yield _row(name, *means[-1])
    yield _row("mean", *np.mean(means, axis=0), has_target=True)


def _scores(collection: Collection, query: str, truth: dict[str, str]) -> tuple[float, float]:
    """The ARI of a search's groups, and of those that its matches fall into apart from their collection."""
    results = look_up(collection, query, DEFAULT_LIMIT)
    wanted = [truth[entry.id] for entry in results.entries]
    inside = explore(results, Options(), collection=collection)
    return _ari(inside, wanted), _ari(grouped(collection.documents(results.keys), query), wanted)


def _ari(exploration: Exploration, truth: list[str]) -> float:
    """Each outlier stands alone."""
    labels = exploration.labels
    return adjusted_rand_score(truth, np.where(labels < 0, -1 - np.arange(len(labels)), labels))


def _row(name: str, ari: float, alone: float, has_target: bool = False) -> Row:
    target = (f"≥ {_TARGET}", bool(ari >= _TARGET)) if has_target else ("", None)
    return Row(f"Searches, {name}", f"ARI {ari:.3f}", f"the matches alone: {alone:.3f}", "", *target)


if __name__ == "__main__":
    main(measure)
