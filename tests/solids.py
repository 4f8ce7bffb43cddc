"""Generated volumes with known masks, for the tests of propagation."""

import numpy as np
from scipy.ndimage import gaussian_filter
from shapes import noise

from rimline import mask_of, outlines_of
from rimline.evaluation.measures import dice

SIDE = 96
Y, X = np.mgrid[:SIDE, :SIDE]


def disc(x, y, radius):
    return np.hypot(X - x, Y - y) < radius


def scan(masks):
    """A bright object on an uneven ground, with noise."""
    masks = np.array(masks)
    ground = gaussian_filter(noise(150, 1, masks.shape[1:]), 5)
    return np.float32(np.where(masks, 100, ground) + noise(8, 2, masks.shape))


def barrel(count=9):
    """Its ends are alike, so blending their shapes cannot give its bulge."""
    return [disc(48, 48, 18 + 10 * np.sin(np.pi * n / (count - 1))) for n in range(count)]


def keys_of(masks, *indices):
    return {index: outlines_of(masks[index]) for index in indices}


def worst_dice(found, masks):
    return min(dice(mask_of(found.get(n, []), m.shape), m) for n, m in enumerate(masks) if m.any())
