"""What the page needs to show a slice: tiles of real values, a first contrast, and letters."""

from __future__ import annotations

import numpy as np

from rimline.errors import RimlineError
from rimline.stack import Pixels, Plane, Stack

TILE = 512  # as SIZE in static/tiles.js
_SOFT_TISSUE = (-160.0, 240.0)
_SAMPLES = 512**2


def tile(stack: Stack, index: int, level: int, column: int, row: int) -> Pixels:
    """A square of a slice shrunk `2**level` times: `(rows, columns, 1 or 3)`, bytes or float32.

    Each pixel averages four samples at most, so any tile costs the same and no pyramid is kept.
    """
    if index >= len(stack) or level > 20:
        raise RimlineError("there is no such tile")
    step = 2**level
    side = TILE * step
    part = _shown(stack[index])[row * side : (row + 1) * side, column * side : (column + 1) * side]
    if not part.size:
        raise RimlineError("there is no such tile")
    kind = np.uint8 if part.dtype == np.uint8 else np.float32
    if level == 0:
        return np.ascontiguousarray(part, kind)
    offsets = (step // 4, 3 * step // 4)
    rows, columns = (
        [np.minimum(np.arange(0, size, step) + offset, size - 1) for offset in offsets]
        for size in part.shape[:2]
    )
    samples = [part[r].take(c, axis=1) for r in rows for c in columns]
    return np.asarray(np.mean(samples, axis=0, dtype=np.float32), kind)


def contrast(image: Pixels, unit: str | None) -> tuple[tuple[float, float], tuple[float, float]]:
    """The values to show as black and white at first, and the range for the sliders."""
    if image.dtype == np.uint8 and image.ndim == 3:
        return (0, 255), (0, 255)
    step = max(1, int(np.sqrt(image.shape[0] * image.shape[1] / _SAMPLES)))
    values = _shown(image)[::step, ::step].astype(np.float32)
    values = values[np.isfinite(values)]
    if not values.size:
        return (0, 1), (0, 1)
    low, high = np.percentile(values, [0.5, 99.5]).tolist()
    if low == high:  # a small object on a flat ground, or nothing at all
        others = values[values != low]
        low, high = sorted([low, float(np.median(others)) if others.size else low + abs(low) + 1])
    margin = high - low  # so that one hot pixel does not make the sliders useless
    span = max(float(values.min()), low - margin), min(float(values.max()), high + margin)
    return _SOFT_TISSUE if unit == "HU" else (low, high), (min(span[0], low), max(span[1], high))


def letters(plane: Plane | None) -> list[str]:
    """The patient's directions at the left, top, right and bottom of a slice."""
    if plane is None:
        return []
    steps = (-plane.x_step, -plane.y_step, plane.x_step, plane.y_step)
    return [_direction(step / np.linalg.norm(step)) for step in steps]


def _direction(towards: Pixels) -> str:
    axes = [axis for axis in np.argsort(-np.abs(towards)) if abs(towards[axis]) > 0.25]
    return "".join(("LPS" if towards[axis] > 0 else "RAI")[axis] for axis in axes)


def _shown(image: Pixels) -> Pixels:
    """The first three channels as red, green and blue, or else the first as grey."""
    channels = np.atleast_3d(image)
    return channels[..., : 3 if channels.shape[2] >= 3 else 1]
