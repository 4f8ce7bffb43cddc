"""The costs of steps, computed one tile at a time."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Pixel = tuple[int, int]
Box = tuple[int, int, int, int]  # left, top, right, bottom; the last two are excluded
Costs = NDArray[np.float32]
_Item = TypeVar("_Item", bound=np.generic)


class Field:
    """`field[y, x, k]` is the cost of leaving `(x, y)` in direction `k`; infinity blocks the step.

    `fill(left, top)` gives one `(size, size, 8)` tile. It is called once, when a search first needs
    that tile, so several searches can share a field. One tile has its corner at `origin`. Tiles may
    overhang `bounds`, but paths stay inside.
    """

    def __init__(
        self, bounds: Box, fill: Callable[[int, int], Costs], *, size: int, origin: Pixel = (0, 0)
    ) -> None:
        left, top, right, bottom = self.bounds = bounds
        self.size = size
        self.corner = left - (left - origin[0]) % size, top - (top - origin[1]) % size
        self.grid = -((self.corner[1] - bottom) // size), -((self.corner[0] - right) // size)
        # One row a pixel, tile after tile in the order in which they were filled.
        self.values: Costs = np.empty((0, 8), np.float32)
        self._fill = fill
        self._starts: dict[int, int] = {}

    @classmethod
    def of(cls, costs: NDArray[np.floating], *, origin: Pixel = (0, 0)) -> Field:
        """A whole `(rows, columns, 8)` array as one tile, with its first pixel at `origin`."""
        rows, columns, depth = costs.shape
        size = max(rows, columns)
        tile = np.zeros((size, size, depth), np.float32)
        tile[:rows, :columns] = costs
        bounds = (*origin, origin[0] + columns, origin[1] + rows)
        return cls(bounds, lambda left, top: tile, size=size, origin=origin)

    def tile_corner(self, tile: int) -> Pixel:
        """The first pixel of a tile. Tiles are numbered row by row."""
        row, column = divmod(tile, self.grid[1])
        return self.corner[0] + column * self.size, self.corner[1] + row * self.size

    def load(self, tile: int) -> int:
        """The row of `values` at which a tile starts. Fills the tile if it is new."""
        if tile not in self._starts:
            area = self.size**2
            costs = self._fill(*self.tile_corner(tile))
            if costs.min() < 0:
                raise ValueError("a step cannot have a negative cost")
            start = len(self._starts) * area
            if not start:
                self.values = np.empty((4 * area, costs.shape[-1]), np.float32)
            self.values = with_room(self.values, start + area)
            self.values[start : start + area] = costs.reshape(area, -1)
            self._starts[tile] = start
        return self._starts[tile]


def with_room(array: NDArray[_Item], length: int) -> NDArray[_Item]:
    """The array, or a longer copy of it with at least `length` rows."""
    if len(array) >= length:
        return array
    longer = np.empty((max(length, 2 * len(array)), *array.shape[1:]), array.dtype)
    longer[: len(array)] = array
    return longer
