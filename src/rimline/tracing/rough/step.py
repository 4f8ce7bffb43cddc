"""The one step: from rough rings and a learnt appearance to the true boundary nearby."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial

import numpy as np
import shapely
from scipy.ndimage import gaussian_filter

from rimline.appearance.scale import natural_view
from rimline.appearance.scorer import GRAIN, Clues
from rimline.appearance.sides import Floats, Sides
from rimline.appearance.strips import Image
from rimline.appearance.view import View
from rimline.curves import Points, left_normals, signed_area
from rimline.outline import Outline
from rimline.polygons import Shape, even_odd, polygons_in
from rimline.tracing.door import rounded
from rimline.tracing.rough.band import Box, Rings, depth, zero_rings
from rimline.tracing.rough.parts import (
    a_point_in,
    holes_in,
    parts_missing,
    rings_round,
    shape_within,
    toggled,
)

REACH = 20.0  # view pixels that a boundary can move in one step
_CONTEXT = 8  # px that the scorer sees round a tile
_CALM_WIDTH, _CALM_SLOPE = 2.0, 1.0  # px, and log odds a pixel
_LEAST_SPAN = 32  # view px; a coarser view would lose the object
_SPECK, _SLIVER = 6.0, 0.25  # square px: the least that is found, and the least that is kept
# Log odds for each pixel from the rough rings, and more for one at full reach. They decide
# where nothing shows.
_PULL, _FAR_PULL = 0.1, 0.2


def views_of(image: Image, outlines: Sequence[Outline]) -> list[View]:
    """One view; or for a blurry image, one to find the boundary and a finer one to place it."""
    points = max(outlines, key=lambda outline: outline.length).points
    points = np.clip(points, 0, np.array(image.shape[1::-1]) - 1)
    views = [natural_view(image, points[len(points) * n // 3]) for n in range(3)]
    middling = sorted(views, key=lambda view: view.scale)[1]
    span = np.ptp(points, axis=0).max()
    coarse = max(1, min(middling.scale, span // _LEAST_SPAN))
    return [middling.at_scale(scale) for scale in dict.fromkeys([coarse, max(1, coarse // 2)])]


def enclosed(image: Image, outlines: Iterable[Outline]) -> Shape:
    return even_odd(outlines) & shapely.box(-0.5, -0.5, image.shape[1] - 0.5, image.shape[0] - 0.5)


def rings_in(view: View, outlines: Iterable[Outline]) -> list[Points]:
    """What outlines enclose of the image, as rings in the view's pixels."""
    return rings_round(shapely.transform(enclosed(view.image, outlines), view.from_image))


def on_image(view: View, ring: Points) -> Points:
    """A ring's points as an outline holds them."""
    last = np.array(view.image.shape[1::-1]) - 0.5
    on_far_frame = ring > np.array(view.size) - 0.501  # a coarse view's may fall short of it
    return rounded(np.where(on_far_frame, last, view.within_frame(view.to_image(ring))))


def on_frame(view: View, points: Points) -> np.ndarray:
    """Which points are a boundary only because the image ends there."""
    return np.asarray(((points < 0) | (points > np.subtract(view.size, 1))).any(axis=1))


def learn_sides(view: View, rings: Rings, box: Box | None = None) -> Sides:
    """Inside and outside as they look beside the rings: within a box, if the rings come there."""
    rings = [ring for ring in rings if box and box.holds(ring).any()] or rings
    path = np.concatenate(rings)
    normals = np.concatenate([left_normals(ring, 4, closed=True) for ring in rings])
    if box and (near := box.holds(path)).any():
        path, normals = path[near], normals[near]
    return Sides.beside(view, path, normals, ~on_frame(view, path) + 1e-6, near=4.0)


def step(
    view: View,
    rough: Rings,
    sides: Callable[[Box], Sides],
    is_sure: Callable[[Points], bool] = lambda place: True,
) -> list[Points]:
    """The true boundary near rough rings. `sides` gives the appearance to go by in a tile.

    No piece or hole comes out of nowhere. One that the scorer does not see stays as it was, if
    `is_sure` says so of a point in it.
    """
    before = shape_within(rough)
    after = _scored(view, before, sides)
    lost = [part for part in parts_missing(before, after) if is_sure(a_point_in(part))]
    rings = rings_round(toggled(after, lost + parts_missing(after, before)))
    return [ring for ring in rings if abs(signed_area(ring)) > _SLIVER]


def _scored(view: View, shape: Shape, sides: Callable[[Box], Sides]) -> Shape:
    """The scorer knows one solid object at a time, so each piece is scored alone.

    So is each hole, with the sides swapped.
    """
    found = []
    for piece in polygons_in(shape):
        solid = _solid(view, rings_round(shapely.Polygon(piece.exterior)), sides)
        for hole in holes_in(piece):
            solid -= _solid(view, rings_round(hole), partial(_swapped, sides))
        found.append(solid)
    return shapely.union_all(found)


def _swapped(sides: Callable[[Box], Sides], box: Box) -> Sides:
    return Sides.of_samples(*sides(box).samples[::-1])


def _solid(view: View, rough: Rings, sides: Callable[[Box], Sides]) -> Shape:
    def values(box: Box) -> Floats:
        left, top, columns, rows = box.grown(_CONTEXT)
        clues = Clues(view, sides(box), rough=tuple(rough), left_is_inside=True)
        scores = clues.score(left, top, columns + -columns % GRAIN, rows + -rows % GRAIN)
        odds = _calmed(scores.on_left)[_CONTEXT:, _CONTEXT:][: box.rows, : box.columns]
        odds *= view.window(*box)[3]  # without data there is no evidence
        deep = depth(rough, box, REACH)
        pull = deep * (_PULL + _FAR_PULL * (deep / REACH) ** 2)
        return framed(np.where(np.abs(deep) < REACH, odds + pull, deep), box, view.size)

    rings = [r for r in zero_rings(values, rough, REACH) if abs(signed_area(r)) > _SPECK]
    return shape_within(rings)


def _calmed(odds: Floats) -> Floats:
    """Smoothed where they change slowly, for there the least noise makes a boundary ragged."""
    smooth = gaussian_filter(odds, _CALM_WIDTH, truncate=2.5)
    down, across = np.gradient(odds)
    steepness = gaussian_filter(down**2 + across**2, 1, truncate=2) ** 2
    return np.asarray(smooth + (odds - smooth) * steepness / (steepness + _CALM_SLOPE**4))


def framed(values: Floats, box: Box, size: Sequence[int]) -> Floats:
    """Nothing beyond the image is inside, and a boundary runs exactly along its frame."""
    for lines, first, count in ((values.T, box.left, size[0]), (values, box.top, size[1])):
        places = first + np.arange(len(lines))
        within = np.clip(places, 0, count - 1)
        beyond = within != places
        lines[beyond] = -np.abs(lines[np.clip(within[beyond] - first, 0, len(lines) - 1)])
    return values
