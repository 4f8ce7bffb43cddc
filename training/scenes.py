"""Generated scans and micrographs. Each function gives an image and its objects' covers."""

import cv2
import numpy as np

from training import shapes
from training.paints import (
    blur,
    distance_inside,
    grain,
    lay,
    log_uniform,
    speckled,
    texture,
    warped,
    waves,
)
from training.shapes import silhouette, whole_silhouette

SHAPE = (288, 288)


def somewhere(rng, margin=0):
    return rng.uniform(margin, SHAPE[0] - margin, 2)


def stack(covers, box, cover):
    """Put a new object on top of the others."""
    for below in covers:
        below[box] *= 1 - cover
    covers.append(np.zeros(SHAPE, np.float32))
    covers[-1][box] = cover


def soft_edged(rng, cover, sigma):
    """Blurred in some places and sharp in others."""
    share = np.clip(0.5 + waves(rng, cover.shape, 45), 0, 1)
    return cover + share * (blur(cover, sigma) - cover)


def _specks(rng, shape, length, rarity):
    return np.clip(3 * (waves(rng, shape, length) - rarity), 0, 1)


def anatomy(rng):
    """Organs of similar greys, packed in fat that parts them only here and there."""
    fat = rng.choice([-1, -1, 1]) * rng.uniform(0.5, 1.4)
    packing = fat + log_uniform(rng, 0.03, 0.3) * texture(rng, SHAPE)
    canvas, covers, variety = packing.copy(), [], rng.uniform(0.15, 0.5)
    rim = rng.uniform(0.5, 1.8) * (rng.random() < 0.3)  # the dark line round organs in some MRI
    count = rng.integers(12, 26)
    for n in range(count):
        is_subject = n >= count - 4
        radius = rng.uniform(22, 95) if is_subject else log_uniform(rng, 6, 70)
        kinds = [
            shapes.organ,
            shapes.organ,
            shapes.blob,
            shapes.oval if is_subject else shapes.branch,
        ]
        box, cover, _ = silhouette(rng, kinds, SHAPE, somewhere(rng, 30 * is_subject), radius)
        gap = rng.uniform(-1, 4) + 2.5 * waves(rng, cover.shape, rng.uniform(20, 60))
        away = cv2.distanceTransform((cover < 0.5).astype(np.uint8), cv2.DIST_L2, 3)
        lay(canvas[box], packing[box], np.clip(gap - away + 1, 0, 1))
        level = rng.normal(0, variety) if rng.random() < 0.85 else rng.choice([-4, -2, 1.5, 3])
        paint = level + log_uniform(rng, 0.01, 0.15) * texture(rng, cover.shape)
        paint += log_uniform(rng, 0.01, 0.15) * waves(rng, cover.shape, 50)
        paint += rng.normal(0, 0.5) * _specks(
            rng, cover.shape, rng.uniform(4, 14), rng.uniform(1.3, 2.5)
        )
        core = np.clip(4 * (blur(cover, rng.uniform(3, 12)) - 0.85), 0, 1)
        if rng.random() < 0.25:  # a wall round other contents
            paint += core * (rng.normal(0, 1) + rng.uniform(0, 0.6) * texture(rng, cover.shape))
        lay(canvas[box], paint, soft_edged(rng, cover, log_uniform(rng, 0.5, 3)))
        if rim:
            line = blur(cover, 0.9)
            canvas[box] -= 4 * rim * line * (1 - line) * np.clip(gap, 0, 1)
        if is_subject:
            stack(covers, box, cover)
    canvas = blur(canvas, rng.uniform(0.4, 1.3))
    canvas += log_uniform(rng, 0.02, 0.25) * grain(rng, SHAPE, rng.uniform(0.3, 1.1))
    if rng.random() < 0.5:
        canvas = (np.maximum(canvas, -2) + 2) * np.exp(rng.uniform(0, 0.2) * waves(rng, SHAPE, 130))
    return canvas, covers


