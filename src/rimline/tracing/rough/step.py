"""The one step: from rough rings and a learnt appearance to the true boundary nearby."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
import shapely

from rimline.appearance.scorer import GRAIN, Clues
from rimline.appearance.sides import Floats, Sides
from rimline.appearance.view import View
from rimline.curves import Points, left_normals, signed_area
from rimline.outline import Outline
from rimline.polygons import even_odd
from rimline.tracing.door import rounded
from rimline.tracing.rough.band import Box, Rings, depth, evenly, rings_round, zero_rings

REACH = 20.0  # view pixels that a boundary can move in one step
_CONTEXT = 8  # px that the scorer sees round a tile
_SPECK = 6.0  # square px


def rings_in(view: View, outlines: Iterable[Outline]) -> list[Points]:
    """What outlines enclose of the image, as rings in the view's pixels."""
    rows, columns = view.image.shape[:2]
    shape = even_odd(outlines) & shapely.box(-0.5, -0.5, columns - 0.5, rows - 0.5)
    return rings_round(shapely.transform(shape, view.from_image))


def outlines_from(view: View, rings: Rings) -> list[Outline]:
    limits = np.array(view.image.shape[1::-1]) - 0.5
    return [Outline(rounded(np.clip(view.to_image(ring), -0.5, limits))) for ring in rings]


def learn_sides(view: View, rings: Rings, box: Box) -> Sides:
    """Inside and outside as they look beside the rings, within a box if the rings come there."""
    path = np.concatenate(rings)
    normals = np.concatenate([left_normals(ring, 4, closed=True) for ring in rings])
    if (near := box.holds(path)).any():
        path, normals = path[near], normals[near]
    has_outside = Box(0, 0, *view.size).holds(path - 2 * normals)
    return Sides.beside(view, path, normals, has_outside + 1e-6, near=4.0)


def log_odds(view: View, sides: Sides, rough: Rings, box: Box) -> Floats:
    """For each pixel of a box, that it is inside."""
    left, top, columns, rows = box.grown(_CONTEXT)
    clues = Clues(view, sides, rough=tuple(rough), left_is_inside=True)
    scores = clues.score(left, top, columns + -columns % GRAIN, rows + -rows % GRAIN)
    return scores.on_left[_CONTEXT:, _CONTEXT:][: box.rows, : box.columns]


def step(view: View, rough: Rings) -> list[Points]:
    def values(box: Box) -> Floats:
        deep = depth(rough, box, REACH)
        odds = log_odds(view, learn_sides(view, rough, box), rough, box)
        return _framed(np.where(np.abs(deep) < REACH, odds, deep), box, view.size)

    rings = zero_rings(values, rough, REACH)
    return [evenly(ring) for ring in rings if abs(signed_area(ring)) > _SPECK]


def _framed(values: Floats, box: Box, size: Sequence[int]) -> Floats:
    """Nothing beyond the image is inside, and a boundary runs exactly along its frame."""
    x, y = box.left + np.arange(box.columns), box.top + np.arange(box.rows)
    for axis, places, count in ((1, x, size[0]), (0, y, size[1])):
        within = np.clip(places, 0, count - 1)
        beyond = np.flatnonzero(within != places)
        mirrored = np.clip(within[beyond] - places[0], 0, len(places) - 1)
        lines = values.swapaxes(0, axis)
        lines[beyond] = -np.abs(lines[mirrored])
    return values
