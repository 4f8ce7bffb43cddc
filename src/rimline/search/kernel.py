"""The compiled part of the search. It is one file because numba's cache watches only one.

A pixel that the search has reached is a *node*: its tile's slot times the tile's area, plus its
place in the tile. Slots are handed out in the order in which the search reaches tiles.
Coordinates here count from the corner of the field's first tile.
"""

from __future__ import annotations

import numba
import numpy as np
from numpy.typing import NDArray

# Direction k points k * 45 degrees from the x axis, with y downwards.
STEPS = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
ANGLES = np.arange(8) * np.pi / 4
NO_DIRECTION = 8

# `settle` returns a tile that it needs (0 or more), or one of these.
DONE, HEAP_FULL = -1, -2
# The columns of `slots`: where the tile is, and where its costs start in `values` (or -1).
TILE, START = 0, 1

Floats = NDArray[np.float32]
Ints = NDArray[np.int32]
Bytes = NDArray[np.uint8]
Heap = NDArray[np.int64]  # item 0 is the count; the others are a cost's bits, then a node
# A rule's turn costs and whether it normalises, then each node's alphas and step count,
# which is 0 for the source and -1 for any other node that is not settled.
RuleState = tuple[Floats, bool, Floats, Ints]

_compiled = numba.njit(cache=True, nogil=True, error_model="numpy")
_inlined = numba.njit(inline="always", error_model="numpy")
_ONE = np.uint64(1)  # unsigned indices spare numba its test for negative ones


@_inlined
def _push(heap: Heap, cost: np.float32, node: int) -> None:
    # The bits of floats that are not negative sort as the floats do.
    key = np.int64(np.float32(cost).view(np.int32)) << 32 | node
    heap[0] += 1
    _sift_up(heap, np.uint64(heap[0]), key)


@_inlined
def _sift_up(heap: Heap, hole: np.uint64, key: np.int64) -> None:
    while hole > _ONE and heap[hole >> _ONE] > key:
        heap[hole] = heap[hole >> _ONE]
        hole >>= _ONE
    heap[hole] = key


@_inlined
def _pop(heap: Heap) -> None:
    # Sinking the hole to a leaf needs no branch that the processor could guess wrong.
    last = np.uint64(heap[0])
    heap[0] -= 1
    hole, child = _ONE, _ONE + _ONE
    while child < last:
        child += np.uint64(heap[child + _ONE] < heap[child])
        heap[hole] = heap[child]
        hole, child = child, child + child
    _sift_up(heap, hole, heap[last])


