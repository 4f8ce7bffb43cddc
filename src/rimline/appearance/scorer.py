"""A small network that turns what is known of a boundary into evidence for where it runs.

It sees a window of the image through the side models, with the clicks and the accepted path
drawn in, on cells of 2 x 2 pixels. `training/` holds the script that makes its weights.
"""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np
from numba import njit

from rimline.appearance import sides
from rimline.appearance.sides import Floats, Sides
from rimline.appearance.view import View
from rimline.curves import Points
from rimline.outline import Outline, mask_of

INPUTS = sides.CHANNELS + 5
GRAIN = 16  # px; a window's sides are multiples of this
_PATH_REACH, _CLICK_REACH = 12.0, 6.0  # px round the path and a click in which they show


class Scores(NamedTuple):
    """Log odds, for one window."""

    heading: Floats  # (8, cells, cells): the boundary runs through this cell in direction k
    on_left: Floats  # (pixels, pixels): the pixel lies on the boundary's left
    left_is_inside: Floats  # (cells, cells)


def chance_of(odds: Floats) -> Floats:
    """From log odds."""
    chances: Floats = np.tanh(odds * np.float32(0.5))
    chances *= 0.5
    chances += 0.5
    return chances


def _no_points() -> Points:
    return np.empty((0, 2))


@dataclass(frozen=True)
class Clues:
    """All that is known of one boundary. Positions are in the view's pixels."""

    view: View
    sides: Sides
    clicks: Points = field(default_factory=_no_points)
    path: Points = field(default_factory=_no_points)  # accepted boundary, about 1 px apart
    normals: Points = field(default_factory=_no_points)  # of the path, facing left
    rough: tuple[Points, ...] = ()  # rings near the object's boundary
    left_is_inside: bool = False  # False while that is unknown

    def at_scale(self, scale: float) -> Clues:
        """The same side models on another view. The clicks and paths are left behind."""
        if scale == self.view.scale:
            return self
        zoom = np.array([1] * 6 + [self.view.scale / scale] * 2, np.float32)
        moved = Sides.of_samples(*(side * zoom for side in self.sides.samples))
        return Clues(self.view.at_scale(scale), moved, left_is_inside=self.left_is_inside)

    def along(self, path: Points, normals: Points) -> Clues:
        """With more of the boundary drawn in."""
        path, normals = np.vstack([self.path, path]), np.vstack([self.normals, normals])
        return replace(self, path=path, normals=normals)

    def inputs(self, left: int, top: int, columns: int, rows: int) -> Floats:
        out = np.zeros((INPUTS, rows // 2, columns // 2), np.float32)
        self.sides.describe(self.view.window(left, top, columns, rows), left, top, out)
        first_cell = np.array([left + 0.5, top + 0.5])
        _draw(self.path - first_cell, self.normals, self.clicks - first_cell, out[-5:-2])
        if self.rough:
            rings = [Outline((ring - first_cell) / 2) for ring in self.rough]
            out[-2] = np.where(mask_of(rings, out.shape[1:]), 1, -1)
        out[-1] = self.left_is_inside
        return out

    def score(self, left: int, top: int, columns: int, rows: int) -> Scores:
        inputs = self.inputs(left, top, columns, rows)
        out = _network().run(None, {"clues": inputs[None]})[0][0].transpose(2, 0, 1)
        on_left = np.empty((rows, columns), np.float32)
        for corner in range(4):
            on_left[corner // 2 :: 2, corner % 2 :: 2] = out[8 + corner]
        return Scores(out[:8], on_left, out[12])


@cache
def _network() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # windows are small, and idle threads would spin
    weights = files("rimline.appearance").joinpath("scorer.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])


@njit(cache=True, nogil=True)
def _draw(path: Points, normals: Points, clicks: Points, out: Floats) -> None:
    """Three planes: nearness to the path, the side of it, and nearness to a click."""
    rows, columns = out.shape[1:]
    for n in range(len(path) + len(clicks)):
        is_click = n >= len(path)
        points, index = (clicks, n - len(path)) if is_click else (path, n)
        px, py = points[index, 0], points[index, 1]
        reach = _CLICK_REACH if is_click else _PATH_REACH
        if not (-reach < px < 2 * columns + reach and -reach < py < 2 * rows + reach):
            continue
        for y in range(max(0, int((py - reach) / 2)), min(rows, int((py + reach) / 2) + 1)):
            for x in range(max(0, int((px - reach) / 2)), min(columns, int((px + reach) / 2) + 1)):
                dx, dy = 2 * x - px, 2 * y - py
                if not is_click and abs(dx * normals[n, 1] - dy * normals[n, 0]) >= 2:
                    continue  # a path's point draws only the line across it
                nearness = 1 - np.sqrt(dx * dx + dy * dy) / reach
                if is_click:
                    out[2, y, x] = max(out[2, y, x], 4 * nearness)
                elif nearness > out[0, y, x]:
                    across = dx * normals[n, 0] + dy * normals[n, 1]
                    out[0, y, x] = nearness
                    out[1, y, x] = nearness * min(max(across, -2.0), 2.0)
