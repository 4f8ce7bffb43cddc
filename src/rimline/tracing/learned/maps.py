"""The scorer's answers over a grid of tiles: as costs for the search, and as read along a path."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.appearance.bilinear import between
from rimline.appearance.scorer import Clues, chance_of
from rimline.appearance.sides import Floats
from rimline.curves import Points, Values
from rimline.search import ANGLES, Field
from rimline.tracing.learned.detours import Tiles, with_detours

_LEAST_CHANCE = np.float32(1e-4)  # so that no step costs more than about 9
_LENGTH_COST = np.float32(0.04)  # a pixel, however sure
_OFF_CENTRE_COST = np.float32(0.06)  # a pixel, away from the line where the sides change

_COS, _SIN = np.cos(ANGLES).astype(np.float32), np.sin(ANGLES).astype(np.float32)
_LENGTHS = np.array([1, 2**0.5] * 4, np.float32)


class Maps:
    """Fills a field's tiles, and keeps what it saw there. Positions are in view pixels.

    It holds no reference to the field, so both are freed as soon as the user moves on.
    """

    def __init__(self, clues: Clues, halo: int) -> None:
        """`halo` is the context, in pixels, that the scorer sees round each tile."""
        self._clues, self._halo = clues, halo

    def cover(self, field: Field) -> None:
        self._corner, self._size = np.array(field.corner, float), field.size
        self._grid = field.grid
        rows, columns = (n * field.size for n in field.grid)
        # Memory that is never written is never taken, so these too follow the area searched.
        self._headings = np.empty((rows // 2, columns // 2, 8), np.float32)
        self._on_left = np.empty((rows, columns), np.float32)

    def fill(self, left: int, top: int) -> Floats:
        size, halo = self._size, self._halo
        scores = self._clues.score(left - halo, top - halo, size + 2 * halo, size + 2 * halo)
        cells, pixels = slice(halo // 2 - 1, 1 - halo // 2), slice(halo - 1, 1 - halo)
        headings = chance_of(scores.heading[:, cells, cells].transpose(1, 2, 0).copy())
        on_left = chance_of(scores.on_left[pixels, pixels])
        x, y = left - int(self._corner[0]), top - int(self._corner[1])
        self._headings[y // 2 :, x // 2 :][: size // 2, : size // 2] = headings[1:-1, 1:-1]
        self._on_left[y : y + size, x : x + size] = on_left[1:-1, 1:-1]
        costs: Floats = _step_costs(surprise(headings), on_left)
        return costs

    def read(self, path: Points, load: Callable[[int], int]) -> tuple[Points, Values]:
        """Each point moved across the path onto the boundary, and the chance that it is there."""
        path = path - self._corner
        self._need(path, load)
        moved, chances = _read(path, self._headings, self._on_left)
        return moved + self._corner, chances

    def with_detours(self, path: Points, load: Callable[[int], int]) -> Points:
        """Detours see only the tiles that they ask for, so what else was filled changes nothing."""
        path = path - self._corner
        tiles = self._need(path, load)
        wanted = tiles.copy()
        while True:
            longer: Points = with_detours(path, self._on_left, self._headings, tiles, wanted)
            if not _loaded(wanted & ~tiles, load).any():
                break
            tiles |= wanted
        longer += self._corner
        return longer

    def _need(self, path: Points, load: Callable[[int], int]) -> Tiles:
        return _loaded(_tiles_touched(path, self._size, *self._grid), load)


def _loaded(tiles: Tiles, load: Callable[[int], int]) -> Tiles:
    for tile in tiles.ravel().nonzero()[0].tolist():
        load(tile)
    return tiles


def surprise(chances: NDArray[np.floating]) -> NDArray[np.floating]:
    """What a pixel of boundary with this chance costs."""
    return np.asarray(_LENGTH_COST - np.log(chances + _LEAST_CHANCE))


@njit(cache=True, nogil=True, fastmath=True)
def _step_costs(cells: Floats, on_left: Floats) -> Floats:
    """Costs by cell, spread to pixels. Both arguments have a margin of 1."""
    size = len(on_left) - 2
    costs = np.empty((size, size, 8), np.float32)
    zero, one, near, far = np.float32(0), np.float32(1), np.float32(0.75), np.float32(0.25)
    row = np.empty(cells.shape[1:], np.float32)
    for y in range(size):
        for u in range(len(row)):
            for k in range(8):
                row[u, k] = near * cells[y // 2 + 1, u, k] + far * cells[y // 2 + y % 2 * 2, u, k]
        for x in range(size):
            here, beside = np.uint32(x // 2 + 1), np.uint32(x // 2 + x % 2 * 2)
            dx = on_left[y + 1, x + 2] - on_left[y + 1, x]
            dy = on_left[y + 2, x + 1] - on_left[y, x + 1]
            for k in range(8):
                change = max(zero, min(one, dx * _SIN[k] - dy * _COS[k]))
                cost = near * row[here, k] + far * row[beside, k]
                costs[y, x, k] = (cost + _OFF_CENTRE_COST * (one - change)) * _LENGTHS[k]
    return costs


@njit(cache=True, nogil=True)
def _tiles_touched(path: Points, size: int, rows: int, columns: int) -> Tiles:
    """The tiles that reading this path looks at."""
    touched = np.zeros((rows, columns), np.bool_)
    for n in range(len(path)):
        for dy in (-5.0, 6.0):
            for dx in (-5.0, 6.0):
                row = min(max(int((path[n, 1] + dy) / size), 0), rows - 1)
                touched[row, min(max(int((path[n, 0] + dx) / size), 0), columns - 1)] = True
    return touched


@njit(cache=True, nogil=True)
def _read(path: Points, headings: Floats, on_left: Floats) -> tuple[Points, Values]:
    moved, chances = path.copy(), np.empty(len(path))
    for n in range(len(path)):
        ahead, behind = min(n + 2, len(path) - 1), max(n - 2, 0)
        angle = np.arctan2(path[ahead, 1] - path[behind, 1], path[ahead, 0] - path[behind, 0])
        x, y, left_x, left_y = path[n, 0], path[n, 1], np.sin(angle), -np.cos(angle)
        shift = _steepest(on_left, x, y, left_x, left_y)
        if abs(shift) > 0.3:  # a soft edge is wider than one look
            shift += _steepest(on_left, x + shift * left_x, y + shift * left_y, left_x, left_y)
        moved[n, 0] += shift * left_x
        moved[n, 1] += shift * left_y
        heading = round(angle * 4 / np.pi) % 8
        chances[n] = between(headings[:, :, heading], (x - 0.5) / 2, (y - 0.5) / 2)
    return moved, chances


@njit(cache=True, nogil=True)
def _steepest(on_left: Floats, x: float, y: float, left_x: float, left_y: float) -> float:
    """How far to the left, within 2.5 px, the chance of being on the left rises fastest."""
    total, moment = 1e-3, 0.0
    before = between(on_left, x - 2.5 * left_x, y - 2.5 * left_y)
    for step in range(-4, 6):
        value = between(on_left, x + step / 2 * left_x, y + step / 2 * left_y)
        weight = max(0.0, value - before) ** 2
        total, moment, before = total + weight, moment + weight * (step / 2 - 0.25), value
    return moment / total
