"""Images with the true boundary of one object each."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from pathlib import Path

import numpy as np
from scipy import ndimage

import rimline
from rimline.appearance.strips import Image, beside
from rimline.curves import Point, Points, looped, resample, signed_area
from rimline.errors import RimlineError
from rimline.outline import Mask, Outline, outlines_of

STARTS = 3  # starting points for each object, as in the published experiment
_TOLERANCE = 4.0  # px
_MASK_ENDING = ".mask.png"
_PATCHES, _PATCH_OFFSET, _PATCH_RADIUS = 4, 10, 5  # training marks on each side; px; px


@dataclass(frozen=True, eq=False)
class Case:
    """`boundary` is a ring of points about 1 px apart, in the order in which a user traces it."""

    name: str
    image: Image
    boundary: Points
    scale: float = 1.0  # how much the original was enlarged; a user's habits grow with it

    @classmethod
    def of(cls, name: str, image: Image, mask: Mask) -> Case:
        """The outer border of a mask's largest piece."""
        if mask.shape != image.shape[:2]:
            raise RimlineError(f"{name}: the mask and the image differ in size")
        if not mask.any():
            raise RimlineError(f"{name}: the mask is empty")
        border = max(outlines_of(mask), key=lambda outline: abs(signed_area(outline.points)))
        return cls(name, image, resample(border.polyline)[:-1])

    @property
    def tolerance(self) -> float:
        """How far from the boundary, in px, an outline may be before a user corrects it."""
        return _TOLERANCE * self.scale

    @property
    def mask(self) -> Mask:
        return Outline(self.boundary).mask(self.image.shape)

    def click_at(self, place: int) -> Point:
        """The pixel that a user hits when aiming at a boundary point. Places wrap round."""
        x, y = self.boundary[place % len(self.boundary)].tolist()
        rows, columns = self.image.shape[:2]
        return min(max(round(x), 0), columns - 1), min(max(round(y), 0), rows - 1)

    def from_start(self, start: int) -> Case:
        """The same object from starting point 0, 1 or 2. Point 1 is traced the other way round."""
        ring = np.roll(self.boundary, -(start * len(self.boundary) // STARTS), axis=0)
        return replace(self, boundary=ring[::-1] if start % 2 else ring)

    def enlarged(self, factor: float) -> Case:
        """A blown-up copy, whose tolerance has grown with it."""
        zoom = (factor, factor, 1)[: self.image.ndim]
        image = ndimage.zoom(self.image, zoom, order=1, mode="nearest", grid_mode=True)
        ring = (self.boundary + 0.5) * np.divide(image.shape[1::-1], self.image.shape[1::-1]) - 0.5
        return Case(self.name, image, resample(looped(ring))[:-1], self.scale * factor)

    def training_marks(self) -> tuple[Points, Points]:
        """A few small patches inside, and a few outside, evenly spaced along the boundary."""
        places = (np.arange(_PATCHES) * 2 + 1) * len(self.boundary) // (2 * _PATCHES)
        offsets = np.array([-1, 1]) * _PATCH_OFFSET * self.scale
        centres = beside(self.boundary, offsets)[:, places].reshape(-1, 1, 2).round()
        radius = round(_PATCH_RADIUS * self.scale)
        square = np.mgrid[-radius : radius + 1, -radius : radius + 1].reshape(2, -1).T
        points = (centres + square[np.hypot(*square.T) <= radius]).reshape(-1, 2)
        points = points[((points >= 0) & (points < self.image.shape[1::-1])).all(axis=1)]
        x, y = points.astype(int).T
        inside = self.mask[y, x]
        return points[inside], points[~inside]


def find_cases(folder: Path, patterns: Sequence[str] = ()) -> list[Path]:
    """The images with a `NAME.mask.png` beside them, and whose NAME fits a pattern such as `a*`."""
    files = sorted(folder.iterdir())
    names = {f.name.removesuffix(_MASK_ENDING) for f in files if f.name.endswith(_MASK_ENDING)}
    if patterns:
        names = {name for name in names if any(fnmatchcase(name, p) for p in patterns)}
    if not names:
        wanted = " or ".join(pattern + _MASK_ENDING for pattern in patterns or ["NAME"])
        raise RimlineError(f"{folder} has no mask called {wanted}")
    images = [f for f in files if f.stem in names]
    stems = [image.stem for image in images]
    for name in sorted(names):
        if stems.count(name) != 1:
            raise RimlineError(f"{name}{_MASK_ENDING} needs one image, not {stems.count(name)}")
    return images


def load_case(path: Path) -> Case:
    """An image and its mask, in which every pixel that is not black is the object."""
    mask = np.atleast_3d(rimline.read(path.with_name(path.stem + _MASK_ENDING))[0])
    return Case.of(path.stem, rimline.read(path).without_padding(0), mask[..., :3].max(axis=-1) > 0)
