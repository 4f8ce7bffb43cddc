"""Generated photographs: painted things of several parts, among clutter that looks like them."""

import cv2
import numpy as np

from training import shapes
from training.materials import random_material
from training.paints import blur, distance_inside, grain, lay, log_uniform, texture, waves
from training.scenes import SHAPE, soft_edged, somewhere, stack
from training.shapes import silhouette

_THINGS = [shapes.creature] * 3 + [shapes.walker] * 3 + [shapes.building] * 2
_THINGS += [shapes.blob, shapes.organ, shapes.star]
_THINGS += [shapes.bristling(kind) for kind in _THINGS]
_CLUTTER = [shapes.blob, shapes.building, shapes.branch, shapes.branch, shapes.creature]


def photograph(rng):
    """The image, and the covers of the things in it."""
    saturation = log_uniform(rng, 0.08, 0.55)
    scenery = [random_material(rng, saturation) for _ in range(rng.integers(1, 5))]
    ground = _ground(rng, scenery)
    canvas, covers, palette = ground.copy(), [], None
    for _ in range(rng.choice([1, 1, 2, 3])):
        radius, roughness = rng.uniform(45, 145), rng.choice([0, 0, 0.5, 1, 2])
        box, cover, parts = silhouette(rng, _THINGS, SHAPE, somewhere(rng, 60), radius, roughness)
        if palette is None or rng.random() < 0.65:
            palette = [
                _one_of(rng, scenery) if rng.random() < 0.3 else random_material(rng, saturation)
                for _ in range(rng.integers(1, 6))
            ]
        if rng.random() < 0.06:
            lay(canvas[box], _paint(rng, scenery, cover), _trim(rng, 1 - cover))
        if rng.random() < 0.4:
            _cast_shadow(rng, canvas[box], cover, 7)
        lay(canvas[box], _painted_thing(rng, cover, parts, palette), _edge(rng, cover))
        stack(covers, box, cover)
    if rng.random() < 0.1:  # grass or twigs in front, which a user would outline straight through
        blades = np.clip(3 * (texture(rng, SHAPE, 1) - rng.uniform(0.3, 1.3)), 0, 1)
        lay(canvas, ground, blades * shapes.half_plane(rng, SHAPE))
    if rng.random() < 0.35:
        _shade(rng, canvas)
    return _through_camera(rng, canvas), covers


def _one_of(rng, palette):
    return palette[rng.integers(len(palette))].akin(rng)


def _paint(rng, palette, area):
    return _one_of(rng, palette).painted(rng, area.shape[:2])


def _ground(rng, scenery):
    canvas = scenery[0].painted(rng, SHAPE)
    for _ in range(rng.integers(0, 3)):
        lay(canvas, _paint(rng, scenery, canvas), shapes.half_plane(rng, SHAPE))
    _scatter(rng, canvas, scenery, rng.choice([0, 0, 3, 8, 14]), 55)
    if rng.random() < 0.25:
        _rule(rng, canvas)
    return blur(canvas, log_uniform(rng, 0.7, 4)) if rng.random() < 0.3 else canvas


def _scatter(rng, canvas, palette, count, largest):
    for _ in range(count):
        centre = rng.uniform(0, canvas.shape[1::-1])
        radius, roughness = log_uniform(rng, 4, largest), rng.choice([0, 0, 1.5])
        box, cover, _ = silhouette(rng, _CLUTTER, canvas.shape, centre, radius, roughness)
        if rng.random() < 0.3:
            _cast_shadow(rng, canvas[box], cover, 2.5)
        lay(canvas[box], _paint(rng, palette, cover), blur(cover, rng.choice([0, 0, 0.8, 2])))


def _rule(rng, canvas):
    """Long dark and light lines: planks, rails, seams and creases."""
    lines = np.full(canvas.shape[:2], 128, np.uint8)
    angle, spread, bend = rng.uniform(0, 7), rng.choice([0.02, 0.2, 2]), rng.choice([0, 0.08])
    for _ in range(rng.integers(2, 14)):
        turns = rng.normal(angle, spread) + rng.normal(0, bend, rng.integers(3, 25)).cumsum()
        line = rng.uniform(0, lines.shape[::-1]) + 8 * shapes.heading(turns).cumsum(axis=0)
        tone, width = int(rng.integers(20, 190)), int(log_uniform(rng, 1, 9))
        cv2.polylines(lines, [line.astype(np.int32)], False, tone, width, cv2.LINE_AA)
    canvas *= blur(lines / np.float32(128), log_uniform(rng, 0.3, 2))[..., None]


