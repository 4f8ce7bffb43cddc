"""Change a finished outline by its anchors. Only the stretches that an edit touches change.

Each stretch keeps its kind: a traced one is traced again, learning from the rest of the outline, a
straight one stays straight, and a freehand one is bent so that it keeps its shape.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from rimline.appearance.scale import natural_view
from rimline.appearance.strips import Image
from rimline.curves import Point, Points, distances_along
from rimline.errors import RimlineError
from rimline.outline import Kind, Outline
from rimline.tracing.door import checked_image, checked_point, rounded
from rimline.tracing.guide import Marks
from rimline.tracing.learned.mending import mended
from rimline.tracing.learned.ring import Ring
from rimline.tracing.stretches import Stretch, joined, stretches_of
from rimline.tracing.wire import DEFAULT_CRITERION, GUIDES


def move_anchor(image: ArrayLike, outline: Outline, index: int, point: ArrayLike) -> Outline:
    """The outline with anchor number `index` at a new place."""
    pixels = checked_image(image)
    place = checked_point(pixels, point)
    stretches, before, after = _stretches_at(outline, index)
    if not stretches:
        return Outline([place], closed=False, anchors=[0])
    return _moved(pixels, stretches, before, after, place, outline.closed)


def add_anchor(image: ArrayLike, outline: Outline, point: ArrayLike) -> Outline:
    """The outline with a new anchor at a point, in the stretch that passes nearest to it."""
    pixels = checked_image(image)
    place = checked_point(pixels, point)
    stretches = stretches_of(outline)
    if not stretches or (outline.clicks == place).all(axis=1).any():
        return outline
    nearest = [_nearest_edge(stretch.points, place) for stretch in stretches]
    index = min(range(len(nearest)), key=lambda i: nearest[i][0])
    _, edge, foot = nearest[index]
    old = stretches[index]
    stretches[index : index + 1] = (
        Stretch.by_hand(np.vstack([old.points[: edge + 1], foot]), old.kind),
        Stretch.by_hand(np.vstack([foot, old.points[edge + 1 :]]), old.kind),
    )
    return _moved(pixels, stretches, index, index + 1, place, outline.closed)


def delete_anchor(image: ArrayLike, outline: Outline, index: int) -> Outline:
    """The outline without anchor number `index`. An open outline's end takes its stretch along."""
    pixels = checked_image(image)
    stretches, before, after = _stretches_at(outline, index)
    all_straight = all(stretch.kind == "straight" for stretch in stretches)
    if len(stretches) <= (1 if not outline.closed else 3 if all_straight else 2):
        raise RimlineError("too few anchors would be left; delete the outline instead")
    if before is None or after is None:
        return joined(stretches[1:] if before is None else stretches[:-1], closed=False)

    points = np.vstack([stretches[before].points, stretches[after].points])
    kinds = {stretches[before].kind, stretches[after].kind}
    if "freehand" in kinds:  # what was drawn by hand cannot be made again, so it stays
        stretches[before] = Stretch.by_hand(points, "freehand")
    else:
        kind: Kind = "traced" if "traced" in kinds else "straight"
        stretches[before] = Stretch.by_hand(points[[0, -1]], kind)
    del stretches[after]
    return _retraced(pixels, stretches, [before - (after < before)], outline.closed)


def mend(image: ArrayLike, outline: Outline, point: ArrayLike) -> Outline:
    """The outline through a click on the true boundary, with the stretch round it traced anew.

    Any closed outline will do, such as a mask's. Beyond the mended part it stays as it was.
    """
    pixels = checked_image(image)
    place = np.array(checked_point(pixels, point))
    if not outline.closed:
        return add_anchor(pixels, outline, place)
    if (outline.clicks == place).all(axis=1).any():
        return outline
    if not outline.anchors:  # a ring needs a first anchor, which must be out of the mend's way
        farthest = np.hypot(*(outline.points - place).T).argmax()
        outline = Outline(np.roll(outline.points, -farthest, axis=0))
    return mended(Ring.of(natural_view(pixels, place), outline, place, Marks()), place)


def _stretches_at(outline: Outline, index: int) -> tuple[list[Stretch], int | None, int | None]:
    """An outline's stretches, and which of them arrives at an anchor and which leaves it."""
    if not 0 <= index < len(outline.anchors):
        raise RimlineError(f"the outline has {len(outline.anchors)} anchors, and no number {index}")
    stretches = stretches_of(outline)
    if outline.closed:
        return stretches, (index - 1) % len(stretches), index
    index += outline.anchors[0] > 0  # the points before the first anchor are a stretch too
    return stretches, index - 1 if index else None, index if index < len(stretches) else None


def _moved(
    image: Image,
    stretches: list[Stretch],
    before: int | None,
    after: int | None,
    place: Point,
    closed: bool,
) -> Outline:
    if before is not None:
        stretches[before] = _bent(stretches[before], -1, place)
    if after is not None:
        stretches[after] = _bent(stretches[after], 0, place)
    return _retraced(image, stretches, [i for i in (before, after) if i is not None], closed)


def _bent(stretch: Stretch, end: int, place: Point) -> Stretch:
    """A stretch with its first (0) or last (-1) point moved; the others follow less and less."""
    points = stretch.points
    if stretch.kind != "freehand" or not np.ptp(points, axis=0).any():
        points = points[[0, -1]]
        pull = np.array([0.0, 1.0])
    else:
        along = distances_along(points)
        pull = along / along[-1]
    bent = rounded(points + np.outer(pull if end else 1 - pull, place - points[end]))
    bent[end], bent[-1 - end] = place, points[-1 - end]  # anchors stay exact
    return replace(stretch, points=bent, confidence=np.ones(len(bent)))


def _retraced(image: Image, stretches: list[Stretch], touched: list[int], closed: bool) -> Outline:
    """Trace the touched stretches of that kind again, each learning from what leads up to it."""
    guide = GUIDES[DEFAULT_CRITERION](image)
    for index in touched:
        start, end = stretches[index].points[[0, -1]]
        if (start == end).all() and stretches[index].kind != "freehand":
            stretches[index] = Stretch.by_hand(start[None], "straight")
        elif stretches[index].kind == "traced":
            count = len(stretches)
            later = touched[touched.index(index) + 1 :]
            order = range(index + 1 - count, index) if closed else range(index)
            rest = [stretches[i] for i in order if i % count not in later]
            accepted = joined(rest, closed=False) if rest else Outline([start], closed=False)
            stretches[index] = Stretch.traced(guide.lead(accepted, Marks()), start, end)
    return joined(stretches, closed=closed)


def _nearest_edge(points: Points, place: Point) -> tuple[float, int, Points]:
    """The distance from a place to a polyline, the nearest edge, and the nearest point on it."""
    edges = np.diff(points, axis=0)
    share = ((place - points[:-1]) * edges).sum(axis=1) / np.maximum((edges**2).sum(axis=1), 1e-12)
    feet = points[:-1] + np.clip(share, 0, 1)[:, None] * edges
    distances = np.hypot(*(feet - place).T)
    edge = int(distances.argmin())
    return float(distances[edge]), edge, feet[edge]
