"""What one DICOM file's header says of each of its frames."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pydicom
from pydicom import Dataset, uid

from rimline.formats.readers import checks
from rimline.formats.readers.dicom_pixels import PixelSource, Scale
from rimline.formats.readers.dicom_tags import MOMENTS, Tags, Vector, functional_groups, read_tags
from rimline.stack import Pixels, Plane, Slice

_OUTLINE_MODALITIES = ("SEG", "RTSTRUCT")
_SIDE_CLASSES = (uid.SecondaryCaptureImageStorage, uid.RTDoseStorage)


class NotAnImage(checks.Unreadable):
    """Sound DICOM of another sort, such as a report, a DICOMDIR or a segmentation."""


@dataclass(frozen=True, eq=False)
class Frame:
    """A slice, and what is needed to find its series and its place there."""

    slice: Slice
    tags: Tags
    orientation: Vector | None  # None for a frame that has no place in the patient
    group: tuple[object, ...]  # frames that differ here never share a stack

    @property
    def aside(self) -> bool:
        """Whether it is of a sort that comes along with a scan: a localiser, a screenshot."""
        return (
            "LOCALIZER" in self.tags.text("ImageType")
            or self.tags.get("SOPClassUID") in _SIDE_CLASSES
        )

    @property
    def moment(self) -> Vector:
        return tuple(self.tags.number(keyword) or 0 for keyword in MOMENTS.split())

    @property
    def instance(self) -> tuple[float, int]:
        return self.tags.number("InstanceNumber") or 0, self.slice.frame or 0


def frames_of(path: Path) -> list[Frame]:
    with path.open("rb") as file:
        header = read_tags(file)
        source = PixelSource(path, header, file.tell(), path.stat().st_size)
    top = Tags(header)
    if (modality := top.text("Modality")) in _OUTLINE_MODALITIES:
        raise NotAnImage(
            f"is a DICOM {modality}: open the scan, and bring this in with rimline import"
        )
    if top.get("Rows") is None:
        kind = uid.UID(header.file_meta.get("MediaStorageSOPClassUID") or "").name
        if kind == uid.MediaStorageDirectoryStorage.name:
            raise NotAnImage("is a DICOM index: open the folder that holds it")
        if not kind or "Image Storage" in kind:
            raise checks.Unreadable("is cut short or damaged: its DICOM header gives no image size")
        raise NotAnImage(f"is DICOM, but not an image: {kind}")
    count = checks.counted(int(top.number("NumberOfFrames") or 1), "frames")
    shared = functional_groups(header, "SharedFunctionalGroupsSequence") or [[]]
    own = dict(enumerate(functional_groups(header, "PerFrameFunctionalGroupsSequence")))
    return [
        _frame(source, Tags(*own.get(index, []), *shared[0], header), index, count)
        for index in range(count)
    ]


def _frame(source: PixelSource, tags: Tags, index: int, count: int) -> Frame:
    path, header = source.path, source.header
    shape = checks.slice_shape(tags.get("Rows"), tags.get("Columns"))
    down, right = map(checks.millimetres, tags.numbers("PixelSpacing", 2) or (0, 0))
    spacing = (right, down) if right and down else None
    orientation, origin = _place(tags, index, count)
    plane = None
    if orientation and origin and spacing:
        x_step, y_step = np.reshape(orientation, (2, 3)) * np.array(spacing)[:, None]
        plane = Plane(np.array(origin), x_step, y_step)

    slope = tags.number("RescaleSlope") or tags.number("DoseGridScaling") or 1.0
    scale = Scale(header, slope, tags.number("RescaleIntercept") or 0.0)
    photometric = tags.text("PhotometricInterpretation")
    colour = tags.get("SamplesPerPixel") == 3 or photometric == "PALETTE COLOR"

    def load() -> Pixels:
        return scale(source.stored(index))

    image = Slice(
        checks.slice_name(path, index, count),
        shape,
        checks.lazily(path, shape, load),
        path,
        frame=index if tags.get("NumberOfFrames") else None,
        spacing=spacing,
        position=_dot(origin, _normal(orientation)) if orientation and origin else None,
        thickness=checks.millimetres(tags.number("SliceThickness")),
        plane=plane,
        colour=colour,
        inverted=photometric == "MONOCHROME1",
        padding=None if colour else _padding(tags, scale),
        header=partial(_fresh_header, path),
    )
    clip = path if count > 1 and not orientation else None  # each cine loop stands alone
    return Frame(image, tags, orientation, (tags.text("SeriesInstanceUID"), shape, colour, clip))


def _fresh_header(path: Path) -> Dataset:
    with checks.reading(path):
        return pydicom.dcmread(path, stop_before_pixels=True, force=True)


def _place(tags: Tags, index: int, count: int) -> tuple[Vector, Vector] | tuple[None, None]:
    """A frame's orientation and origin in the patient."""
    orientation = tags.numbers("ImageOrientationPatient", 6)
    origin = tags.numbers("ImagePositionPatient", 3)
    if not orientation or not origin or not 0.9 < math.hypot(*_cross(orientation)) < 1.1:
        return None, None
    if count == 1 or Tags(*tags.datasets[:-1]).get("ImagePositionPatient"):
        return orientation, origin
    # One position for the whole file places only its first frame, unless offsets are listed.
    offsets = tags.numbers("GridFrameOffsetVector", count)
    if not offsets:
        return None, None
    shift = (offsets[index] - offsets[0]) * np.array(_normal(orientation))
    return orientation, tuple(origin + shift)


# Plain arithmetic, because NumPy's overhead on three numbers adds up over a thousand files.
def _cross(orientation: Vector) -> Vector:
    a, b, c, d, e, f = orientation
    return b * f - c * e, c * d - a * f, a * e - b * d


def _normal(orientation: Vector) -> Vector:
    across = _cross(orientation)
    return tuple(part / math.hypot(*across) for part in across)


def _dot(first: Vector, second: Vector) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))


def _padding(tags: Tags, scale: Scale) -> tuple[float, float] | None:
    value, limit = tags.get("PixelPaddingValue"), tags.get("PixelPaddingRangeLimit")
    if not isinstance(value, int | bytes):
        return None
    # Files state these as signed, unsigned or neither; the pixels' own sign is what counts.
    words = [
        int.from_bytes(end[:2], "little") if isinstance(end, bytes) else end % 2**16
        for end in (value, limit if isinstance(limit, int | bytes) else value)
    ]
    stored = np.array([words], np.uint16).view("i2" if tags.get("PixelRepresentation") else "u2")
    low, high = sorted(map(float, scale(stored)[0]))
    return low, high
