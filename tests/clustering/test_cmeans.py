"""Fuzzy c-means and the index that chooses its number of groups."""

import numpy as np
import pytest
from skfuzzy import cmeans

from clustering.cmeans import CMeans, fuzzy_cmeans
from clustering.norms import unit
from clustering.validity import hubert_gamma
from clustering.vectors import principal_axes


def blobs(seed, size=120, width=4, count=3, apart=4):
    random = np.random.default_rng(seed)
    labels = np.arange(size) % count
    return random.normal(0, apart, (count, width))[labels] + random.normal(size=(size, width)), labels


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("entropy", [False, True])
def test_never_raises_its_objective(seed, entropy):
    points, _ = blobs(seed, apart=1)
    weights = np.random.default_rng(seed).random(len(points))
    fit, costs = CMeans(points[:4] + 0.1, 0.3 + seed / 10, entropy), []
    for _ in range(20):
        costs.append(fit.objective(points, weights))
        fit = fit.fitted(points, weights, steps=1)
    assert (np.diff(costs) <= 1e-9).all()
    assert costs[-1] < costs[0]


@pytest.mark.parametrize("m", [1.4, 2, 3])
def test_agrees_with_scikit_fuzzy_from_the_same_start(m):
    points, _ = blobs(0)
    start = CMeans(points[:3] + 0.5, m - 1)
    centroids, memberships, *_ = cmeans(points.T, 3, m, 0, 15, init=start.memberships(points).T)
    fit = start.fitted(points, np.ones(len(points)), steps=15, tolerance=0)
    assert fit.centroids == pytest.approx(centroids, abs=1e-6)
    assert fit.memberships(points) == pytest.approx(memberships.T, abs=1e-6)


def test_a_weight_counts_as_copies():
    points, _ = blobs(1)
    weights = np.random.default_rng(1).integers(1, 4, len(points))
    start = CMeans(points[:3] + 0.5, 1)
    copied = start.fitted(np.repeat(points, weights, axis=0), np.ones(weights.sum()))
    assert start.fitted(points, weights).centroids == pytest.approx(copied.centroids)


def test_a_new_point_between_two_centroids_is_in_both():
    memberships = CMeans(np.array([[0.0, 0], [2, 0], [50, 50]]), 0.4).memberships(np.array([[1.0, 0], [0, 0]]))
    assert memberships == pytest.approx(np.array([[0.5, 0.5, 0], [1, 0, 0]]), abs=1e-4)


@pytest.mark.parametrize("entropy", [False, True])
def test_does_not_collapse_in_many_dimensions(entropy):
    points = unit(np.random.default_rng(0).normal(size=(300, 200)).astype(np.float32))
    assert fuzzy_cmeans(points, 5, np.ones(300), entropy=entropy).memberships(points).max(axis=1).mean() > 0.5


@pytest.mark.parametrize("value", [0.0, 3.0])
def test_identical_points_make_one_group(value):
    points = np.full((6, 3), value)
    assert fuzzy_cmeans(points, 3, np.ones(6)).memberships(points).tolist() == [[1]] * 6


def test_hubert_gamma_prefers_the_true_groups():
    labels = np.arange(120) % 6
    rows = np.eye(3)[labels % 3]
    scores = hubert_gamma(
        rows, labels, np.array([[0, 1, 2, 0, 1, 2], [0, 0, 1, 0, 0, 1], range(6), [0, 0, 0, 1, 1, 1]])
    )
    assert scores.argmax() == 0
    assert scores[0] == pytest.approx(hubert_gamma(rows, labels % 3)[0])


@pytest.mark.parametrize("size", [6, 200])
def test_principal_axes_are_those_of_the_svd(size):
    points = np.random.default_rng(0).normal(size=(size, 30)) * 0.6 ** np.arange(30) + 5
    exact = np.linalg.svd(points - points.mean(axis=0))[2][:3]
    assert abs(exact @ principal_axes(points, 3)) == pytest.approx(np.eye(3), abs=0.02)
