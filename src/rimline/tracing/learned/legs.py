"""The ways between a ring's anchors and a new click: what each costs, and where it runs."""

from __future__ import annotations

from functools import cache
from math import inf

import numpy as np

from rimline.curves import Points, Values, resample
from rimline.search import Search
from rimline.tracing.learned.keeping import keeping_old_parts
from rimline.tracing.learned.polish import polished, traced
from rimline.tracing.learned.ring import Ring
from rimline.tracing.learned.tours import Order, leg_prices, with_last_inserted
from rimline.tracing.stretches import Stretch

_BLIND_PRICE = 3.5  # a pixel, for a way that has not been searched or that shows no boundary
_NEIGHBOURS = 5  # stops to which the ways from a stop are searched
_ON_OUTLINE = 5  # view px
_CROWDED, _CROWD_REACH = 25, 50  # view px: from a click to another, and to what it then affects
_CLEARLY = 0.6  # the share of an old stretch's price that a new one must beat


class Legs:
    """The stops are the anchors, in the ring's order, and then the click."""

    def __init__(self, ring: Ring, click: Points) -> None:
        self.ring, evidence = ring, ring.evidence
        self._clicks = np.array([*(stretch.points[0] for stretch in ring.stretches), click])
        self._stops = evidence.clues.view.from_image(self._clicks)
        stops = self._stops  # a closure over self would keep the searches' memory alive
        self._search_from = cache(lambda stop: evidence.search(stops[stop]))
        self._into_click = evidence.search(self._stops[-1], backwards=True)
        self._pixels = [evidence.pixel(stop) for stop in stops]
        self._old_prices = np.array([evidence.price(path) for path in ring.paths])
        self._traced: dict[tuple[int, int], Stretch] = {}
        self.gaps = np.linalg.norm(stops[:, None] - stops, axis=2)
        self.prices = self._priced()
        # Another click where the outline already passes: the fault is in how the clicks are joined.
        is_on_outline = np.hypot(*(np.vstack(ring.paths) - stops[-1]).T).min() < _ON_OUTLINE
        self.is_insistent = is_on_outline and len(stops) > 5 and self.gaps[-1, :-1].min() < _CROWDED

    def stretches(self, order: Order) -> list[Stretch]:
        pairs = list(zip(order.tolist(), np.roll(order, -1).tolist(), strict=True))
        self._traced |= {pair: self._trace(*pair) for pair in pairs if pair not in self._traced}
        return [self._traced[pair] for pair in pairs]

    def _priced(self) -> Values:
        prices: Values = _BLIND_PRICE * self.gaps
        count = len(self.ring.paths)
        old = np.arange(count), np.roll(np.arange(count), -1)
        winding = np.array([len(path) for path in self.ring.paths]) - self.gaps[old]
        prices[old] = np.minimum(prices[old], self._old_prices + 0.1 * winding)

        def search_row(search: Search, row: Values, most: float) -> None:
            limit = min(most, np.sort(row)[min(count, _NEIGHBOURS)])
            row[:] = np.minimum(row, [search.cost_to(pixel, limit) for pixel in self._pixels])

        search_row(self._into_click, prices[:, -1], inf)
        search_row(self._search_from(count), prices[-1], inf)
        # A way that costs far more than the dearest in use is hardly part of a better tour.
        most = 1.3 * leg_prices(prices, with_last_inserted(prices)).max()
        for start in range(count):
            search_row(self._search_from(start), prices[start], most)
        return prices

    def _trace(self, start: int, end: int) -> Stretch:
        evidence, longest = self.ring.evidence, self._longest(start, end)
        if self._stays(start, end, longest):
            return self.ring.stretches[start]
        if end == len(self.ring.paths):
            path = evidence.path(self._into_click, self._stops[start])
        else:
            path = evidence.path(self._search_from(start), self._stops[end])
        path = keeping_old_parts(self.ring, path, self._stops[-1])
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
        paths = self.ring.paths
        if start == len(paths) or end != (start + 1) % len(paths) or len(paths[start]) >= longest:
            return False
        to_beat = _CLEARLY * self._old_prices[start] - 2
        return self._search_from(start).cost_to(self._pixels[end], to_beat) == inf
