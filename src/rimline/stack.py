"""The slices of a file or a folder, with the geometry that travels with them.

Patient space is DICOM's: millimetres towards the patient's left, posterior and superior (LPS).
"""

from __future__ import annotations

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rimline.errors import RimlineError

if TYPE_CHECKING:
    from pydicom import Dataset

Pixels = NDArray[Any]
Affine = NDArray[np.float64]
Format = Literal["dicom", "nifti", "nrrd", "tiff", "picture", "folder", "array"]

# Multiplying an affine from the left by this turns LPS into NIfTI's RAS, and back.
SWAP_LPS_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])

SOFTWARE = "rimline"  # what exported pictures name as their maker

_CACHE_SLICES = 32
_CACHE_BYTES = 256 << 20
_GRID_TOLERANCE = 0.05  # of a voxel; headers round their positions to a few decimals


@dataclass(frozen=True, eq=False)
class Plane:
    """Where a slice lies in patient space: the centre of pixel (0, 0), and one pixel's steps."""

    origin: NDArray[np.float64]
    x_step: NDArray[np.float64]
    y_step: NDArray[np.float64]

    @property
    def normal(self) -> NDArray[np.float64]:
        across = np.cross(self.x_step, self.y_step)
        return np.asarray(across / np.linalg.norm(across))

    @property
    def view(self) -> str:
        """The nearest of "sagittal", "coronal" and "axial"."""
        return ("sagittal", "coronal", "axial")[int(np.abs(self.normal).argmax())]

    def to_patient(self, points: ArrayLike) -> NDArray[np.float64]:
        """`(n, 2)` pixel positions as `(n, 3)` millimetres."""
        steps = np.array([self.x_step, self.y_step])
        return np.asarray(self.origin + np.asarray(points, float) @ steps)

    def from_patient(self, points: ArrayLike) -> NDArray[np.float64]:
        """`(n, 3)` millimetres as `(n, 3)` rows of x, y and millimetres off the plane."""
        axes = np.array([self.x_step, self.y_step, self.normal])
        return np.asarray((np.asarray(points, float) - self.origin) @ np.linalg.inv(axes))


@dataclass(frozen=True, eq=False)
class SourceGrid:
    """A NIfTI or NRRD file's own voxel grid, which is turned and flipped for showing.

    Source arrays are indexed `[i, j, k]`, as nibabel and pynrrd give them.
    """

    shape: tuple[int, ...]  # (i, j, k)
    affine: Affine | None  # (i, j, k) to LPS mm; None if the file does not place its voxels
    axes: tuple[int, ...] = (2, 1, 0)  # the source axes that give slices, rows and columns
    flips: tuple[int, ...] = ()  # which of rows (1) and columns (2) are shown in reverse

    def to_source(self, volume: Pixels) -> Pixels:
        """A `(slices, rows, columns)` array as `[i, j, k]`."""
        return np.flip(volume, self.flips).transpose(np.argsort(self.axes))

    def from_source(self, array: Pixels) -> Pixels:
        """An `[i, j, k]` array as `(slices, rows, columns)`. Further axes stay last."""
        return np.flip(array.transpose(*self.axes, *range(3, array.ndim)), self.flips)


@dataclass(frozen=True, eq=False)
class Slice:
    """All that is known of a slice before its pixels are loaded."""

    name: str  # the file's name within a folder; else the file's name and the slice's number
    shape: tuple[int, int]  # rows, columns
    load: Callable[[], Pixels]
    file: Path | None = None
    frame: int | None = None  # from 0, within a multi-frame DICOM file
    spacing: tuple[float, float] | None = None  # mm along x and y
    position: float | None = None  # mm across the slices of a volume, rising
    thickness: float | None = None  # mm, as the file states it; see Stack.depths
    plane: Plane | None = None
    colour: bool = False  # the channels are red, green and blue
    inverted: bool = False  # low values are shown white (MONOCHROME1)
    padding: tuple[float, float] | None = None  # the range of real values that mean "no data"
    header: Callable[[], Dataset] | None = None


