"""Values in a band along some rings, kept in tiles, and the rings on which they change sign.

Every ring here has points about 1 px apart, and the inside on its left.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from contourpy import contour_generator
from numba import njit

from rimline.appearance.sides import Floats
from rimline.curves import Points, looped, resample
from rimline.outline import Outline, mask_of

Rings = Sequence[Points]

_LARGEST_TILE = 320  # px


class Box(NamedTuple):
    left: int
    top: int
    columns: int
    rows: int

    @classmethod
    def round(cls, points: Points, margin: float = 0.0) -> Box:
        first = np.floor(points.min(axis=0) - margin).astype(int)
        stop = np.ceil(points.max(axis=0) + margin).astype(int) + 1
        return cls(*first.tolist(), *(stop - first).tolist())

    @property
    def ends(self) -> Points:
        """The first pixel and the last."""
        return np.array([self.corner, np.add(self.corner, (self.columns - 1, self.rows - 1))])

    @property
    def corner(self) -> Points:
        return np.array([self.left, self.top], np.float64)

    def grown(self, margin: int) -> Box:
        left, top, columns, rows = self
        return Box(left - margin, top - margin, columns + 2 * margin, rows + 2 * margin)

    def holds(self, points: Points) -> np.ndarray:
        offsets = points - self.corner
        return np.asarray(((offsets >= 0) & (offsets < (self.columns, self.rows))).all(axis=1))


def evenly(ring: Points) -> Points:
    even = resample(looped(ring))[:-1]
    return even if len(even) > 4 else ring  # fewer points would not enclose what it does


def depth(rings: Rings, box: Box, reach: float) -> Floats:
    """How far each pixel of a box is inside the rings, or outside if negative, up to `reach`."""
    moved = [ring - box.corner for ring in rings]
    squares = np.full((box.rows, box.columns), reach**2, np.float32)
    for ring in moved:
        _lower_to_squared_distances(ring, reach, squares)
    distances = np.sqrt(squares)
    return np.where(mask_of(map(Outline, moved), squares.shape), distances, -distances)


def zero_rings(values: Callable[[Box], Floats], near: Rings, reach: float) -> list[Points]:
    """The borders of where `values` are positive, which must lie within `reach` of `near`."""
    tiles = {box: values(box) for box in _tiles(np.concatenate(near), reach + 2)}
    pieces: list[shapely.LineString] = []
    for box, tile in tiles.items():
        # A tile borrows its neighbours' first row and column, so that their pieces meet exactly.
        wider = np.pad(tile, (0, 1), mode="edge")
        for down, right in ((0, 1), (1, 0), (1, 1)):
            step = box._replace(left=box.left + right * box.columns, top=box.top + down * box.rows)
            if step in tiles:
                edge = wider[down * box.rows :, right * box.columns :][: box.rows, : box.columns]
                edge[:] = tiles[step][: edge.shape[0], : edge.shape[1]]
        pieces += map(shapely.LineString, zero_lines(wider, box))
    joined = shapely.get_parts(shapely.line_merge(shapely.MultiLineString(pieces), directed=True))
    return [shapely.get_coordinates(line)[:-1] for line in joined if line.is_closed]


def zero_lines(values: Floats, box: Box) -> list[Points]:
    """Where a box's values change sign. A line that closes repeats its first point."""
    signed = np.where(np.abs(values) < 1e-4, -1e-4, values)  # or lines would meet in pixels
    lines = contour_generator(z=signed, line_type="Separate").lines(0)
    # Rounded, so that two tiles give the very same point where a line passes between them.
    return [np.round(np.asarray(line)[::-1] + box.corner, 7) for line in lines]


def _tiles(points: Points, reach: float) -> list[Box]:
    """Boxes of one size that cover all within `reach` of the points."""
    first, extent = np.reshape(Box.round(points, reach), (2, 2))
    size = np.ceil(extent / np.ceil(extent / _LARGEST_TILE)).astype(int)
    corners = np.concatenate([points + way for way in product((-reach, reach), repeat=2)])
    x, y = ((corners - first) // size).astype(int).T
    places = np.divmod(np.unique(x * extent[1] + y), extent[1])
    return [Box(*(first + size * place).tolist(), *size.tolist()) for place in np.transpose(places)]


@njit(cache=True, nogil=True, fastmath=True)
def _lower_to_squared_distances(ring: Points, reach: float, out: Floats) -> None:
    rows, columns = out.shape
    for px, py in ring:
        first, stop = max(0, int(px - reach)), min(columns, int(px + reach) + 2)
        if first >= stop:
            continue
        start = np.float32(first - px)
        for y in range(max(0, int(py - reach)), min(rows, int(py + reach) + 2)):
            rise, row = np.float32((y - py) ** 2), out[y, first:stop]
            for x in range(len(row)):
                row[x] = min(row[x], (start + np.float32(x)) ** 2 + rise)
