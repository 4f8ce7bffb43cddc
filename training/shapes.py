"""Random silhouettes, as masks of 0 and 1."""

import cv2
import numpy as np

from training.paints import blur, log_uniform, warped, waves


def heading(angle):
    return np.stack([np.cos(angle), np.sin(angle)], axis=-1)


def _fill(canvas, points, value=1):
    cv2.fillPoly(canvas, [np.round(points).astype(np.int32)], value)


def _round_ring(rng, centre, radius, wobble, slim=None):
    angle = np.linspace(0, 2 * np.pi, 90, endpoint=False)
    orders = np.arange(2, 10)[:, None]
    sizes = rng.normal(0, wobble, orders.shape) / (orders - 1) ** rng.uniform(0.7, 1.8)
    reach = np.exp((sizes * np.cos(orders * angle + rng.uniform(0, 7, orders.shape))).sum(axis=0))
    ring = radius * reach[:, None] * heading(angle) * [1, slim or rng.uniform(0.45, 1)]
    (cos, sin) = heading(rng.uniform(0, 7))
    return centre + ring @ np.array([[cos, sin], [-sin, cos]])


def _limb(rng, canvas, start, angle, length, width, value=1, bend=0.5):
    """A jointed, tapering stroke. Returns where it ends."""
    taper, joints = rng.uniform(0.55, 1.05), rng.integers(1, 5)
    for _ in range(joints):
        end = start + length / joints * heading(angle)
        across = heading(angle + np.pi / 2) * width / 2
        corners = [start + across, end + across * taper, end - across * taper, start - across]
        _fill(canvas, np.array(corners), value)
        cv2.circle(canvas, np.round(end).astype(int), int(width * taper / 2), value, -1)
        start, angle, width = end, angle + rng.normal(0, bend), max(1.5, width * taper)
    return start


def blob(rng, canvas, centre, radius):
    _fill(canvas, _round_ring(rng, centre, radius, rng.uniform(0.02, 0.3)))


def oval(rng, canvas, centre, radius):
    _fill(canvas, _round_ring(rng, centre, radius, rng.uniform(0, 0.06), rng.uniform(0.6, 1)))


def organ(rng, canvas, centre, radius):
    """A blob that its neighbours have dented, sometimes with a fissure or a second lobe."""
    ring = _round_ring(rng, centre, radius, rng.uniform(0.05, 0.3))
    _fill(canvas, ring)
    for _ in range(rng.integers(0, 4)):
        place = ring[rng.integers(len(ring))]
        dent = _round_ring(rng, place, radius * rng.uniform(0.12, 0.7), 0.1)
        _fill(canvas, dent, int(rng.random() < 0.3))
    if rng.random() < 0.3:
        place = ring[rng.integers(len(ring))]
        inwards = np.arctan2(*(centre - place)[::-1])
        _limb(rng, canvas, place, inwards, radius * rng.uniform(0.2, 0.7), rng.uniform(3, 10), 0)
    canvas[:] = blur(canvas.astype(np.float32), rng.uniform(1, 3)) > 0.5


def creature(rng, canvas, centre, radius):
    """A body with limbs, which may end in heads. Parts are numbered from 1."""
    body = _round_ring(rng, centre, radius * rng.uniform(0.45, 0.85), 0.15, rng.uniform(0.3, 0.8))
    down = rng.uniform(0, 7)
    for part in range(2, rng.integers(4, 10)):
        root = centre + 0.8 * (body[rng.integers(len(body))] - centre)
        outwards = np.arctan2(*(root - centre)[::-1])
        angle = (down if rng.random() < 0.4 else outwards) + rng.normal(0, 0.3)
        width = max(4, radius * log_uniform(rng, 0.07, 0.45))
        end = _limb(rng, canvas, root, angle, radius * rng.uniform(0.25, 1.1), width, part)
        if rng.random() < 0.3:
            _fill(canvas, _round_ring(rng, end, width * rng.uniform(0.6, 1.2), 0.25), part)
    _fill(canvas, body)


def walker(rng, canvas, centre, radius):
    """A body on legs that stand close together, with a neck and a head, and perhaps a tail."""
    down = rng.uniform(0, 7)
    axes = heading(np.array([down + np.pi / 2, down]))
    half = radius * np.array([rng.uniform(0.25, 0.8), rng.uniform(0.25, 0.45)])
    length, width = radius * rng.uniform(0.4, 0.9), max(3, radius * log_uniform(rng, 0.06, 0.25))
    for part in range(2, rng.integers(4, 7)):
        hip = centre + half * (rng.choice([-1, 1]) * rng.uniform(0.3, 0.8), 0.3) @ axes
        foot = _limb(rng, canvas, hip, down + rng.normal(0, 0.2), length, 1.3 * width, part, 0.2)
        if rng.random() < 0.5:
            _limb(rng, canvas, foot, down + rng.normal(0, 1.3), 1.5 * width + 3, 0.7 * width, part)
    shoulder, up = centre + half * (0.6, -0.3) @ axes, down + rng.uniform(1.5, 3.3)
    head = _limb(rng, canvas, shoulder, up, radius * rng.uniform(0.3, 0.7), half.min() * 0.8, 7)
    _fill(canvas, _round_ring(rng, head, half.min() * rng.uniform(0.4, 0.7), 0.2), 8)
    for _ in range(rng.integers(0, 4)):
        _limb(
            rng, canvas, head, up + rng.normal(0, 1), half.min() * rng.uniform(0.6, 1.3), width, 9
        )
    if rng.random() < 0.6:
        rump = centre - half * (0.7, 0.2) @ axes
        _limb(rng, canvas, rump, down - rng.uniform(0.3, 2), length, width * rng.uniform(0.4, 1), 9)
    _fill(canvas, centre + _round_ring(rng, 0, 1, 0.1, 1) * half @ axes)


