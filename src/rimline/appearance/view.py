"""An image seen at one scale, as brightness and two colour axes, a piece at a time."""

from __future__ import annotations

from copy import copy
from math import ceil
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.curves import Points

Planes = NDArray[np.float32]  # (4, rows, columns): brightness, two colour axes, and "has data"

# Colour differences are small beside those of brightness but say more, so they count double.
_RGB_AXES = np.array([[0.3, 0.59, 0.11], [1.0, -1.0, 0.0], [0.5, 0.5, -1.0]])
_SURVEY_REACH, _SURVEY_STEP = 192, 8  # px round the first click that set the axes


class View:
    """Reads only the pixels that are asked for. One view pixel is `scale` image pixels wide."""

    def __init__(self, image: NDArray[Any], near: Points) -> None:
        self.image = image if image.ndim == 3 else image[..., None]
        self.scale = 1.0
        left, top = np.maximum(0, np.round(near).astype(int) - _SURVEY_REACH)
        around = self.image[top : top + 2 * _SURVEY_REACH, left : left + 2 * _SURVEY_REACH]
        step = _SURVEY_STEP if around[..., 0].size > 4096 else 1
        self._origin, self._axes = _colour_axes(around[::step, ::step])

    def at_scale(self, scale: float) -> View:
        if scale == self.scale:
            return self
        view = copy(self)
        view.scale = scale
        return view

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows of view pixels whose centres lie on the image."""
        rows, columns = (max(1, ceil(n / self.scale - 0.5)) for n in self.image.shape[:2])
        return columns, rows

    def from_image(self, points: Points) -> Points:
        return (points + 0.5) / self.scale - 0.5

    def to_image(self, points: Points) -> Points:
        return (points + 0.5) * self.scale - 0.5

    def within_frame(self, points: Points) -> Points:
        """Points in image pixels, with any that stray put back on the frame."""
        rows, columns = self.image.shape[:2]
        return np.minimum(np.maximum(points, -0.5), (columns - 0.5, rows - 0.5))

    def window(self, left: int, top: int, columns: int, rows: int) -> Planes:
        """A rectangle of view pixels. Beyond the frame the last pixel repeats, without data."""
        part = self.image[max(top, 0) : top + rows, max(left, 0) : left + columns]
        if self.scale == 1 and min(left, top) >= 0 and part.shape[:2] == (rows, columns):
            return self._planes([part])
        ys, xs = np.arange(top, top + rows), np.arange(left, left + columns)
        taps = []
        for y in self._taps(ys, 0):
            band = self.image[y[0] : y[-1] + 1]
            for x in self._taps(xs, 1):
                taps.append(band[:, x[0] : x[-1] + 1][y - y[0]].take(x - x[0], axis=1))
        planes = self._planes(taps)
        has_data, (right, bottom) = planes[3], self.size
        has_data[: max(0, -top)] = has_data[max(0, bottom - top) :] = 0
        has_data[:, : max(0, -left)] = has_data[:, max(0, right - left) :] = 0
        return planes

    def patches(self, centres: Points, side: int) -> Planes:
        """A square of `side` view pixels round each point, stacked from top to bottom."""
        corners = np.round(centres - (side - 1) / 2)
        xs, ys = corners.T[:, :, None] + np.arange(side)
        taps = [
            self.image[y[:, :, None], x[:, None, :]].reshape(-1, side, self.image.shape[2])
            for y in self._taps(ys, 0)
            for x in self._taps(xs, 1)
        ]
        return self._planes(taps)

    def brightness(self, pixels: NDArray[Any]) -> Planes:
        """The first plane alone, for any `(rows, columns, channels)` of the image's pixels."""
        plane: Planes = self._planes([pixels])[0]
        return plane

    def brightness_at(self, points: Points) -> Planes:
        """Of the nearest image pixel to each of `(rows, columns)` points in view pixels."""
        x, y = (self.within_frame(self.to_image(points)) + 0.499).astype(np.intp).transpose(2, 0, 1)
        return self.brightness(self.image[y, x])

    def _taps(self, positions: NDArray[Any], axis: int) -> list[NDArray[np.intp]]:
        """The image pixels averaged into each view pixel: two an axis at most, for speed."""
        shifts = (0.0,) if self.scale == 1 else (-self.scale / 4, self.scale / 4)
        centres, last = (positions + 0.5) * self.scale, self.image.shape[axis] - 1
        return [np.minimum(np.maximum(centres + s, 0), last).astype(np.intp) for s in shifts]

    def _planes(self, taps: list[NDArray[Any]]) -> Planes:
        total = taps[0].astype(np.float64, order="C")
        for tap in taps[1:]:
            total += tap
        planes: Planes = _project(total, self._origin * len(taps), self._axes / len(taps))
        return planes


def _colour_axes(sample: NDArray[Any]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """An origin and three axes that bring these pixels' values to about unit range."""
    channels = sample.shape[2]
    values = sample.reshape(-1, channels).astype(np.float64)
    values = values[np.isfinite(values).all(axis=1)]
    if not len(values):
        values = np.zeros((1, channels))
    origin = np.sort(values, axis=0)[len(values) // 2]
    unit = np.abs(values - origin).mean() or np.abs(origin).max() or 1.0
    values = (values - origin) / unit
    axes = np.zeros((3, channels))
    if channels == 3:
        axes[:] = _RGB_AXES
    else:
        strongest = np.linalg.eigh(values.T @ values)[1].T[::-1][:3]
        axes[: len(strongest)] = strongest * np.where(strongest.sum(axis=1) < 0, -1, 1)[:, None]
    return origin, axes / unit


@njit(cache=True, nogil=True)
def _project(
    pixels: NDArray[np.float64], origin: NDArray[np.float64], axes: NDArray[np.float64]
) -> Planes:
    rows, columns, channels = pixels.shape
    planes = np.empty((4, rows, columns), np.float32)
    for y in range(rows):
        for x in range(columns):
            light = first = second = 0.0
            for channel in range(channels):
                value = pixels[y, x, channel] - origin[channel]
                light += value * axes[0, channel]
                first += value * axes[1, channel]
                second += value * axes[2, channel]
            has_data = abs(light) + abs(first) + abs(second) < 1e12  # false for NaN too
            planes[0, y, x] = light if has_data else 0
            planes[1, y, x] = first if has_data else 0
            planes[2, y, x] = second if has_data else 0
            planes[3, y, x] = has_data
    return planes
