"""Where the image hardly shows a boundary, or misleads, an even curve through the clicks is better.

Each stretch is judged with its neighbours. Clicks that a smooth curve would have saved are the
main sign that the user is not following what the image shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import takewhile
from math import inf, log

import numpy as np
from numba import njit

from rimline.appearance.view import View
from rimline.curves import Points, Values
from rimline.outline import Outline
from rimline.tracing.learned.even_curve import Indices, distance, even_curve
from rimline.tracing.stretches import Stretch, confidence_of, joined, stretches_of

_BEHIND, _AHEAD = 3, 2  # neighbouring stretches
_CLEAR = 0.85  # mean chance above which a boundary shows well, and is left alone
_LEAST_MOVE = 1.0  # view px; a stretch that is this near to the curve stays exactly as it is
_MOST_MOVE = 8.0  # view px, for a sure point


def evened(
    before: Sequence[Stretch], stretch: Stretch, after: Sequence[Stretch], view: View
) -> Stretch:
    """The stretch, or the even curve in its place if that is likelier to be right."""
    if len(stretch.points) < 8 or confidence_of(stretch).mean() > _CLEAR:
        return stretch
    before = _traced(before[: -_BEHIND - 1 : -1])[::-1]
    run = [*before, stretch, *_traced(after[:_AHEAD])]
    points = np.concatenate([run[0].points[:1], *(part.points[1:] for part in run)]) / view.scale
    sure = np.concatenate([confidence_of(run[0])[:1], *(confidence_of(part)[1:] for part in run)])
    clicks = np.array([0, *(len(part.points) - 1 for part in run)]).cumsum()
    curve, odds = _rival(points, sure, clicks, len(before))
    if odds < 0:
        return stretch
    ends = stretch.points[0], stretch.points[-1]
    return Stretch.found(view.within_frame(curve * view.scale), stretch.confidence, *ends)


def evened_ring(ring: Outline, view: View) -> Outline:
    stretches, evens = stretches_of(ring), []
    for n, stretch in enumerate(stretches):
        others = stretches[n + 1 :] + stretches[:n]
        evens.append(evened(others[-_AHEAD:], stretch, others, view))
    return joined(evens, closed=True)


def _traced(neighbours: Sequence[Stretch]) -> list[Stretch]:
    """Up to the first that was drawn by hand, which says nothing of how the image misleads."""
    return list(takewhile(lambda stretch: stretch.kind == "traced", neighbours))


@njit(cache=True, nogil=True)
def _rival(points: Points, sure: Values, clicks: Indices, own: int) -> tuple[Points, float]:
    """The even curve from click number `own` to the next, and the log odds that it is the better.

    The odds are a logistic fit, which docs/defaults.md describes.
    """
    curve, price, smooth_clicks = even_curve(points, sure, clicks)
    first, last = clicks[own], clicks[own + 1]
    for axis in range(2):  # onto the clicks exactly
        start, end = (
            points[first, axis] - curve[first, axis],
            points[last, axis] - curve[last, axis],
        )
        for n in range(first, last + 1):
            curve[n, axis] += start + (end - start) * (n - first) / (last - first)

    length = traced_length = sure_move = widest = surest = sureness = gaps = 0.0
    for n in range(first, last):
        step = distance(curve, n, curve, n + 1)
        dx, dy = curve[n + 1, 0] - curve[n, 0], curve[n + 1, 1] - curve[n, 1]
        move = abs((curve[n, 0] - points[n, 0]) * dy - (curve[n, 1] - points[n, 1]) * dx) / step
        length, traced_length = length + step, traced_length + distance(points, n, points, n + 1)
        sure_move += move * sure[n] / (last - first)
        widest, surest = max(widest, move), max(surest, move * sure[n] * sure[n])
    for chance in sure:
        sureness += chance * chance / len(sure)
    for n in range(1, len(clicks)):
        gaps += distance(points, clicks[n - 1], points, clicks[n])
    odds = (
        -0.5
        + 1.15 * smooth_clicks
        + 0.9 * log(5 + gaps / (len(clicks) - 1))
        + 3.4 * log(traced_length / length)
        - 2.75 * sureness
        - 1.55 * log(0.1 + sure_move)
        - 0.75 * log(10 + price)
        - 3.0 * log(0.1 + length / (5 + distance(points, first, points, last)))
    )
    return curve[first : last + 1], odds if widest > _LEAST_MOVE and surest < _MOST_MOVE else -inf
