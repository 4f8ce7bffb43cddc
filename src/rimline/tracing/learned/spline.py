"""Penalised smoothing of a curve."""

from __future__ import annotations

import numpy as np
from numba import njit

from rimline.curves import Points, Values

BENDING = np.array([1.0, -2, 1])
CHANGE_OF_BENDING = np.array([1.0, -3, 3, -1])  # a penalty that leaves arcs alone


@njit(cache=True, nogil=True)
def smoothed(
    points: Points, places: Values, weights: Values, stiffness: Values, stencil: Values
) -> tuple[Points, float]:
    """The points, moved to the curve that best trades weighted moves against the stencil's penalty.

    Point n is tied to the curve at node `places[n]`, which rises from 0 to a whole number.
    `stiffness[node]` weighs the stencil that starts there. The curve's price, moves and penalty
    together, comes second. The system is banded, so this takes linear time.
    """
    count, order = round(places[-1]) + 1, len(stencil) - 1
    bands = np.zeros((count + order, order + 1))  # the diagonal, and the bands above it
    curve = np.zeros((count + order, 2))
    for n in range(len(points)):
        node = min(int(places[n]), count - 2)
        after = places[n] - node
        bands[node, 1] += weights[n] * after * (1 - after)
        for row, share in ((node, 1 - after), (node + 1, after)):
            bands[row, 0] += weights[n] * share**2
            for axis in range(2):
                curve[row, axis] += weights[n] * share * (points[n, axis] - points[0, axis])
    for node in range(count - order):
        for row in range(order + 1):
            for band in range(order + 1 - row):
                bands[node + row, band] += stiffness[node] * stencil[row] * stencil[row + band]

    for node in range(count):
        for step in range(1, order + 1):
            share = bands[node, step] / bands[node, 0]
            for band in range(order + 1 - step):
                bands[node + step, band] -= share * bands[node, step + band]
            for axis in range(2):
                curve[node + step, axis] -= share * curve[node, axis]
    for node in range(count - 1, -1, -1):
        for axis in range(2):
            for step in range(1, order + 1):
                curve[node, axis] -= bands[node, step] * curve[node + step, axis]
            curve[node, axis] /= bands[node, 0]

    moved, price = np.empty((len(points), 2)), 0.0
    for n in range(len(points)):
        node = min(int(places[n]), count - 2)
        for axis in range(2):
            rise = curve[node + 1, axis] - curve[node, axis]
            moved[n, axis] = points[0, axis] + curve[node, axis] + (places[n] - node) * rise
            # At the optimum, this sum is that of the squared moves and the penalty.
            aim = points[n, axis] - points[0, axis]
            price += weights[n] * aim * (points[n, axis] - moved[n, axis])
    return moved, price
