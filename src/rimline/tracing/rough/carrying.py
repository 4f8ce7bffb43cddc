"""A key slice's shape, carried through its neighbours by the motion of the picture.

What moves is a relief: depth inside the shape, on a coarse grid of cells. Unlike an outline it can
part and join, and it remembers that a part which has just vanished was nearly there.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates
from scipy.spatial import KDTree

from rimline.appearance.sides import Floats, Sides
from rimline.appearance.view import View
from rimline.curves import Points, left_normals
from rimline.tracing.rough.band import Box, Rings, depth, evenly, zero_lines
from rimline.tracing.rough.motion import motion, warped
from rimline.tracing.rough.step import framed, on_frame

_DEEPEST = 16  # cells; depth counts no further, inside or outside
_MARGIN = _DEEPEST + 3
_MOST_CELLS = 400  # along a side; a larger object gets larger cells
_SMALL = 24  # view px; cells of 2 px would wear away a smaller object
_HABIT_WIDTH = 6.0  # cells over which a habit is averaged


def cell_for(rings: Rings) -> float:
    """The side of a cell, in view pixels."""
    span = float(np.ptp(np.concatenate(rings), axis=0).max())
    return 1.0 if span < _SMALL else max(2.0, span / _MOST_CELLS)


@dataclass(frozen=True)
class Relief:
    """Two planes over a box of cells: depth inside the object, and the user's habit.

    The habit is how many view pixels further out than the scorer the user draws the boundary.
    """

    cell: float
    box: Box
    planes: Floats

    @classmethod
    def of(cls, view: View, rings: Rings, scored: Rings, cell: float) -> Relief:
        """`rings` are the user's, and `scored` what the scorer makes of them."""
        small = [(ring + 0.5) / cell - 0.5 for ring in rings]
        box = Box.round(np.concatenate(small), _MARGIN)
        # The object goes on beyond the frame, so the frame is no boundary to be near to.
        last = np.subtract(view.size, 1)
        beyond = [(ring > last) * 1.0 - (ring < 0) for ring in rings]
        unframed = [ring + _DEEPEST * way for ring, way in zip(small, beyond, strict=True)]
        deep = depth(unframed, box, float(_DEEPEST))
        drawn = np.concatenate(rings)
        drawn = drawn[~on_frame(view, drawn)]
        return cls(cell, box, np.stack([deep, _habit(drawn, scored, box, cell)]))

    def over(self, box: Box, shifts: Floats | None = None) -> Relief:
        if shifts is None:
            shifts = np.zeros((2, box.rows, box.columns), np.float32)
        return Relief(self.cell, box, warped(self.planes, shifts, box.corner - self.box.corner))

    def moved(self, by: Points) -> Relief:
        left, top = np.round(self.box.corner + by).astype(int).tolist()
        return replace(self, box=self.box._replace(left=left, top=top))

    @property
    def inside(self) -> Points:
        """The cells that are."""
        return np.argwhere(self.planes[0] > 0)[:, ::-1] + self.box.corner

    def at(self, points: Points) -> tuple[Points, Points]:
        """Depth and habit, both in view pixels, at some points of the view."""
        cells = ((points + 0.5) / self.cell - 0.5 - self.box.corner).T[::-1]
        deep, habit = (map_coordinates(p, cells, order=1, mode="nearest") for p in self.planes)
        return deep * self.cell, habit

    def rings(self, view: View) -> list[Points]:
        deep = framed(self.planes[0].copy(), self.box, view.at_scale(view.scale * self.cell).size)
        lines = zero_lines(np.pad(deep, 1, constant_values=-1), self.box.grown(1))
        return [evenly((line[:-1] + 0.5) * self.cell - 0.5) for line in lines if len(line) > 4]


def blended(reliefs: Sequence[Relief], shares: Sequence[float]) -> Relief:
    box = Box.round(np.concatenate([relief.box.ends for relief in reliefs]))
    planes = np.average([relief.over(box).planes for relief in reliefs], axis=0, weights=shares)
    return Relief(reliefs[0].cell, box, planes.astype(np.float32))


class Carrier:
    """Takes a relief from slice to slice.

    It keeps where each cell came from, not the moved relief, which each move would blur further.
    """

    def __init__(self, relief: Relief, view: View, sides: Sides) -> None:
        self.relief = self._start = relief
        self._view, self._sides = view.at_scale(view.scale * relief.cell), sides
        self._shifts = np.zeros((2, relief.box.rows, relief.box.columns), np.float32)

    def to(self, view: View) -> Relief:
        view, inside, was = view.at_scale(self._view.scale), self.relief.inside, self.relief.box
        box = Box.round(inside, _MARGIN) if len(inside) else was
        back = motion(view, self._view, box, self._sides)
        self._shifts = back + warped(self._shifts, back, box.corner - was.corner)
        self.relief, self._view = self._start.over(box, self._shifts), view
        return self.relief


def _habit(drawn: Points, scored: Rings, box: Box, cell: float) -> Floats:
    sums = np.zeros((2, box.rows, box.columns), np.float32)
    if not (len(drawn) and scored):
        return np.zeros_like(sums[0], np.float32)
    found = np.concatenate(scored)
    normals = np.concatenate([left_normals(ring, closed=True) for ring in scored])
    nearest = KDTree(found).query(drawn)[1]
    outwards = ((found[nearest] - drawn) * normals[nearest]).sum(axis=1).clip(-4, 4)
    x, y = np.round((drawn + 0.5) / cell - 0.5 - box.corner).astype(int).T
    np.add.at(sums[0], (y, x), outwards)
    np.add.at(sums[1], (y, x), 1)
    total, count = gaussian_filter(sums, (0, _HABIT_WIDTH, _HABIT_WIDTH))
    vague = 0.1 * cell / _HABIT_WIDTH  # far from the boundary, the habit is the overall one
    return np.asarray((total + vague * np.median(outwards)) / (count + vague), np.float32)
