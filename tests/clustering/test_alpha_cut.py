"""The α-cut method on arrays: nested cuts, the choice of α, and outliers."""

from itertools import pairwise

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from clustering.alpha_cut import alpha_for, build_hierarchy, choose_alpha, min_core_size
from clustering.memberships import listed, merged
from clustering.norms import unit
from clustering.relations import closeness, neighbourhoods
from clustering.validity import hubert_gamma


def blobs(sizes, seed=0):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = 8 * np.eye(24)[truth] + np.random.default_rng(seed).normal(size=(len(truth), 24))
    return neighbourhoods(closeness(points.astype(np.float32), 10), 10), truth


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("sizes", [(20, 20), (60, 25, 15), (30,) * 9])
def test_chooses_the_cut_at_the_blobs(sizes, seed):
    walks, truth = blobs(sizes, seed)
    hierarchy, labels, _ = build_hierarchy(walks.relation(), walks.far, walks.isolated)
    cut = hierarchy.cut(choose_alpha(hierarchy, labels, walks.far, max_groups=16))
    assert adjusted_rand_score(truth, cut[labels]) == 1


def test_keeps_to_the_most_groups_and_finds_a_number_asked_for():
    walks, _ = blobs((30,) * 9)
    hierarchy, labels, _ = build_hierarchy(walks.relation(), walks.far, walks.isolated)
    counts = [hierarchy.cut(alpha)[-1] + 1 for alpha in hierarchy.alphas]
    assert hierarchy.cut(choose_alpha(hierarchy, labels, walks.far, counts[1]))[-1] + 1 == counts[1]
    assert hierarchy.cut(alpha_for(hierarchy, 9))[-1] + 1 == 9


@pytest.mark.parametrize("seed", range(10))
def test_cuts_nest_and_never_part_a_large_class(seed):
    profiles = unit(np.random.default_rng(seed).random((80, 6)) ** 4)
    hierarchy, labels, _ = build_hierarchy(np.clip(profiles @ profiles.T, 0, 1), profiles, np.zeros(80, bool))
    groups = [hierarchy.cut(alpha)[labels] for alpha in hierarchy.alphas]
    for coarse, fine in pairwise(groups):
        assert len(set(zip(coarse, fine, strict=True))) == len(set(fine)) > len(set(coarse))
    for alpha, own in zip(hierarchy.alphas, groups, strict=True):
        classes = hierarchy.closure.cut(alpha)
        for large in np.flatnonzero(np.bincount(classes) >= min_core_size(80)):
            assert len(set(own[classes == large])) == 1


def test_outliers_and_unrelated_points_get_no_label():
    profiles = np.eye(4, dtype=np.float32)[[0] * 8 + [1] * 8 + [2, 3]]
    outliers = np.arange(18) == 17
    _, labels, in_core = build_hierarchy(profiles @ profiles.T, profiles, outliers)
    assert labels.tolist() == [0] * 8 + [1] * 8 + [-1, -1]
    assert in_core.tolist() == [True] * 16 + [False] * 2


@pytest.mark.parametrize("count", [1, 2, 30])
def test_identical_points_are_one_group(count):
    profiles = np.ones((count, 1), np.float32)
    hierarchy, labels, _ = build_hierarchy(np.ones((count, count)), profiles, np.zeros(count, bool))
    assert hierarchy.cut(choose_alpha(hierarchy, labels, profiles, 16))[labels].tolist() == [0] * count


def test_gamma_is_the_correlation_over_pairs():
    chance = np.random.default_rng(0)
    rows, labels = chance.normal(size=(40, 5)), chance.integers(4, size=40)
    merges = np.array([[0, 1, 2, 3], [0, 0, 1, 1], [0, 1, 1, 1]])
    pairs = np.triu_indices(40, 1)
    correlations = [
        np.corrcoef((rows @ rows.T)[pairs], (own[:, None] == own)[pairs])[0, 1] for own in merges[:, labels]
    ]
    np.testing.assert_allclose(hubert_gamma(rows, labels, merges), correlations, rtol=1e-3)


def test_a_point_is_strongest_in_its_own_group_and_a_bridge_only_if_strong_in_another():
    memberships = np.array([[0.1, 0.1, 0.8, 0, 0], [0.2] * 5, *[[1, 0, 0, 0, 0]] * 8], np.float32)
    found = merged(memberships, np.array([0, 4, *[0] * 7, -1]), np.arange(5))
    assert found[:2].argmax(axis=1).tolist() == [0, 4]
    assert (listed(found) > 0).sum(axis=1).tolist() == [2, 1, *[1] * 7, 0]