def _mosaic(rng):
    """Numbered cells of mixed sizes that fill the scene."""
    seeds = np.ones(SHAPE, np.uint8)
    for x, y in rng.integers(0, SHAPE[0], (int(log_uniform(rng, 12, 130)), 2)):
        seeds[y, x] = 0
    labels = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5)[1].astype(np.float32)
    for n in range(4):
        kinds = [shapes.blob, shapes.organ, shapes.blob, shapes.creature]
        box, cover, _ = silhouette(rng, kinds, SHAPE, somewhere(rng, 30), rng.uniform(25, 75))
        labels[box][blur(cover, 3) > 0.4] = 200 + n
    y, x = np.indices(SHAPE, np.float32)
    bend, ripple = rng.uniform(2, 8), rng.uniform(0, 1.6)
    x, y = (a + bend * waves(rng, SHAPE, 40) + ripple * waves(rng, SHAPE, 11) for a in (x, y))
    return cv2.remap(labels, x, y, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REFLECT).astype(
        np.uint8
    )


def _stained(rng, canvas):
    """Grey, inverted, or in the colours of a stain."""
    canvas = canvas * (1 if rng.random() < 0.7 else -1)
    if rng.random() < 0.75:
        return canvas
    mixing = np.column_stack([rng.uniform(0.2, 1, 3), rng.normal(0, 0.04, 3)])
    return cv2.transform(cv2.merge([canvas, texture(rng, SHAPE)]), mixing)


def tissue(rng):
    """Cells with membranes that fade in places, and with organelles that look like more cells."""
    labels = _mosaic(rng)
    walls = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, np.ones((2, 2))) > 0
    depth = blur(cv2.distanceTransform((~walls).astype(np.uint8), cv2.DIST_L2, 3), 0.8)
    width = rng.uniform(0.8, 3) * np.exp(0.35 * waves(rng, SHAPE, 25))
    canvas = np.float32(rng.normal(0, log_uniform(rng, 0.03, 0.3), 256))[labels]
    busy = np.float32(rng.uniform(0.3, 1.5, 256))[labels]
    canvas += busy * log_uniform(rng, 0.04, 0.25) * texture(rng, SHAPE, rng.uniform(0.6, 1.5))
    canvas -= (
        busy * rng.uniform(0, 0.8) * _specks(rng, SHAPE, rng.uniform(3, 7), rng.uniform(0.8, 2))
    )
    vesicles = np.zeros(SHAPE, np.float32)
    for centre in rng.integers(0, SHAPE[0], (rng.choice([0, 60, 300]), 2)):
        cv2.circle(
            vesicles,
            centre,
            int(rng.integers(2, 7)),
            rng.uniform(0.2, 0.8),
            int(rng.integers(1, 3)),
        )
    canvas -= blur(vesicles, 0.7) * (busy > 0.8)
    for _ in range(rng.integers(0, 12)):
        x, y = rng.integers(0, SHAPE[0], 2)
        if depth[y, x] > 7:
            radius = min(28, depth[y, x]) * rng.uniform(0.6, 1.1)
            box, cover, _ = silhouette(rng, [shapes.oval], SHAPE, np.array([x, y]), radius)
            paint = -rng.uniform(0.2, 0.9) + 0.15 * texture(rng, cover.shape, 0.8)
            paint -= rng.uniform(0, 1.5) * (1 - blur(cover, 1.5))
            lay(canvas[box], paint, cover * (labels[box] == labels[y, x]))
    membrane = np.clip(width - depth + 0.8, 0, 1)
    strength = np.clip(0.9 + rng.uniform(0.1, 0.45) * waves(rng, SHAPE, 18), 0.05, 1)
    lay(canvas, -rng.uniform(0.6, 1.2), soft_edged(rng, membrane, rng.uniform(0.6, 3)) * strength)
    canvas = blur(canvas, rng.uniform(0.4, 1.2)) + rng.uniform(0, 0.15) * waves(rng, SHAPE, 90)
    canvas += log_uniform(rng, 0.04, 0.25) * grain(rng, SHAPE, rng.uniform(0.3, 1))
    interior = 1 - membrane * (rng.random() < 0.7)
    return _stained(rng, canvas), [blur((labels == n) * interior, 0.8) for n in range(200, 204)]


