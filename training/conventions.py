"""Generated things that people outline more smoothly than they look: lesions and chambers."""

import cv2
import numpy as np

from training import shapes
from training.paints import blur, depth_in, grain, lay, log_uniform, speckled, texture, waves
from training.scenes import SHAPE, anatomy, soft_edged, somewhere
from training.shapes import heading, whole_silhouette


def _hairs(rng):
    canvas = np.zeros(SHAPE, np.uint8)
    for _ in range(rng.choice([0, 0, 3, 8, 25])):
        angles = rng.uniform(0, 7) + rng.normal(0, 0.05) * np.arange(rng.integers(8, 40))
        line = somewhere(rng) + 6 * np.cumsum(heading(angles), axis=0)
        tone, width = int(rng.integers(60, 255)), int(rng.integers(1, 3))
        cv2.polylines(canvas, [line.astype(np.int32)], False, tone, width, cv2.LINE_AA)
    return blur(canvas / np.float32(255), rng.uniform(0.4, 1.2))


def lesion(rng):
    """Pigment that thins out raggedly, round darker cores whose edges are often the stronger."""
    centre, radius = somewhere(rng, 110), rng.uniform(40, 125)
    cover = blur(whole_silhouette(rng, [shapes.blob, shapes.oval], SHAPE, centre, radius), 2)
    fringe = log_uniform(rng, 3, 26) * np.exp(0.4 * waves(rng, SHAPE, 60))
    ragged = waves(rng, SHAPE, rng.uniform(5, 14)) + 0.5 * texture(rng, SHAPE)
    depth = depth_in(cover)
    body = np.clip(depth / fringe + rng.uniform(0.05, 0.3) * ragged + 0.2, 0, 1)
    body = soft_edged(rng, blur(body, rng.uniform(0.5, 1.5)), rng.uniform(2, 5))
    body *= np.clip(1 + rng.uniform(0.1, 0.4) * waves(rng, SHAPE, 45), 0.15, 2)
    core = depth + rng.uniform(4, 14) * (waves(rng, SHAPE, 35) + 0.3 * ragged)
    core = np.clip((core - rng.uniform(8, 40)) / log_uniform(rng, 3, 40), 0, 1)
    pigment = log_uniform(rng, 0.12, 0.9) * body * (1 + rng.uniform(0, 2) * core)
    pigment *= 1 + rng.uniform(0.05, 0.3) * texture(rng, SHAPE)
    pigment += log_uniform(rng, 0.008, 0.05) * (texture(rng, SHAPE) + waves(rng, SHAPE, 40))
    blood = log_uniform(rng, 0.008, 0.05) * (texture(rng, SHAPE) + waves(rng, SHAPE, 60))
    blood += rng.uniform(0, 0.2) * body * waves(rng, SHAPE, 50).clip(0)
    shade = 1.3 * _hairs(rng) + rng.uniform(0, 0.08) * waves(rng, SHAPE, 160)
    shade += log_uniform(rng, 0.004, 0.025) * grain(rng, SHAPE, rng.uniform(0.3, 1))
    absorbed = np.array([[0.6, 0.1, 1], [1, 1, 1], [1.2, 0.7, 1]]) * rng.uniform(0.8, 1.2, (3, 3))
    absorbed[:, 2] = 1
    skin = rng.uniform(170, 235) * np.cumprod([1, *rng.uniform((0.72, 0.8), (0.95, 1.08))])
    light = np.exp(-cv2.transform(cv2.merge([*map(np.float32, (pigment, blood, shade))]), absorbed))
    pixels = cv2.convertScaleAbs(blur(light, 0.6) * skin)
    return cv2.imdecode(cv2.imencode(".jpg", pixels)[1], cv2.IMREAD_COLOR), [cover]


def _muscles(rng, depth, radius):
    """Lumps and ridges on a chamber's wall, which count as part of the chamber."""
    reach = radius * rng.uniform(0.05, 0.3) * np.clip(0.5 + waves(rng, SHAPE, radius), 0, 1.5)
    lumps = np.clip(reach - depth, 0, 1) * np.clip(waves(rng, SHAPE, rng.uniform(3, 7)) + 0.3, 0, 1)
    lumps *= rng.uniform(0.3, 0.8)
    spots = np.argwhere(abs(depth - radius * rng.uniform(0.15, 0.35)) < 1)[:, ::-1]
    for spot in spots[rng.integers(len(spots), size=rng.integers(0, 4))] if len(spots) else []:
        size = radius * rng.uniform(0.1, 0.27)
        lumps = np.maximum(lumps, whole_silhouette(rng, [shapes.blob], SHAPE, spot, size))
    return lumps


