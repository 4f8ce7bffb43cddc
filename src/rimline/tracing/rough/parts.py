"""The pieces and holes of a shape, and which of them another shape lacks."""

from __future__ import annotations

import shapely

from rimline.curves import Points
from rimline.outline import Outline
from rimline.polygons import Shape, even_odd, polygons_in, rings_of
from rimline.tracing.rough.band import Rings, evenly


def shape_within(rings: Rings) -> Shape:
    return even_odd(map(Outline, rings))


def rings_round(shape: Shape) -> list[Points]:
    return [evenly(ring[::-1]) for ring in rings_of(shape)]


def holes_in(shape: Shape) -> list[Shape]:
    """Each with whatever islands lie in it."""
    return [shapely.Polygon(ring) for piece in polygons_in(shape) for ring in piece.interiors]


def parts_missing(shape: Shape, other: Shape) -> list[Shape]:
    """The shape's pieces that lie wholly outside the other, and its holes wholly inside it."""
    shapely.prepare(other)
    pieces = [piece for piece in polygons_in(shape) if not other.intersects(piece)]
    return pieces + [hole - shape for hole in holes_in(shape) if other.contains(hole - shape)]


def toggled(shape: Shape, parts: list[Shape]) -> Shape:
    """With the parts that lie outside it added, and those inside it cut out."""
    return shape ^ shapely.union_all(parts) if parts else shape


def a_point_in(part: Shape) -> Points:
    """As one row of `(x, y)`."""
    return Outline(part.point_on_surface().coords).points
