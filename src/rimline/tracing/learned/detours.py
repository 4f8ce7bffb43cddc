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

Tiles = NDArray[np.bool_]

_TOGETHER = 2.5  # px within which the border counts as being on the path
_LEAST_CHANCE = 0.4  # along a detour, on average
_SURE = 0.55  # the same, for one that is long or worth scoring another tile
_LONGEST = 300  # steps along the border
_WIDEST = 60  # points of the path that a detour may replace


@njit(cache=True, nogil=True)
def with_detours(
    path: Points, on_left: Floats, headings: Floats, allowed: Tiles, wanted: Tiles
) -> Points:
    """The path, following the sides' border wherever that leaves it and comes back further on.

    A detour keeps to the `allowed` tiles. Any other that a sure one runs into is set in `wanted`.
    """
    out = np.empty((len(path) + 4 * _LONGEST, 2))
    count = n = 0
    while n < len(path):
        out[count, 0], out[count, 1] = path[n, 0], path[n, 1]
        count += 1
        has_room = count + _LONGEST + len(path) - n < len(out)
        if n % 4 == 1 and n < len(path) - 3 and has_room:
            steps, rejoins, chance = _walk(path, n, on_left, headings, allowed, wanted, out[count:])
            # A long loop that is wrong startles the user, so it has to be surer.
            if chance > min(_LEAST_CHANCE + steps / 1000, _SURE):
                count, n = count + steps, rejoins - 1
        n += 1
    return out[:count]


@njit(cache=True, nogil=True)
def _walk(
    path: Points,
    n: int,
    on_left: Floats,
    headings: Floats,
    allowed: Tiles,
    wanted: Tiles,
    out: Points,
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
            if away >= 4 and total > _SURE * away and _meets_a_boundary(path, n, headings):
                top, left = max(y - 1, 0) // size, max(x - 1, 0) // size
                wanted[top : (y + 1) // size + 1, left : (x + 1) // size + 1] = True
            break
        out[step, 0], out[step, 1] = x - dy / 2, y + dx / 2
        gap, nearest = _nearest(path, n - 2, n + 7, out[step, 0], out[step, 1])
        if away or gap > _TOGETHER**2:
            gap, nearest = _nearest(path, n - 6, n + _WIDEST, out[step, 0], out[step, 1])
        if gap > _TOGETHER**2:
            total, away = total + _best_chance(headings, x, y), away + 1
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
def _meets_a_boundary(path: Points, n: int, headings: Floats) -> bool:
    """Whether the path, having left the boundary after `path[n]`, soon comes onto a sure one."""
    has_left = False
    for other in range(n, min(len(path), n + _WIDEST)):
        chance = _best_chance(headings, int(path[other, 0]), int(path[other, 1]))
        if has_left and chance > _LEAST_CHANCE:
            return True
        has_left |= chance < _LEAST_CHANCE / 2
    return False


@njit(cache=True, nogil=True, inline="always")
def _best_chance(headings: Floats, x: int, y: int) -> float:
    best = 0.0
    for k in range(8):
        best = max(best, headings[y // 2, x // 2, k])
    return best


@njit(cache=True, nogil=True, inline="always")
def _nearest(path: Points, start: int, stop: int, x: float, y: float) -> tuple[float, int]:
    """The squared distance to the nearest point of `path[start:stop]`, and its index."""
    gap, nearest = np.inf, 0
    for other in range(max(0, start), min(len(path), stop)):
        distance = (path[other, 0] - x) ** 2 + (path[other, 1] - y) ** 2
        if distance < gap:
            gap, nearest = distance, other
    return gap, nearest


@njit(cache=True, nogil=True, inline="always")
def _is_allowed(x: int, y: int, allowed: Tiles, size: int) -> bool:
    """Whether a pixel and its eight neighbours all lie on allowed tiles."""
    rows, columns = allowed.shape
    if not (0 < x < columns * size - 1 and 0 < y < rows * size - 1):
        return False
    top, bottom, left, right = (y - 1) // size, (y + 1) // size, (x - 1) // size, (x + 1) // size
    is_above = allowed[top, left] and allowed[top, right]
    return bool(is_above and allowed[bottom, left] and allowed[bottom, right])