def building(rng, canvas, centre, radius):
    """Boxes and gables that share their axes. Parts are numbered from 1."""
    angle = rng.choice([0, np.pi / 2, rng.uniform(0, 7)]) + rng.normal(0, 0.03)
    axes = heading(np.array([angle, angle + np.pi / 2 + rng.normal(0, 0.15)]))
    for part in range(1, rng.integers(2, 8)):
        half = radius * rng.uniform(0.08 if part > 1 else 0.4, 0.8, 2)
        top = rng.choice([1, 1, 0, rng.random()])
        corners = np.array([(-top, -1), (top, -1), (1, 1), (-1, 1)]) * half
        _fill(canvas, centre + (corners + rng.normal(0, radius * 0.3, 2)) @ axes, part)


def star(rng, canvas, centre, radius):
    count = 2 * rng.integers(3, 10)
    angle = rng.uniform(0, 7) + (np.arange(count) + rng.normal(0, 0.2, count)) * 2 * np.pi / count
    reach = np.where(np.arange(count) % 2, rng.uniform(0.3, 0.9), 1.1) * rng.normal(1, 0.1, count)
    _fill(canvas, centre + radius * reach[:, None] * heading(angle))
    canvas[:] = blur(canvas.astype(np.float32), log_uniform(rng, 0.5, 5)) > rng.uniform(0.2, 0.5)


def slotted(rng, canvas, centre, radius):
    """A body with deep slots, whose two walls are often joined only outside a window."""
    rng.choice([oval, building])(rng, canvas, centre, radius)
    angle = rng.uniform(0, 7)
    for _ in range(rng.integers(1, 4)):
        bottom = centre - radius * rng.uniform(0, 0.5) * heading(angle)
        bottom += radius * rng.uniform(-0.5, 0.5) * heading(angle + np.pi / 2)
        _limb(rng, canvas, bottom, angle, 3 * radius, log_uniform(rng, 4, 22), 0, 0.1)


def branch(rng, canvas, centre, radius):
    angle, width = rng.uniform(0, 7), log_uniform(rng, 2, max(4, radius / 2.5))
    for turn in (0, np.pi, *rng.uniform(0, 7, rng.integers(0, 3))):
        _limb(rng, canvas, centre, angle + turn, radius * rng.uniform(0.8, 2), width)


def bristling(kind):
    """The same kind of shape, with thin spikes and slits."""

    def draw(rng, canvas, centre, radius):
        kind(rng, canvas, centre, radius)
        for _ in range(rng.integers(1, 7)):
            angle = rng.uniform(0, 7)
            ray = (centre + np.arange(2 * radius)[:, None] * heading(angle)).astype(int)
            ray = ray.clip(0, np.array(canvas.shape[::-1]) - 1)
            within = ray[canvas[ray[:, 1], ray[:, 0]] > 0]
            if len(within):
                is_slit = rng.random() < 0.25
                angle += np.pi * is_slit + rng.normal(0, 0.4)
                root = within[-1] - 3 * heading(angle)
                part = 0 if is_slit else int(rng.integers(1, 10))
                length, width = log_uniform(rng, 9, 80), log_uniform(rng, 1.5, 8)
                tip = _limb(rng, canvas, root, angle, length, width, part, rng.choice([0, 0.4]))
                for _ in range(rng.choice([0, 0, 0, 1, 3])):
                    knob = _round_ring(rng, tip, width + rng.uniform(0, 3), 0.3)
                    _fill(canvas, knob, part)
                    tip = tip + 0.3 * (root - tip)

    return draw


def silhouette(rng, kinds, shape, centre, radius, roughness=0.0):
    """Returns the box that the shape lies in, its soft cover there, and its numbered parts."""
    reach = int(2 * radius) + 12
    left, top = np.maximum(0, np.round(centre).astype(int) - reach)
    parts = np.zeros(shape[:2], np.uint8)
    drawn = parts[top : top + 2 * reach, left : left + 2 * reach]
    local = np.zeros_like(drawn)
    kinds[rng.integers(len(kinds))](rng, local, centre - (left, top), radius)
    drawn[:] = local
    x, y, width, height = cv2.boundingRect(parts)
    box = slice(max(0, y - 12), y + height + 12), slice(max(0, x - 12), x + width + 12)
    soft = blur((parts[box] > 0).astype(np.float32), 0.9)
    if rng.random() < 0.4:  # hollows are filled in where parts meet
        soft = np.maximum(soft, np.clip(4 * blur(soft, rng.uniform(1.5, 4)) - 1.5, 0, 1))
    if roughness:
        soft = warped(rng, soft, roughness, roughness * rng.uniform(3.5, 9))
    return box, np.clip(2.2 * soft - 0.6, 0, 1), parts[box]


def whole_silhouette(rng, kinds, shape, centre, radius):
    box, cover, _ = silhouette(rng, kinds, shape, centre, radius)
    whole = np.zeros(shape, np.float32)
    whole[box] = cover
    return whole


def half_plane(rng, shape):
    """One side of a straight or rugged horizon."""
    y, x = np.indices(shape[:2], np.float32)
    cos, sin = map(float, heading(rng.choice([0, np.pi / 2, rng.uniform(0, 7)])))
    height = (x - rng.uniform(0, shape[1])) * cos + (y - rng.uniform(0, shape[0])) * sin
    if rng.random() < 0.6:
        height += rng.uniform(0, 20) * waves(rng, shape, 70) + rng.uniform(0, 4) * waves(
            rng, shape, 7
        )
    return np.clip(height / log_uniform(rng, 1, 12), 0, 1)
