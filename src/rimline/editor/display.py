"""What the page needs to show a slice: tiles of real values, and the patient's directions."""

from __future__ import annotations

import numpy as np

from rimline.contrast import shown
from rimline.errors import RimlineError
from rimline.stack import Pixels, Plane, Stack

TILE = 512  # as SIZE in static/tiles.js


def tile(stack: Stack, index: int, level: int, column: int, row: int) -> Pixels:
    """A square of a slice shrunk `2**level` times: `(rows, columns, 1 or 3)`, bytes or float32.

    Each pixel averages four samples at most, so any tile costs the same and no pyramid is kept.
    """
    if index >= len(stack) or level > 20:
        raise RimlineError("there is no such tile")
    step = 2**level
    side = TILE * step
    part = shown(stack[index])[row * side : (row + 1) * side, column * side : (column + 1) * side]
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


def letters(plane: Plane | None) -> list[str]:
    """The patient's directions at the left, top, right and bottom of a slice."""
    if plane is None:
        return []
    steps = (-plane.x_step, -plane.y_step, plane.x_step, plane.y_step)
    return [_direction(step / np.linalg.norm(step)) for step in steps]


def _direction(towards: Pixels) -> str:
    axes = [axis for axis in np.argsort(-np.abs(towards)) if abs(towards[axis]) > 0.25]
    return "".join(("LPS" if towards[axis] > 0 else "RAI")[axis] for axis in axes)
