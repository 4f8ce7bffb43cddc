"""Plain geometry on `(n, 2)` arrays of `(x, y)` points."""

from __future__ import annotations

from typing import Literal

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Values = NDArray[np.float64]  # one number for each point
Point = tuple[float, float]


def distances_along(points: Points) -> NDArray[np.float64]:
    """How far each point is from the first, measured along the polyline."""
    along = np.zeros(len(points))
    steps = points[1:] - points[:-1]
    np.cumsum(np.hypot(steps[:, 0], steps[:, 1]), out=along[1:])
    return along


def resample(points: Points, step: float = 1.0) -> Points:
    """The same polyline with evenly spaced points, at most `step` apart. Both ends stay."""
    along = distances_along(points)
    stops = np.linspace(0, along[-1], int(np.ceil(along[-1] / step)) + 1)
    return np.column_stack([np.interp(stops, along, axis) for axis in points.T])


def looped(points: Points) -> Points:
    """A ring's points with the first repeated at the end."""
    return np.concatenate([points, points[:1]])


def signed_area(points: Points) -> float:
    """The ring's area: positive when it runs clockwise on screen, with y downwards."""
    x, y = (points - points[0]).T
    return float(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2


def left_normals(points: Points, reach: int = 2, *, closed: bool = False) -> Points:
    """Unit vectors to the left of travel, as seen on screen, from `reach` points either way."""
    mode: Literal["wrap", "clip"] = "wrap" if closed else "clip"
    index = np.arange(len(points))
    dx, dy = (points.take(index + reach, 0, mode=mode) - points.take(index - reach, 0, mode=mode)).T
    return np.asarray(np.column_stack([dy, -dx]) / np.maximum(np.hypot(dx, dy), 1e-9)[:, None])
