"""The default wire."""

from __future__ import annotations

from dataclasses import replace
from math import inf

import numpy as np

from rimline.appearance.scale import natural_view, spanning
from rimline.appearance.scorer import GRAIN
from rimline.appearance.strips import Image
from rimline.appearance.view import View
from rimline.curves import Point, Points, Values, left_normals
from rimline.outline import Outline
from rimline.search import Box, Pixel, Search
from rimline.tracing.guide import Chances, Marks
from rimline.tracing.learned.evening import evened
from rimline.tracing.learned.evidence import Evidence, Trace, inside_chances
from rimline.tracing.learned.learning import clues_along
from rimline.tracing.learned.maps import surprise
from rimline.tracing.learned.polish import polished, traced
from rimline.tracing.stretches import stretches_of

_REACH = 384  # view px from the anchor that a wire may go
_ROOM = 352  # a cursor that is farther away is followed at a coarser scale
_UNSURE, _DIP = 0.35, 6  # so many points under this chance, near the cursor, call for a second look
_LOST, _ASTRAY = 0.1, 12  # so many under this chance, farther back, are beyond its help
_LATE = 28  # points; doubts this near the cursor need only a smaller window
_CONTEST = 45  # how much more the other way may cost, and still be worth tracing
_GLANCE, _SPAN = 72, 60  # view px: the side of that look's window, and of the wire's end in it


class LearnedGuide:
    def __init__(self, image: Image) -> None:
        self._image = image
        self._views: dict[bytes, View] = {}

    def lead(self, accepted: Outline, marks: Marks) -> LearnedLead:
        first = accepted.points[0]
        if first.tobytes() not in self._views:
            self._views = {first.tobytes(): natural_view(self._image, first)}
        return LearnedLead(self._views[first.tobytes()], accepted, marks)


class LearnedLead:
    """The wires from the end of an accepted path."""

    def __init__(self, view: View, accepted: Outline, marks: Marks) -> None:
        self._view, self._accepted, self._marks = view, accepted, marks
        self._extent = float(np.ptp(accepted.points, axis=0).max())
        self._earlier = stretches_of(accepted)
        self._by_scale: dict[float, tuple[Evidence, dict[bool, Search]]] = {}

    def reach(self, point: Point) -> tuple[Points, Chances | None]:
        anchor = self._accepted.points[-1]
        evidence, searches = self._prepared(np.abs(anchor - point).max())
        view, cursor = evidence.clues.view, np.array(point)
        target = view.from_image(cursor)
        backwards, trace = _first_look(evidence, searches, target)
        way = -1 if backwards else 1
        if _is_worth_a_second_look(trace.chances[::way]):
            trace = _second_look(evidence, trace, target, backwards)
        stretch = polished(view, trace, *(anchor, cursor)[::way])
        stretch = stretch.reversed() if backwards else stretch
        is_closing = point == tuple(self._accepted.points[0])
        stretch = evened(self._earlier, stretch, self._earlier if is_closing else [], view)
        return stretch.points, stretch.confidence

    def sides(self, box: Box) -> Chances:
        return inside_chances(self._prepared(0)[0].clues, box)

    def _prepared(self, distance: float) -> tuple[Evidence, dict[bool, Search]]:
        """The evidence at the scale for this distance, and a search for each way of travel."""
        view = spanning(self._view, max(distance, self._extent), distance, _ROOM)
        if view.scale not in self._by_scale:
            clues, ways = clues_along(view, self._accepted, self._marks)
            anchor = view.from_image(self._accepted.points[-1])
            evidence = Evidence.near(clues, anchor, _REACH)
            searches = {way: evidence.search(anchor, backwards=way) for way in ways}
            self._by_scale[view.scale] = evidence, searches
        return self._by_scale[view.scale]


def _first_look(
    evidence: Evidence, searches: dict[bool, Search], cursor: Points
) -> tuple[bool, Trace]:
    """Whether to travel backwards, and the wire. Only a first click leaves both ways open."""

    def look(backwards: bool) -> tuple[bool, Trace]:
        path = evidence.path(searches[backwards], cursor)
        return backwards, traced(evidence, evidence.with_detours(path))

    target = evidence.pixel(cursor)
    backwards, trace = cheapest = look(_cheapest(searches, target))
    # The cheapest way may be a leap across a notch that the other way goes round.
    if len(searches) > 1 and (trace.chances < _LOST).mean() > 0.5:
        limit = searches[backwards].cost_to(target) + _CONTEST
        if searches[not backwards].cost_to(target, limit) < inf:
            return min(cheapest, look(not backwards), key=lambda way: _doubt(way[1].chances))
    return cheapest


def _doubt(chances: Values) -> float:
    """Like a search's cost, but a fairly sure boundary costs no more than a sure one."""
    return float(np.maximum(surprise(chances) - 0.5, 0.25).sum())


def _is_worth_a_second_look(chances: Values) -> bool:
    is_unsure = len(chances) > 12 and np.count_nonzero(chances[-_SPAN:] < _UNSURE) >= _DIP
    return bool(is_unsure and np.count_nonzero(chances[:-_GLANCE] < _LOST) < _ASTRAY)


def _second_look(evidence: Evidence, trace: Trace, cursor: Points, backwards: bool) -> Trace:
    """The wire's end traced again, by a scorer that is told that the cursor is on the boundary."""
    way = -1 if backwards else 1
    points, chances = trace.points[::way], trace.chances[::way]
    low, high = np.minimum.accumulate(points[::-1]), np.maximum.accumulate(points[::-1])
    is_early = np.count_nonzero(chances[-_SPAN:-_LATE] < _UNSURE) > 1
    size = _GLANCE if is_early else _GLANCE - GRAIN
    count = np.count_nonzero((high - low).max(axis=1) < size - _GLANCE + _SPAN)
    clues = replace(evidence.clues, clicks=np.vstack([evidence.clues.clicks, cursor]))
    if len(before := points[-count - _SPAN : -count]) > 1:
        clues = clues.along(before, way * left_normals(before))
    glance = Evidence.glance(clues, (low[count - 1] + high[count - 1]) / 2, size)
    path = glance.path(glance.search(points[-count], backwards=backwards), cursor)
    end = traced(glance, glance.with_detours(path))
    parts = [Trace(points[:-count][::way], chances[:-count][::way]), end][::way]
    return Trace(*map(np.concatenate, zip(*parts, strict=True)))


def _cheapest(searches: dict[bool, Search], target: Pixel) -> bool:
    """The searches advance in step, so that the wrong way costs no more than the right one."""
    limit = 8.0
    while len(searches) > 1:
        cost, way = min((search.cost_to(target, limit), way) for way, search in searches.items())
        if cost < inf:
            return way
        limit *= 1.4
    return next(iter(searches))
