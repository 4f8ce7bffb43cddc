"""The slices of a volume as propagation sees them, and what an outlined one teaches."""

from __future__ import annotations

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from rimline.appearance.sides import SAMPLES, Floats, Sides
from rimline.appearance.strips import Image
from rimline.appearance.view import View
from rimline.errors import RimlineError
from rimline.stack import Stack
from rimline.tracing.door import checked_image
from rimline.tracing.rough.band import Box, Rings
from rimline.tracing.rough.step import learn_sides

Volume = Stack | Sequence[Any] | np.ndarray  # anything with a length whose items are images


class Slices:
    """Reads one slice at a time, with NaN for a stack's padding."""

    def __init__(self, volume: Volume) -> None:
        self._volume = volume
        positions = volume.positions if isinstance(volume, Stack) else None
        self._places = positions or range(len(volume))

    def image(self, index: int) -> Image:
        if isinstance(self._volume, Stack):
            return checked_image(self._volume.without_padding(index))
        return checked_image(self._volume[index])

    def view(self, index: int, like: View) -> View:
        """With the other's scale and colour axes, so that its side models hold here too."""
        view = copy(like)
        view.image = self.image(index)
        if view.image.shape != like.image.shape:
            raise RimlineError(f"slice {index} differs in size or channels from the outlined one")
        return view

    def share(self, index: int, start: int, stop: int) -> float:
        """How far a slice is on the way from one to another, from 0 to 1."""
        here, first, last = (self._places[each] for each in (index, start, stop))
        return (here - first) / (last - first) if last != first else 0.5


@dataclass(frozen=True)
class Key:
    """An outlined slice."""

    view: View
    rings: Rings

    @cached_property
    def sides(self) -> Sides:
        return learn_sides(self.view, self.rings)

    def sides_in(self, box: Box) -> Sides:
        if all(box.holds(ring).all() for ring in self.rings):
            return self.sides
        return learn_sides(self.view, self.rings, box)

    def likeness(self, view: View, rings: Rings) -> float:
        """How well rings part what looks like this slice's inside from what does not.

        It is 1 if they do it as well as the key's own, and 0 if they part nothing.
        """
        return self._parting(learn_sides(view, rings)) / max(self._parting(self.sides), 1e-3)

    def _parting(self, sides: Sides) -> float:
        known, noise = self.sides.samples[0][:, :6], self.sides.noise
        inside, outside = (_alike(each[:, :6], known, noise) for each in sides.samples)
        return inside - outside


def mixed(first: Sides, second: Sides, share: float) -> Sides:
    """Sides that take a share of their samples, evenly along the boundary, from the second."""
    taken = (np.arange(SAMPLES) * 0.754877 % 1 < share)[:, None]
    left, right = (
        np.where(taken, b, a) for a, b in zip(first.samples, second.samples, strict=True)
    )
    return Sides.of_samples(left, right)


def _alike(samples: Floats, known: Floats, noise: float) -> float:
    """From 0 to 1: how near the samples are to the nearer few of the known ones."""
    gaps = np.quantile(cdist(samples, known), 0.1, axis=1)
    usual = np.median(np.quantile(cdist(known, known), 0.1, axis=1)) + noise
    return float(np.mean(1 / (1 + (gaps / usual) ** 4)))
