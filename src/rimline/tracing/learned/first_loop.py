"""A whole closed outline from two clicks: the region that lies to one side of them."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy import ndimage

from rimline.appearance.scale import spanning
from rimline.appearance.scorer import GRAIN, Clues, chance_of
from rimline.appearance.view import View
from rimline.curves import Points, Values, signed_area
from rimline.outline import Outline, outlines_of
from rimline.tracing.guide import Marks
from rimline.tracing.learned.evidence import Evidence
from rimline.tracing.learned.lead import LearnedLead
from rimline.tracing.learned.learning import clues_along, clues_round
from rimline.tracing.learned.polish import polished
from rimline.tracing.stretches import joined

_SURVEY = 128  # px of a view twice as coarse, either way, in which the region is looked for
_WAYPOINTS = 3  # sure places on the region's border, which keep the wires from cutting across


def first_loop(view: View, clicks: Points, marks: Marks) -> Outline:
    lead = LearnedLead(view, Outline(clicks[:1], closed=False), marks)
    known = Outline(lead.reach(tuple(clicks[1]))[0], closed=False)
    gap = np.ptp(clicks, axis=0).max()
    view = spanning(view, 10 * gap, gap, 1.5 * _SURVEY)
    coarse = clues_along(view, known, marks)[0].at_scale(2 * view.scale)
    coarse = replace(coarse, clicks=coarse.view.from_image(clicks))
    border, sure = _border_beside(coarse, known.points, bool(marks)) or _circle_through(
        view, clicks
    )

    first, second = (np.hypot(*(border - click).T).argmin() for click in clicks)
    border, sure = view.from_image(np.roll(border, -first, axis=0)), np.roll(sure, -first)
    second = (second - first) % len(border)
    from_first = np.minimum(np.arange(len(border)), np.arange(len(border))[::-1])
    trust = (0.01 + sure**2) * (0.2 + np.exp(-from_first / 30))
    ends = view.from_image(clicks)
    evidence = Evidence.round(
        clues_round(view, border, trust, ends, marks), np.vstack([border, ends]), 48
    )

    total = np.cumsum(1e-6 + sure**4)
    stops = np.searchsorted(total, total[-1] * np.arange(1, _WAYPOINTS + 1) / (_WAYPOINTS + 1))
    stretches = []
    for start, end, via in ((0, 1, stops[stops < second]), (1, 0, stops[stops > second])):
        legs = pairwise([ends[start], *border[via], ends[end]])
        paths = [evidence.path(evidence.search(a), b) for a, b in legs]
        path = np.vstack([paths[0][:1], *(path[1:] for path in paths)])
        stretches.append(polished(view, evidence.read(path), clicks[start], clicks[end]))
    return joined(stretches, closed=True)


def _border_beside(clues: Clues, known: Points, is_marked: bool) -> tuple[Points, Values] | None:
    """The border of the region left or right of a path, whichever shows better, and how surely."""
    view = clues.view
    seeds = np.round(view.from_image(known)).astype(int)
    middle = seeds[len(seeds) // 2]
    corner = np.maximum(middle - _SURVEY, 0)
    columns, rows = size = np.minimum(middle + _SURVEY, view.size) - corner
    edge = GRAIN // 2
    scores = clues.score(*(corner - edge), *((size + 2 * GRAIN - 1) // GRAIN * GRAIN))
    on_left = scores.on_left[edge : edge + rows, edge : edge + columns]
    on_border = chance_of(scores.heading.max(axis=0))
    x, y = (seeds - corner).clip(0, size - 1).T
    touching = np.zeros((rows, columns), bool)
    touching[y, x] = True
    touching = ndimage.maximum_filter(touching, 5)

    found = []
    for side in [on_left > 0] if is_marked else [on_left > 0, on_left < 0]:
        labels = ndimage.label(side)[0]
        if (side & touching).any():
            region = labels == np.bincount(labels[side & touching]).argmax()
            ring = max((outline.points for outline in outlines_of(region)), key=len)
            ring = ring if signed_area(ring) < 0 else ring[::-1]
            x, y = ((ring + edge) / 2).astype(int).T
            if len(ring) > 12:
                found.append((view.to_image(ring + corner), on_border[y, x].astype(float)))
    return max(found, key=lambda border: border[1].mean(), default=None)


def _circle_through(view: View, clicks: Points) -> tuple[Points, Values]:
    angles = np.linspace(0, -2 * np.pi, 40, endpoint=False)
    radius = max(np.hypot(*(clicks[1] - clicks[0])) / 2, 3)
    circle = clicks.mean(axis=0) + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return circle.clip(0, np.subtract(view.image.shape[1::-1], 1)), np.ones(len(circle))
