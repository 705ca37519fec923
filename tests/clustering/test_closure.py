"""The max-min closure, its cuts and its cores, against the paper's own loop and example."""

from itertools import pairwise

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from clustering.closure import close, runs
from clustering.cores import alpha_steps, find_cores
from clustering.relations import minkowski_relation, neighbourhoods

GUPTA = np.array([(0, 0), (1, 1), (2, 2), (3, 1), (4, 0), (5, 2)], float)


def papers_closure(relation):
    """R ∪ (R∘R) until nothing changes."""
    while True:
        wider = np.maximum(relation, np.minimum(relation[:, :, None], relation[None]).max(axis=1))
        if (wider == relation).all():
            return relation
        relation = wider


def random_relation(seed):
    random = np.random.default_rng(seed)
    size = random.integers(1, 40)
    relation = (random.random((size, size)) ** random.choice([1, 30])).round(random.integers(1, 4))  # with ties
    relation = np.triu(relation, 1)
    return relation + relation.T + np.eye(size)


@pytest.mark.parametrize("seed", range(40))
def test_equals_the_papers_loop(seed):
    relation = random_relation(seed)
    closure, expected = close(relation), papers_closure(relation)
    for place, point in enumerate(closure.order):
        assert closure.levels_from(place).tolist() == expected[point, closure.order].tolist()
    assert closure.levels.tolist() == np.unique(expected).tolist()
    for alpha in closure.levels:
        classes = closure.cut(alpha)
        assert ((classes[:, None] == classes) == (expected >= alpha)).all()


@pytest.mark.parametrize("seed", range(40))
def test_cores_are_the_large_classes_and_only_ever_split(seed):
    closure = close(random_relation(seed))
    size = len(closure.order)
    min_size = min(size, 1 + seed % 4)
    cores = find_cores(closure, min_size, np.zeros(size, bool))
    assert (cores.members.sum(axis=0) >= min_size).all()
    cuts = [runs(cores.joins, alpha) for alpha in alpha_steps(cores.joins)]
    for coarse, fine in pairwise(cuts):
        assert fine.max() > coarse.max()
        assert len(set(zip(fine, coarse, strict=True))) == fine.max() + 1
    for alpha in closure.levels:
        classes, groups = closure.cut(alpha), runs(cores.joins, alpha)
        large = np.flatnonzero(np.bincount(classes) >= min_size)
        reached = [set(groups[cores.reach[classes == label].any(axis=0)]) for label in large]
        assert all(len(own) == 1 for own in reached)
        assert len(set().union(*reached)) == len(large)


@pytest.mark.parametrize(
    ("points", "q", "delta", "levels"),
    [
        (GUPTA, 2, None, [0.585, 0.737, 1]),
        (GUPTA, 1, 29**-0.5, [0.443, 0.629, 1]),
        (GUPTA, 1, None, [0.571, 0.714, 1]),
    ],
)
def test_guptas_example(points, q, delta, levels):
    closure = close(minkowski_relation(points, q, delta))
    assert closure.levels.round(3).tolist() == levels
    assert [closure.cut(alpha).tolist() for alpha in closure.levels[:2]] == [[0] * 6, [0] * 5 + [1]]
    assert sorted(closure.cut(1)) == list(range(6))


def test_guptas_second_points():
    points = np.vstack([GUPTA[:1], [1, 3], GUPTA[2:]])
    assert close(minkowski_relation(points)).levels.round(3).tolist() == [0.475, 0.585, 0.737, 1]


@pytest.mark.parametrize("q", [0.5, 1, 2, 3, 50, np.inf])
def test_sparse_rows_give_scipys_distances(q):
    rows = sparse.random_array((20, 30), density=0.2, rng=np.random.default_rng(1), format="csr")
    distances = cdist(rows.toarray(), rows.toarray(), "minkowski", p=q)
    assert minkowski_relation(rows, q) == pytest.approx(1 - distances / distances.max(), abs=1e-4)


@pytest.mark.parametrize("size", [1, 2, 30, 600])
def test_the_neighbour_relation_is_a_compatibility_relation(size):
    points = np.random.default_rng(size).random((size, 5), np.float32)
    points[0] = 0
    relation = neighbourhoods(points @ points.T, 10).relation()
    assert (relation == relation.T).all()
    assert (relation.diagonal() == 1).all()
    assert 0 <= relation.min() <= relation.max() <= 1
    assert not relation[0, 1:].any()


@pytest.mark.parametrize("seed", range(5))
def test_an_expanded_closure_relates_items_as_their_points_are(seed):
    chance = np.random.default_rng(seed)
    closure = close(minkowski_relation(chance.random((12, 2))))
    point_of = chance.permutation(np.append(np.arange(12), chance.integers(12, size=20)))
    for alpha in closure.levels:
        assert (closure.expanded(point_of).cut(alpha) == closure.cut(alpha)[point_of]).all()
