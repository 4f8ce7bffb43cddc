"""The scorer's verdict on one boundary, searched and read lazily, a tile at a time."""

from __future__ import annotations

from math import ceil, floor
from typing import NamedTuple

import numpy as np

from rimline.appearance.scale import spanning
from rimline.appearance.scorer import GRAIN, Clues, chance_of
from rimline.appearance.sides import Floats
from rimline.curves import Points, Values, resample
from rimline.search import Box, Field, Pixel, Search
from rimline.tracing.learned.maps import Maps, surprise

# View px: a tile's side, and the context round it that the scorer sees.
_WIDE, _NARROW, _GLANCE_HALO = (128, 16), (96, 8), 4


class Trace(NamedTuple):
    """A path moved onto the boundary, and the chance that the boundary is there."""

    points: Points
    chances: Values


class Evidence:
    """Positions are in view pixels. Travel keeps the clues' left side on the left."""

    def __init__(
        self, clues: Clues, low: Points, high: Points, origin: Points, size: int, halo: int
    ) -> None:
        """Covers the image from `low` to `high`. One tile has its corner at `origin`."""
        self.clues = clues
        columns, rows = clues.view.size
        left, top = min(max(floor(low[0]), 0), columns - 1), min(max(floor(low[1]), 0), rows - 1)
        bounds = left, top, min(ceil(high[0]), columns), min(ceil(high[1]), rows)
        self._maps = Maps(clues, halo)
        corner = floor(origin[0]), floor(origin[1])
        self._field = Field(bounds, self._maps.fill, size=size, origin=corner)
        self._maps.cover(self._field)

    @classmethod
    def near(cls, clues: Clues, centre: Points, reach: int) -> Evidence:
        """Once a path has taught the sides, the scorer needs less context."""
        size, halo = _NARROW if len(clues.path) else _WIDE
        return cls(clues, centre - reach, centre + reach, centre - size // 2, size, halo)

    @classmethod
    def round(cls, clues: Clues, points: Points, margin: int) -> Evidence:
        """Tiles are laid so that the fewest cover the points."""
        low, high = points.min(axis=0), points.max(axis=0)
        size, halo = _WIDE
        origin = (low + high - np.ceil((high - low + 16) / size) * size) / 2
        return cls(clues, low - margin, high + margin, origin, size, halo)

    @classmethod
    def glance(cls, clues: Clues, centre: Points, size: int) -> Evidence:
        """One small tile, for a quick second look."""
        low = np.round(centre - size / 2)
        return cls(clues, low, low + size, low, size, _GLANCE_HALO)

    def pixel(self, point: Points) -> Pixel:
        """The nearest pixel that a search can reach."""
        left, top, right, bottom = self._field.bounds
        x, y = round(float(point[0])), round(float(point[1]))
        return min(max(x, left), right - 1), min(max(y, top), bottom - 1)

    def search(self, source: Points, *, backwards: bool = False) -> Search:
        return Search(self._field, self.pixel(source), backwards=backwards)

    def path(self, search: Search, target: Points) -> Points:
        path = search.path_to(self.pixel(target))
        assert path is not None  # no step is ever blocked
        return path

    def read(self, path: Points) -> Trace:
        return Trace(*self._maps.read(path, self._field.load))

    def with_detours(self, path: Points) -> Points:
        return self._maps.with_detours(path, self._field.load)

    def prices(self, path: Points) -> Values:
        """About what a search would pay at each point of a path, 1 px apart."""
        return np.asarray(surprise(self.read(path).chances), np.float64)

    def price(self, path: Points) -> float:
        return float(self.prices(resample(path)).sum())


def inside_chances(clues: Clues, box: Box) -> Floats:
    """The chance that each image pixel of a box is inside. A large box is scored coarsely."""
    left, top, right, bottom = box
    if right <= left or bottom <= top:
        return np.empty((max(0, bottom - top), max(0, right - left)), np.float32)
    clues = clues.at_scale(spanning(clues.view, 1e9, max(right - left, bottom - top), 512).scale)
    x, y = (
        np.round(clues.view.from_image(np.arange(*ends, 1.0))).astype(int)
        for ends in ((left, right), (top, bottom))
    )
    columns, rows = (int(np.ptp(axis)) // GRAIN * GRAIN + 3 * GRAIN for axis in (x, y))
    scores = clues.score(x[0] - GRAIN, y[0] - GRAIN, columns, rows)
    odds = scores.on_left[np.ix_(y - y[0] + GRAIN, x - x[0] + GRAIN)]
    return chance_of(odds if clues.left_is_inside or scores.left_is_inside.mean() > 0 else -odds)
