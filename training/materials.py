"""Coloured surfaces, with values of about 0 to 1."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from training.paints import TEXTURES, log_uniform, texture, waves


@dataclass(frozen=True)
class Material:
    """The same material can be painted in several places, as on the animals of a herd."""

    colour: np.ndarray
    pattern: int
    zoom: float
    contrast: np.ndarray  # of the pattern, in each channel
    relief: float  # of bumps and folds under a slanting light

    @classmethod
    def of(cls, rng, colour):
        strength = log_uniform(rng, 0.015, 0.15) if rng.random() < 0.45 else rng.uniform(0.1, 0.55)
        tint = 1 + rng.normal(0, log_uniform(rng, 0.03, 0.35), 3)
        contrast = rng.choice([-1, 1]) * strength * tint
        relief = log_uniform(rng, 0.04, 0.35) * (rng.random() < 0.5)
        return cls(colour, rng.integers(TEXTURES), log_uniform(rng, 0.5, 2.6), contrast, relief)

    def akin(self, rng):
        """Lighter or darker, and sometimes of another texture."""
        colour = self.colour * np.exp(rng.normal(0, 0.25) + rng.normal(0, 0.04, 3))
        return replace(self, colour=colour) if rng.random() < 0.5 else Material.of(rng, colour)

    def painted(self, rng, shape):
        light = log_uniform(rng, 0.02, 0.3) * waves(rng, shape, log_uniform(rng, 15, 150))
        if self.relief:
            zoom = log_uniform(rng, 1.5, 9)
            slope = cv2.Sobel(texture(rng, shape, zoom), -1, *rng.permutation(2), ksize=5)
            light += self.relief * np.tanh(slope / (2 * slope.std() + 1e-6)) * 2
        pattern = texture(rng, shape, self.zoom, self.pattern)
        if rng.random() < 0.5:
            pattern *= np.clip(0.8 + 0.6 * waves(rng, shape, 50), 0, 2)
        drift = texture(rng, shape, log_uniform(rng, 1.5, 8))
        hues = rng.normal(rng.normal(0, 0.06), log_uniform(rng, 0.01, 0.08), 3)
        mixing = np.column_stack([np.ones(3), self.contrast, hues, np.log(self.colour)])
        return cv2.exp(cv2.transform(cv2.merge([light, pattern.clip(-3, 3), drift]), mixing))


def random_material(rng, saturation):
    """Its colour lies mostly along the warm-to-cool axis, as in nature."""
    warm, green = rng.normal(0.3, 1), rng.normal(0, 0.5)
    tint = saturation * (warm * np.array([1, 0.15, -1.1]) + green * np.array([-0.8, 0.8, -0.5]))
    return Material.of(rng, np.clip(rng.uniform(0.06, 0.85) * np.exp(tint), 0.02, 1))