def _cast_shadow(rng, canvas, cover, distance):
    shift = np.column_stack([np.eye(2), rng.normal(0, distance, 2)])
    shadow = blur(cv2.warpAffine(cover, shift, cover.shape[::-1]), log_uniform(rng, 0.7, distance))
    canvas *= 1 - rng.uniform(0.2, 0.85) * shadow[..., None]


def _trim(rng, cover):
    """A band that hugs parts of the rim, as hair, a hem or the edge of a roof does."""
    depth = distance_inside(cover > 0.5)
    patches = waves(rng, cover.shape, rng.uniform(40, 110)) + rng.uniform(-0.6, 0.5)
    width = log_uniform(rng, 2.5, 14) * np.clip(patches * log_uniform(rng, 1, 30), 0, 1)
    return blur(np.clip(width - depth, 0, 1), log_uniform(rng, 0.4, 1.5))


def _edge(rng, cover):
    edge = soft_edged(rng, cover, log_uniform(rng, 0.4, 2))
    if rng.random() < 0.2:  # fur
        fringe = blur(cover, 2)
        edge = np.clip(edge + 1.5 * fringe * (1 - fringe) * texture(rng, cover.shape, 0.8), 0, 1)
    return edge


def _painted_thing(rng, cover, parts, palette):
    paint = palette[0].painted(rng, cover.shape)
    for part in range(2, parts.max() + 1):
        region = cv2.dilate((parts == part).astype(np.uint8), np.ones((5, 5)))
        if region.any() and rng.random() < 0.4:
            x, y, width, height = cv2.boundingRect(region)
            box = slice(max(0, y - 8), y + height + 8), slice(max(0, x - 8), x + width + 8)
            region = blur(region[box].astype(np.float32), log_uniform(rng, 0.5, 4))
            lay(paint[box], _paint(rng, palette, region), region)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 3])):
        lay(paint, _paint(rng, palette, cover), shapes.half_plane(rng, cover.shape))
    if rng.random() < 0.25:
        lay(paint, _paint(rng, palette, cover), _trim(rng, cover))
    _scatter(rng, paint, palette, rng.choice([0, 2, 5, 9]), 25)
    if rng.random() < 0.3:
        _rule(rng, paint)
    light = _roundness(rng, cover)
    if rng.random() < 0.5:  # one part hides or shades another
        light += _roundness(rng, (parts == rng.integers(1, 4)).astype(np.float32)) * (parts == 1)
    if rng.random() < 0.3:  # a glint or a dark line hugs the rim on one side
        fine = blur(cover, rng.uniform(1, 2.5))
        light += rng.normal(0, 1.2) * (1 - fine) * waves(rng, cover.shape, 70).clip(0, 1.5)
    return paint * np.exp(light)[..., None]


def _roundness(rng, cover):
    """The log of the light on a body that curves away at its rim."""
    depth = log_uniform(rng, 1.5, 12)
    height = blur(cover, depth)
    dx, dy = (
        cv2.Sobel(height, -1, *order) * (depth * rng.normal(0, 0.13))
        for order in np.eye(2, dtype=int)
    )
    return dx + dy + rng.normal(-0.2, 0.45) * (1 - height)


def _shade(rng, canvas):
    """Patches of shadow or sunlight that ignore the objects."""
    field = waves(rng, canvas.shape, rng.uniform(25, 90)) + 0.2 * texture(rng, canvas.shape)
    patches = np.clip((field - 0.5) * log_uniform(rng, 1, 15), 0, 1)
    light = log_uniform(rng, 0.2, 1.5) * np.exp(rng.normal(0, 0.08, 3))
    lay(canvas, canvas * light.astype(np.float32), patches)


def _through_camera(rng, canvas):
    canvas = blur(canvas, rng.uniform(0.3, 0.8)) * (log_uniform(rng, 0.3, 0.8) / canvas.mean())
    canvas = cv2.pow(np.tanh(canvas), rng.uniform(0.8, 1.4)) + rng.uniform(0, 0.06)  # soft whites
    if rng.random() < 0.5:
        canvas += rng.uniform(0.3, 1.5) * (canvas - blur(canvas, 1.2))
    canvas += (log_uniform(rng, 0.002, 0.02) * grain(rng, SHAPE, rng.uniform(0, 0.8)))[..., None]
    pixels = cv2.convertScaleAbs(np.maximum(canvas, 0), alpha=255 * rng.uniform(0.85, 1.1))
    if rng.random() < 0.7:
        quality = [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(55, 98))]
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, quality)[1], cv2.IMREAD_COLOR)
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if rng.random() < 0.1 else pixels