@_inlined
def _node_at(x: int, y: int, size: int, tiles: Ints) -> int:
    """Negative while the pixel's tile has no slot."""
    slot = int(tiles[y // size, x // size]) - 1
    return (slot * size + y % size) * size + x % size


@_inlined
def _pixel_of(node: int, size: int, tiles: Ints, slots: Ints) -> tuple[int, int]:
    row, column = divmod(slots[node // (size * size), TILE], tiles.shape[1])
    return column * size + node % size, row * size + node // size % size


@_compiled
def _ruled_costs(
    here: Floats, node: int, parent: int, arrival: int, rule: RuleState, out: Floats
) -> None:
    """What each step from a node costs, given the path that led to it."""
    turns, normalise, alphas, counts = rule
    counts[node] = 0 if parent < 0 else counts[parent] + 1
    first = 8 * arrival if len(here) > 8 else 0
    total = 0.0
    for k in range(8):
        out[k] = here[first + k] + turns[arrival, k]
        if normalise:
            prior = np.exp(-turns[arrival, k]) if parent < 0 else 0.0
            for j in range(0 if parent < 0 else 8):
                prior += alphas[parent, j] * np.exp(-turns[j, k])
            alphas[node, k] = prior * np.exp(-here[first + k])
            total += alphas[node, k]
    if normalise and total > 0:
        for k in range(8):
            alphas[node, k] /= total
            out[k] = max(0.0, out[k] + np.log(total))


@_compiled
def settle(
    values: Floats,
    size: int,
    tiles: Ints,
    slots: Ints,
    costs: Floats,
    arrivals: Bytes,
    heap: Heap,
    backwards: bool,
    rule: RuleState | None,
    target_x: int,
    target_y: int,
    cost_limit: float,
    step_limit: int,
) -> tuple[int, float]:
    """Carry Dijkstra's search on until it knows the target's cost, or meets a limit.

    Returns a status and the target's cost so far. A negative `target_x` means no target. Whatever
    interrupts the search does so before a node is touched, so that it can resume.
    """
    area = size * size
    target = _node_at(target_x, target_y, size, tiles) if target_x >= 0 else -1
    offsets = STEPS[:, 1] * size + STEPS[:, 0]
    neighbours = np.empty(8, np.int64)
    steps = np.empty(8, np.float32)
    while heap[0]:
        node = heap[1] & 0xFFFFFFFF
        cost = np.int32(heap[1] >> 32).view(np.float32)
        if cost > costs[np.uint64(node)]:  # a cheaper way was found after this one was queued
            _pop(heap)
            continue
        if cost > cost_limit or (target >= 0 and costs[target] <= cost):
            break
        if heap[0] + 8 >= len(heap):
            return HEAP_FULL, np.inf
        slot = np.uint32(node) // np.uint32(area)
        place = np.uint32(node - slot * area)
        if slots[slot, START] < 0:
            return slots[slot, TILE], np.inf
        row = slots[slot, START] + np.int64(place)

        column = place % np.uint32(size)
        if size <= place < area - size and 0 < column < size - 1:
            for k in range(8):
                neighbours[k] = node + offsets[k]
            if backwards:
                for k in range(8):
                    steps[k] = values[np.uint64(row + offsets[k]), k ^ 4]
        else:
            x, y = _pixel_of(node, size, tiles, slots)
            for k in range(8):
                next_x, next_y = x + STEPS[k, 0], y + STEPS[k, 1]
                neighbours[k] = node  # a step off the grid goes nowhere, and so improves nothing
                steps[k] = np.inf
                if 0 <= next_x < tiles.shape[1] * size and 0 <= next_y < tiles.shape[0] * size:
                    other = neighbours[k] = _node_at(next_x, next_y, size, tiles)
                    if other < 0 or (backwards and slots[other // area, START] < 0):
                        return next_y // size * tiles.shape[1] + next_x // size, np.inf
                    if backwards:
                        steps[k] = values[slots[other // area, START] + other % area, k ^ 4]

        if rule is not None:
            arrival = arrivals[node]
            parent = neighbours[arrival ^ 4] if rule[3][node] != 0 else -1
            _ruled_costs(values[row], node, parent, arrival, rule, steps)
        elif not backwards:
            for k in range(8):
                steps[k] = values[np.uint64(row), k]

        _pop(heap)
        for k in range(8):
            offer, neighbour = cost + steps[k], np.uint64(neighbours[k])
            if offer < costs[neighbour]:
                costs[neighbour] = offer
                arrivals[neighbour] = k
                _push(heap, offer, neighbours[k])
        if rule is not None and rule[3][node] == step_limit:
            break
    return DONE, costs[target] if target >= 0 else np.inf


@_compiled
def walk_back(
    size: int, tiles: Ints, arrivals: Bytes, source: int, x: int, y: int, left: int, top: int
) -> NDArray[np.float64]:
    """The pixels from a settled one back to the source node, moved by `(left, top)`."""
    pixels = [(x, y)]
    node = _node_at(x, y, size, tiles)
    while node != source:
        x, y = x - STEPS[arrivals[node], 0], y - STEPS[arrivals[node], 1]
        pixels.append((x, y))
        node = _node_at(x, y, size, tiles)
    path = np.empty((len(pixels), 2))
    for i, (x, y) in enumerate(pixels):
        path[i, 0], path[i, 1] = x + left, y + top
    return path
