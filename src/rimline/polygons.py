"""Outlines as shapely polygons, and the keyholes by which some formats spell a hole."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
import shapely

from rimline.curves import Points, looped
from rimline.outline import Outline

Shape = Any  # a shapely geometry; shapely ships no type hints

_shapes: WeakKeyDictionary[Outline, Shape] = WeakKeyDictionary()


def shape_of(outline: Outline) -> Shape:
    """What the outline encloses, as a valid geometry. It is empty for an open outline."""
    shape = _shapes.get(outline)
    if shape is None:
        encloses = outline.closed and len(outline.points) >= 3
        shape = shapely.Polygon(outline.points if encloses else None)
        if not shape.is_valid:
            shape = shapely.MultiPolygon(polygons_in(shapely.make_valid(shape)))
        _shapes[outline] = shape
    return shape


def even_odd(outlines: Iterable[Outline]) -> Shape:
    """The area that an odd number of the outlines enclose."""
    shapes = [shape_of(outline) for outline in outlines] or [shapely.Polygon()]
    while len(shapes) > 1:  # in pairs, so that no one shape is worked over for every other
        pairs = len(shapes) // 2
        merged = shapely.symmetric_difference(shapes[:pairs], shapes[pairs : 2 * pairs])
        shapes = [*merged, *shapes[2 * pairs :]]
    return shapes[0]


def polygons_in(shape: Shape) -> list[Shape]:
    parts = shapely.get_parts(shapely.get_parts(shape))
    return [part for part in parts if part.geom_type == "Polygon" and not part.is_empty]


def rings_by_polygon(shape: Shape) -> list[list[Points]]:
    """Each polygon's outer ring and then its holes, which run the other way round."""
    return [
        [shapely.get_coordinates(ring)[:-1] for ring in shapely.get_rings(polygon)]
        for polygon in map(shapely.orient_polygons, polygons_in(shape))
    ]


def rings_of(shape: Shape) -> list[Points]:
    return [ring for rings in rings_by_polygon(shape) for ring in rings]


def united(parts: list[list[Outline]]) -> list[Outline]:
    """The outlines of everything that any of the parts covers."""
    if len(parts) == 1:
        return parts[0]
    return list(map(Outline, rings_of(shapely.union_all(list(map(even_odd, parts))))))


def keyholed(rings: list[Points]) -> Points:
    """An outer ring and its holes as one ring, which reaches each hole by a slit of no width."""
    merged, *holes = rings
    # Taking the holes from the left, with slits that run left, keeps slits out of later holes.
    for hole in sorted(holes, key=lambda hole: hole[:, 0].min()):
        hole = np.roll(hole, -hole[:, 0].argmin(), axis=0)
        offsets = merged - hole[0]
        nearest = np.where(offsets[:, 0] <= 0, np.hypot(*offsets.T), np.inf).argmin()
        merged = np.concatenate([merged[: nearest + 1], looped(hole), merged[nearest:]])
    return merged


def loops_of(ring: Points) -> list[Outline]:
    """Cut a ring wherever it comes back to a point, which undoes keyholes and keeps its mask."""
    path: dict[tuple[float, ...], int] = {}  # the points since the last cut, and their places
    loops = []
    for point in map(tuple, looped(ring).tolist()):
        if point in path:
            loop = [path.popitem()[0] for _ in range(len(path) - path[point])]
            if len(loop) >= 3:
                loops.append(Outline(loop[::-1]))
        path[point] = len(path)
    return loops[::-1]
