"""The scale at which to look at an image: that of its finest real detail."""

from __future__ import annotations

from math import ceil, floor, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rimline.appearance.view import View
from rimline.curves import Points

_LAGS = (1, 2, 4, 8, 16, 32)
_SURVEY = 96  # px either way
# Second differences grow fourfold with each doubling of their lag while the image is smooth at
# that lag, and less than twofold across edges and noise.
_SMOOTH_GROWTH = 2.4
_LEAST_VIEW = 256  # view px across the image, however blurry it is
_LEAST_SPAN = 20  # view px; a smaller thing cannot be made out, however blurry the image is


def natural_view(image: NDArray[Any], near: Points) -> View:
    """A view at scale 1, unless the image is blurry or enlarged round this point."""
    view = View(image, near)
    left, top = np.maximum(0, np.round(near).astype(int) - _SURVEY)
    around = view.image[top : top + 2 * _SURVEY, left : left + 2 * _SURVEY]
    if min(around.shape[:2]) < 2 * max(_LAGS) + 1:
        return view
    lines = [view.brightness(around[::6]), view.brightness(around[:, ::6]).T.copy()]
    roughness = np.array([sum(_roughness(line, lag) for line in lines) for lag in _LAGS])
    growth = np.append(roughness[1:] / (roughness[:-1] + 1e-6), 0)
    smooth = np.flatnonzero(growth > _SMOOTH_GROWTH)
    if not len(smooth):
        return view
    last = smooth[-1]
    lag = _LAGS[last] * 2 ** ((growth[last] - _SMOOTH_GROWTH) / (growth[last] - growth[last + 1]))
    scale = min(round(lag), max(image.shape[:2]) // _LEAST_VIEW)
    return view.at_scale(max(1, scale)) if lag > 2.2 else view


def spanning(view: View, least: float, most: float, room: float) -> View:
    """The view, halved or doubled to suit a thing that is `least` image pixels across or more.

    `most` image pixels fit into `room` view pixels.
    """
    coarser = ceil(log2(max(most, 1) / view.scale / room))
    finer = min(0, floor(log2(max(least, 1) / view.scale / _LEAST_SPAN)))
    return view.at_scale(max(1.0, view.scale * 2.0 ** max(coarser, finer)))


def _roughness(lines: NDArray[np.float32], lag: int) -> float:
    bends = lines[:, 2 * lag :] + lines[:, : -2 * lag] - 2 * lines[:, lag:-lag]
    return float(np.abs(bends).mean())  # not squares, in which one harsh edge outweighs all grain
