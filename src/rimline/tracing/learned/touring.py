"""The grower's outline: the cheapest tour through all of its clicks, whatever their order."""

from __future__ import annotations

from functools import cache
from math import inf

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.curves import Points, Values, resample, signed_area
from rimline.outline import Outline
from rimline.tracing.learned.polish import polished, traced
from rimline.tracing.learned.ring import Ring
from rimline.tracing.learned.tune import P
from rimline.tracing.stretches import Stretch

Order = NDArray[np.int64]


def toured(ring: Ring, click: Points) -> Outline:
    """The ring's outline through one more click. A stretch stays unless a clearly better shows."""
    legs = _Legs(ring, click)
    order = _with_last_inserted(legs.prices + P["euclid"] * legs.gaps)
    if legs.is_insistent:
        order = _improved(P["tw"] * legs.prices + legs.gaps, order, 0.1)
        return legs.outline(order)
    outline = legs.outline(_improved(legs.prices + P["euclid"] * legs.gaps, order, P["tm"]))
    # A wrong order teaches the sides to agree with it. Distances alone are not fooled.
    if (tangle := _tangle(outline)) > P["tangle"] * ring.evidence.clues.view.scale**2:
        other = legs.outline(_improved(P["tw"] * legs.prices + legs.gaps, order, 0.1))
        return other if _tangle(other) < tangle / 2 else outline
    return outline


def _tangle(outline: Outline) -> float:
    """The area that an outline goes round twice, or the wrong way."""
    return abs(outline.area - abs(signed_area(outline.points)))


class _Legs:
    """The ways between a ring's anchors and a new click, which is the last stop."""

    def __init__(self, ring: Ring, click: Points) -> None:
        self._ring, evidence = ring, ring.evidence
        self._clicks = np.array([*(stretch.points[0] for stretch in ring.stretches), click])
        self._stops = evidence.clues.view.from_image(self._clicks)
        self._search_from = cache(lambda stop: evidence.search(self._stops[stop]))
        self._into_click = evidence.search(self._stops[-1], backwards=True)
        self._leg = cache(self._traced)
        self._old_prices = [evidence.price(path) for path in ring.paths]
        self.gaps = np.linalg.norm(self._stops[:, None] - self._stops, axis=2)
        miss = np.hypot(*(np.vstack(ring.paths) - self._stops[-1]).T).min()
        self.is_insistent = P["ins"] and miss < 2.5 and len(self.gaps) > 5 and np.count_nonzero(self.gaps[-1] < P["crowd"]) > P["ins"]

        self.prices = P["capk"] * self.gaps  # a way that has not been searched, or a blind one
        old = np.arange(len(ring.paths))
        self.prices[old, np.roll(old, -1)] = np.minimum(self.prices[old, np.roll(old, -1)], self._old_prices + P["exl"] * (np.array(list(map(len, ring.paths))) - self.gaps[old, np.roll(old, -1)]))
        pixels = [evidence.pixel(stop) for stop in self._stops[:-1]]
        nearest = np.sort(self.gaps[-1])[min(len(old), P["nn"])]
        for search, prices in ((self._into_click, self.prices[:-1, -1]), (self._search_from(len(old)), self.prices[-1, :-1])):
            limit = P["capk"] * nearest
            prices[:] = np.minimum(prices, [search.cost_to(pixel, limit) for pixel in pixels])

    def outline(self, order: Order) -> Outline:
        pairs = zip(order.tolist(), np.roll(order, -1).tolist(), strict=True)
        return self._ring.outline([self._leg(start, end) for start, end in pairs])

    def _traced(self, start: int, end: int) -> Stretch:
        ring, evidence, count = self._ring, self._ring.evidence, len(self._ring.paths)
        # Two clicks this close say "no loop here". One that is missing can be clicked back in,
        # but there is no boundary to click that would take a leak away.
        longest = P["loopk"] * self.gaps[start, end] + P["loop0"]
        if count < 8 and self.gaps[start, end] > self.gaps.max() * P["major"]:
            longest = inf  # this may be the way round the whole object
        if self.is_insistent and self.gaps[-1, [start, end]].min() < P["insr"]:
            longest = 1.6 * self.gaps[start, end] + 10
        if start < count and end == (start + 1) % count and len(ring.paths[start]) < longest:
            limit = P["keep2"] * self._old_prices[start] - P["km"]
            if limit < P["calm"] * self.gaps[start, end] or self._search_from(start).cost_to(evidence.pixel(self._stops[end]), limit) == inf:
                return ring.stretches[start]
        if end == count:
            path = evidence.path(self._into_click, self._stops[start])
        else:
            path = evidence.path(self._search_from(start), self._stops[end])
        if len(path) > longest:
            path = resample(self._stops[[start, end]])
        return polished(evidence.clues.view, traced(evidence, path), self._clicks[start], self._clicks[end])


def _with_last_inserted(prices: Values) -> Order:
    old = np.arange(len(prices) - 1)
    after = np.roll(old, -1)
    place = (prices[old, -1] + prices[-1, after] - prices[old, after]).argmin()
    return np.insert(old, place + 1, len(old))


@njit(cache=True, nogil=True)
def _improved(prices: Values, order: Order, margin: float) -> Order:
    """Turn a run of stops round, or move a short one, for as long as that saves over `margin`."""
    count = len(order)
    trial = order.copy()
    while True:
        best, least = order, _total(prices, order) - margin
        for start in range(count):
            for length in range(1, count - 1):
                places = count - length if length <= 4 else 1
                for place in range(places):
                    for is_turned in (False, True):
                        for n in range(count - length):
                            trial[n if n < place else n + length] = order[(start + length + n) % count]
                        for n in range(length):
                            trial[place + n] = order[(start + (length - 1 - n if is_turned else n)) % count]
                        total = _total(prices, trial)
                        if total < least:
                            best, least = trial.copy(), total
        if best is order:
            return order
        order = best


@njit(cache=True, nogil=True)
def _total(prices: Values, order: Order) -> float:
    total = 0.0
    for n in range(len(order)):
        total += prices[order[n - 1], order[n]]
    return total
