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

_NODE_GAP = 4
_STIFFNESS, _HINGE = 25000.0, 1e-3  # along the curve, and at a corner
_CLICK_WEIGHT, _SURE_WEIGHT, _LEAST_WEIGHT = 30, 0.03, 0.002
_CORNER_PRICE = 200  # in the spline's units: weighted square pixels


@njit(cache=True, nogil=True)
def even_curve(points: Points, sure: Values, clicks: Indices) -> tuple[Points, float, int]:
    """Where each point goes, the curve's price, and how many inner clicks it passes smoothly."""
    weights = _LEAST_WEIGHT + _SURE_WEIGHT * sure**2
    weights[clicks] += _CLICK_WEIGHT
    # Wiggles would stretch the curve's parameter, so that comes from a first, loose fit.
    places = _places(_fitted(points, _places(points), weights, clicks)[0])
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
    along = np.zeros(len(points))
    for n in range(1, len(points)):
        dx, dy = points[n, 0] - points[n - 1, 0], points[n, 1] - points[n - 1, 1]
        along[n] = along[n - 1] + np.sqrt(dx * dx + dy * dy) + 1e-6
    places: Values = along * (max(3, round(along[-1] / _NODE_GAP)) / along[-1])
    return places
