"""Turns clicks, accepted paths and marks into clues for the scorer."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rimline.appearance.scorer import Clues, chance_of
from rimline.appearance.sides import SAMPLES, Floats, Sides, sample
from rimline.appearance.view import View
from rimline.curves import Points, left_normals, resample, signed_area
from rimline.outline import Outline
from rimline.search import ANGLES
from rimline.tracing.guide import Marks

_SHORTEST_PATH = 8  # view px; a shorter one says no more than its click does
_MEMORY = 60  # view px of path that count most


def clues_along(view: View, accepted: Outline, marks: Marks) -> tuple[Clues, tuple[bool, ...]]:
    """Clues for carrying on an open outline, and for each way to search, if it is backwards.

    Once the inside is known, the clues have it on their left, whichever way the user travels.
    """
    path = resample(view.from_image(accepted.points))
    if is_first := len(path) < _SHORTEST_PATH:
        clues, odds = _round_a_click(view, path[-1]), 0.0
    else:
        clicks = view.from_image(accepted.clicks if accepted.anchors else accepted.points[-1:])
        normals = left_normals(path)
        trust = 1 + 3 * np.exp(-np.arange(len(path))[::-1] / _MEMORY)
        clues = Clues(view, Sides.beside(view, path, normals, trust), clicks, path, normals)
        odds = _odds_of_inside_on_left(clues)

    inside, outside = _marked(view, marks.inside), _marked(view, marks.outside)
    if marks:
        odds += 10 * np.append(clues.sides.leaning(inside), -clues.sides.leaning(outside)).mean()
    is_known = bool(marks or abs(odds) > 1)
    backwards = bool(is_known and odds < 0)
    if backwards:
        clues = replace(clues, sides=clues.sides.swapped(), normals=-clues.normals)
    if marks:
        clues = replace(clues, sides=clues.sides.adding(inside, outside))
    return replace(clues, left_is_inside=is_known), (False, True) if is_first else (backwards,)


def clues_round(view: View, ring: Points, trust: Points, clicks: Points, marks: Marks) -> Clues:
    """Clues from a ring that has the inside on its left. Positions are in view pixels."""
    sides = Sides.beside(view, ring, left_normals(ring, closed=True), trust)
    if marks:
        sides = sides.adding(_marked(view, marks.inside), _marked(view, marks.outside))
    return Clues(view, sides, clicks, left_is_inside=True)


def _odds_of_inside_on_left(clues: Clues) -> float:
    """A long path curls round the inside. Of a short or straight one, the scorer is asked too."""
    path = clues.path
    odds = -30 * signed_area(path) / len(path) ** 2 * min(1, len(path) / 200)
    if abs(odds) < 2.5:
        left, top = np.round(path[-min(len(path), 30)]).astype(int) - 48
        odds += float(clues.score(left, top, 96, 96).left_is_inside.mean())
    return odds


def _round_a_click(view: View, click: Points) -> Clues:
    """The sides of a short line through a first click, and of the boundary that they reveal."""
    stub = click + np.outer(np.arange(-5, 6), _direction_at(view, click))
    normals, trust = left_normals(stub), np.ones(len(stub))
    clues = Clues(view, Sides.beside(view, stub, normals, trust), click[None])

    left, top = np.round(click).astype(int) - 48
    chances = chance_of(clues.score(left, top, 96, 96).heading)
    y, x = np.nonzero(chances.max(axis=0) > 0.3)
    angles = np.angle(np.exp(1j * ANGLES) @ chances[:, y, x])
    points = np.vstack([stub, np.column_stack([2 * x + left, 2 * y + top]) + 0.5])
    normals = np.vstack([normals, np.column_stack([np.sin(angles), -np.cos(angles)])])
    trust = np.append(trust, chances[:, y, x].max(axis=0) ** 2)
    trust *= np.exp(-np.hypot(*(points - click).T) / (_MEMORY / 2))
    return replace(clues, sides=Sides.beside(view, points, normals, trust, near=3.0))


def _direction_at(view: View, click: Points) -> tuple[float, float]:
    """The scorer's guess at the way the boundary runs, knowing nothing but the click."""
    left, top = np.round(click).astype(int) - 32
    blind = Clues(view, Sides.around(view, click), click[None], left_is_inside=True)
    chances = chance_of(blind.score(left, top, 64, 64).heading[:, 15:17, 15:17]).mean(axis=(1, 2))
    axis = np.angle(chances @ np.exp(2j * ANGLES)) / 2
    way = 1 if chances @ np.cos(ANGLES - axis) > 0 else -1
    return way * np.cos(axis), way * np.sin(axis)


def _marked(view: View, points: Points) -> Floats:
    """Marks make up a third of a side's samples, however many or few there are."""
    if not len(points):
        return np.empty((0, 8), np.float32)
    chosen = np.arange(SAMPLES // 2) * len(points) // (SAMPLES // 2)
    return sample(view, view.from_image(points[chosen]))
