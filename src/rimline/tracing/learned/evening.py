"""Where the image hardly shows a boundary, an evenly bending curve through the clicks does better.

The curve is fitted to the whole outline, and is taken only if it explains that outline: it must
pass by every click, and stray little from whatever the scorer was sure of. Each click that it
explains is one more sign that the image misleads, and so widens its leeway.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from rimline.curves import Points, Values, distances_along
from rimline.outline import Outline
from rimline.tracing.door import rounded
from rimline.tracing.learned.spline import CHANGE_OF_BENDING, smoothed
from rimline.tracing.learned.tune import P
from rimline.tracing.stretches import Stretch, confidence_of

_NODE_GAP = 4  # view px


def is_uneven(before: Outline, scale: float) -> bool:
    """Whether an open outline already rules an even curve out, whatever comes next."""
    if len(before.anchors) < 2 or before.length < 100 * scale:
        return False
    sure, clicks = np.minimum(confidence_of(before), P["d0"] - 0.01), before.anchors
    return _even_curve(before.points, sure, list(clicks), slice(None), scale, len(clicks)) is None


def evened_stretch(stretch: Stretch, before: Outline, scale: float) -> Stretch:
    """A wire's new stretch, evened together with the open outline that leads up to it."""
    if len(stretch.points) < 5:
        return stretch
    first = len(before.points) - 1
    last = first + len(stretch.points) - 1
    points = [before.points[:-1], stretch.points]
    sure = [confidence_of(before)[:-1], confidence_of(stretch)]
    clicks = [*before.anchors, first, last]
    if first and (stretch.points[-1] == before.points[0]).all():  # closing: the start leads on
        points.append(before.points[1:])
        sure.append(confidence_of(before)[1:])
        clicks += [last + anchor for anchor in before.anchors]
    own = slice(first, last + 1)
    curve = _even_curve(np.vstack(points), np.hstack(sure), clicks, own, scale, len(before.anchors))
    if curve is None:
        return stretch
    ends = stretch.points[[0, -1]]
    curve += np.linspace(*(ends - curve[[0, -1]]), len(curve))
    return Stretch.found(curve, stretch.confidence, *ends)


def evened_ring(ring: Outline, scale: float) -> Outline:
    count, anchors = len(ring.points), list(ring.anchors)
    if len(anchors) < 3:
        return ring
    clicks = [anchor + turn * count for turn in range(3) for anchor in anchors]
    points, sure = np.tile(ring.points, (3, 1)), np.tile(confidence_of(ring), 3)
    curve = _even_curve(points, sure, clicks, slice(count, 2 * count), scale, len(anchors))
    if curve is None:
        return ring
    for axis, misses in enumerate((ring.clicks - curve[anchors]).T):
        curve[:, axis] += np.interp(np.arange(count), anchors, misses, period=count)
    return Outline(rounded(curve), anchors=anchors, kinds=ring.kinds, confidence=ring.confidence)


def _even_curve(
    points: Points, sure: Values, clicks: Sequence[int], own: slice, scale: float, signs: int
) -> Points | None:
    """The even curve's `own` part, or None if the curve does not explain the points."""
    along = distances_along(points) / (_NODE_GAP * scale)
    if along[-1] < P["short"] or sure.mean() > P["d0"]:
        return None
    weights = (P["w0"] + sure) / _NODE_GAP / (1 + P["wn"] * signs)
    weights[clicks] += P["wclick"]
    unit = scale ** P["lpow"]
    stiffness = (P["length"] / _NODE_GAP / scale ** P["spow"]) ** 6
    places = along * (round(along[-1]) / along[-1])
    curve: Points = smoothed(points, places, weights, stiffness, CHANGE_OF_BENDING)
    moves = np.hypot(*(curve - points).T) / unit
    misfit = (moves * (P["l0"] + sure) / (P["lee"] * (1 + P["pc"] * min(signs, P["nmax"])))) ** 2
    explains = max(misfit.mean(), misfit[own].mean() * P["own"]) < 1 and moves[clicks].max() < P["cm"]
    return curve[own] if explains else None
