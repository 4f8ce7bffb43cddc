"""Cheap round trips. `prices[a, b]` is the price from stop a to stop b, and 0 where a is b."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.curves import Values

Order = NDArray[np.int64]


def leg_prices(prices: Values, order: Order) -> Values:
    """The price from each stop of a tour to the next."""
    return prices[order, np.roll(order, -1)]


def with_last_inserted(prices: Values) -> Order:
    """The stops in their own order, but for the last, which goes where it adds least."""
    old = np.arange(len(prices) - 1)
    after = np.roll(old, -1)
    place = (prices[old, -1] + prices[-1, after] - prices[old, after]).argmin()
    return np.insert(old, place + 1, len(old))


def improved(prices: Values, order: Order, margin: float) -> Order:
    """Move a run of stops, or turn it round, for as long as that saves over `margin`."""
    while True:
        saving, start, length, place, is_turned = _best_move(prices, order)
        if saving <= margin:
            return order
        run, rest = np.split(np.roll(order, -start), [length])
        order = np.insert(rest, place + 1 - length, run[::-1] if is_turned else run)


@njit(cache=True, nogil=True)
def _best_move(prices: Values, order: Order) -> tuple[float, int, int, int, bool]:
    """The saving; the run's start and length; the stop to follow, counted from that start."""
    count, best = len(order), (0.0, 0, 0, 0, False)
    for start in range(count):
        first, previous, turning = order[start], order[start - 1], 0.0
        for length in range(1, count):
            last, following = order[(start + length - 1) % count], order[(start + length) % count]
            freed = prices[previous, first] + prices[last, following] - prices[previous, following]
            for place in range(length, count):
                before = order[(start + place) % count]
                after = order[(start + place + 1) % count] if place + 1 < count else following
                kept = prices[before, first] + prices[last, after]
                turned = prices[before, last] + prices[first, after] + turning
                saving = freed + prices[before, after] - min(kept, turned)
                if saving > best[0]:
                    best = saving, start, length, place, turned < kept
            turning += prices[following, last] - prices[last, following]
    return best
