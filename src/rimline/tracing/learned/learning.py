"""Turns clicks, accepted paths and marks into clues for the scorer."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from rimline.appearance.scorer import Clues, chance_of
from rimline.appearance.sides import SAMPLES, Floats, Sides, sample
from rimline.appearance.view import View
from rimline.curves import Points, left_normals, resample, signed_area
from rimline.outline import Outline
from rimline.tracing.guide import Marks
from rimline.tracing.learned.tune import P

_ANGLES = np.arange(8) * np.pi / 4
_SHORTEST_PATH = 8  # view px; a shorter one says no more than its click does
_MEMORY = 60  # view px of path that count most


def clues_along(view: View, accepted: Outline, marks: Marks) -> tuple[Clues, tuple[bool, ...]]:
    """Clues for carrying on an open outline, and whether travel may run backwards by them."""
    path = resample(view.from_image(accepted.points))
    clicks = view.from_image(accepted.clicks if accepted.anchors else accepted.points[-1:])
    if len(path) < _SHORTEST_PATH:
        clues, vote = _round_a_click(view, path[-1])
    else:
        normals = left_normals(path)
        trust = 1 + P["recent"] * np.exp(-np.arange(len(path))[::-1] / _MEMORY)
        clues = Clues(view, Sides.beside(view, path, normals, trust), clicks, path, normals)
        # A path curls round the inside, the more surely the longer it is.
        vote = -P["area"] * signed_area(path) / len(path) ** 2 * min(1, len(path) / 200)
        if abs(vote) < P["skip"]:
            left, top = np.round(path[-min(len(path), 30)]).astype(int) - 64
            vote += float(clues.score(left, top, 128, 128).left_is_inside.mean())

    inside, outside = _marked(view, marks.inside), _marked(view, marks.outside)
    if is_marked := len(inside) + len(outside) > 0:
        vote += 10 * np.concatenate([clues.sides.leaning(inside), -clues.sides.leaning(outside)]).mean()
    is_known = is_marked or abs(vote) > P["sure"]
    backwards = bool(is_known and vote < 0)
    if backwards:
        clues = replace(clues, sides=clues.sides.swapped(), normals=-clues.normals)
    if is_marked:
        clues = replace(clues, sides=clues.sides.adding(inside, outside))
    ways = (False, True) if len(path) < _SHORTEST_PATH else (backwards,)
    return replace(clues, left_is_inside=is_known), ways


def clues_round(view: View, ring: Points, trust: Points, clicks: Points, marks: Marks) -> Clues:
    """Clues from a ring that has the inside on its left. Positions are in view pixels."""
    sides = Sides.beside(view, ring, left_normals(ring, closed=True), trust)
    if len(marks.inside) + len(marks.outside):
        sides = sides.adding(_marked(view, marks.inside), _marked(view, marks.outside))
    return Clues(view, sides, clicks, left_is_inside=True)


def _round_a_click(view: View, click: Points) -> Clues:
    """The scorer guesses the boundary's direction at a click, and the sides follow from that."""
    left, top = np.round(click).astype(int) - 48
    blind = Clues(view, Sides.around(view, click), click[None], left_is_inside=True)
    odds = blind.score(left, top, 96, 96).heading[:, 23:25, 23:25]
    chances = (1 + np.tanh(odds / 2)).mean(axis=(1, 2))
    axis = np.angle(chances @ np.exp(2j * _ANGLES)) / 2
    way = 1 if chances @ np.cos(_ANGLES - axis) > 0 else -1
    stub = click + np.outer(np.arange(-P["stub"], P["stub"] + 1) * way, (np.cos(axis), np.sin(axis)))
    clues = Clues(view, Sides.beside(view, stub, left_normals(stub), np.ones(len(stub))), click[None])
    if not P["selft"]:
        return clues, 0.0
    left, top = np.round(click).astype(int) - 64
    scores = clues.score(left, top, 128, 128)
    chances = chance_of(scores.heading)
    y, x = np.nonzero(chances.max(axis=0) > 0.3)
    turn = np.exp(1j * _ANGLES) @ chances[:, y, x]
    points = np.vstack([stub, np.column_stack([2 * x + left, 2 * y + top]) + 0.5])
    turn /= np.abs(turn) + 1e-9
    normals = np.vstack([left_normals(stub), np.column_stack([turn.imag, -turn.real])])
    trust = np.append(np.ones(len(stub)), chances.max(axis=0)[y, x] ** 2) * np.exp(-np.hypot(*(points - click).T) / P["selft"])
    return replace(clues, sides=Sides.beside(view, points, normals, trust, 3.0)), P["v1"] * float(scores.left_is_inside.mean())


def _marked(view: View, points: Points) -> Floats:
    """Marks make up a third of a side's samples, however many or few there are."""
    if not len(points):
        return np.empty((0, 8), np.float32)
    chosen = np.arange(SAMPLES // 2) * len(points) // (SAMPLES // 2)
    return sample(view, view.from_image(points[chosen]))
