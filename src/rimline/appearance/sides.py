"""What the two sides of a boundary look like: colour and texture, overall and near each place.

Each side is a kernel density over a few dozen samples. The kernel has a heavy tail, so its width
hardly matters, and every unit comes from the samples, so raw values of any range will do.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numba import njit
from numpy.typing import NDArray

from rimline.appearance.view import Planes, View
from rimline.curves import Points

Floats = NDArray[np.float32]

SAMPLES = 64  # a side
CHANNELS = 23  # planes that `Sides.describe` fills
_PATCH = 6  # px: three cells of 2 x 2
_DEPTH = 11.0  # px; width of the strip that a side is sampled from
_LEAST_NOISE = 1e-5
_MEMORY = 40.0  # px over which a sample counts as near
_SHARPNESS = np.array([1, 3.5, 2.3, 1], np.float32)  # shading changes hue less than brightness


@dataclass(frozen=True)
class Sides:
    """Index 0 is the left of the direction of travel, and index 1 the right."""

    samples: tuple[Floats, Floats]  # (n, 8): six traits, x, y
    levels: Floats  # (2, 2): each side's median brightness, and its spread
    colour: Floats  # the mean of the two colour axes, and their spread
    noise: float

    @classmethod
    def beside(
        cls, view: View, path: Points, normals: Points, trust: Points, near: float = 2.0
    ) -> Sides:
        """From both sides of a path, at least `near` pixels away, mostly where it is trusted."""
        left, right = (_points_beside(path, way * normals, trust, near) for way in (1, -1))
        both = sample(view, np.concatenate([left, right]))
        return cls.of_samples(both[:SAMPLES], both[SAMPLES:])

    @classmethod
    def around(cls, view: View, point: Points) -> Sides:
        """Before the sides can be told apart: both from the same disc round a click."""
        n = np.arange(SAMPLES)
        spiral = np.sqrt(n)[:, None] * np.column_stack([np.cos(2.4 * n), np.sin(2.4 * n)])
        both = sample(view, point + spiral)
        return cls.of_samples(both, both)

    @classmethod
    def of_samples(cls, left: Floats, right: Floats) -> Sides:
        both = np.concatenate([left, right])
        quartiles = np.array([_quartiles(side[:, 0]) for side in (left, right)])
        tones = np.sort(both[:, :3], axis=0)
        tones = tones.clip(tones[len(both) // 32], tones[-len(both) // 32])  # without hot pixels
        contrast = np.abs(tones - tones.mean(axis=0)).mean(axis=0)
        noise = max(2 * _quartiles(both[:, 5])[1], 0.03 * contrast.max(), _LEAST_NOISE)
        levels = np.column_stack([quartiles[:, 1], (quartiles[:, 2] - quartiles[:, 0]) / 2 + noise])
        colour = [*both[:, 1:3].mean(axis=0), (contrast[1] + contrast[2]) / 2 + noise]
        return cls(
            (left, right), levels.astype(np.float32), np.array(colour, np.float32), float(noise)
        )

    @property
    def is_blank(self) -> bool:
        """Whether every sample looks the same."""
        return self.noise == _LEAST_NOISE

    def swapped(self) -> Sides:
        return Sides.of_samples(self.samples[1], self.samples[0])

    def unplaced(self) -> Sides:
        """The same samples as if all from one place, so that none counts as nearer than another."""
        without_place = np.array([1] * 6 + [0] * 2, np.float32)
        return Sides.of_samples(*(side * without_place for side in self.samples))

    def adding(self, left: Floats, right: Floats) -> Sides:
        return Sides.of_samples(*map(np.concatenate, zip(self.samples, (left, right), strict=True)))

    def leaning(self, samples: Floats) -> NDArray[np.float64]:
        """For each sample, the log of how much nearer its colour is to the left than the right."""
        left, right = (
            np.abs(samples[:, None, :3] - side[:, :3]).sum(axis=2).min(axis=1) + self.noise
            for side in self.samples
        )
        return np.asarray(np.log(right / left), np.float64)

    def describe(self, planes: Planes, left: int, top: int, out: Floats) -> None:
        """Fill `out`, `(CHANNELS, rows / 2, columns / 2)`, with how a window compares."""
        traits = _traits(planes)
        _tones(planes, traits, self.levels, self.colour, self.noise, out[:15])
        _in_kernel_widths(traits.reshape(6, -1), self.noise)
        for side, known in enumerate(self._known):
            _densities(traits, known, left, top, out[15 + 4 * side : 19 + 4 * side])

    @cached_property
    def _known(self) -> list[Floats]:
        sides = [samples.T.copy() for samples in self.samples]
        for side in sides:
            _in_kernel_widths(side, self.noise)
        return sides


def sample(view: View, points: Points) -> Floats:
    """The traits and the position of each point."""
    traits = _traits(view.patches(points, _PATCH))[:, 1::3, 1]
    return np.column_stack([traits.T, points]).astype(np.float32)


def _quartiles(values: Floats) -> Floats:
    return np.sort(values)[len(values) * np.arange(1, 4) // 4]


@njit(cache=True, nogil=True)
def _points_beside(path: Points, normals: Points, weights: Points, near: float) -> Points:
    """`SAMPLES` points on the side that the normals face, denser where the weight is high.

    Depths run from `near` to `_DEPTH` more. One that would land nearer to another part of the
    path, as in a thin limb, is halved until it does not.
    """
    points = np.empty((SAMPLES, 2))
    total, index, passed = weights.sum(), 0, weights[0]
    for n in range(SAMPLES):
        while passed < total * (n + 0.5) / SAMPLES and index < len(path) - 1:
            index += 1
            passed += weights[index]
        depth = near + _DEPTH * (n * 0.618034 % 1) ** 2
        for _ in range(3):
            x = points[n, 0] = path[index, 0] + depth * normals[index, 0]
            y = points[n, 1] = path[index, 1] + depth * normals[index, 1]
            nearest = np.inf
            for other in range(0, len(path), 2):
                nearest = min(nearest, (path[other, 0] - x) ** 2 + (path[other, 1] - y) ** 2)
            if nearest > (0.7 * depth) ** 2:
                break
            depth /= 2
    return points


@njit(cache=True, nogil=True, fastmath=True)
def _traits(planes: Planes) -> Floats:
    """For each 2 x 2 cell: three colour axes, then the wider mean, variation and grain."""
    rows, columns = planes.shape[1] // 2, planes.shape[2] // 2
    cells = np.empty((4, rows + 2, columns + 2), np.float32)
    for y in range(rows + 2):
        v = 2 * min(max(y - 1, 0), rows - 1)
        for x in range(columns + 2):
            u = 2 * min(max(x - 1, 0), columns - 1)
            for axis in range(2, -1, -1):
                a, b = planes[axis, v, u], planes[axis, v, u + 1]
                c, d = planes[axis, v + 1, u], planes[axis, v + 1, u + 1]
                cells[axis, y, x] = (a + b + c + d) / 4
            cells[3, y, x] = (abs(a - d) + abs(b - c)) / 4
    traits = np.zeros((6, rows, columns), np.float32)
    for y in range(rows):
        for dy in range(3):
            for dx in range(3):
                weight = np.float32((4 if dy == 1 else 1) * (4 if dx == 1 else 1) / 36)
                ninth = np.float32(1 / 9)
                for axis in range(3):
                    for x in range(columns):
                        traits[axis, y, x] += weight * cells[axis, y + dy, x + dx]
                for x in range(columns):
                    value = cells[0, y + dy, x + dx]
                    traits[3, y, x] += ninth * value
                    traits[4, y, x] += ninth * abs(value - cells[0, y + 1, x + 1])
                    traits[5, y, x] += ninth * cells[3, y + dy, x + dx]
    return traits


@njit(cache=True, nogil=True, fastmath=True)
def _in_kernel_widths(traits: Floats, noise: float) -> None:
    per_noise = np.float32(1 / noise)
    for n in range(traits.shape[1]):
        for trait in range(4):
            traits[trait, n] *= per_noise * _SHARPNESS[trait]
        for trait in range(4, 6):
            traits[trait, n] = np.float32(4) * np.sqrt(traits[trait, n] * per_noise)


@njit(cache=True, nogil=True, fastmath=True, inline="always")
def _squash(value: np.float32) -> np.float32:
    """Linear near zero and slow far from it, so that faint and harsh contrasts both show."""
    one = np.float32(1)
    size = np.float32(3) * (np.sqrt(np.sqrt(one + min(abs(value), np.float32(80)))) - one)
    return np.float32(size if value > 0 else -size)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _tones(
    planes: Planes, traits: Floats, levels: Floats, colour: Floats, noise: float, out: Floats
) -> None:
    """Every pixel against each side's brightness and against its own surroundings; then colour."""
    rows, columns = out.shape[1:]
    per_noise = np.float32(2 / noise)
    values = np.empty(columns, np.float32)
    for y in range(rows):
        for corner in range(4):
            for x in range(columns):
                values[x] = planes[0, 2 * y + corner // 2, 2 * x + corner % 2]
            for side in range(2):
                level, spread = levels[side, 0], levels[side, 1]
                for x in range(columns):
                    out[4 * side + corner, y, x] = _squash((values[x] - level) / spread)
            for x in range(columns):
                out[8 + corner, y, x] = _squash((values[x] - traits[3, y, x]) * per_noise)
        for axis in range(2):
            for x in range(columns):
                out[12 + axis, y, x] = _squash(
                    2 * (traits[1 + axis, y, x] - colour[axis]) / colour[2]
                )
        for x in range(columns):
            out[14, y, x] = 2 - planes[3, 2 * y, 2 * x] - planes[3, 2 * y + 1, 2 * x + 1]


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _densities(traits: Floats, known: Floats, left: int, top: int, out: Floats) -> None:
    """One side's densities of colour and of texture, among all samples and among those nearby."""
    rows, columns = out.shape[1:]
    count = known.shape[1]
    one = np.float32(1)
    per_memory = np.float32(1 / _MEMORY**2)
    for y in range(rows):
        for x in range(columns):
            u, v = np.float32(left + 2 * x + 0.5), np.float32(top + 2 * y + 0.5)
            t0, t1, t2 = traits[0, y, x], traits[1, y, x], traits[2, y, x]
            t3, t4, t5 = traits[3, y, x], traits[4, y, x], traits[5, y, x]
            colour = near_colour = texture = near_texture = nearness = np.float32(0)
            for n in range(count):
                hue = one + (t1 - known[1, n]) ** 2 + (t2 - known[2, n]) ** 2
                grain = (t3 - known[3, n]) ** 2 + (t4 - known[4, n]) ** 2 + (t5 - known[5, n]) ** 2
                gap = (u - known[6, n]) ** 2 + (v - known[7, n]) ** 2
                same_colour = (one / (hue + (t0 - known[0, n]) ** 2)) ** 2
                same_texture = (one / (hue + grain)) ** 2
                weight = (one / (one + gap * per_memory)) ** 2
                colour += same_colour
                texture += same_texture
                near_colour += same_colour * weight
                near_texture += same_texture * weight
                nearness += weight
            out[0, y, x], out[1, y, x] = colour / count, near_colour / nearness
            out[2, y, x], out[3, y, x] = texture / count, near_texture / nearness
    flat = out.reshape(-1)
    for n in range(len(flat)):  # an eighth root serves as a logarithm, and is far quicker
        flat[n] = np.float32(5) * np.sqrt(np.sqrt(np.sqrt(flat[n]))) - np.float32(2.5)
