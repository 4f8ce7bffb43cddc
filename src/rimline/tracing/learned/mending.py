"""One click on the true boundary mends the part of a closed outline round it.

Two searches, into the click and out of it, price every way of leaving the outline, passing through
the click, and rejoining before the next anchor. The old outline counts at a discount, so the parts
that were right stay exactly as they were.
"""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np

from rimline.curves import Points, distances_along
from rimline.outline import Kind, Outline
from rimline.search import Search
from rimline.tracing.door import rounded
from rimline.tracing.learned.polish import polished, traced
from rimline.tracing.learned.ring import Ring
from rimline.tracing.stretches import Stretch, confidence_of

_STRIDE = 3  # view px between the places where a mend may leave or rejoin
_FAIR_PRICE = 0.5  # a pixel; an old part that costs no more is never worth replacing
_DISCOUNT = 0.5


def mended(ring: Ring, click: Points) -> Outline:
    """The ring's outline with one more anchor, at `click`."""
    evidence, stretches = ring.evidence, ring.stretches.copy()
    view = evidence.clues.view
    centre = view.from_image(click)
    into, out_of = evidence.search(centre, backwards=True), evidence.search(centre)
    gaps = np.array([np.hypot(*(path - centre).T).min() for path in ring.paths])
    _, index, leaves, rejoins = min(
        _best_splice(ring, index, centre, into, out_of)
        for index in np.flatnonzero(gaps < 2 * gaps.min() + 10).tolist()
    )
    old, path = stretches[index], ring.paths[index]
    head = _first_part(old, leaves / max(1, len(path) - 1))
    tail = _first_part(old.reversed(), 1 - rejoins / max(1, len(path) - 1)).reversed()
    there = polished(
        view, traced(evidence, evidence.path(into, path[leaves])), head.points[-1], click
    )
    back = polished(
        view, traced(evidence, evidence.path(out_of, path[rejoins])), click, tail.points[0]
    )
    kind: Kind = "traced" if old.kind == "traced" else "freehand"  # no tracer can make it again
    halves = head.then(there), back.then(tail)
    stretches[index : index + 1] = (replace(half, kind=kind) for half in halves)
    return ring.outline(stretches)


def _best_splice(
    ring: Ring, index: int, centre: Points, into: Search, out_of: Search
) -> tuple[float, int, int, int]:
    """Its price, the stretch's index, and where on its path the mend leaves and rejoins."""
    evidence, path = ring.evidence, ring.paths[index]
    places = np.append(np.arange(0, len(path) - 1, _STRIDE), len(path) - 1)
    pixels = [evidence.pixel(point) for point in path[places]]
    worth = _DISCOUNT * np.maximum(0, evidence.prices(path) - _FAIR_PRICE).cumsum()[places]
    near = pixels[np.hypot(*(path[places] - centre).T).argmin()]
    limit = into.cost_to(near, inf) + out_of.cost_to(near, inf) + worth[-1]
    leaving = np.array([into.cost_to(pixel, limit) for pixel in pixels]) + worth
    rejoining = np.array([out_of.cost_to(pixel, limit) for pixel in pixels]) - worth
    prices = np.minimum.accumulate(leaving) + rejoining
    rejoins = prices.argmin()
    leaves = leaving[: rejoins + 1].argmin()
    return float(prices[rejoins]), index, int(places[leaves]), int(places[rejoins])


def _first_part(stretch: Stretch, share: float) -> Stretch:
    along = distances_along(stretch.points)
    cut = share * along[-1]
    count = max(1, int(np.searchsorted(along, cut)))
    end = rounded(np.array([np.interp(cut, along, axis) for axis in stretch.points.T]))
    sure = confidence_of(stretch)[:count]
    return Stretch(
        np.vstack([stretch.points[:count], end]), stretch.kind, np.append(sure, sure[-1])
    )
