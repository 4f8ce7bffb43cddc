"""The scorer's verdict on one boundary, as costs for the search, a tile at a time."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.appearance.scale import spanning
from rimline.appearance.scorer import GRAIN, Clues, chance_of
from rimline.appearance.sides import Floats
from rimline.curves import Points, Values, left_normals, resample
from rimline.search import Box, Field, Pixel, Search
from rimline.tracing.learned.tune import P


class Evidence:
    """Positions are in view pixels. Travel keeps the clues' left side on the left."""

    def __init__(self, clues: Clues, low: Points, high: Points, origin: Points) -> None:
        """Covers the image from `low` to `high`. One tile has its corner at `origin`."""
        self.clues = clues
        left, top = np.maximum(np.floor(low), 0).astype(int).tolist()
        right, bottom = np.minimum(np.ceil(high), clues.view.size).astype(int).tolist()
        x, y = np.round(origin).astype(int).tolist()
        self._maps = _Maps(clues)
        self._field = Field((left, top, right, bottom), self._maps.fill, size=P["tile"], origin=(x, y))
        self._maps.cover(self._field)

    @classmethod
    def near(cls, clues: Clues, centre: Points, reach: int) -> Evidence:
        return cls(clues, centre - reach, centre + reach, centre - P["tile"] // 2)

    @classmethod
    def round(cls, clues: Clues, points: Points, margin: int) -> Evidence:
        """Tiles are laid so that the fewest cover the points."""
        low, high = points.min(axis=0), points.max(axis=0)
        covered = np.ceil((high - low + 16) / P["tile"]) * P["tile"]
        return cls(clues, low - margin, high + margin, (low + high - covered) / 2)

    def pixel(self, point: Points) -> Pixel:
        """The nearest pixel that a search can reach."""
        left, top, right, bottom = self._field.bounds
        x, y = round(float(point[0])), round(float(point[1]))
        return min(max(x, left), right - 1), min(max(y, top), bottom - 1)

    def search(self, source: Points, *, backwards: bool = False) -> Search:
        return Search(self._field, self.pixel(source), backwards=backwards)

    def path(self, search: Search, target: Points) -> Points:
        path = search.path_to(self.pixel(target))
        assert path is not None  # no step is ever blocked
        return path

    def read(self, path: Points) -> tuple[Points, Values]:
        """Each point moved across the path onto the boundary, and the chance that it is there."""
        field = self._field
        path = path - field.corner
        for tile in np.flatnonzero(_tiles_near(path, 4, field.size, *field.grid)).tolist():
            field.load(tile)
        moved, chances = _read(path, left_normals(path), self._maps.headings, self._maps.on_left)
        return moved + field.corner, chances

    def prices(self, path: Points) -> Values:
        """About what a search would pay at each point of a path, 1 px apart."""
        return P["pf"] - np.log(self.read(path)[1] + 1e-4)

    def price(self, path: Points) -> float:
        return float(self.prices(resample(path)).sum())


class _Maps:
    """The scorer's answers on a field's tiles. It holds no field, so that both are freed at once."""

    def __init__(self, clues: Clues) -> None:
        self._clues = clues

    def cover(self, field: Field) -> None:
        self._corner = field.corner
        rows, columns = (n * field.size for n in field.grid)
        self.headings = np.zeros((rows // 2, columns // 2, 8), np.float32)
        self.on_left = np.zeros((rows, columns), np.float32)

    def fill(self, left: int, top: int) -> Floats:
        TILE, HALO = P["tile"], P["halo"]
        side = TILE + 2 * HALO
        scores = self._clues.score(left - HALO, top - HALO, side, side)
        cells, pixels = slice(HALO // 2 - 1, (HALO + TILE) // 2 + 1), slice(HALO - 1, HALO + TILE + 1)
        heading, ol = scores.heading, scores.on_left
        if P["coarse"]:
            import cv2
            from dataclasses import replace
            c = self._clues
            l2, t2 = (left - HALO) // 2, (top - HALO) // 2
            if not hasattr(self, "c2"):
                v2 = c.view.at_scale(2 * c.view.scale)
                f = lambda p: (p + .5) / 2 - .5
                from rimline.appearance.sides import Sides, sample
                self.c2 = replace(c, view=v2, sides=Sides.of_samples(*(sample(v2, f(q[:, 6:].astype(float))) for q in c.sides.samples)), clicks=f(c.clicks), path=f(c.path), normals=c.normals)
            s2 = self.c2.score(l2 - 24, t2 - 24, side // 2 + 48, side // 2 + 48)
            ox, oy = (left - HALO) % 2, (top - HALO) % 2
            M = np.array([[.5, 0, 12 - .25 + ox / 4], [0, .5, 12 - .25 + oy / 4]])
            h2 = np.array([cv2.warpAffine(q, M, (side // 2, side // 2), flags=17) for q in s2.heading])
            heading = heading + np.float32(P["coarse"]) * (h2 - heading)
        if P["flip"]:
            from rimline.appearance.scorer import _network
            i = self._clues.inputs(left - HALO, top - HALO, side, side)
            i = i[:, ::-1, ::-1][[3, 2, 1, 0, 7, 6, 5, 4, 11, 10, 9, 8, *range(12, 26)]]
            o = _network().run(None, {"clues": np.ascontiguousarray(i[None])})[0][0][:, ::-1, ::-1]
            heading = (heading + np.roll(o[:8], 4, 0)) / 2
            ol = (ol + o[11:7:-1].reshape(2, 2, side // 2, side // 2).transpose(2, 0, 3, 1).reshape(side, side)) / 2
        chances = chance_of(np.ascontiguousarray(heading[:, cells, cells].transpose(1, 2, 0)) + np.float32(P["bias"]))
        on_left = chance_of(ol[pixels, pixels] * np.float32(P["sharp"]))
        x, y = left - self._corner[0], top - self._corner[1]
        self.headings[y // 2 : (y + TILE) // 2, x // 2 : (x + TILE) // 2] = chances[1:-1, 1:-1]
        self.on_left[y : y + TILE, x : x + TILE] = on_left[1:-1, 1:-1]
        c = np.maximum(-np.log(chances + np.float32(np.exp(-P["cap"]))), 0) ** np.float32(P["power"])
        return _step_costs(c, on_left, P["floor"], P["centre"], P["region"])


def inside_chances(clues: Clues, box: Box) -> Floats:
    """The chance that each image pixel of a box is inside. A large box is scored coarsely."""
    left, top, right, bottom = box
    clues = clues.at_scale(spanning(clues.view, np.inf, max(right - left, bottom - top), 512).scale)
    x, y = (np.round(clues.view.from_image(np.arange(*ends, 1.0))).astype(int) for ends in ((left, right), (top, bottom)))
    if not len(x) or not len(y):
        return np.empty((len(y), len(x)), np.float32)
    columns, rows = (int(np.ptp(axis)) // GRAIN * GRAIN + 3 * GRAIN for axis in (x, y))
    scores = clues.score(x[0] - GRAIN, y[0] - GRAIN, columns, rows)
    odds = scores.on_left[np.ix_(y - y[0] + GRAIN, x - x[0] + GRAIN)]
    is_left = clues.left_is_inside or scores.left_is_inside.mean() > 0
    return chance_of(odds if is_left else -odds)


@njit(cache=True, nogil=True)
def _tiles_near(points: Points, margin: int, size: int, rows: int, columns: int) -> NDArray[np.bool_]:
    near = np.zeros((rows, columns), np.bool_)
    for x, y in points:
        for dy in (0.5 - margin, 0.5 + margin):
            for dx in (0.5 - margin, 0.5 + margin):
                near[min(max(int((y + dy) / size), 0), rows - 1), min(max(int((x + dx) / size), 0), columns - 1)] = True
    return near


_ANGLES = np.arange(8) * np.pi / 4
_COS, _SIN = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)
_LENGTHS = np.float32([1, 2**0.5] * 4)


@njit(cache=True, nogil=True, fastmath=True)
def _step_costs(cells: Floats, on_left: Floats, floor: float, centre: float, region: float) -> Floats:
    """Costs by cell, spread to pixels, and least where the sides change. Both have a margin of 1."""
    size = len(on_left) - 2
    costs = np.empty((size, size, 8), np.float32)
    f, c, r = np.float32(floor), np.float32(centre), np.float32(region)
    for y in range(size):
        v, next_v = y // 2 + 1, y // 2 + 2 * (y % 2)
        for x in range(size):
            u, next_u = x // 2 + 1, x // 2 + 2 * (x % 2)
            dx, dy = on_left[y + 1, x + 2] - on_left[y + 1, x], on_left[y + 2, x + 1] - on_left[y, x + 1]
            for k in range(8):
                cost = np.float32(9 / 16) * cells[v, u, k] + np.float32(1 / 16) * cells[next_v, next_u, k]
                cost += np.float32(3 / 16) * (cells[next_v, u, k] + cells[v, next_u, k])
                change = max(np.float32(0), min(np.float32(1), dx * _SIN[k] - dy * _COS[k]))
                costs[y, x, k] = (f + cost * (np.float32(1) - r * change) + c * (np.float32(1) - change)) * _LENGTHS[k]
    return costs


@njit(cache=True, nogil=True, inline="always")
def _between(plane: Floats, x: float, y: float) -> float:
    x, y = min(max(x, 0.0), plane.shape[1] - 1.001), min(max(y, 0.0), plane.shape[0] - 1.001)
    u, v = int(x), int(y)
    upper = plane[v, u] + (x - u) * (plane[v, u + 1] - plane[v, u])
    lower = plane[v + 1, u] + (x - u) * (plane[v + 1, u + 1] - plane[v + 1, u])
    return float(upper + (y - v) * (lower - upper))


@njit(cache=True, nogil=True)
def _read(path: Points, normals: Points, headings: Floats, on_left: Floats) -> tuple[Points, NDArray[np.float64]]:
    moved, chances = path.copy(), np.empty(len(path))
    for n in range(len(path)):
        (x, y), (nx, ny) = path[n], normals[n]
        total, moment, before = 1e-3, 0.0, _between(on_left, x - 2.5 * nx, y - 2.5 * ny)
        for step in range(-4, 6):
            value = _between(on_left, x + step / 2 * nx, y + step / 2 * ny)
            weight = max(0.0, value - before) ** 2
            total, moment, before = total + weight, moment + weight * (step / 2 - 0.25), value
        moved[n, 0] += moment / total * nx
        moved[n, 1] += moment / total * ny
        k = round(np.arctan2(nx, -ny) * 4 / np.pi) % 8
        chances[n] = _between(headings[:, :, k], (x - 0.5) / 2, (y - 0.5) / 2)
    return moved, chances
