"""From a search's path of whole pixels to a smooth, sub-pixel stretch."""

from __future__ import annotations

import numpy as np

from rimline.curves import Points, Values, left_normals, resample
from rimline.tracing.learned.evidence import Evidence
from rimline.tracing.learned.spline import BENDING, smoothed
from rimline.tracing.learned.tune import P
from rimline.tracing.stretches import Stretch

_LEAD_IN = 4  # points that a path takes to get from a click onto the edge


def polished(evidence: Evidence, path: Points, start: Points, end: Points) -> Stretch:
    """A path in view pixels, as a stretch from exactly `start` to `end` in image pixels.

    It holds to the image where the boundary shows, and bends least where it does not.
    """
    view = evidence.clues.view
    ends = view.from_image(np.array([start, end]))
    if len(path) < 3:
        return Stretch.by_hand(np.array([start, end]), "traced")
    points, chances = evidence.read(path)
    if np.median(chances) < 0.05:  # on a grid, many crooked paths are as cheap as the straight one
        chord = resample(ends)
        if len(chord) > 2 and evidence.price(chord) < 1.05 * evidence.price(path):
            return Stretch.found(view.to_image(chord), evidence.read(chord)[1], start, end)
    if len(points) > 3 * _LEAD_IN:
        points = _drawn_towards(points, chances, ends)
    points[[0, -1]] = ends
    weights = P["wmin"] * np.minimum(1, 1e-3 + chances / P["faint"]) + chances**2
    weights[[0, -1]] = 1e6
    points = smoothed(points, np.arange(float(len(points))), weights, P["stiff"], BENDING)
    points = view.to_image(points).clip(-0.5, np.subtract(view.image.shape[1::-1], 0.5))
    return Stretch.found(points, chances, start, end)


def _drawn_towards(points: Points, chances: Values, ends: Points) -> Points:
    """A click beside the edge suggests that the user sees the boundary there for some way."""
    normals = left_normals(points, _LEAD_IN)
    inner = [_LEAD_IN, -1 - _LEAD_IN]
    offsets = ((ends - points[inner]) * normals[inner]).sum(axis=1).clip(-4, 4)
    offsets = np.sign(offsets) * np.maximum(0, np.abs(offsets) - P["dead"])
    fading = np.exp(-np.arange(len(points)) / P["pull"])
    shifts = (offsets[0] * fading + offsets[1] * fading[::-1]) / np.maximum(1, fading + fading[::-1])
    return points + normals * (P["share"] * shifts[:, None] + P["inw"] * evidence_inw(chances))


def evidence_inw(chances):
    return (1 - chances)[:, None]
