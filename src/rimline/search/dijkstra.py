"""A search that goes only as far as it is asked to, and carries on from there."""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf

import numpy as np
from numpy.typing import NDArray

from rimline.search import kernel
from rimline.search.field import Costs, Field, Pixel, with_room

Path = NDArray[np.float64]


@dataclass(frozen=True)
class Rule:
    """Makes a step's cost depend on the cheapest path to the pixel that it leaves.

    `turns[j, k]` is added to a step in direction `k` that follows one in direction `j`. The source
    counts as entered in direction `heading`; row 8 is for no direction. Under a rule, a field may
    also hold such a table for every pixel, as 72 values instead of 8.

    With `normalise`, costs are read as negative log probabilities, and each step's is divided by
    the total of all 8 steps under a forward recursion over directions along the path.
    """

    turns: Costs = field(default_factory=lambda: np.zeros((9, 8), np.float32))
    heading: int = kernel.NO_DIRECTION
    normalise: bool = False


class Search:
    """The cheapest paths from `source`, or with `backwards` the cheapest paths into it.

    Answers do not depend on the order of the questions. Time and memory follow the area searched.

    >>> costs = np.ones((2, 3, 8), np.float32)
    >>> costs[0, 1] = np.inf
    >>> Search(Field.of(costs), (0, 0)).path_to((2, 0)).tolist()
    [[0.0, 0.0], [1.0, 1.0], [2.0, 0.0]]
    """

    def __init__(
        self, field: Field, source: Pixel, *, backwards: bool = False, rule: Rule | None = None
    ) -> None:
        if backwards and rule:
            raise ValueError("a search under a rule runs forwards only")
        self._field = field
        self._backwards = backwards
        self._tiles = np.zeros(field.grid, np.int32)  # each tile's slot plus 1
        self._slots = np.empty((4, 2), np.int32)
        self._used = 0
        room = 4 * field.size**2
        self._costs = np.empty(room, np.float32)
        self._arrivals = np.empty(room, np.uint8)
        self._heap = np.empty(4096, np.int64)
        self._rule: kernel.RuleState | None = None
        if rule:
            alphas = np.empty((0, 8 * rule.normalise), np.float32)
            turns = np.array(rule.turns, np.float32)
            self._rule = turns, rule.normalise, alphas, np.empty(0, np.int32)

        (column, x), (row, y) = (divmod(c, field.size) for c in self._on_grid(source))
        self._add_slot(row * field.grid[1] + column)
        self._source = y * field.size + x
        self._costs[self._source] = 0
        self._heap[:2] = 1, self._source
        if rule and self._rule:
            self._arrivals[self._source] = rule.heading
            self._rule[3][self._source] = 0

    def cost_to(self, target: Pixel, limit: float = inf) -> float:
        """The cheapest path's cost. Infinite if there is none that costs `limit` or less."""
        cost = self._settle(*self._on_grid(target), float(limit), -1)
        return cost if cost <= limit else inf

    def path_to(self, target: Pixel) -> Path | None:
        """The `(x, y)` pixels in the order of travel, so a backwards path ends at the source."""
        x, y = self._on_grid(target)
        return self._path(x, y) if self._settle(x, y, inf, -1) < inf else None

    def best_path_of(self, steps: int) -> Path | None:
        """The cheapest of the cheapest paths that have exactly so many steps. Needs a rule."""
        if self._rule is None:
            raise ValueError("only a search under a rule counts its steps")
        size = self._field.size
        if steps not in self._rule[3][: self._used * size**2]:
            self._settle(-1, -1, inf, steps)
        ends = np.flatnonzero(self._rule[3][: self._used * size**2] == steps)
        if not len(ends):
            return None
        slot, place = divmod(int(ends[self._costs[ends].argmin()]), size**2)
        row, column = divmod(int(self._slots[slot, kernel.TILE]), self._field.grid[1])
        return self._path(column * size + place % size, row * size + place // size)

    def _on_grid(self, pixel: Pixel) -> Pixel:
        x, y = pixel
        left, top, right, bottom = self._field.bounds
        if not (left <= x < right and top <= y < bottom):
            raise ValueError(f"({x}, {y}) is outside the field")
        return int(x) - self._field.corner[0], int(y) - self._field.corner[1]

    def _path(self, x: int, y: int) -> Path:
        path: Path = kernel.walk_back(
            self._field.size, self._tiles, self._arrivals, self._source, x, y, *self._field.corner
        )
        return path if self._backwards else path[::-1]

    def _settle(self, x: int, y: int, cost_limit: float, step_limit: int) -> float:
        while True:
            status, cost = kernel.settle(
                self._field.values,
                self._field.size,
                self._tiles,
                self._slots,
                self._costs,
                self._arrivals,
                self._heap,
                self._backwards,
                self._rule,
                x,
                y,
                cost_limit,
                step_limit,
            )
            if status == kernel.DONE:
                return float(cost)
            if status == kernel.HEAP_FULL:
                self._heap = with_room(self._heap, 2 * len(self._heap))
            elif slot := self._tiles.flat[status]:
                self._slots[slot - 1, kernel.START] = self._field.load(status)
            else:  # reaching a tile needs only room; its costs can wait until a step leaves it
                self._add_slot(status)

    def _add_slot(self, tile: int) -> None:
        size = self._field.size
        nodes = slice(self._used * size**2, (self._used + 1) * size**2)
        self._slots = with_room(self._slots, self._used + 1)
        self._slots[self._used] = tile, -1
        self._costs = with_room(self._costs, nodes.stop)
        self._arrivals = with_room(self._arrivals, nodes.stop)
        if self._rule:
            turns, normalise, alphas, counts = self._rule
            counts = with_room(counts, nodes.stop)
            counts[nodes] = -1
            self._rule = turns, normalise, with_room(alphas, nodes.stop), counts

        x, y = self._field.tile_corner(tile)
        left, top, right, bottom = self._field.bounds
        costs = self._costs[nodes].reshape(size, size)
        costs[:] = -1  # no path is cheaper than this, so none leaves the bounds
        costs[max(top - y, 0) : bottom - y, max(left - x, 0) : right - x] = inf
        self._used += 1
        self._tiles.flat[tile] = self._used
