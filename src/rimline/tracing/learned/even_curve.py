"""The curve through a run of clicks whose bending changes least, with corners where it needs them.

It leans only lightly on the traced points between the clicks. Positions are in view pixels.
The kernels use plain loops, as array expressions take seconds longer to compile.
"""

from __future__ import annotations

from math import sqrt

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.curves import Points, Values
from rimline.tracing.learned.spline import CHANGE_OF_BENDING, smoothed

Indices = NDArray[np.intp]

_NODE_GAP = 4
_ASTRAY = 4  # a point that is this far from the curve counts half
_STIFFNESS, _HINGE = 25000.0, 1e-3  # along the curve, and at a corner
_CLICK_WEIGHT, _SURE_WEIGHT, _LEAST_WEIGHT = 30, 0.03, 0.002
_CORNER_PRICE = 200  # in the spline's units: weighted square pixels


@njit(cache=True, nogil=True)
def even_curve(points: Points, sure: Values, clicks: Indices) -> tuple[Points, float, int]:
    """Where each point goes, the curve's price, and how many inner clicks it passes smoothly."""
    weights, is_corner = np.empty(len(points)), np.empty(len(clicks), np.bool_)
    for n in range(len(points)):
        weights[n] = _LEAST_WEIGHT + _SURE_WEIGHT * sure[n] * sure[n]
    for click in clicks:
        weights[click] += _CLICK_WEIGHT
    # A first fit, hinged at every click, gives a parameter free of wiggles and shows what strays.
    is_corner[:] = True
    loose = _fitted(points, _places(points), weights, clicks, is_corner)[0]
    places, is_corner[:] = _places(loose), False
    for n in range(len(points)):
        stray = distance(loose, n, points, n) / _ASTRAY
        weights[n] /= 1 + stray * stray

    curve, price = _fitted(points, places, weights, clicks, is_corner)
    corners = 0
    while price > _CORNER_PRICE * (corners + 1):
        best = 0
        for n in range(1, len(clicks) - 1):
            if not is_corner[n]:
                is_corner[n] = True
                trial, trial_price = _fitted(points, places, weights, clicks, is_corner)
                is_corner[n] = False
                if trial_price < price:
                    best, curve, price = n, trial, trial_price
        if not best:
            break
        is_corner[best], corners = True, corners + 1
    return curve, price, len(clicks) - 2 - corners


@njit(cache=True, nogil=True)
def _fitted(
    points: Points, places: Values, weights: Values, clicks: Indices, is_corner: NDArray[np.bool_]
) -> tuple[Points, float]:
    stiffness, corners = np.empty(round(places[-1]) + 1), 0
    stiffness[:] = _STIFFNESS
    for n in range(len(clicks)):
        if is_corner[n]:
            node, corners = round(places[clicks[n]]), corners + 1
            stiffness[max(0, node - 2) : node] = _HINGE
    curve, price = smoothed(points, places, weights, stiffness, CHANGE_OF_BENDING)
    return curve, price + _CORNER_PRICE * corners


@njit(cache=True, nogil=True)
def _places(points: Points) -> Values:
    places = np.empty(len(points))
    places[0] = 0
    for n in range(1, len(points)):
        places[n] = places[n - 1] + distance(points, n, points, n - 1)
    nodes_a_pixel = max(3, round(places[-1] / _NODE_GAP)) / places[-1]
    for n in range(len(points)):
        places[n] *= nodes_a_pixel
    return places


@njit(cache=True, nogil=True)
def distance(points: Points, n: int, others: Points, other: int) -> float:
    """From `points[n]` to `others[other]`, and never quite 0."""
    dx, dy = points[n, 0] - others[other, 0], points[n, 1] - others[other, 1]
    return sqrt(dx * dx + dy * dy) + 1e-6
