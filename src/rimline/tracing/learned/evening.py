"""Where the image hardly shows a boundary, or misleads, an even curve through the clicks is better.

Each stretch is judged with its neighbours. Clicks that a smooth curve would have saved are the
main sign that the user is not following what the image shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import inf, log

import numpy as np
from numba import njit

from rimline.appearance.view import View
from rimline.curves import Points, Values
from rimline.outline import Outline
from rimline.tracing.learned.even_curve import Indices, even_curve, steps_of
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
    before = before[-_BEHIND:]
    run = [*before, stretch, *after[:_AHEAD]]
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


@njit(cache=True, nogil=True)
def _rival(points: Points, sure: Values, clicks: Indices, own: int) -> tuple[Points, float]:
    """The even curve from click number `own` to the next, and the log odds that it is the better.

    The odds are a logistic fit, which docs/defaults.md describes.
    """
    curve, price, smooth_clicks = even_curve(points, sure, clicks)
    span = slice(clicks[own], clicks[own + 1] + 1)
    traced, curve, count = points[span], curve[span], clicks[own + 1] - clicks[own]
    for axis in range(2):
        first, last = traced[0, axis] - curve[0, axis], traced[-1, axis] - curve[-1, axis]
        for n in range(count + 1):
            curve[n, axis] += first + (last - first) * n / count
    steps, moves = steps_of(curve), np.empty(count)
    for n in range(count):
        dx, dy = curve[n + 1, 0] - curve[n, 0], curve[n + 1, 1] - curve[n, 1]
        moves[n] = (curve[n, 0] - traced[n, 0]) * dy - (curve[n, 1] - traced[n, 1]) * dx
    moves, own_sure = np.abs(moves) / steps, sure[span][:-1]
    if moves.max() < _LEAST_MOVE or (moves * own_sure**2).max() > _MOST_MOVE:
        return curve, -inf
    gaps = 5 + steps_of(points[clicks])
    return curve, (
        -0.5
        + 1.15 * smooth_clicks
        + 0.9 * log(gaps.mean())
        + 3.4 * log(steps_of(traced).sum() / steps.sum())
        - 2.75 * (sure**2).mean()
        - 1.55 * log(0.1 + (moves * own_sure).mean())
        - 0.75 * log(10 + price)
        - 3.0 * log(0.1 + steps.sum() / gaps[own])
    )
