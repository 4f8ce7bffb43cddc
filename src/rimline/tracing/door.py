"""The one place where tracers check the images, points and options that they are given."""

from __future__ import annotations

from collections.abc import Mapping
from math import floor
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from rimline.appearance.strips import Image
from rimline.curves import Point, Points
from rimline.errors import RimlineError
from rimline.search import Pixel

GRAIN = 64  # points are whole multiples of 1/64 px: exact in binary, and short in a file
_Choice = TypeVar("_Choice")


def checked_image(image: ArrayLike) -> Image:
    """A `(rows, columns, channels)` view. No pixel is read or copied, however large the image."""
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "buif":
        raise RimlineError(f"an image holds real numbers, not {pixels.dtype}")
    if pixels.ndim not in (2, 3) or not pixels.size:
        raise RimlineError(
            f"an image is (rows, columns) or (rows, columns, channels), not {pixels.shape}"
        )
    return np.atleast_3d(pixels)


def checked_point(image: Image, point: ArrayLike) -> Point:
    """A click, rounded to the grain."""
    try:
        x, y = map(float, point)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        raise RimlineError("a point is two numbers, (x, y)") from None
    rows, columns = image.shape[:2]
    if not (-0.5 <= x <= columns - 0.5 and -0.5 <= y <= rows - 0.5):
        raise RimlineError(f"({x:g}, {y:g}) is outside the image, which is {columns} x {rows} px")
    return round(x * GRAIN) / GRAIN, round(y * GRAIN) / GRAIN


def checked_points(image: Image, points: ArrayLike) -> Points:
    """A stroke as `(n, 2)` points, rounded to the grain."""
    try:
        stroke = np.asarray(points, np.float64)
    except (TypeError, ValueError):
        raise RimlineError("points are pairs of numbers, (x, y)") from None
    if not stroke.size:
        return np.empty((0, 2))
    if stroke.ndim != 2 or stroke.shape[1] != 2:
        raise RimlineError(f"points have the shape (n, 2), not {stroke.shape}")
    for extreme in (*stroke.argmin(axis=0), *stroke.argmax(axis=0)):
        checked_point(image, stroke[extreme])
    return rounded(stroke)


def chosen(option: str, name: str, choices: Mapping[str, _Choice]) -> _Choice:
    """What the name of a variant stands for."""
    if name not in choices:
        raise RimlineError(f"the {option} is one of {', '.join(choices)}, not {name!r}")
    return choices[name]


def pixel_of(image: Image, point: Point | Points) -> Pixel:
    """The image's nearest pixel to a point."""
    x, y = floor(point[0] + 0.5), floor(point[1] + 0.5)
    return min(max(x, 0), image.shape[1] - 1), min(max(y, 0), image.shape[0] - 1)


def rounded(points: Points) -> Points:
    """Points on the grain. Adding zero turns -0.0 into 0.0, so equal points have equal bytes."""
    return np.rint(points * GRAIN) / GRAIN + 0.0
