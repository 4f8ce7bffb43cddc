"""A slice as an 8-bit picture, for the exports that are meant to be looked at."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rimline.stack import Stack

_SAMPLES = 1_000_000  # enough for the percentiles, however large the image


def displayed(stack: Stack, index: int) -> NDArray[np.uint8]:
    """Grey or RGB. 8-bit values stay as they are, and others are stretched to fill the range."""
    about, image = stack.slices[index], stack.without_padding(index)
    if image.ndim == 3 and not about.colour:
        image = image.mean(axis=2, dtype=np.float32)
    if image.dtype != np.uint8:
        sample = image.ravel()[:: 1 + image.size // _SAMPLES]
        sample = sample[np.isfinite(sample)].astype(float)
        low, high = np.percentile(sample, (0.1, 99.9)) if len(sample) else (0, 0)
        if low == high and len(sample):
            low, high = sample.min(), sample.max()
        scaled = (image - np.float32(low)) * np.float32(255 / (high - low or 1))
        image = np.nan_to_num(scaled, nan=255 * about.inverted).clip(0, 255).round()
    picture = image.astype(np.uint8, copy=False)
    return ~picture if about.inverted else picture
