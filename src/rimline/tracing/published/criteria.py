"""The wire of Pavlopoulou and Yu: its normalised criterion, and the traditional one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import correlate

from rimline.appearance.densities import Densities
from rimline.appearance.strips import (
    Image,
    Values,
    beside,
    known,
    separabilities,
    values_at,
    values_in,
)
from rimline.curves import Point, Points, resample, signed_area
from rimline.outline import Outline
from rimline.search import ANGLES, NO_DIRECTION, STEPS, Box, Field, Rule, Search
from rimline.tracing.door import pixel_of
from rimline.tracing.guide import Chances, Marks, unknown_sides
from rimline.tracing.published.frame import out_to_frame

_TILE = 48  # px
_STRIP = np.arange(2, 6)  # px from an accepted path to the pixels that are learnt from
_GUESS = 5  # px either way from a first click, along which its two sides are guessed
# A step's two regions are longer than wide, or they could not tell its direction from the next.
_LENGTH, _WIDTH = 5, 1.5  # px
_MARGIN = 3  # px from a step's first pixel to the farthest pixel of a region


@dataclass(frozen=True)
class Settings:
    """What the poster leaves open. docs/methods.md says how these were chosen."""

    stiffness: float  # the turning prior is proportional to exp(stiffness * cos(turn))
    sharpness: float  # the power to which a step's mean confidence is raised


SETTINGS = {True: Settings(0.5, 10), False: Settings(2, 20)}  # by `normalise`


@dataclass(frozen=True)
class CriterionGuide:
    """Prices a step by its two sides and its turn. `normalise` divides that by P(O)."""

    image: Image
    normalise: bool

    def lead(self, accepted: Outline, marks: Marks) -> CriterionLead:
        return CriterionLead(self.image, accepted, marks, self.normalise)


class CriterionLead:
    """The wires from one anchor. Before the first stretch, the object may lie on either hand."""

    def __init__(self, image: Image, accepted: Outline, marks: Marks, normalise: bool) -> None:
        self._image = image
        self._settings = SETTINGS[normalise]
        path = resample(accepted.points)
        inside, outside = (known(values_at(image, m)) for m in (marks.inside, marks.outside))
        marked = Densities(inside, outside) if len(inside) and len(outside) else None
        self._knows_inside = bool(len(inside) or len(outside))
        self._has_learnt = self._knows_inside or len(path) > 1

        left, right = map(known, _strips(image, path) if len(path) > 1 else _guess(image, path[0]))
        if self._knows_inside:
            clockwise = _is_inside(right, left, inside, outside)
        else:
            clockwise = signed_area(path) >= 0
        if len(path) > 1 or not marked:
            inside = np.concatenate([inside, right if clockwise else left])
            outside = np.concatenate([outside, left if clockwise else right])
        self._model = Densities(inside, outside) if len(inside) + len(outside) else None

        rule = Rule(_turn_costs(self._settings.stiffness), NO_DIRECTION, normalise)
        bounds = (0, 0, image.shape[1], image.shape[0])
        anchor = pixel_of(image, path[-1])
        origin = (anchor[0] - _TILE // 2, anchor[1] - _TILE // 2)
        fields = [
            Field(bounds, partial(self._step_costs, hand), size=_TILE, origin=origin)
            for hand in ([clockwise] if len(path) > 1 else [True, False])
        ]
        self._searches = [Search(field, anchor, rule=rule) for field in fields]

    def reach(self, point: Point) -> tuple[Points, None]:
        target = pixel_of(self._image, point)
        best, *others = self._searches
        for other in others:
            if other.cost_to(target, cost := best.cost_to(target)) < cost:
                best = other
        path = best.path_to(target)
        assert path is not None  # no step is blocked
        return out_to_frame(self._image, path), None

    def sides(self, box: Box) -> Chances:
        return self._inside(box) if self._has_learnt else unknown_sides(box)

    def _inside(self, box: Box) -> Chances:
        if self._model is None:
            return unknown_sides(box)
        return self._model.chance_of_first(values_in(self._image, box))

    def _step_costs(self, clockwise: bool, left: int, top: int) -> NDArray[np.float32]:
        """-log P(O | step) for one tile, with the inside on the right if `clockwise`."""
        x, y = (np.arange(edge - _MARGIN, edge + _TILE + _MARGIN) for edge in (left, top))
        inside = self._inside((x[0], y[0], x[-1] + 1, y[-1] + 1))
        outside = 1 - inside
        rows, columns = self._image.shape[:2]
        beyond = ((y < 0) | (y >= rows))[:, None] | (x < 0) | (x >= columns)
        # Only marks say for sure which side is outside; without them the frame may be on either.
        inside[beyond], outside[beyond] = not self._knows_inside, 1
        on_right, on_left = (inside, outside) if clockwise else (outside, inside)
        sums = [correlate(on_right, r) + correlate(on_left, other) for r, other in _REGIONS]
        confidence = np.stack(sums, axis=-1)[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN] / 2
        costs = -self._settings.sharpness * np.log(np.clip(confidence, 1e-3, 1), dtype=np.float32)
        return np.asarray(costs)


def _region(step: NDArray[np.integer], hand: int) -> NDArray[np.float64]:
    """Weights that average the pixels to the right (1) or left (-1) of a step from the centre."""
    y, x = np.mgrid[-_MARGIN : _MARGIN + 1, -_MARGIN : _MARGIN + 1]
    length = np.hypot(*step)
    along = (x * step[0] + y * step[1]) / length
    across = hand * (y * step[0] - x * step[1]) / length
    region = (abs(along - length / 2) <= _LENGTH / 2) & (across > 0) & (across <= _WIDTH)
    return np.asarray(region / region.sum())


_REGIONS = [(_region(step, 1), _region(step, -1)) for step in STEPS]


def _turn_costs(stiffness: float) -> NDArray[np.float32]:
    """-log P(next direction | direction). A first step may go any way."""
    odds = np.vstack([np.exp(stiffness * np.cos(ANGLES - ANGLES[:, None])), np.ones(8)])
    return np.asarray(-np.log(odds / odds.sum(axis=1, keepdims=True)), np.float32)


def _strips(image: Image, path: Points) -> tuple[Values, Values]:
    left, right = (values_at(image, beside(path, hand * _STRIP)) for hand in (-1, 1))
    return left, right


def _guess(image: Image, click: Points) -> tuple[Values, Values]:
    """The sides of the short line through a click that separates the pixels round it best."""
    angles = np.arange(8) * np.pi / 8
    spans = np.arange(-_GUESS, _GUESS + 1)[:, None]
    lines = (click + spans * (np.cos(angle), np.sin(angle)) for angle in angles)
    return max((_strips(image, line) for line in lines), key=lambda pair: separabilities(*pair)[-1])


def _is_inside(strip: Values, opposite: Values, inside: Values, outside: Values) -> bool:
    """Whether the marks say that a strip, and not the one opposite, is the object's."""
    if not len(strip) + len(opposite):
        return True
    chance = Densities(strip, opposite).chance_of_first
    votes = [(chance(marked) - 0.5).sum() / max(len(marked), 1) for marked in (inside, outside)]
    return bool(votes[0] >= votes[1])
