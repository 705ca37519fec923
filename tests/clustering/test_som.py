"""The batch self-organising map."""

import numpy as np
import pytest

from clustering.som import train


def blobs():
    chance = np.random.default_rng(0)
    labels = np.repeat(np.arange(4), 30)
    return 10 * chance.normal(size=(4, 6))[labels] + chance.normal(size=(120, 6)), labels


@pytest.mark.parametrize("offset", [0, 1e9])
def test_no_cell_mixes_distant_blobs(offset):
    points, labels = blobs()
    cells = train(points + offset, 4, 3).best_cells(points + offset)
    assert len(set(zip(cells, labels, strict=True))) == len(set(cells)) >= 4


def test_a_points_two_nearest_cells_are_neighbours():
    points = np.random.default_rng(0).random((5000, 2)) * [3, 2]
    found = train(points, 6, 4)
    nearest = np.linalg.norm(points[:, None] - found.codebook, axis=2).argsort(axis=1)
    assert (found.best_cells(points) == nearest[:, 0]).mean() > 0.999
    steps = np.abs(found.positions()[nearest[:, 0]] - found.positions()[nearest[:, 1]]).max(axis=1)
    assert (steps == 1).mean() > 0.99
    assert found.positions()[7].tolist() == [1, 1]


def test_order_does_not_matter():
    points, _ = blobs()
    shuffled = np.random.default_rng(1).permutation(points)
    np.testing.assert_allclose(train(points, 2, 2).codebook, train(shuffled, 2, 2).codebook, atol=1e-3)


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("grid", [(3, 1), (2, 2), (3, 2)])
def test_as_many_cells_as_equidistant_blobs_get_one_each(seed, grid):
    labels = np.repeat(np.arange(grid[0] * grid[1]), 30)
    points = np.eye(8)[labels] + np.random.default_rng(seed).normal(0, 0.05, (len(labels), 8))
    cells = train(points, *grid).best_cells(points)
    assert len(set(zip(cells, labels, strict=True))) == len(set(cells)) == grid[0] * grid[1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("shape", [(0, 3), (1, 3), (6, 3), (6, 1), (6, 0)])
@pytest.mark.parametrize("grid", [(1, 1), (1, 5), (20, 20)])
def test_no_one_or_identical_points(shape, grid):
    points = np.ones(shape)
    found = train(points, *grid)
    assert found.codebook.shape == (grid[0] * grid[1], shape[1])
    assert np.isfinite(found.codebook).all()
    np.testing.assert_allclose(found.codebook[found.best_cells(points)], points)
