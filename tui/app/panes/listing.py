"""Orders a node's documents for the list, with near-duplicates, or whole conversations, folded into one row."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np

from tui.app.state.view import View


@dataclass(frozen=True)
class Listing:
    documents: np.ndarray
    """The one in each row."""
    folded: np.ndarray
    """For each row, how many others it stands for, or -1 for one of those while they are unfolded."""


def families(view: View, by_thread: bool) -> np.ndarray:
    """For each document, a number that it shares with those that fold into one row with it."""
    if not view.exploration.groups:
        return np.arange(len(view.results))
    return view.threads if by_thread else view.exploration.originals


def listing(view: View, family_of: np.ndarray, unfolded: Collection[int]) -> Listing:
    members = view.sorted_members()
    family = family_of[members]
    _, firsts, kinds, counts = np.unique(family, return_index=True, return_inverse=True, return_counts=True)
    is_first = firsts[kinds] == np.arange(len(members))
    shown = np.flatnonzero(is_first | np.isin(family, list(unfolded)))
    shown = shown[np.argsort(firsts[kinds[shown]], kind="stable")]
    return Listing(members[shown], np.where(is_first, counts[kinds] - 1, -1)[shown])
