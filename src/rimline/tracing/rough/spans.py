"""Filling one run of slices: between two key slices, or onwards from one."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from functools import partial

import numpy as np

from rimline.appearance.sides import Sides
from rimline.appearance.view import View
from rimline.curves import Points, left_normals
from rimline.outline import Outline
from rimline.polygons import polygons_in
from rimline.tracing.rough.band import Box, Rings
from rimline.tracing.rough.carrying import Carrier, Relief, blended, cell_for
from rimline.tracing.rough.keys import Key, Slices, mixed
from rimline.tracing.rough.parts import holes_in, rings_round, shape_within
from rimline.tracing.rough.step import on_frame, on_image, rings_in, step, views_of

# A slice with its outlines, or None for a slice's worth of work that has not made any yet.
Made = tuple[int, list[Outline]] | None

LONGEST_BLEND = 64  # slices; it bounds both the memory and the drift of carrying alone
# The likeness to a key below which an object has ended, a part of it is not put back into a
# blend, and a carried shape has slipped.
_LEAST_LIKENESS, _PART_LIKENESS, _LOST = 0.4, 0.6, 0.7
_CHECK_EVERY = 4  # slices between looks at whether a shape has slipped
_MOSTLY, _SMALLEST_PART = 0.75, 20.0  # what a part must lose to be lost: a share, and square px
_DOUBTFUL = 5.0  # view px of disagreement at which the confidence is a half
_DRIFT = 0.5  # view px of doubt that each slice away from the only key adds


def fill_span(
    slices: Slices, start: int, first: Sequence[Outline], stop: int, last: Sequence[Outline]
) -> Iterator[Made]:
    """The slices strictly between `start` and `stop`, either of which may have no outlines."""
    if not first:
        start, first, stop, last = stop, last, start, first
    if not first or abs(stop - start) < 2:
        return
    view = views_of(slices.image(start), first)[-1]
    near = Key(view, rings_in(view, first))
    if not last:
        yield from _follow(slices, near, near.rings, start, stop)
        return
    far = Key(slices.view(stop, view), rings_in(view, last))
    excess = max(0, stop - start - LONGEST_BLEND) // 2
    low, high = start + excess, stop - excess
    below = yield from _follow(slices, near, near.rings, start, low + 1)
    above = yield from _follow(slices, far, far.rings, stop, high - 1)
    if below and above:
        yield from _blend(slices, (near, far), (below, above), low, high)
    elif below:
        yield from _follow(slices, near, below, low, high)
    elif above:
        yield from _follow(slices, far, above, high, low)


def _follow(
    slices: Slices, key: Key, rings: Rings, start: int, stop: int
) -> Generator[Made, None, Rings]:
    """Each slice's result is the next one's rough outline. Returns the last, or none at the end."""
    view, way = slices.view(start, key.view), 1 if stop > start else -1
    is_small = cell_for(key.rings) == 1  # the scorer can overlook an object of a few pixels
    for index in range(start + way, stop, way):
        carrier = Carrier(Relief.of(view, rings, (), cell_for(rings)), view, key.sides)
        view = slices.view(index, key.view)
        relief = carrier.to(view)
        found = step(view, relief.rings(view), key.sides_in, lambda _: is_small)
        rings = _still_there(found, view, [key])
        if not rings:
            break
        drift = _DRIFT * abs(index - start)
        yield index, [_outline(view, r, np.abs(relief.at(r)[0]) + drift) for r in rings]
    return rings


def _blend(
    slices: Slices, keys: tuple[Key, Key], ends: tuple[Rings, Rings], start: int, stop: int
) -> Iterator[Made]:
    """Carry both ends' shapes to each slice, blend them, and step from there."""
    cell = max(map(cell_for, ends))
    from_above = []
    for relief in _carry(slices, keys[1], ends[1], stop, start, cell):
        from_above.append(relief)
        yield None
    for index, relief in enumerate(_carry(slices, keys[0], ends[0], start, stop, cell), start + 1):
        view, share = slices.view(index, keys[0].view), slices.share(index, start, stop)
        yield index, _between(view, keys, (relief, from_above.pop()), share)


