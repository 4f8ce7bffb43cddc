"""A slice as an 8-bit picture, for the exports that are meant to be looked at."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rimline.stack import Pixels, Stack

_SAMPLES = 1_000_000  # enough for the percentiles, however large the image
_SOFT_TISSUE = (-160.0, 240.0)  # Hounsfield units


def displayed(stack: Stack, index: int) -> NDArray[np.uint8]:
    """Grey or RGB. 8-bit values stay as they are, and others are stretched to fill the range."""
    about, image = stack.slices[index], stack.without_padding(index)
    if image.ndim == 3:
        image = image[..., :3] if image.shape[2] >= 3 else image[..., 0]
    if image.dtype != np.uint8:
        low, high = _SOFT_TISSUE if stack.unit == "HU" else _range(image)
        scaled = (image - np.float32(low)) * np.float32(255 / (high - low or 1))
        image = np.nan_to_num(scaled, nan=255 * about.inverted).clip(0, 255).round()
    picture = image.astype(np.uint8, copy=False)
    return ~picture if about.inverted else picture


def _range(image: Pixels) -> tuple[float, float]:
    sample = image.flat[:: 1 + image.size // _SAMPLES]
    sample = sample[np.isfinite(sample)].astype(float)
    if not len(sample):
        return 0.0, 1.0
    low, high = np.percentile(sample, (0.5, 99.5))
    return (low, high) if low < high else (sample.min(), sample.max())
