"""Where the image hardly shows a boundary, an evenly bending curve through the clicks does better.

The curve is fitted to the whole outline, and is taken only if it explains that outline: it must
pass by every click, and stray little from whatever the scorer was sure of. Each click that it
explains is one more sign that the image misleads, and so widens its leeway.
"""

from __future__ import annotations

import numpy as np

from rimline.appearance.view import View
from rimline.curves import Points, Values, distances_along, left_normals
from rimline.outline import Outline
from rimline.tracing.door import rounded
from rimline.tracing.learned.spline import CHANGE_OF_BENDING, smoothed
from rimline.tracing.stretches import Stretch, confidence_of

_NODE_GAP = 4  # view px
_STIFFNESS = 60  # px over which the curve's bending can change
_CLICK_WEIGHT = 30  # against at most about 1 for each node
_CLICK_LEEWAY = 2.5  # px
_CLEAR = 0.55  # mean chance above which a boundary shows well, and is left alone


def is_uneven(before: Outline, scale: float) -> bool:
    """Whether an open outline already rules an even curve out, whatever comes next."""
    if len(before.anchors) < 2 or before.length < 100 * scale:
        return False
    sure, clicks = np.minimum(confidence_of(before), _CLEAR - 0.01), before.anchors
    return _even_curve(before.points, sure, list(clicks), slice(None), scale, len(clicks)) is None


def evened_stretch(stretch: Stretch, before: Outline, view: View) -> Stretch:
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
    curve = _even_curve(
        np.vstack(points), np.hstack(sure), clicks, own, view.scale, len(before.anchors)
    )
    if curve is None:
        return stretch
    ends = stretch.points[[0, -1]]
    curve += np.linspace(ends[0] - curve[0], ends[1] - curve[-1], len(curve))
    return Stretch.found(view.within_frame(curve), stretch.confidence, *ends)


def evened_ring(ring: Outline, view: View) -> Outline:
    count, anchors = len(ring.points), list(ring.anchors)
    if len(anchors) < 3:
        return ring
    clicks = [anchor + turn * count for turn in range(3) for anchor in anchors]
    points, sure = np.tile(ring.points, (3, 1)), np.tile(confidence_of(ring), 3)
    curve = _even_curve(points, sure, clicks, slice(count, 2 * count), view.scale, len(anchors))
    if curve is None:
        return ring
    for axis, misses in enumerate((ring.clicks - curve[anchors]).T):
        curve[:, axis] += np.interp(np.arange(count), anchors, misses, period=count)
    curve = rounded(view.within_frame(curve))
    return Outline(curve, anchors=anchors, kinds=ring.kinds, confidence=ring.confidence)


def _even_curve(
    points: Points, sure: Values, clicks: list[int], own: slice, scale: float, signs: int
) -> Points | None:
    """The even curve's `own` part, or None if the curve does not explain the points."""
    along = distances_along(points) / (_NODE_GAP * scale)
    if along[-1] < 4 or sure.mean() > _CLEAR * scale**0.3:  # a coarse view is sure more easily
        return None
    unit = scale**0.7  # errors grow more slowly than the pixels do
    belief = 0.1 + sure
    weights = belief / _NODE_GAP / (1 + 0.3 * signs)
    weights[clicks] += _CLICK_WEIGHT
    places = along * (round(along[-1]) / along[-1])
    stiffness = (_STIFFNESS / _NODE_GAP / unit) ** 6
    curve: Points = smoothed(points, places, weights, stiffness, CHANGE_OF_BENDING)

    moves = np.abs(((curve - points) * left_normals(curve, 4)).sum(axis=1)) / unit
    misfit = (moves * belief / (1.1 + min(signs, 12) / 3)) ** 2
    fits = misfit.mean() < 1 and misfit[own].mean() < 2 and moves[clicks].max() < _CLICK_LEEWAY
    return curve[own] if fits else None
