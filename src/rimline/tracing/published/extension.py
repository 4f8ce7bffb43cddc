"""One step of the published grower: the most probable next piece, and the strips beside it."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rimline.appearance.mixtures import Sides
from rimline.appearance.strips import (
    Image,
    Values,
    beside,
    known,
    separabilities,
    values_at,
    values_in,
)
from rimline.curves import Points, signed_area
from rimline.search import STEPS, Field, Rule, Search

_NARROWEST, _WIDEST = 4, 12  # px, for a strip
_OFFSETS = np.outer([-1, 1], np.arange(1, _WIDEST + 1)).ravel()
_LEAST_LOG_RATIO = -1e4  # keeps a wild pixel from swamping the others in single precision
_NO_DATA_INSIDE = -10  # log density, relative to the window's highest
_Item = TypeVar("_Item", bound=np.generic)


def _hands() -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """By `[leaving, arriving]`: which neighbours lie left, then right; and a bar on going back."""
    leaving, arriving, neighbour = np.ogrid[:8, :8, :8]
    place, behind = (neighbour - leaving) % 8, (arriving + 4 - leaving) % 8
    hands = np.concatenate([place > behind, (place > 0) & (place < behind)], axis=-1)
    barred = np.where(behind == 0, -np.inf, 0)
    return hands.astype(np.float32), barred.astype(np.float32)


_HANDS, _BARRED = _hands()
_DIRECTIONS = {(x, y): k for k, (x, y) in enumerate(STEPS.tolist())}


class Strips(NamedTuple):
    left: Values
    right: Values
    separability: float


def best_strips(image: Image, piece: Points) -> Strips:
    """The pixels on either side of a piece, out to the width that separates them best."""
    left, right = values_at(image, beside(piece, _OFFSETS)).reshape(2, _WIDEST, len(piece), -1)
    scores = separabilities(left, right)
    width = _NARROWEST + int(scores[_NARROWEST - 1 :].argmax())
    return Strips(known(left[:width]), known(right[:width]), float(scores[width - 1]))


def next_piece(image: Image, contour: Points, sides: Sides, steps: int) -> Points:
    """The most probable `steps` pixels that carry a contour on without crossing it.

    There are fewer, or none, where the contour has walled itself in.
    """
    x, y = contour[-1].astype(int).tolist()
    corner = (x - steps - 1, y - steps - 1)  # one more pixel gives the window's rim its neighbours
    size = 2 * steps + 3
    pixels = values_in(image, (*corner, corner[0] + size, corner[1] + size))
    costs = (
        _triple_costs(pixels, sides, signed_area(contour) >= 0)
        + _walls(contour - corner, size)[:, None]
    )
    table = np.zeros((size - 2, size - 2, 9, 8), np.float32)
    table[:, :, :8] = costs.T.reshape(size - 2, size - 2, 8, 8)
    field = Field.of(table.reshape(size - 2, size - 2, 72), origin=(x - steps, y - steps))
    heading = _DIRECTIONS[tuple((contour[-1] - contour[-2]).tolist())]
    path = Search(field, (x, y), rule=Rule(heading=heading)).best_path_of(steps)
    if path is None:
        return np.empty((0, 2))
    # A path in a tree visits no pixel twice, but two of its diagonals can still cross.
    return path[1 : 1 + steps_before_crossing(path[:0], path)]


def steps_before_crossing(contour: Points, path: Points) -> int:
    """How many of a path's steps can be taken before it meets itself or a contour of pixels."""
    seen = {tuple(p) for p in np.concatenate([2 * contour, contour[1:] + contour[:-1]]).tolist()}
    middles, ends = (path[1:] + path[:-1]).tolist(), (2 * path[1:]).tolist()
    for step, (middle, end) in enumerate(zip(middles, ends, strict=True)):
        if tuple(middle) in seen or tuple(end) in seen:
            return step
        seen.update([tuple(middle), tuple(end)])
    return len(path) - 1


def _triple_costs(pixels: Values, sides: Sides, clockwise: bool) -> NDArray[np.float32]:
    """-log P(next pixel | this one and the one before), as `[leaving, arriving, pixel]`."""
    densities = np.stack([sides.left.log_density(pixels), sides.right.log_density(pixels)])
    missing = np.isnan(densities[0])
    densities = np.maximum(
        densities - densities[:, ~missing].max(initial=-np.inf), _LEAST_LOG_RATIO
    )
    # What lies beyond the frame is outside, which is the side that the contour bends away from.
    densities[:, missing] = [[0], [_NO_DATA_INSIDE]] if clockwise else [[_NO_DATA_INSIDE], [0]]
    around = _neighbours(densities.astype(np.float32)).reshape(16, -1)
    likelihood = (_HANDS.reshape(64, 16) @ around).reshape(8, 8, -1) + _BARRED
    likelihood += np.where(_neighbours(missing), np.float32(-np.inf), np.float32(0))[:, None]
    likelihood -= np.maximum(likelihood.max(axis=0), -1e30)
    total = np.maximum(np.exp(np.maximum(likelihood, -50)).sum(axis=0), 1)
    return np.asarray(np.log(total) - likelihood)


def _walls(contour: Points, size: int) -> NDArray[np.float32]:
    """Infinity for each `[leaving, pixel]` that would land on the contour or slip through it."""
    x, y = contour[((contour >= 0) & (contour < size)).all(axis=1)].astype(int).T
    taken = np.zeros((size, size), bool)
    taken[y, x] = True
    blocked = _neighbours(taken)
    blocked[1::2] |= blocked[::2] & blocked[[2, 4, 6, 0]]
    return np.where(blocked, np.float32(np.inf), np.float32(0))


def _neighbours(window: NDArray[_Item]) -> NDArray[_Item]:
    """`[..., direction, pixel]`: the 8 neighbours of each pixel within a square window's rim."""
    return window.reshape(*window.shape[:-2], -1).take(_neighbour_index(window.shape[-1]), axis=-1)


@cache
def _neighbour_index(size: int) -> NDArray[np.intp]:
    within = np.arange(size * size).reshape(size, size)[1:-1, 1:-1].ravel()
    return np.asarray(within + (STEPS @ (1, size))[:, None])
