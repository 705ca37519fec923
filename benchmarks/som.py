"""The self-organising map beside MiniSom, at the same or a lower quantisation error."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from minisom import MiniSom
from sklearn.datasets import load_digits, load_iris
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale
from threadpoolctl import threadpool_limits

from benchmarks.harness import Row, main, median_time, records, speed_ratio
from clustering.som import train
from search.files import results_of_files

_STEPS = (250, 500, 1000, 2000, 4000, 8000, 16000, 32000)
_RADII = (0.5, 1.0, 2.0)


def measure(data: Path) -> Iterator[Row]:
    posts = [post["text"] for post in records(data / "newsgroups.jsonl.gz")[:2000]]
    terms = TfidfVectorizer(stop_words="english", sublinear_tf=True, min_df=2).fit_transform(posts)
    inputs = {
        "iris": (scale(load_iris().data), 4),
        "ionosphere": (scale(results_of_files(data / "ionosphere.csv").features.values), 5),
        "abalone": (scale(results_of_files(data / "abalone.csv").features.values), 8),
        "digits": (load_digits().data, 10),
        "posts": (normalize(TruncatedSVD(50, random_state=0).fit_transform(terms)), 6),
    }
    with threadpool_limits(1):
        for name, (points, side) in inputs.items():
            ours = _error(points, train(points, side, side).codebook)
            steps, radius, theirs = _peer_setting(points, side, ours)
            yield speed_ratio(
                f"SOM {side}×{side}, {name}, {len(points):,} points, error {ours:.3f}",
                median_time(partial(train, points, side, side)),
                f"MiniSom ({steps:,} steps, σ = {radius:g}, error {theirs:.3f})",
                median_time(partial(_peer, points, side, steps, radius), runs=3),
                5,
            )


def _peer(points: np.ndarray, side: int, steps: int, radius: float) -> np.ndarray:
    peer = MiniSom(side, side, points.shape[1], sigma=radius, random_seed=0)
    peer.pca_weights_init(points)
    peer.train(points, steps, random_order=True)
    return peer.get_weights().reshape(side * side, -1)


def _peer_setting(points: np.ndarray, side: int, target: float) -> tuple[int, float, float]:
    """The fewest steps at which MiniSom comes within 1% of our error, or else its setting that comes nearest."""
    tried = []
    for steps, radius in product(_STEPS, _RADII):
        tried.append((steps, radius, _error(points, _peer(points, side, steps, radius))))
        if tried[-1][2] <= 1.01 * target:
            break
    return min(tried, key=lambda setting: setting[2])


def _error(points: np.ndarray, codebook: np.ndarray) -> float:
    return float(np.linalg.norm(points[:, None] - codebook, axis=2).min(axis=1).mean())


if __name__ == "__main__":
    main(measure)
