"""A curve on an image, and the way from curves to masks and back."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rimline.curves import Points, distances_along, looped
from rimline.errors import RimlineError

Kind = Literal["traced", "straight", "freehand"]
Mask = NDArray[np.bool_]

_FARTHEST = 1e9  # px; keeps every coordinate exact as an integer pixel index


class Outline:
    """An immutable polyline of sub-pixel `(x, y)` points, closed unless said otherwise.

    A closed outline does not repeat its first point. `anchors` are the rising indices of the
    points that the user clicked, and `kinds[i]` says how the stretch that leaves anchor `i` was
    made. An outline that came from a mask has no anchors. `confidence`, where a tracer gave
    one, runs from 0 to 1 for each point.

    >>> square = Outline([(0.5, 0.5), (2.5, 0.5), (2.5, 2.5), (0.5, 2.5)])
    >>> square.area, square.length, int(square.mask((4, 4)).sum())
    (4.0, 8.0, 4)
    """

    def __init__(
        self,
        points: ArrayLike,
        *,
        closed: bool = True,
        anchors: Iterable[int] = (),
        kinds: Iterable[Kind] | None = None,
        confidence: ArrayLike | None = None,
    ) -> None:
        self.points: Points = _frozen(points)
        if self.points.ndim != 2 or self.points.shape[1] != 2 or not len(self.points):
            raise RimlineError("an outline needs one or more (x, y) points")
        if not (np.abs(self.points) < _FARTHEST).all():
            raise RimlineError("an outline's points must be finite, and within 1e9 px of the image")
        self.closed = bool(closed)
        self.anchors = tuple(map(int, anchors))
        if (np.diff([-1, *self.anchors, len(self.points)]) <= 0).any():
            raise RimlineError("an outline's anchors must be rising indices of its points")
        stretches = max(0, len(self.anchors) - (not closed))
        traced: tuple[Kind, ...] = ("traced",)
        self.kinds = traced * stretches if kinds is None else tuple(kinds)
        if len(self.kinds) != stretches or any(k not in get_args(Kind) for k in self.kinds):
            raise RimlineError("each stretch needs a kind: traced, straight or freehand")
        self.confidence = None if confidence is None else _frozen(confidence)
        if self.confidence is not None and self.confidence.shape != (len(self.points),):
            raise RimlineError("an outline's confidence needs one value for each point")

    def __repr__(self) -> str:
        shape = "closed" if self.closed else "open"
        return f"<Outline: {shape}, {len(self.points)} points, {len(self.anchors)} anchors>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Outline) and self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> tuple[object, ...]:
        return self.points.tobytes(), self.closed, self.anchors, self.kinds

    @property
    def clicks(self) -> Points:
        """The anchors' positions."""
        return self.points[list(self.anchors)]

    @property
    def polyline(self) -> Points:
        """The points as drawn: a closed outline's first point comes again at the end."""
        return looped(self.points) if self.closed else self.points

    @property
    def length(self) -> float:
        """In pixels, once round if closed."""
        return float(distances_along(self.polyline)[-1])

    @property
    def area(self) -> float:
        """In square pixels, by the even-odd rule. An open outline has none."""
        if not self.closed or len(self.points) < 3:
            return 0.0
        import shapely

        return float(shapely.make_valid(shapely.Polygon(self.points)).area)

    def mask(self, shape: Sequence[int]) -> Mask:
        """The pixels of a `(rows, columns)` image whose centres are inside."""
        return mask_of([self], shape)


def mask_of(outlines: Iterable[Outline], shape: Sequence[int]) -> Mask:
    """Combine closed outlines by the even-odd rule, which gives holes and islands.

    A centre that lies exactly on a border belongs to the object to its right or below it, so
    two objects that share a border leave no gap and do not overlap.
    """
    mask = np.zeros(tuple(shape[:2]), bool)
    for outline in outlines:
        window, inside = mask_window(outline, shape)
        mask[window] ^= inside
    return mask


def mask_window(outline: Outline, shape: Sequence[int]) -> tuple[tuple[slice, slice], Mask]:
    """An outline's mask within its bounding box, and that box: cheap on a huge image."""
    size = np.array([shape[1], shape[0]])
    left, top = np.clip(np.ceil(outline.points.min(axis=0)), 0, size).astype(int)
    right, bottom = np.clip(np.ceil(outline.points.max(axis=0)), 0, size).astype(int)
    flips = np.zeros((bottom - top, right - left + 1), np.uint8)
    if outline.closed:
        rows, x = _row_crossings(outline.polyline, top, bottom)
        np.bitwise_xor.at(
            flips, (rows - top, np.clip(np.ceil(x), left, right).astype(int) - left), 1
        )
    inside = np.bitwise_xor.accumulate(flips[:, :-1], axis=1).view(bool)
    return (slice(top, bottom), slice(left, right)), inside


def outlines_of(mask: ArrayLike) -> list[Outline]:
    """Every border of a mask, holes and islands included; `mask_of` gives the mask back exactly."""
    from skimage.measure import find_contours

    inside = np.asarray(mask, bool)
    if inside.ndim != 2:
        raise RimlineError(f"a mask has two axes, not {inside.ndim}")
    rows, columns = np.flatnonzero(inside.any(axis=1)), np.flatnonzero(inside.any(axis=0))
    if not len(rows):
        return []
    box = np.pad(inside[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1], 1)
    corner = np.array([columns[0], rows[0]]) - 1
    return [Outline(ring[:-1, ::-1] + corner) for ring in find_contours(box, 0.5)]


def _row_crossings(ring: Points, top: int, bottom: int) -> tuple[NDArray[np.intp], Points]:
    """The row and the x of every place where the ring crosses a row of pixel centres."""
    # Each edge is taken downwards, so a shared border rounds alike for both of its owners.
    falls = (ring[:-1, 1] < ring[1:, 1])[:, None]
    upper, lower = np.where(falls, ring[:-1], ring[1:]), np.where(falls, ring[1:], ring[:-1])
    first, stop = (np.clip(np.ceil(end[:, 1]), top, bottom).astype(int) for end in (upper, lower))
    counts = stop - first
    edge = np.repeat(np.arange(len(counts)), counts)
    rows = np.arange(len(edge)) + (first - (np.cumsum(counts) - counts))[edge]
    run, rise = (lower - upper)[edge].T
    return rows, upper[edge, 0] + (rows - upper[edge, 1]) * run / rise


def _frozen(values: ArrayLike) -> NDArray[np.float64]:
    array = np.array(values, np.float64, order="C")
    array.flags.writeable = False
    return array