def haze(rng):
    """Faint, soft-edged things seen through others, as in radiographs, skin and ultrasound."""
    canvas = log_uniform(rng, 0.05, 0.4) * waves(rng, SHAPE, 90)
    canvas += log_uniform(rng, 0.02, 0.25) * texture(rng, SHAPE, log_uniform(rng, 1, 6))
    covers = []
    for _ in range(rng.integers(1, 4)):
        kinds = [shapes.oval, shapes.blob, shapes.organ]
        whole = whole_silhouette(rng, kinds, SHAPE, somewhere(rng, 50), rng.uniform(35, 115))
        ragged = warped(rng, whole, rng.uniform(0, 3), rng.uniform(5, 14))
        edge = soft_edged(rng, blur(ragged, rng.uniform(0.5, 3)), log_uniform(rng, 1.5, 9))
        fade = np.clip(1 + rng.uniform(0.1, 0.6) * waves(rng, SHAPE, 60), 0, 2)
        body = rng.choice([-1, -1, 1]) * rng.uniform(0.3, 1.2)
        if rng.random() < 0.25:  # a bright shell that shows only in parts
            shell = blur(whole, rng.uniform(2, 6))
            canvas += 5 * whole * (1 - shell) * np.clip(0.6 + waves(rng, SHAPE, 70), 0, 1.5)
            body *= 0.3
        canvas += edge * fade * (body + log_uniform(rng, 0.02, 0.25) * texture(rng, SHAPE))
        stack(covers, ..., whole)
    for _ in range(rng.choice([0, 3, 10])):  # ribs, vessels or hairs across everything
        box, cover, _ = silhouette(rng, [shapes.branch], SHAPE, somewhere(rng), rng.uniform(30, 90))
        canvas[box] += rng.normal(0, 0.3) * blur(cover, rng.uniform(0.3, 2))
    if rng.random() < 0.3:
        return speckled(rng, np.exp(canvas)), covers
    canvas += log_uniform(rng, 0.01, 0.15) * grain(rng, SHAPE, rng.uniform(0.3, 1))
    return _stained(rng, canvas), covers


def diagram(rng):
    """Clean shapes that differ from their ground in level or in texture alone."""
    noise, focus = log_uniform(rng, 0.003, 0.5) * (rng.random() < 0.8), log_uniform(rng, 0.2, 4)
    is_textured = rng.random() < 0.3

    def surface(shape):
        if not is_textured:
            return np.full(shape, rng.normal(), np.float32)
        pattern = (
            texture(rng, shape, 0.7) if rng.random() < 0.5 else grain(rng, shape, rng.uniform(0, 2))
        )
        return rng.normal(0, 0.1) + log_uniform(rng, 0.1, 1) * pattern

    canvas, covers = surface(SHAPE), []
    for _ in range(rng.integers(1, 4)):
        kinds = [shapes.oval, shapes.building, shapes.star, shapes.organ, shapes.creature]
        kinds += [shapes.slotted] * 3
        box, cover, _ = silhouette(rng, kinds, SHAPE, somewhere(rng, 20), rng.uniform(10, 120))
        lay(canvas[box], surface(cover.shape), cover)
        stack(covers, box, cover)
        if rng.random() < 0.35:  # a second edge close inside the first
            depth = distance_inside(cover > 0.5)
            inner = np.clip(depth - rng.uniform(3, 10), 0, 1)
            canvas[box] += inner * rng.choice([-1, 1]) * log_uniform(rng, 0.15, 3)
            covers.append(np.zeros(SHAPE, np.float32))
            covers[-1][box] = inner
    canvas = blur(canvas, 0 if is_textured else focus) + noise * 0.5 * grain(rng, SHAPE, 0)
    return canvas + rng.choice([0, 0.3]) * waves(rng, SHAPE, 200), covers
