"""The batch self-organising map: a grid of prototypes in which neighbouring cells hold similar points."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from clustering.vectors import nearest_of

_EPOCHS = 24
_LAST_RADIUS = 0.35  # in cells: a neighbour still pulls, with a sixtieth of the cell's own weight
_REVIVAL_EPOCHS = (15, 18)  # late enough for the map to be ordered, and early enough for it to settle again


@dataclass(frozen=True)
class Map:
    """Cell i stands in column i % columns and row i // columns."""

    columns: int
    rows: int
    codebook: np.ndarray
    """Each cell's prototype, (cells, d)."""

    def best_cells(self, points: np.ndarray) -> np.ndarray:
        """The index of the nearest cell to each point."""
        centre = self.codebook.mean(axis=0)
        return nearest_of((points - centre).astype(np.float32), (self.codebook - centre).astype(np.float32))

    def positions(self) -> np.ndarray:
        """Each cell's column and row, (cells, 2)."""
        return _grid(self.columns, self.rows)


def train(points: np.ndarray, columns: int, rows: int) -> Map:
    """Fits a map to points, (n, d)."""
    if columns < 1 or rows < 1:
        raise ValueError(f"a map needs at least one column and one row, not {columns} × {rows}")
    cells = columns * rows
    if not points.size:
        return Map(columns, rows, np.zeros((cells, points.shape[1])))
    centre = points.mean(axis=0)
    centred = (points - centre).astype(np.float32)  # centred first: single precision would lose a large offset
    ones, starts = np.ones(len(points), np.float32), np.arange(len(points) + 1)

    grid = _grid(columns, rows)
    apart = ((grid[:, None] - grid) ** 2).sum(axis=2)
    codebook = _on_principal_plane(centred, grid)
    for epoch, radius in enumerate(np.geomspace(max(columns, rows, 2) / 3, _LAST_RADIUS, _EPOCHS)):
        if epoch in _REVIVAL_EPOCHS:
            _revive_empty_cells(codebook, centred, apart)
        best = nearest_of(centred, codebook)
        sums = sparse.csc_array((ones, best, starts), shape=(cells, len(points))) @ centred
        pull = np.exp(np.maximum(apart / (-2 * radius**2), -200))  # the floor keeps far cells from 0 / 0
        codebook = (pull @ sums / (pull @ np.bincount(best, minlength=cells))[:, None]).astype(np.float32)
    return Map(columns, rows, codebook + centre)


def _grid(columns: int, rows: int) -> np.ndarray:
    return np.column_stack(np.divmod(np.arange(columns * rows), columns)[::-1])


def _on_principal_plane(centred: np.ndarray, grid: np.ndarray) -> np.ndarray:
    """The grid laid on the two principal axes, its longer side on the first, so that it starts ordered."""
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(centred.T, bias=True)))
    spreads, axes = np.sqrt(np.maximum(variances[::-1][:2], 0)), axes[:, ::-1][:, :2]
    sides = grid.max(axis=0)
    places = ((2 * grid - sides) / np.maximum(sides, 1))[:, np.argsort(-sides, kind="stable")]
    return (places[:, : axes.shape[1]] * spreads @ axes.T).astype(np.float32)


def _revive_empty_cells(codebook: np.ndarray, points: np.ndarray, apart: np.ndarray) -> None:
    """Moves each prototype that has no point onto the point that the cells near it on the grid fit worst.

    A cell in the gap between two clusters is nearest to nothing, while its neighbour may be left with two clusters.
    """
    best = nearest_of(points, codebook)
    errors = ((points - codebook[best]) ** 2).sum(axis=1)
    for cell in np.flatnonzero(np.bincount(best, minlength=len(codebook)) == 0):
        worst = (errors / np.sqrt(apart[cell, best])).argmax()
        codebook[cell], errors[worst] = points[worst], -1