def _carry(
    slices: Slices, key: Key, rings: Rings, start: int, stop: int, cell: float
) -> Iterator[Relief]:
    """The rings' relief on each slice between. If it slips off the object, it is put back."""
    view, way = slices.view(start, key.view), 1 if stop > start else -1
    carrier = Carrier(
        Relief.of(view, rings, step(view, rings, key.sides_in), cell), view, key.sides
    )
    for count, index in enumerate(range(start + way, stop, way), 1):
        view = slices.view(index, key.view)
        yield carrier.to(view)
        rough = [] if count % _CHECK_EVERY else carrier.relief.rings(view)
        if rough and key.likeness(view, rough) < _LOST:
            found = step(view, rough, key.sides_in)
            if found and key.likeness(view, found) > _LOST:
                carrier = Carrier(Relief.of(view, found, (), cell), view, key.sides)


def _between(
    view: View, keys: tuple[Key, Key], reliefs: Sequence[Relief], share: float
) -> list[Outline]:
    def sides(box: Box) -> Sides:
        return mixed(keys[0].sides_in(box), keys[1].sides_in(box), share)

    shares, gap = (1 - share, share), _gap(*reliefs)
    # Shapes that lie apart are two objects; or, if neither shows, one that outran the motion.
    if gap is not None and not any(_still_there(r.rings(view), view, keys) for r in reliefs):
        reliefs = reliefs[0].moved(share * gap), reliefs[1].moved((share - 1) * gap)
    relief = blended(reliefs, shares)
    rings = step(view, _rough(relief, reliefs, view, keys), sides, partial(_agree, reliefs))
    outlines = []
    for ring in rings if gap is None else _still_there(rings, view, keys):
        drawn = ring - relief.at(ring)[1][:, None] * left_normals(ring, 3, closed=True)
        doubt = np.dot(shares, [np.abs(each.at(drawn)[0]) for each in reliefs])
        outlines.append(_outline(view, np.where(on_frame(view, ring)[:, None], ring, drawn), doubt))
    return outlines


def _rough(
    blend: Relief, reliefs: Sequence[Relief], view: View, keys: Sequence[Key]
) -> list[Points]:
    """Blending soon loses a piece or a hole that only one key has. It stays while it shows."""
    shape = shape_within(blend.rings(view))
    for relief, key in zip(reliefs, keys, strict=True):
        carried = shape_within(relief.rings(view))
        for piece in polygons_in(carried):
            lost = (piece - shape).area > max(piece.area * _MOSTLY, _SMALLEST_PART)
            if lost and key.likeness(view, rings_round(piece)) > _PART_LIKENESS:
                shape |= piece
        for hole in (each - carried for each in holes_in(carried)):
            lost = (hole & shape).area > max(hole.area * _MOSTLY, _SMALLEST_PART)
            if lost and key.likeness(view, [r[::-1] for r in rings_round(hole)]) > _PART_LIKENESS:
                shape -= hole
    return rings_round(shape)


def _gap(first: Relief, second: Relief) -> Points | None:
    """The cells from one shape to the other, if they hardly overlap."""
    ours, theirs = first.inside, second.inside
    shared = np.count_nonzero((first.planes[0] > 0) & (second.over(first.box).planes[0] > 0))
    if shared >= min(len(ours), len(theirs)) / 4:
        return None
    return np.asarray(theirs.mean(axis=0) - ours.mean(axis=0))


def _agree(reliefs: Sequence[Relief], place: Points) -> bool:
    return bool(np.prod([relief.at(place)[0] for relief in reliefs]) > 0)


def _still_there(rings: Rings, view: View, keys: Sequence[Key]) -> list[Points]:
    """The pieces that look like the object. The scorer alone would find something anywhere."""
    pieces = map(rings_round, polygons_in(shape_within(rings)))
    kept = (p for p in pieces if any(key.likeness(view, p) > _LEAST_LIKENESS for key in keys))
    return [ring for piece in kept for ring in piece]


def _outline(view: View, ring: Points, doubt: Points) -> Outline:
    return Outline(on_image(view, ring), confidence=1 / (1 + (doubt / _DOUBTFUL) ** 2))