def _heart_in_slices(rng):
    """A pool of blood in a ring of muscle, with a crescent of blood against it."""
    canvas = anatomy(rng)[0]
    canvas = np.clip(0.45 + 0.25 * (canvas - np.median(canvas)) / (canvas.std() + 1e-6), 0, 1.3)
    centre, radius = somewhere(rng, 100), log_uniform(rng, 12, 55)
    pool = whole_silhouette(rng, [shapes.oval], SHAPE, centre, radius)
    depth, wall = depth_in(pool), radius * rng.uniform(0.2, 0.55)
    outer = np.clip(depth + wall * np.exp(0.15 * waves(rng, SHAPE, 2 * radius)) + 0.5, 0, 1)
    beside = centre + (radius + wall) * rng.uniform(0.5, 0.9) * heading(rng.uniform(0, 7))
    crescent = whole_silhouette(rng, [shapes.oval], SHAPE, beside, 1.3 * (radius + wall))
    around = depth_in(np.maximum(outer, crescent))
    fat = rng.uniform(1, 6) * (1 + waves(rng, SHAPE, 30))
    blood, muscle = rng.uniform(0.7, 1.1), rng.uniform(0.15, 0.4)
    lay(canvas, rng.uniform(0.5, 1.3), np.clip(around + fat, 0, 1))
    lay(canvas, muscle, np.clip(around + rng.uniform(1, 3), 0, 1))
    crescent *= 1 - outer
    for chamber in (crescent, pool):
        lumps = _muscles(rng, depth_in(chamber), radius)
        lay(canvas, blood + 0.07 * waves(rng, SHAPE, 12), chamber * (1 - lumps))
        lay(canvas, muscle, (outer - pool).clip(0, 1))
    canvas = blur(canvas, rng.uniform(0.6, 1.5)) * np.exp(0.15 * waves(rng, SHAPE, 100))
    canvas += log_uniform(rng, 0.01, 0.06) * grain(rng, SHAPE, rng.uniform(0.3, 1))
    return canvas, [pool, outer, crescent]


def _heart_by_sound(rng):
    """A dark chamber whose walls echo in patches, closed by a valve that hardly shows."""
    centre, radius = somewhere(rng, 115), rng.uniform(45, 120)
    chamber = whole_silhouette(rng, [shapes.oval], SHAPE, centre, radius)
    depth, wall = depth_in(chamber), radius * rng.uniform(0.15, 0.35)
    y, x = np.indices(SHAPE, np.float32)
    cos, sin = map(float, heading(rng.uniform(0, 7)))
    past_valve = (x - centre[0]) * cos + (y - centre[1]) * sin - radius * rng.uniform(0.35, 0.9)
    echo = np.exp(0.6 * waves(rng, SHAPE, 50) + 0.25 * waves(rng, SHAPE, 12)) * 0.5
    shows = np.exp(rng.uniform(0.2, 0.6) * waves(rng, SHAPE, 55) + 0.2 * waves(rng, SHAPE, 11))
    lay(echo, shows * rng.uniform(0.6, 1.1), np.clip(depth + wall, 0, 1))
    echo += rng.uniform(0, 1.2) * shows * np.exp(-(((depth + wall) / 4) ** 2))
    clutter = rng.uniform(0.08, 0.35) * np.exp(0.45 * waves(rng, SHAPE, 45))
    ragged = depth + rng.uniform(1, 3) * waves(rng, SHAPE, 11) - rng.uniform(0, 3)
    lay(echo, clutter, np.clip(ragged, 0, 1) * (1 - 0.6 * _muscles(rng, depth, 0.7 * radius)))
    leaflets = np.exp(-(((past_valve + 3 * waves(rng, SHAPE, 25)) / 3) ** 2))
    echo += rng.uniform(0.3, 1) * chamber * leaflets * np.clip(0.6 + waves(rng, SHAPE, 25), 0, 1.5)
    echo = blur(speckled(rng, blur(echo, rng.uniform(1, 3.5))), rng.uniform(0.5, 1.5))
    cover = blur(chamber * np.clip(-past_valve, 0, 1), 1.5)
    return echo ** rng.uniform(0.5, 1), [cover]


def heart(rng):
    return _heart_in_slices(rng) if rng.random() < 0.45 else _heart_by_sound(rng)
