"""From a search's path of whole pixels to a smooth, sub-pixel stretch."""

from __future__ import annotations

import numpy as np
from numba import njit

from rimline.appearance.view import View
from rimline.curves import Points, Values, distances_along, left_normals, resample
from rimline.tracing.learned.evidence import Evidence, Trace
from rimline.tracing.learned.maps import surprise
from rimline.tracing.learned.soft_edges import shift_to_half_height
from rimline.tracing.learned.spline import BENDING, smoothed
from rimline.tracing.stretches import Stretch

_LEAD_IN = 4  # points that a path takes to get from a click onto the edge
_PULL, _PULL_REACH = 0.5, 30  # share of a click's offset that the wire follows; view px it lasts
_STIFFNESS = 1.5  # against weights of 0.2 for a faint point, and 3.2 for a sure one


def traced(evidence: Evidence, path: Points) -> Trace:
    """A cheapest path as the evidence has it, or its chord where that is the better guess."""
    trace = evidence.read(path)
    is_faint = trace.chances.sum() < 0.1 * len(trace.chances)
    is_blank, is_along_frame = evidence.clues.sides.is_blank, _is_along_frame(evidence, path)
    if is_faint or is_blank or is_along_frame:
        chord = resample(path[[0, -1]])
        straight = evidence.read(chord)
        # On a grid, many crooked paths cost the same as the straight one.
        price = surprise(trace.chances).mean() * distances_along(path)[-1]
        if is_along_frame and straight.chances.mean() > 0.1:
            return straight
        if is_blank or surprise(straight.chances[1:]).sum() < 1.05 * price:
            return Trace(chord, straight.chances)
    return trace


def _is_along_frame(evidence: Evidence, path: Points) -> bool:
    ends = zip(path[0].tolist(), path[-1].tolist(), evidence.clues.view.size, strict=True)
    return any(max(a, b) <= 1 or min(a, b) >= size - 2 for a, b, size in ends)


def polished(view: View, trace: Trace, start: Points, end: Points) -> Stretch:
    """A trace as a stretch from exactly `start` to `end`, in image pixels.

    It holds to the image where the boundary shows, and bends least where it does not.
    """
    ends = np.array([start, end])
    if len(trace.points) < 3:
        return Stretch.by_hand(ends, "traced")
    shift = shift_to_half_height(view, trace.points)
    points = trace.points + shift * left_normals(trace.points, 4) if shift else trace.points
    points, weights = _aims(points, trace.chances, view.from_image(ends))
    places, stiffness = np.arange(float(len(points))), np.full(len(points), _STIFFNESS)
    points = smoothed(points, places, weights, stiffness, BENDING)[0]
    return Stretch.found(view.within_frame(view.to_image(points)), trace.chances, start, end)


@njit(cache=True, nogil=True)
def _aims(points: Points, chances: Values, ends: Points) -> tuple[Points, Values]:
    """Where each point should go, and how much that matters.

    A click beside the edge suggests that the user sees the boundary there for some way.
    """
    count = len(points)
    aims, weights, offsets = points.copy(), np.empty(count), np.zeros(2)
    across = np.empty((count, 2))
    for n in range(count):
        ahead, behind = min(n + _LEAD_IN, count - 1), max(n - _LEAD_IN, 0)
        dx, dy = points[ahead, 0] - points[behind, 0], points[ahead, 1] - points[behind, 1]
        length = max(np.sqrt(dx * dx + dy * dy), 1e-9)
        across[n, 0], across[n, 1] = dy / length, -dx / length
        weights[n] = 0.2 * min(1, 1e-3 + 100 * chances[n]) + 3 * chances[n] ** 2
    for end, n in enumerate((_LEAD_IN, count - 1 - _LEAD_IN)):
        if count > 3 * _LEAD_IN:
            offset = (ends[end, 0] - points[n, 0]) * across[n, 0]
            offset += (ends[end, 1] - points[n, 1]) * across[n, 1]
            offsets[end] = _PULL * min(max(offset, -4), 4)
    for n in range(count):
        first, last = np.exp(-n / _PULL_REACH), np.exp((n + 1 - count) / _PULL_REACH)
        shift = (offsets[0] * first + offsets[1] * last) / max(1, first + last)
        for axis in range(2):
            aims[n, axis] += shift * across[n, axis]
    for axis in range(2):
        aims[0, axis], aims[-1, axis] = ends[0, axis], ends[1, axis]
    weights[0] = weights[-1] = 1e6
    return aims, weights
