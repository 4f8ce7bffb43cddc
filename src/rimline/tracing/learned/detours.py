"""Puts back the tips and notches that a cheapest path cuts off.

Every pixel of a path costs something, so a search crosses the foot of a thin part however clearly
the part shows. The border between the scorer's two sides has no such bias.
"""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.appearance.sides import Floats
from rimline.curves import Points

_TOGETHER = 2.5  # px within which the border counts as being on the path
_LEAST_CHANCE = 0.4  # along a detour, on average
_LONGEST = 300  # steps along the border
_WIDEST = 60  # points of the path that a detour may replace


@njit(cache=True, nogil=True)
def with_detours(
    path: Points, on_left: Floats, headings: Floats, allowed: NDArray[np.bool_]
) -> Points:
    """The path, following the sides' border wherever that leaves it and comes back further on.

    A detour keeps to the `allowed` tiles.
    """
    out = np.empty((len(path) + 4 * _LONGEST, 2))
    count = n = 0
    while n < len(path):
        out[count, 0], out[count, 1] = path[n, 0], path[n, 1]
        count += 1
        has_room = count + _LONGEST + len(path) - n < len(out)
        if n % 4 == 1 and n < len(path) - 3 and has_room:
            steps, rejoins, chance = _walk(path, n, on_left, headings, allowed, out[count:])
            if chance > _LEAST_CHANCE:
                count, n = count + steps, rejoins - 1
        n += 1
    return out[:count]


@njit(cache=True, nogil=True)
def _walk(
    path: Points, n: int, on_left: Floats, headings: Floats, allowed: NDArray[np.bool_], out: Points
) -> tuple[int, int, float]:
    """Follow the border from `path[n]`, writing it to `out`.

    Returns the steps taken, the point at which the path is met again, and the mean chance on the
    way, which is 0 unless the border left the path and came back further on.
    """
    size = len(on_left) // len(allowed)
    along_x, along_y = path[n + 2, 0] - path[n - 1, 0], path[n + 2, 1] - path[n - 1, 1]
    dx = int(np.sign(along_x)) if abs(along_x) > abs(along_y) else 0
    dy = 0 if dx else (1 if along_y > 0 else -1)
    # (x, y) is a pixel on the left, and its neighbour at (-dy, dx) is on the right.
    for shift in (0, 1, -1, 2, -2):
        x, y = int(path[n, 0]) + shift * dy, int(path[n, 1]) - shift * dx
        if _is_allowed(x, y, allowed, size) and on_left[y, x] > 0.5 >= on_left[y + dx, x - dy]:
            break
    else:
        return 0, 0, 0.0

    total, away = 0.0, 0
    for step in range(_LONGEST):
        if not _is_allowed(x, y, allowed, size):
            break
        out[step, 0], out[step, 1] = x - dy / 2, y + dx / 2
        gap, nearest = np.inf, 0
        for other in range(max(0, n - 6), min(len(path), n + _WIDEST)):
            distance = (path[other, 0] - out[step, 0]) ** 2 + (path[other, 1] - out[step, 1]) ** 2
            if distance < gap:
                gap, nearest = distance, other
        if gap > _TOGETHER**2:
            total, away = total + headings[y // 2, x // 2].max(), away + 1
        elif away >= 4:
            return step, nearest, total / away if nearest > n else 0.0
        elif nearest > n + 4:
            break
        if on_left[y + dy + dx, x + dx - dy] > 0.5:
            x, y, dx, dy = x + dx - dy, y + dy + dx, -dy, dx
        elif on_left[y + dy, x + dx] > 0.5:
            x, y = x + dx, y + dy
        else:
            dx, dy = dy, -dx
    return 0, 0, 0.0


@njit(cache=True, nogil=True)
def _is_allowed(x: int, y: int, allowed: NDArray[np.bool_], size: int) -> bool:
    """Whether a pixel and its eight neighbours all lie on allowed tiles."""
    rows, columns = allowed.shape
    if not (0 < x < columns * size - 1 and 0 < y < rows * size - 1):
        return False
    top, bottom, left, right = (y - 1) // size, (y + 1) // size, (x - 1) // size, (x + 1) // size
    is_above = allowed[top, left] and allowed[top, right]
    return bool(is_above and allowed[bottom, left] and allowed[bottom, right])