class _Cache:
    """The slices used last. One that is here never waits for one that is loading."""

    def __init__(self) -> None:
        self._images: OrderedDict[Slice, Pixels] = OrderedDict()
        self._changing = threading.Lock()
        self._loading = threading.Lock()  # one at a time, because slices may share an open file

    def get(self, key: Slice) -> Pixels:
        if (image := self._kept(key)) is None:
            with self._loading:
                if (image := self._kept(key)) is None:
                    image = self._load(key)
        return image

    def _kept(self, key: Slice) -> Pixels | None:
        with self._changing:
            if key in self._images:
                self._images.move_to_end(key)
            return self._images.get(key)

    def _load(self, key: Slice) -> Pixels:
        loaded, images = key.load(), self._images
        image = np.ascontiguousarray(loaded, loaded.dtype.newbyteorder("=")).view()
        image.flags.writeable = False
        with self._changing:
            images[key] = image
            while len(images) > _CACHE_SLICES or (
                len(images) > 1 and sum(kept.nbytes for kept in images.values()) > _CACHE_BYTES
            ):
                images.popitem(last=False)
        return image


@dataclass(frozen=True, eq=False, repr=False)
class Stack:
    """One or more images. `stack[i]` loads one, read-only and in real units, from any thread.

    >>> stack = Stack.from_array(np.zeros((5, 20, 30)), volume=True, spacing=(0.5, 0.5, 2))
    >>> len(stack), stack[0].shape, stack.spacing, stack.depths[0]
    (5, (20, 30), (0.5, 0.5), 2.0)
    """

    slices: Sequence[Slice]
    format: Format = "array"  # "folder" is a folder of pictures; a DICOM folder is "dicom"
    path: Path | None = None
    options: dict[str, int] = field(default_factory=dict)  # read(path, **options) opens it again
    modality: str | None = None
    unit: str | None = None  # of the values, such as "HU"
    grid: SourceGrid | None = None
    sidecars: tuple[Path, ...] = ()  # further files that were read, such as a detached header's
    notes: tuple[str, ...] = ()  # what the user should know, such as files that were left out
    exported: bool = False  # the file is a mask, overlay or cut-out that rimline wrote
    _cache: _Cache = field(default_factory=_Cache, init=False)

    @classmethod
    def from_array(
        cls, array: ArrayLike, *, volume: bool = False, spacing: Sequence[float] | None = None
    ) -> Stack:
        """Wrap one image, or with `volume` an array whose first axis counts slices.

        `spacing` is millimetres along x, along y and, if there is a third, between slices.
        """
        images = np.asarray(array) if volume else np.asarray(array)[None]
        if images.ndim not in (3, 4) or not images.size or images.dtype.kind not in "biuf":
            raise RimlineError("an image is real numbers, as (rows, columns[, channels])")
        if spacing is not None and (
            len(spacing) not in (2, 3) or not all(0 < step < np.inf for step in spacing)
        ):
            raise RimlineError("spacing is two or three positive lengths in millimetres")
        gap = float(spacing[2]) if spacing is not None and len(spacing) == 3 else None
        return cls(
            [
                Slice(
                    name=str(index),
                    shape=images.shape[1:3],
                    load=partial(images.__getitem__, index),
                    spacing=None if spacing is None else (float(spacing[0]), float(spacing[1])),
                    position=None if gap is None else index * gap,
                    thickness=gap,
                    colour=images.shape[3:] == (3,),
                )
                for index in range(len(images))
            ]
        )

    def __repr__(self) -> str:
        return f"<Stack: {self.format}, {len(self)} slices>"

    def __len__(self) -> int:
        return len(self.slices)

    def __getitem__(self, index: int) -> Pixels:
        return self._cache.get(self.slices[index])

    def __iter__(self) -> Iterator[Pixels]:
        return map(self._cache.get, self.slices)

    def without_padding(self, index: int) -> Pixels:
        """The slice with NaN for its padding: what tracing and auto-contrast should see."""
        image, padding = self[index], self.slices[index].padding
        if padding is None:
            return image
        padded = (padding[0] <= image) & (image <= padding[1])
        if not padded.any():
            return image
        return np.where(padded, np.nan, image.astype(np.result_type(image, np.float32)))

    def header(self, index: int) -> Dataset:
        """A fresh copy of the slice's DICOM header, without pixels."""
        load = self.slices[index].header
        if load is None:
            raise RimlineError("this image is not DICOM, so it has no DICOM header")
        return load()

    @cached_property
    def uniform(self) -> bool:
        """Whether all slices have one size, which those of a folder of pictures need not."""
        return len({each.shape for each in self.slices}) == 1

    @property
    def shape(self) -> tuple[int, int, int]:
        """Slices, rows and columns: the largest, where `slices[i].shape` differ."""
        rows, columns = map(max, zip(*(each.shape for each in self.slices), strict=True))
        return len(self), rows, columns

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.slices]

    @property
    def files(self) -> list[Path]:
        """Every file that the stack reads, once each."""
        files = [each.file for each in self.slices if each.file]
        return list(dict.fromkeys([*files, *self.sidecars]))

    @property
    def inverted(self) -> bool:
        return all(each.inverted for each in self.slices)

    @cached_property
    def spacing(self) -> tuple[float, float] | None:
        """Millimetres along x and y, if known and the same for all slices."""
        spacings = [each.spacing or (np.nan, np.nan) for each in self.slices]
        return self.slices[0].spacing if np.allclose(spacings, spacings[0], 1e-4, 0) else None

    @cached_property
    def positions(self) -> list[float] | None:
        """Each slice's place across a volume, in rising millimetres."""
        known = [each.position for each in self.slices if each.position is not None]
        return known if len(known) == len(self) else None

    @cached_property
    def depths(self) -> list[float] | None:
        """The millimetres of a volume that each slice stands for: half-way to its neighbours."""
        if len(self) == 1:
            return [self.slices[0].thickness] if self.slices[0].thickness else None
        return None if self.positions is None else list(map(float, np.gradient(self.positions)))

    @cached_property
    def affine(self) -> Affine | None:
        """`(x, y, slice, 1)` to patient space, if the slices are evenly spaced and parallel."""
        planes = [each.plane for each in self.slices if each.plane]
        if len(planes) < len(self) or (len(self) > 1 and self.positions is None):
            return None
        first, (count, rows, columns) = planes[0], self.shape
        if count == 1:
            step = first.normal * (self.slices[0].thickness or 1.0)
        else:
            step = (planes[-1].origin - first.origin) / (count - 1)
        affine = np.eye(4)
        affine[:3] = np.column_stack([first.x_step, first.y_step, step, first.origin])
        corners = np.array([(0, 0), (columns, 0), (0, rows)])
        found = np.array([plane.to_patient(corners) for plane in planes])
        even = first.to_patient(corners) + np.arange(count)[:, None, None] * step
        voxels_off = (found - even) @ np.linalg.inv(affine[:3, :3]).T
        return affine if np.abs(voxels_off).max() < _GRID_TOLERANCE else None

    @cached_property
    def fingerprint(self) -> str:
        """A digest of the slices' sizes and of the first that is not blank. It names no patient.

        Reading no further keeps it quick. `slice_fingerprint` vouches for any other slice.
        """
        first = next((i for i, image in enumerate(self) if _varies(image)), 0)
        sizes = np.array([each.shape for each in self.slices], "<i8")
        return _digest(sizes.tobytes(), f"{first} {self.slice_fingerprint(first)}".encode())

    def slice_fingerprint(self, index: int) -> str:
        """A digest of one slice's values."""
        image = self[index]
        return _digest(f"{image.shape} {image.dtype.name}".encode(), image.data)


def _varies(image: Pixels) -> bool:
    return bool(np.fmin.reduce(image, None) < np.fmax.reduce(image, None))


def _digest(head: bytes, body: bytes | memoryview) -> str:
    digest = hashlib.sha256(head)
    digest.update(body)
    return digest.hexdigest()[:16]
