"""Generated radiographs, in which things add up instead of hiding one another."""

import cv2
import numpy as np

from training import shapes
from training.paints import blur, depth_in, grain, log_uniform, texture, warped, waves
from training.scenes import SHAPE, soft_edged, somewhere
from training.shapes import heading, whole_silhouette


def _thickness(cover, radius):
    """Of a body with a rounded rim: it rises steeply from the edge, and then levels off."""
    return np.sqrt(1 - (1 - np.clip(depth_in(cover) / radius, 0, 1)) ** 2)


def _tube(cover, wall):
    """A hollow bone, whose wall is densest where the rays graze it."""
    return cover * (0.6 + 0.7 * np.exp(-depth_in(cover).clip(0) / wall))


def _ribs(rng, gap):
    y, x = np.indices(SHAPE, np.float32)
    cx, cy = SHAPE[0] / 2 + rng.uniform(160, 500) * heading(rng.uniform(0, 7))
    phase = np.hypot(x - cx, y - cy) / gap + 0.12 * waves(rng, SHAPE, 70)
    bands = _tube(np.float32(phase % 1 < rng.uniform(0.35, 0.55)), 1.5)
    return blur(bands, rng.uniform(0.7, 2)) * np.clip(0.8 + 0.4 * waves(rng, SHAPE, 90), 0, 1.5)


def _vessels(rng, root):
    canvas = np.zeros(SHAPE, np.uint8)
    for _ in range(rng.integers(10, 40)):
        place, angle, width = root + rng.normal(0, 9, 2), rng.uniform(0, 7), rng.uniform(1, 7)
        for _ in range(rng.integers(2, 8)):
            end = place + rng.uniform(8, 22) * heading(angle)
            cv2.line(canvas, place.astype(int), end.astype(int), int(30 * width), int(width) + 1)
            place, angle, width = end, angle + rng.normal(0, 0.35), 0.75 * width
    return blur(canvas / np.float32(150), rng.uniform(1, 2))


def _chest(rng):
    """Air in a cage of ribs. Domes push into it, and leave sharp corners where they meet."""
    centre, radius, gap = somewhere(rng, 100), rng.uniform(70, 170), rng.uniform(16, 44)
    cage = lung = whole_silhouette(rng, [shapes.oval], SHAPE, centre, radius)
    air, domes, angle = _thickness(cage, radius * rng.uniform(0.2, 0.6)), [], rng.uniform(0, 7)
    for turn in (0, rng.choice([-1, 1]) * rng.uniform(1.2, 1.9)):
        size = radius * rng.uniform(0.6, 1.3)
        place = centre + (0.8 * size + radius * rng.uniform(0.15, 0.5)) * heading(angle + turn)
        domes.append(whole_silhouette(rng, [shapes.oval, shapes.blob], SHAPE, place, size))
        edge = soft_edged(rng, _thickness(domes[-1], rng.uniform(3, 25)), rng.uniform(1, 6))
        air, lung = air * (1 - rng.uniform(0.55, 1) * edge), lung * (1 - domes[-1])
    canvas = -air * np.clip(1 + 0.2 * waves(rng, SHAPE, 80), 0.3, 2)
    wall = rng.uniform(2, 7)
    past_wall = depth_in(cage) / wall + 1 + 0.4 * waves(rng, SHAPE, gap)
    canvas += rng.uniform(0, 0.3) * np.exp(-(past_wall**2)) * (1 - blur(np.maximum(*domes), 4))
    for strength in (rng.uniform(0.1, 0.35), rng.uniform(0.03, 0.15)):
        canvas += strength * _ribs(rng, gap) * (0.4 + 0.6 * air)
    border = np.argwhere((domes[1] > 0.1) & (domes[1] < 0.9) & (cage > 0.5))[:, ::-1]
    root = border[len(border) // 2] if len(border) else centre
    canvas += (rng.uniform(0.1, 0.5) * _vessels(rng, root) + 0.04 * texture(rng, SHAPE)) * air
    return canvas, [blur(lung, 1.5), *domes[: int(rng.random() < 0.15)]]


def _bones(rng):
    flesh = whole_silhouette(rng, [shapes.blob], SHAPE, somewhere(rng, 100), rng.uniform(90, 200))
    canvas, covers = rng.uniform(0.2, 1.2) * _thickness(flesh, 60), []
    for _ in range(rng.integers(2, 5)):
        kinds = [shapes.organ, shapes.creature, shapes.oval]
        cover = blur(
            whole_silhouette(rng, kinds, SHAPE, somewhere(rng, 50), rng.uniform(25, 80)), 1.5
        )
        bone = _tube(cover, rng.uniform(2, 7)) * _thickness(cover, rng.uniform(1, 6))
        canvas += rng.uniform(0.3, 0.8) * bone * (1 + 0.12 * texture(rng, SHAPE))
        covers.append(cover)
    return canvas, covers


def radiograph(rng):
    canvas, covers = _chest(rng) if rng.random() < 0.8 else _bones(rng)
    for _ in range(rng.integers(0, 3)):  # a collar bone or a shoulder blade
        cover = whole_silhouette(
            rng, [shapes.branch, shapes.oval], SHAPE, somewhere(rng), rng.uniform(40, 90)
        )
        canvas += rng.uniform(0.05, 0.3) * blur(_tube(cover, 2.5), 1)
    canvas = blur(warped(rng, canvas, 0.6, 20), rng.uniform(0.5, 1.5))
    canvas += rng.uniform(0.03, 0.15) * waves(rng, SHAPE, 110)
    canvas += log_uniform(rng, 0.004, 0.04) * grain(rng, SHAPE, rng.uniform(0.3, 0.9))
    canvas = np.tanh(rng.uniform(0.3, 1.1) * (canvas - np.percentile(canvas, rng.uniform(3, 50))))
    return np.float32(canvas) * (1 if rng.random() < 0.9 else -1), covers
