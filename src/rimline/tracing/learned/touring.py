"""The grower's outline: the cheapest tour through all of its clicks, whatever their order."""

from __future__ import annotations

from functools import partial

import numpy as np
from scipy.spatial import KDTree

from rimline.curves import Points, Values, resample, signed_area
from rimline.outline import Outline
from rimline.tracing.learned.legs import Legs
from rimline.tracing.learned.ring import Ring
from rimline.tracing.learned.tours import Order, improved, leg_prices, with_last_inserted

_TOUCHING, _APART = 2, 12  # view px: two points that are this near, but this far along the outline
_TANGLED = 6  # view px of one leg; less is let pass
_TANGLE_PRICE = 2.5  # a pixel
_ROUNDS = _TRIES = 3


def toured(ring: Ring, click: Points) -> Outline:
    """The ring's outline through one more click. A stretch stays unless a clearly better shows."""
    legs = Legs(ring, click)
    by_image = legs.prices + 0.15 * legs.gaps
    # A wrong order teaches the sides to agree with it. Distances are not fooled.
    prices, margin = (0.15 * legs.prices + legs.gaps, 0.1) if legs.is_insistent else (by_image, 2.0)
    order = improved(prices, with_last_inserted(by_image), margin)
    return ring.outline(legs.stretches(_untangled(legs, prices, order)))


def _untangled(legs: Legs, prices: Values, order: Order) -> Order:
    """Legs are priced one by one, so two may share an edge. Try doing without each that does."""
    judged = partial(_judged, legs, prices)
    price, tangles = judged(order)
    for _ in range(_ROUNDS):
        before = order
        for leg in np.argsort(-tangles)[: min(_TRIES, np.count_nonzero(tangles > _TANGLED))]:
            without = prices.copy()
            without[before[leg], before[(leg + 1) % len(before)]] = prices.sum()
            trial = improved(without, before, 0.1)
            if (verdict := judged(trial))[0] < price:
                order, (price, tangles) = trial, verdict
        if order is before:
            break
    return order


def _judged(legs: Legs, prices: Values, order: Order) -> tuple[float, Values]:
    """A tour's price with its tangles counted in, and each leg's part in those."""
    view = legs.ring.evidence.clues.view
    paths = [resample(view.from_image(stretch.points))[1:] for stretch in legs.stretches(order)]
    points = np.vstack(paths)
    pairs = KDTree(points).query_pairs(_TOUCHING, output_type="ndarray")
    apart = pairs[:, 1] - pairs[:, 0]
    shared = np.unique(pairs[np.minimum(apart, len(points) - apart) > _APART])
    owners = np.repeat(np.arange(len(paths)), [len(path) for path in paths])
    tangles = np.bincount(owners[shared], minlength=len(paths)).astype(float)
    if len(shared):  # a crossing shares few points, but leaves an area enclosed twice or backwards
        ring = Outline(points[::2])
        tangles *= 1 + 2 * abs(ring.area - abs(signed_area(ring.points))) ** 0.5 / len(shared)
    return float(leg_prices(prices, order).sum() + _TANGLE_PRICE * tangles.sum()), tangles
