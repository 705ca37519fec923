"""Counts by period."""

import random

import numpy as np
import pytest

from search.timeline import timeline


@pytest.mark.parametrize(
    ("last", "unit", "periods"),
    [("2024-03-01", "day", 3), ("2024-12-01", "month", 11), ("2031-01-01", "year", 8), ("2124-01-01", "year", 101)],
)
def test_the_finest_unit_that_fits(last, unit, periods):
    found = timeline(["2024-02-28", last, ""], np.array([0, -1, 0]), 1)
    assert (found.unit, len(found.periods), found.undated) == (unit, periods, 1)
    assert (found.counts[0, 0], found.counts[1, -1], found.counts.sum()) == (1, 1, 2)


def test_a_wrong_clock_does_not_squeeze_the_rest():
    dates = [f"2024-03-{day:02}" for day in range(1, 31)]
    found = timeline([*dates, "1970-01-01"], np.zeros(31, int), 1)
    assert (found.periods, found.strays) == (dates, 1)


def test_no_dates():
    assert timeline(["", ""], np.zeros(2, int), 1).periods == timeline([], np.zeros(0, int), 0).periods == []


def test_every_document_is_counted_once_in_its_own_period():
    chance = random.Random(0)
    for _ in range(50):
        dates = [str(np.datetime64("1969-06-01") + chance.randrange(10 ** chance.randint(1, 4))) for _ in range(40)]
        found = timeline(dates, np.array([chance.randint(-1, 2) for _ in dates]), 3)
        assert found.counts.sum() + found.strays == len(dates)
        assert all(
            at < 0 or date.startswith(found.periods[at]) for date, at in zip(dates, found.period_of, strict=True)
        )
