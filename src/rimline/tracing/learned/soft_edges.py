"""Puts a path at half height on a plain, blurred edge, where the scorer can be 1 or 2 px out."""

from __future__ import annotations

import numpy as np
from numba import njit

from rimline.appearance.sides import Floats
from rimline.appearance.view import View
from rimline.curves import Points

_PLACES, _DEPTHS, _GAP = 12, 13, 2.0  # profiles along the path; samples in each; view px between
_RIPPLE, _STEEPEST, _LEVEL = 0.05, 0.3, 0.07  # shares of the edge's height, from sample to sample
_VARIETY = 0.3  # share by which the height may differ from place to place
_FARTHEST = 2.5  # view px; a path that is farther from half height is there on purpose


def shift_to_half_height(view: View, path: Points) -> float:
    """How far to the left to move a path in view pixels. 0 for any other kind of edge."""
    if len(path) < 2 * _PLACES:
        return 0.0
    shift: float = _middle(view.brightness_at(_across(path)))
    return shift


@njit(cache=True, nogil=True)
def _across(path: Points) -> Points:
    points = np.empty((_PLACES, _DEPTHS, 2))
    for place in range(_PLACES):
        n = 4 + (len(path) - 9) * place // (_PLACES - 1)
        dx, dy = path[n + 4, 0] - path[n - 4, 0], path[n + 4, 1] - path[n - 4, 1]
        for depth in range(_DEPTHS):
            out = _GAP * (depth - _DEPTHS // 2) / (np.sqrt(dx * dx + dy * dy) + 1e-9)
            points[place, depth, 0] = path[n, 0] + out * dy
            points[place, depth, 1] = path[n, 1] - out * dx
    return points


@njit(cache=True, nogil=True)
def _middle(profiles: Floats) -> float:
    """Of the mean profile, if all rise alike, and gently, from one level to another."""
    rises, height, middle = np.zeros(_DEPTHS - 1), 0.0, 0.0
    for profile in profiles:
        height += profile[-1] - profile[0]
        for n in range(_DEPTHS - 1):
            rises[n] += profile[n + 1] - profile[n]
    for profile in profiles:
        if abs(_PLACES * (profile[-1] - profile[0]) - height) >= _VARIETY * abs(height):
            return 0.0
    for n in range(_DEPTHS - 1):
        share = rises[n] / height
        if not -_RIPPLE < share < (_STEEPEST if 0 < n < _DEPTHS - 2 else _LEVEL):
            return 0.0
        middle += share * _GAP * (n + 0.5 - _DEPTHS // 2)
    return middle if abs(middle) < _FARTHEST else 0.0
