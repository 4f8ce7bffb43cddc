"""Where the pointer is, and what counts as near it."""

from __future__ import annotations

from typing import Annotated, Any

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import ArrayLike, NDArray

from rimline.curves import Points
from rimline.stack import Slice

Coordinate = Annotated[float, Meta(ge=-1e8, le=1e8)]
Place = tuple[Coordinate, Coordinate]
Stroke = Annotated[list[Place], Meta(min_length=1, max_length=100_000)]

TOUCH = 8  # screen pixels within which the cursor is on an anchor or a line
NEAR = 50  # screen pixels within which it is near an outline, or the image


class Cursor(Struct, frozen=True):
    point: Place
    scale: Annotated[float, Meta(ge=1e-6, le=1e3)] = 1.0  # screen pixels to a pixel's width
    alt: bool = False

    def gaps(self, points: ArrayLike, frame: Slice) -> NDArray[Any]:
        """How far these points are from the cursor, in screen pixels."""
        offsets = (np.asarray(points) - self.point) * (1, aspect(frame)) * self.scale
        return np.asarray(np.linalg.norm(offsets, axis=-1))

    def on_image(self, frame: Slice) -> Points | None:
        """The cursor's place, moved onto the image's edge if it is just beside it."""
        point = clamped(self.point, frame)
        return point if self.gaps(point, frame) <= NEAR else None


def aspect(frame: Slice) -> float:
    """A pixel's height over its width."""
    return frame.spacing[1] / frame.spacing[0] if frame.spacing else 1.0


def clamped(points: ArrayLike, frame: Slice) -> Points:
    """The nearest places on the image, to 1/64 px as tracers give them."""
    rows, columns = frame.shape
    inside: Points = np.clip(np.asarray(points, float), -0.5, (columns - 0.5, rows - 0.5))
    return np.round(inside * 64) / 64
