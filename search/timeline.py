"""Counts documents by day, month or year, for each group."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

Unit = Literal["day", "month", "year"]
_DTYPES: dict[Unit, str] = {"day": "datetime64[D]", "month": "datetime64[M]", "year": "datetime64[Y]"}
_STRAY_SHARE = 0.01  # of the documents, at each end
_MIN_FOR_STRAYS = 20


@dataclass(frozen=True)
class Timeline:
    unit: Unit
    periods: list[str]
    """Each period from the first to the last, as `date:` takes it: 2024-03-15, 2024-03 or 2024."""
    counts: np.ndarray
    """A row for each group and a last one for the documents in none, and a column for each period."""
    period_of: np.ndarray
    """Each document's index in `periods`, or -1 if it has no date or is a stray."""
    undated: int
    strays: int
    """How many documents lie so far before or after the others that they are left out, as with a wrong clock."""


def timeline(
    dates: Sequence[str], labels: np.ndarray, group_count: int, unit: Unit | None = None, max_periods: int = 60
) -> Timeline:
    """`dates` are YYYY-MM-DD or empty, and `labels` each document's group or -1.

    Without a unit, it is the finest that needs at most `max_periods`, or else years.
    """
    days = np.array([date or "NaT" for date in dates], _DTYPES["day"])
    dated = ~np.isnat(days)
    shown = dated & ~_are_strays(days, dated)
    period_of = np.full(len(days), -1)
    if not shown.any():
        return Timeline(unit or "day", [], np.zeros((group_count + 1, 0), int), period_of, len(days), 0)

    def periods_in(unit: Unit) -> np.ndarray:
        return np.arange(days[shown].min().astype(_DTYPES[unit]), days[shown].max().astype(_DTYPES[unit]) + 1)

    unit = unit or next((each for each in _DTYPES if len(periods_in(each)) <= max_periods), "year")
    periods = periods_in(unit)
    period_of[shown] = (days[shown].astype(_DTYPES[unit]) - periods[0]).astype(int)
    counts = np.zeros((group_count + 1, len(periods)), int)
    np.add.at(counts, (np.asarray(labels)[shown], period_of[shown]), 1)
    return Timeline(
        unit, periods.astype(str).tolist(), counts, period_of, int((~dated).sum()), int((dated ^ shown).sum())
    )


def _are_strays(days: np.ndarray, dated: np.ndarray) -> np.ndarray:
    """The outermost few, where they are further from the rest than the rest is long, and by over a year."""
    ordered = np.sort(days[dated])
    if not (few := int(np.ceil(len(ordered) * _STRAY_SHARE)) * (len(ordered) >= _MIN_FOR_STRAYS)):
        return np.zeros(len(days), bool)
    first, last = ordered[few], ordered[-1 - few]
    reach = max(last - first, np.timedelta64(366, "D"))
    return (days < first - reach) | (days > last + reach)
