"""Read the few pixels that a tracer needs, without touching the rest of the image."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rimline.curves import Points, left_normals

Image = NDArray[Any]  # (rows, columns, channels), in the user's own type
Values = NDArray[np.float64]  # channels last; NaN is "no data"


def beside(path: Points, offsets: ArrayLike, *, reach: int = 2) -> Points:
    """`(offsets, points, 2)` positions beside a path whose points are about 1 px apart.

    Positive offsets lie to the right of travel as seen on screen, which is the inside of a
    clockwise outline. The direction is taken over `reach` points either way.
    """
    return path - np.asarray(offsets, np.float64)[:, None, None] * left_normals(path, reach)


def values_at(image: Image, positions: Points) -> Values:
    """The nearest pixel to each `(..., 2)` position. There is no data outside the image."""
    x, y = (np.floor(positions[..., axis] + 0.5).astype(np.intp) for axis in (0, 1))
    within = (x >= 0) & (x < image.shape[1]) & (y >= 0) & (y < image.shape[0])
    values: Values = image[y * within, x * within].astype(np.float64)
    values[~(within & np.isfinite(values).all(axis=-1))] = np.nan
    return values


def values_in(image: Image, box: tuple[int, int, int, int]) -> Values:
    """The pixels of a `(left, top, right, bottom)` box, which may overhang the image."""
    left, top, right, bottom = box
    values = np.full((bottom - top, right - left, image.shape[2]), np.nan)
    x, y = max(left, 0), max(top, 0)
    part = image[y : max(bottom, 0), x : max(right, 0)]
    values[y - top : y - top + part.shape[0], x - left : x - left + part.shape[1]] = part
    values[~np.isfinite(values).all(axis=-1)] = np.nan
    return values


def known(values: Values) -> Values:
    """The pixels that have data, as `(n, channels)`."""
    flat = values.reshape(-1, values.shape[-1])
    present: Values = flat[~np.isnan(flat[:, 0])]
    return present


def separabilities(left: Values, right: Values) -> NDArray[np.float64]:
    """How well two `(offsets, points, channels)` strips differ when cut to each width in turn.

    This is the scatter between the sides' means over the scatter within the sides.
    """
    strips = np.stack([left, right])
    present = ~np.isnan(strips)
    # Taking one pixel's value away keeps the sums of squares exact on an image with a large offset.
    strips = np.where(present, strips - strips.flat[present.argmax()], 0)
    counts, sums, squares = np.stack([present, strips, strips**2]).sum(axis=3).cumsum(axis=2)
    means = sums / np.maximum(counts, 1)
    overall = sums.sum(axis=0) / np.maximum(counts.sum(axis=0), 1)
    between = ((means - overall) ** 2).sum(axis=(0, 2)) * counts.all(axis=(0, 2))
    within = np.maximum(squares / np.maximum(counts, 1) - means**2, 0).sum(axis=(0, 2))
    return np.asarray(between / np.where(between > 0, within + 1e-9 * between, 1))
