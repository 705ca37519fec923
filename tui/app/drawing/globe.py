"""The sphere's geometry: how it is turned, where its points fall on the screen, and where labels fit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

MAX_ZOOM = 16
_TURN = np.linspace(0, 2 * np.pi, 49)
_MERIDIANS = [
    np.column_stack((np.cos(_TURN) * math.sin(at), np.sin(_TURN), np.cos(_TURN) * math.cos(at)))
    for at in np.arange(3) * np.pi / 3
]
_EQUATOR = np.column_stack((np.sin(_TURN), np.zeros(len(_TURN)), np.cos(_TURN)))
_NUDGES = sorted(
    ((x, y) for x in (0, -0.6, 0.6) for y in range(-3, 4)), key=lambda at: abs(at[1] + 0.6) + 2 * abs(at[0])
)


@dataclass(frozen=True)
class Camera:
    """Looks at the point with this longitude and latitude, in radians, with north up."""

    longitude: float = 0.3
    latitude: float = 0.3
    zoom: float = 1

    def facing(self, point: np.ndarray) -> "Camera":
        x, y, z = map(float, point)
        turn = math.remainder(math.atan2(x, z) - self.longitude, math.tau)  # the short way round
        return replace(self, longitude=self.longitude + turn, latitude=math.atan2(y, math.hypot(x, z)))

    def turned(self, east: float, north: float) -> "Camera":
        latitude = min(max(self.latitude + north / self.zoom, -math.pi / 2), math.pi / 2)
        return replace(self, longitude=self.longitude + east / self.zoom, latitude=latitude)

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, zoom=min(max(self.zoom * factor, 1), MAX_ZOOM))

    def towards(self, other: "Camera", share: float) -> "Camera":
        own, goal = np.array([*vars(self).values()]), np.array([*vars(other).values()])
        return other if abs(goal - own).max() < 0.03 / other.zoom else Camera(*(own + share * (goal - own)).tolist())

    def radius(self, width: int, height: int) -> float:
        """In columns. A row is about twice as tall as a column is wide."""
        return max(1, min(width / 2, height) - 0.3) * self.zoom

    def project(self, points: np.ndarray, width: int, height: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each point's column and row, with fractions, and its depth: positive on the near side."""
        sin, cos = math.sin(self.longitude), math.cos(self.longitude)
        rise, run = math.sin(self.latitude), math.cos(self.latitude)
        axes = np.array([[cos, 0, -sin], [-rise * sin, run, -rise * cos], [run * sin, rise, run * cos]])
        right, up, depth = axes @ points.T
        radius = self.radius(width, height)
        return width / 2 + radius * right, height / 2 - radius * up / 2, depth

    def outline(self, width: int, height: int) -> tuple[np.ndarray, np.ndarray]:
        radius = self.radius(width, height)
        return width / 2 + radius * np.cos(_TURN), height / 2 + radius * np.sin(_TURN) / 2

    def graticule(self, width: int, height: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """The near half of the equator and of each meridian."""
        for circle in (*_MERIDIANS, _EQUATOR):
            x, y, depth = self.project(circle[:-1], width, height)
            order = np.roll(np.arange(len(x)), -int(depth.argmin()))
            near = order[depth[order] > -0.06]
            yield x[near], y[near]


class Labels:
    """Finds each label a free place near its point, in the order in which they are offered."""

    def __init__(self, width: int, height: int) -> None:
        self._taken = np.zeros((height, width), bool)

    def reserve(self, column: int, row: int, length: int) -> None:
        self._taken[row, max(0, column - 1) : column + length + 1] = True

    def place(self, x: float, y: float, length: int) -> tuple[int, int] | None:
        height, width = self._taken.shape
        for across, down in _NUDGES if 0 <= x < width and 0 <= y < height and length <= width else ():
            column, row = min(max(round(x + (across - 0.5) * length), 0), width - length), int(y) + down
            if 0 <= row < height and not self._taken[row, column : column + length].any():
                self.reserve(column, row, length)
                return column, row
        return None
