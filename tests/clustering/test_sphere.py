"""Sammon's mapping on the sphere, and placement from memberships."""

import numpy as np
import pytest

from clustering.norms import unit
from clustering.placement import place
from clustering.sammon import angles_for, sammon, stress
from clustering.vectors import indicator


@pytest.mark.parametrize("seed", range(5))
def test_recovers_points_that_lie_on_a_sphere(seed):
    points = unit(np.random.default_rng(seed).normal(size=(40, 3)))
    distances = np.arccos(np.clip(points @ points.T, -1, 1))
    assert stress(distances, sammon(angles_for(distances))) < 0.002


def test_lowers_the_stress_of_its_start():
    points = np.random.default_rng(0).normal(size=(60, 8))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    before, after = (stress(distances, sammon(angles_for(distances), steps)) for steps in (0, 30))
    assert after < 0.85 * before


@pytest.mark.parametrize("size", [1, 2, 5])
def test_identical_points_get_unit_vectors(size):
    assert np.linalg.norm(sammon(angles_for(np.zeros((size, size)))), axis=1) == pytest.approx(1, abs=1e-5)


def test_points_spread_round_their_group_and_a_shared_one_lies_between():
    labels = np.arange(300) % 3
    points = np.eye(3)[labels] * 5 + np.random.default_rng(0).normal(size=(300, 3))
    memberships = indicator(labels, 3)
    memberships[0] = 0.5, 0.5, 0
    positions = place(points, memberships)
    centres = unit(memberships.T @ positions)
    assert ((positions @ centres.T).argmax(axis=1) == labels)[1:].all()
    assert len(np.unique(positions.round(1), axis=0)) > 200
    assert min(positions[0] @ centres[:2].T) > positions[0] @ centres[2]
