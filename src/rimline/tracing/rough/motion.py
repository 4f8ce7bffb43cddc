"""How the picture moves from one slice to the next.

Horn and Schunck's optical flow, coarse to fine, with a data term that forgives outliers.
"""

from __future__ import annotations

import numpy as np
from numba import njit

from rimline.appearance.bilinear import between
from rimline.appearance.sides import Floats, Sides
from rimline.appearance.view import View
from rimline.curves import Points
from rimline.tracing.rough.band import Box

_FEWEST_PIXELS = 12  # along a side, at the coarsest level
_WARPS, _SWEEPS = 3, 6
_STIFFNESS = 1.5
_OUTLIER = 0.1  # a larger change of tone counts by its size, and not by its square


def motion(before: View, after: View, box: Box, sides: Sides) -> Floats:
    """`(2, rows, columns)`: how far each pixel of a box goes along x and y."""
    used = min(before.image.shape[2], 3)
    first, second = before.window(*box), after.window(*box)
    # What only one slice has data for says nothing of motion.
    first = np.where(first[3] < second[3], second, first)
    second = np.where(second[3] < first[3], first, second)
    return _flow(_tones(first[:used], sides), _tones(second[:used], sides))


def _tones(planes: Floats, sides: Sides) -> Floats:
    """Differences from the object's own colour, large ones damped so that faint ones count."""
    inside = np.median(sides.samples[0][:, : len(planes)], axis=0)
    unit = sides.levels[0, 1]
    return np.asarray(np.arcsinh((planes - inside[:, None, None]) / unit), np.float32)


def _flow(before: Floats, after: Floats) -> Floats:
    rows, columns = before.shape[1:]
    if min(rows, columns) < 2 * _FEWEST_PIXELS:
        flow = np.zeros((2, rows, columns), np.float32)
    else:
        coarse = 2 * _flow(_halved(before), _halved(after))
        flow = coarse.repeat(2, axis=1).repeat(2, axis=2)[:, :rows, :columns].copy()
    for _ in range(_WARPS):
        _relax(_equations(before, warped(after, flow, np.zeros(2)), flow), flow)
    return flow


@njit(cache=True, nogil=True, fastmath=True)
def warped(planes: Floats, shifts: Floats, offset: Points) -> Floats:
    """The planes at each pixel's place plus its shift and an offset. Their edges repeat."""
    out = np.empty((len(planes), shifts.shape[1], shifts.shape[2]), np.float32)
    for plane in range(len(planes)):
        values = planes[plane]
        for y in range(out.shape[1]):
            for x in range(out.shape[2]):
                u, v = x + offset[0] + shifts[0, y, x], y + offset[1] + shifts[1, y, x]
                out[plane, y, x] = between(values, u, v)
    return out


@njit(cache=True, nogil=True, fastmath=True)
def _halved(planes: Floats) -> Floats:
    count, rows, columns = planes.shape
    half = np.zeros((count, (rows + 1) // 2, (columns + 1) // 2), np.float32)
    taps = (1 / 8, 3 / 8, 3 / 8, 1 / 8)
    for plane, y, x in np.ndindex(half.shape):
        for dy in range(4):
            v = min(max(2 * y + dy - 1, 0), rows - 1)
            for dx in range(4):
                u = min(max(2 * x + dx - 1, 0), columns - 1)
                half[plane, y, x] += taps[dy] * taps[dx] * planes[plane, v, u]
    return half


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _equations(before: Floats, after: Floats, flow: Floats) -> Floats:
    """Each pixel's normal equations for keeping its colour: xx, xy, yy, then the right side."""
    count, rows, columns = before.shape
    terms = np.zeros((rows, columns, 5), np.float32)
    for plane in range(count):
        first, second = before[plane], after[plane]
        both = first + second
        for y in range(1, rows - 1):
            for x in range(1, columns - 1):
                dx, dy = (
                    (both[y, x + 1] - both[y, x - 1]) / 4,
                    (both[y + 1, x] - both[y - 1, x]) / 4,
                )
                change = second[y, x] - first[y, x]
                weight = 1 / np.sqrt(change**2 + _OUTLIER**2)
                wanted = dx * flow[0, y, x] + dy * flow[1, y, x] - change
                terms[y, x, 0] += weight * dx * dx
                terms[y, x, 1] += weight * dx * dy
                terms[y, x, 2] += weight * dy * dy
                terms[y, x, 3] += weight * dx * wanted
                terms[y, x, 4] += weight * dy * wanted
    return terms


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _relax(terms: Floats, flow: Floats) -> None:
    """Red-black over-relaxation towards a flow that fits the equations and its own neighbours."""
    rows, columns = terms.shape[:2]
    u, v = flow[0], flow[1]
    pull, over = np.float32(_STIFFNESS / 4), np.float32(1.7)
    own = np.float32(_STIFFNESS)
    for sweep in range(2 * _SWEEPS):
        for y in range(rows):
            up, down = max(y - 1, 0), min(y + 1, rows - 1)
            for x in range((y + sweep) % 2, columns, 2):
                left, right = max(x - 1, 0), min(x + 1, columns - 1)
                xx, xy, yy = terms[y, x, 0] + own, terms[y, x, 1], terms[y, x, 2] + own
                p = terms[y, x, 3] + pull * (u[up, x] + u[down, x] + u[y, left] + u[y, right])
                q = terms[y, x, 4] + pull * (v[up, x] + v[down, x] + v[y, left] + v[y, right])
                share = over / (xx * yy - xy * xy)
                u[y, x] += (yy * p - xy * q) * share - over * u[y, x]
                v[y, x] += (xx * q - xy * p) * share - over * v[y, x]
