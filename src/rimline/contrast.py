"""From real values to shades, for the editor and for pictures that are meant to be looked at."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rimline.stack import Pixels, Stack

_SOFT_TISSUE = (-160.0, 240.0)  # Hounsfield units
_SAMPLES = 512**2  # enough for the percentiles, however large the image


def contrast(image: Pixels, unit: str | None) -> tuple[tuple[float, float], tuple[float, float]]:
    """The values to show as black and white at first, and the range for the sliders."""
    if image.dtype == np.uint8 and image.ndim == 3:
        return (0, 255), (0, 255)
    step = max(1, int(np.sqrt(image.shape[0] * image.shape[1] / _SAMPLES)))
    values = shown(image)[::step, ::step].astype(np.float32)
    values = values[np.isfinite(values)]
    if not values.size:
        return (0, 1), (0, 1)
    low, high = np.percentile(values, [0.5, 99.5]).tolist()
    if low == high:  # a small object on a flat ground, or nothing at all
        others = values[values != low]
        low, high = sorted([low, float(np.median(others)) if others.size else low + abs(low) + 1])
    margin = high - low  # so that one hot pixel does not make the sliders useless
    span = max(float(values.min()), low - margin), min(float(values.max()), high + margin)
    return _SOFT_TISSUE if unit == "HU" else (low, high), (min(span[0], low), max(span[1], high))


def displayed(stack: Stack, index: int) -> NDArray[np.uint8]:
    """Grey or RGB. 8-bit values stay as they are, and others get the editor's first contrast."""
    about, image = stack.slices[index], shown(stack.without_padding(index))
    if image.dtype != np.uint8:
        (low, high), _ = contrast(image, stack.unit)
        scaled = (image - np.float32(low)) * np.float32(255 / (high - low))
        image = np.nan_to_num(scaled, nan=255 * about.inverted).clip(0, 255).round()
    picture = (image if image.shape[2] == 3 else image[..., 0]).astype(np.uint8, copy=False)
    return ~picture if about.inverted else picture


def shown(image: Pixels) -> Pixels:
    """The first three channels as red, green and blue, or else the first as grey."""
    channels = np.atleast_3d(image)
    return channels[..., : 3 if channels.shape[2] >= 3 else 1]
