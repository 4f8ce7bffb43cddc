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
from rimline.tracing.stretches import Stretch

Order = NDArray[np.int64]

_BLIND_PRICE = 2.0  # a pixel, for a way that has not been searched or that shows no boundary
_NEIGHBOURS = 5  # anchors to which the ways from a new click are searched
_TANGLE = 60  # square view px
_CROWDED, _CROWD_REACH = 14, 50  # view px: from a click to the last, and to what it then affects


def toured(ring: Ring, click: Points) -> Outline:
    """The ring's outline through one more click. A stretch stays unless a clearly better shows."""
    legs = _Legs(ring, click)
    # A wrong order teaches the sides to agree with it. Distances are not fooled.
    by_image, by_distance = legs.prices + 0.15 * legs.gaps, 0.15 * legs.prices + legs.gaps
    order = _with_last_inserted(by_image)
    if legs.is_insistent:
        return legs.outline(_improved(by_distance, order, 0.1))
    outline = legs.outline(_improved(by_image, order, 2.0))
    if (tangle := _tangle(outline)) > _TANGLE * ring.evidence.clues.view.scale**2:
        other = legs.outline(_improved(by_distance, order, 0.1))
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
        stops = self._stops  # a closure over self would keep the searches' memory alive
        self._search_from = cache(lambda stop: evidence.search(stops[stop]))
        self._into_click = evidence.search(self._stops[-1], backwards=True)
        self._pixels = [evidence.pixel(stop) for stop in stops]
        self._old_prices = np.array([evidence.price(path) for path in ring.paths])
        self.gaps = np.linalg.norm(stops[:, None] - stops, axis=2)
        self.prices = self._priced()
        # Another click where the outline already passes: the fault is in how the clicks are joined.
        is_on_outline = np.hypot(*(np.vstack(ring.paths) - stops[-1]).T).min() < 2.5
        self.is_insistent = is_on_outline and len(stops) > 5 and self.gaps[-1, :-1].min() < _CROWDED

    def _priced(self) -> Values:
        prices: Values = _BLIND_PRICE * self.gaps
        count = len(self._ring.paths)
        old = np.arange(count), np.roll(np.arange(count), -1)
        winding = np.array([len(path) for path in self._ring.paths]) - self.gaps[old]
        prices[old] = np.minimum(prices[old], self._old_prices + 0.1 * winding)
        limit = _BLIND_PRICE * np.sort(self.gaps[-1])[min(count, _NEIGHBOURS)]
        for search, row in (self._into_click, prices.T[-1]), (self._search_from(count), prices[-1]):
            row[:] = np.minimum(row, [search.cost_to(pixel, limit) for pixel in self._pixels])
        return prices

    def outline(self, order: Order) -> Outline:
        pairs = zip(order.tolist(), np.roll(order, -1).tolist(), strict=True)
        return self._ring.outline([self._traced(start, end) for start, end in pairs])

    def _traced(self, start: int, end: int) -> Stretch:
        evidence, longest = self._ring.evidence, self._longest(start, end)
        if self._stays(start, end, longest):
            return self._ring.stretches[start]
        if end == len(self._ring.paths):
            path = evidence.path(self._into_click, self._stops[start])
        else:
            path = evidence.path(self._search_from(start), self._stops[end])
        trace = traced(
            evidence, resample(self._stops[[start, end]]) if len(path) > longest else path
        )
        return polished(evidence.clues.view, trace, self._clicks[start], self._clicks[end])

    def _longest(self, start: int, end: int) -> float:
        """Close clicks get no long loop: a part can be clicked back in, but a leak not away."""
        gap: float = self.gaps[start, end]
        if self.is_insistent and self.gaps[-1, [start, end]].min() < _CROWD_REACH:
            return 1.6 * gap + 10
        may_go_all_round = len(self.gaps) <= 8 and gap > 0.6 * self.gaps.max()
        return inf if may_go_all_round else 6 * gap + 30

    def _stays(self, start: int, end: int, longest: float) -> bool:
        paths = self._ring.paths
        if start == len(paths) or end != (start + 1) % len(paths) or len(paths[start]) >= longest:
            return False
        to_beat = 0.95 * self._old_prices[start] - 2
        if to_beat < 0.1 * self.gaps[start, end]:  # hardly any path is this cheap
            return True
        return self._search_from(start).cost_to(self._pixels[end], to_beat) == inf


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
                            trial[n if n < place else n + length] = order[
                                (start + length + n) % count
                            ]
                        for n in range(length):
                            trial[place + n] = order[
                                (start + (length - 1 - n if is_turned else n)) % count
                            ]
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
