"""The curve through a run of clicks whose bending changes least, with corners where it needs them.

It leans only lightly on the traced points between the clicks. Positions are in view pixels.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.curves import Points, Values
from rimline.tracing.learned.spline import CHANGE_OF_BENDING, smoothed

Indices = NDArray[np.intp]

_NODE_GAP = _ASTRAY = 4
_STIFFNESS, _HINGE = 25000.0, 1e-3  # along the curve, and at a corner
_CLICK_WEIGHT, _SURE_WEIGHT, _LEAST_WEIGHT = 30, 0.03, 0.002
_CORNER_PRICE = 200  # in the spline's units: weighted square pixels


@njit(cache=True, nogil=True)
def even_curve(points: Points, sure: Values, clicks: Indices) -> tuple[Points, float, int]:
    """Where each point goes, the curve's price, and how many inner clicks it passes smoothly."""
    weights = _LEAST_WEIGHT + _SURE_WEIGHT * sure**2
    weights[clicks] += _CLICK_WEIGHT
    # A first fit, hinged at every click, gives a parameter free of wiggles and shows what strays.
    loose = _fitted(points, _places(points), weights, clicks)[0]
    places = _places(loose)
    for n in range(len(points)):
        stray = (loose[n, 0] - points[n, 0]) ** 2 + (loose[n, 1] - points[n, 1]) ** 2
        weights[n] /= 1 + stray / _ASTRAY**2
    corners = clicks[:0].copy()
    curve, price = _fitted(points, places, weights, corners)
    while price > _CORNER_PRICE * (len(corners) + 1):
        before = corners
        for click in clicks[1:-1]:
            more = np.append(before, click)
            trial, trial_price = _fitted(points, places, weights, more)
            if trial_price < price:
                corners, curve, price = more, trial, trial_price
        if len(corners) == len(before):
            break
    return curve, price, len(clicks) - 2 - len(corners)


@njit(cache=True, nogil=True)
def _fitted(
    points: Points, places: Values, weights: Values, corners: Indices
) -> tuple[Points, float]:
    stiffness = np.full(round(places[-1]) + 1, _STIFFNESS)
    for corner in corners:
        node = round(places[corner])
        stiffness[max(0, node - 2) : node] = _HINGE
    curve, price = smoothed(points, places, weights, stiffness, CHANGE_OF_BENDING)
    return curve, price + _CORNER_PRICE * len(corners)


@njit(cache=True, nogil=True)
def _places(points: Points) -> Values:
    along = np.append(0.0, steps_of(points).cumsum())
    places: Values = along * (max(3, round(along[-1] / _NODE_GAP)) / along[-1])
    return places


@njit(cache=True, nogil=True)
def steps_of(points: Points) -> Values:
    """The distance from each point to the next, which is never quite 0."""
    steps = np.empty(len(points) - 1)
    for n in range(len(steps)):
        dx, dy = points[n + 1, 0] - points[n, 0], points[n + 1, 1] - points[n, 1]
        steps[n] = np.sqrt(dx * dx + dy * dy) + 1e-6
    return steps
