"""Simulated users. Each knows the true boundary, and can drive any tool with the right methods."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from rimline.curves import Point, Points, looped, resample
from rimline.evaluation.cases import Case
from rimline.evaluation.measures import boundary_error, nearest, stays_within
from rimline.outline import Outline
from rimline.tracing.published.growth import NEAR

# Lengths are in px of the original image.
_GLANCE = 4  # between the places at which the wire's user looks at the wire
_PERSISTENCE = 80  # of wrong wire, after which that user goes back to click
_FIRST_STRETCH = 12  # between a grower's first two clicks
_CORRECTION = range(24, 3, -1)  # the lengths of straight correction that are tried, in order
MOST_CLICKS = 60  # a grower's user gives up here
MOST_OUTLINE_CLICKS = 30


class LiveWire(Protocol):
    def click(self, point: Point, /) -> None: ...
    def preview(self, point: Point, /) -> Points: ...
    def close(self) -> Outline: ...


class OutlineTool(Protocol):
    @property
    def outline(self) -> Outline | None: ...
    def click(self, point: Point, /) -> None: ...
    def close(self) -> Outline: ...


@dataclass(frozen=True, eq=False)
class Attempt:
    """What a user clicked, and the closed outline that came of it."""

    clicks: list[Point]
    outline: Outline


def wire_user(wire: LiveWire, case: Case) -> Attempt:
    """Lead the wire along the boundary, and click at the last place where all of it was right."""
    truth = looped(case.boundary)
    glance, end = max(1, round(_GLANCE * case.scale)), len(truth) - 1
    clicks, anchor = [], 0
    while anchor < end:
        clicks.append(case.click_at(anchor))
        wire.click(clicks[-1])
        places = [*range(anchor + glance, end, glance), end]
        best = places[0]
        # One click is no outline, so the first wire may not run all the way round.
        for place in places[1 : None if anchor else -1]:
            if place - best > _PERSISTENCE * case.scale:
                break
            path = wire.preview(case.click_at(place))
            if stays_within(path, truth[anchor : place + 1], case.tolerance):
                best = place
        anchor = best
    return Attempt(clicks, wire.close())


def outline_user(tool: OutlineTool, case: Case, *, second_place: int | None = None) -> Attempt:
    """After two clicks, click the boundary wherever the outline is most wrong, until it is right.

    The second click is close to the first, unless `second_place` names another boundary point.
    """
    places = [0, second_place or _second_place(case)]
    for place in places:
        tool.click(case.click_at(place))
    while len(places) < MOST_OUTLINE_CLICKS:
        ring = tool.close().points
        if boundary_error(ring, case.boundary) <= case.tolerance:
            break
        dense = resample(looped(ring))
        wrongness = nearest(case.boundary, dense)[0]
        leaks, leak_places = nearest(dense, case.boundary)
        # A leak is charged to the boundary beside it, at a discount: a missed part is plainer.
        np.maximum.at(wrongness, leak_places, leaks / 2)
        clicked = nearest(case.boundary, case.boundary[places])[0] <= case.tolerance / 2
        places.append(int(np.where(clicked, -1, wrongness).argmax()))
        tool.click(case.click_at(places[-1]))
    return Attempt([case.click_at(place) for place in places], tool.close())


def correcting_user(grower: OutlineTool, case: Case) -> Attempt:
    """The published protocol: correct the first place where the contour is too far off."""
    place = _second_place(case)  # on the boundary, of the last click
    clicks = [case.click_at(0), case.click_at(place)]
    for click in clicks:
        grower.click(click)
    while len(clicks) < MOST_CLICKS and (outline := grower.outline):
        contour = outline.points
        last_click = int(nearest(np.array(clicks[-1:]), contour)[1][0])
        was_home = place >= len(case.boundary) - 3 * case.tolerance
        if outline.closed and was_home and last_click < len(contour) / 2:
            break  # the last click closed the contour, and so lies beside its first points
        places, offsets = _follow(case, contour[last_click:], place)
        is_round = places[-1] >= len(case.boundary) - 3 * case.tolerance
        is_right = outline.closed and is_round and last_click + len(places) == len(contour)
        if is_right or place == len(case.boundary):  # after a click on the start, nothing is left
            break
        sound = np.flatnonzero(offsets <= case.tolerance / 2)
        cut = int(sound[-1]) if len(sound) else 0
        correction, place = _correction(case, contour, last_click, places, cut)
        for click in correction:
            grower.click(click)
        clicks += correction
    return Attempt(clicks, grower.close())


def _second_place(case: Case) -> int:
    return max(1, min(round(_FIRST_STRETCH * case.scale), len(case.boundary) // 4))


def _follow(case: Case, contour: Points, place: int) -> tuple[list[int], Points]:
    """How far round the boundary each contour point is, and how far off, until one is too far."""
    truth = looped(case.boundary) @ (1, 1j)
    leeway = round(3 * case.tolerance)
    places, offsets = [place], [0.0]
    for point in contour[1:] @ (1, 1j):
        first = max(places[-1] - leeway // 3, 0)
        distances = np.abs(truth[first : places[-1] + leeway] - point)
        closest = int(distances.argmin())
        if distances[closest] > case.tolerance:
            break
        # A point that has doubled back is not a place to carry on from, however close it is.
        offsets.append(distances[closest] if first + closest >= places[-1] else np.inf)
        places.append(max(places[-1], first + closest))
    return places, np.array(offsets)


def _correction(
    case: Case, contour: Points, last_click: int, places: list[int], cut: int
) -> tuple[list[Point], int]:
    """The clicks that put a contour back on the boundary, and the place of the last of them.

    One click is enough if the contour's nearest point to it is still right. Otherwise a first
    click cuts the contour at its last sound point, which is `cut` points after the last click.
    """
    truth = looped(case.boundary)
    ahead = [min(places[cut] + round(n * case.scale), len(truth) - 1) for n in _CORRECTION]

    def is_straight(start: int, place: int) -> bool:
        chord = np.array([contour[last_click + start], case.click_at(place)])
        return places[start] < place and stays_within(
            chord, truth[places[start] : place + 1], 0.75 * case.tolerance
        )

    for place in ahead:
        distances = np.hypot(*(contour - case.click_at(place)).T)
        joint = int(distances.argmin()) - last_click
        if distances.min() > NEAR + 1 and 0 <= joint < len(places) and is_straight(joint, place):
            return [case.click_at(place)], place
    place = next((place for place in ahead if is_straight(cut, place)), ahead[-1])
    x, y = contour[last_click + (cut or -1)].tolist()  # a repeat of the last click is ignored
    return [(x, y), case.click_at(place)], place
