"""Where the image hardly shows a boundary, or misleads, an even curve through the clicks does better.

Each stretch is judged with its neighbours. Clicks that a smooth curve would have saved are the
main sign that the user is not following what the image shows.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import log

import numpy as np
from numba import njit

from rimline.appearance.view import View
from rimline.curves import Points, Values
from rimline.outline import Outline
from rimline.tracing.learned.even_curve import Indices, even_curve
from rimline.tracing.stretches import Stretch, confidence_of, joined, stretches_of

_BEHIND, _AHEAD = 3, 2  # neighbouring stretches
_CLEAR = 0.8  # mean chance above which a boundary shows well, and is left alone
_LEAST_MOVE = 1.0  # view px; a stretch that is this near to the curve stays exactly as it is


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
    curve, signs = _candidate(points, sure, clicks, len(before))
    if _odds(*signs) < 0:
        return stretch
    ends = stretch.points[0], stretch.points[-1]
    return Stretch.found(view.within_frame(curve * view.scale), stretch.confidence, *ends)


def evened_ring(ring: Outline, view: View) -> Outline:
    stretches, evens = stretches_of(ring), []
    for n, stretch in enumerate(stretches):
        others = stretches[n + 1 :] + stretches[:n]
        evens.append(evened(others[-_AHEAD:], stretch, others, view))
    return joined(evens, closed=True)


def _odds(
    smooth_clicks: float,
    gap: float,
    sureness: float,
    price: float,
    move: float,
    bow: float,
    worst_move: float,
    widest: float,
) -> float:
    """Log odds that the curve beats the traced stretch. docs/defaults.md says where they are from."""
    if widest < _LEAST_MOVE:
        return -np.inf
    return -0.47 + 1.05 * smooth_clicks + 0.94 * log(5 + gap) - 3.48 * sureness - 0.59 * log(10 + price) - 1.05 * log(0.1 + move) - 4.8 * log(0.1 + bow)


@njit(cache=True, nogil=True)
def _candidate(
    points: Points, sure: Values, clicks: Indices, own: int
) -> tuple[Points, tuple[float, ...]]:
    """The even curve from click number `own` to the next, and the arguments of `_odds`."""
    curve, price, smooth_clicks = even_curve(points, sure, clicks)
    first, last = clicks[own], clicks[own + 1]
    misses = points[first] - curve[first], points[last] - curve[last]
    move = worst = widest = length = 0.0
    for n in range(first, last + 1):
        share = (n - first) / (last - first)
        for axis in range(2):
            curve[n, axis] += (1 - share) * misses[0][axis] + share * misses[1][axis]
    for n in range(first + 1, last + 1):
        dx, dy = curve[n, 0] - curve[n - 1, 0], curve[n, 1] - curve[n - 1, 1]
        step = np.sqrt(dx * dx + dy * dy) + 1e-9
        across = abs((curve[n, 0] - points[n, 0]) * dy - (curve[n, 1] - points[n, 1]) * dx) / step
        move, worst = move + across * sure[n], max(worst, across * sure[n])
        widest, length = max(widest, across), length + step
    gaps = np.sqrt(((points[clicks[1:]] - points[clicks[:-1]]) ** 2).sum(axis=1))
    return curve[first : last + 1], (float(smooth_clicks), gaps.mean(), (sure**2).mean(), price, move / (last - first), length / (5 + gaps[own]), worst, widest)
