"""DICOM segmentations: a binary segment for each label, so labels may overlap."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import highdicom
import numpy as np
import pydicom
from highdicom.color import CIELabColor
from pydicom import Dataset, uid
from pydicom.pixels.utils import iter_pixels
from pydicom.sr.coding import Code

from rimline.errors import RimlineError
from rimline.formats.exchange import patient
from rimline.formats.exchange.job import Found, Job, Source, hex_colour
from rimline.formats.exchange.label_images import moved
from rimline.outline import outlines_of
from rimline.project import Entry, Label
from rimline.project.regions import by_label, label_pixels
from rimline.stack import Pixels, Plane

# A label's name is free text, so no narrower anatomical code would be true of every one.
_TISSUE = Code("85756007", "SCT", "Tissue")
_EDGE_DETECTION = Code("123104", "DCM", "Edge Detection")


def write(job: Job, path: Path) -> None:
    layers: dict[int | None, dict[str, list[Entry]]] = {
        index: by_label(entries) for index, entries in job.entries.items()
    }
    outlined = {name for layer in layers.values() for name in layer}
    labels = [label for label in job.labels if label.name in outlined]
    sources, slices = _sources(job)
    # highdicom wants a byte for every pixel of every label on every slice. So it describes frames
    # of one pixel, and the real ones, at a bit a pixel, then take their place.
    present = np.array(
        [[each.name in layers.get(i, ()) for each in labels] for i in slices.values()]
    )
    for header in sources:
        header.Rows = header.Columns = 1
    try:
        dataset = _described(job, sources, labels, present[:, None, None])
    except (ValueError, AttributeError) as error:
        raise RimlineError(f"a SEG cannot refer to this image ({error}): use RTSTRUCT") from error
    frames = []
    for groups in _groups(dataset):
        image = groups["DerivationImageSequence"].SourceImageSequence[0]
        index = slices[image.ReferencedSOPInstanceUID, image.get("ReferencedFrameNumber", 1)]
        label = labels[groups["SegmentIdentificationSequence"].ReferencedSegmentNumber - 1]
        frames.append(layers[index][label.name])
    dataset.Rows, dataset.Columns = size = job.stack.shape[1:]
    dataset.PixelData = _packed(frames, size)
    dataset.SegmentsOverlap = "UNDEFINED" if len(labels) > 1 else "NO"
    # Left alone, these would take the gaps between outlined slices for the slice spacing.
    dataset.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence = _measures(job)
    dataset.pop("DimensionOrganizationType", None)
    dataset.save_as(path)


def _sources(job: Job) -> tuple[list[Dataset], dict[tuple[str, int], int | None]]:
    """The headers of the outlined files, and the slice, if outlined, of each of their frames."""
    outlined = {index: job.stack.slices[index] for index in job.entries}
    if all(about.frame is None for about in outlined.values()):
        headers = [patient.source_header(job.stack, index) for index in outlined]
        names = [(str(header.SOPInstanceUID), 1) for header in headers]
        if len(set(names)) < len(names):
            raise RimlineError("the image's files share one SOPInstanceUID: use NIfTI or NRRD")
        return headers, dict(zip(names, outlined, strict=True))
    if len({about.file for about in outlined.values()}) > 1:
        raise RimlineError("a SEG cannot refer to several multi-frame files: use RTSTRUCT")
    header = patient.source_header(job.stack, min(outlined))
    slices = {about.frame: index for index, about in outlined.items()}
    frames = range(int(header.NumberOfFrames))
    return [header], {(header.SOPInstanceUID, frame + 1): slices.get(frame) for frame in frames}


def _described(job: Job, sources: list[Dataset], labels: list[Label], pixels: Pixels) -> Dataset:
    return highdicom.seg.Segmentation(
        source_images=sources,
        pixel_array=pixels,
        segmentation_type="BINARY",
        segment_descriptions=[_description(job, n, label) for n, label in enumerate(labels, 1)],
        series_instance_uid=uid.generate_uid(None),
        series_number=patient.SERIES_NUMBER,
        series_description="rimline segmentation",
        sop_instance_uid=uid.generate_uid(None),
        instance_number=1,
        manufacturer="rimline",
        manufacturer_model_name="rimline",
        software_versions=patient.software_version(),
        device_serial_number="0",
        content_label="RIMLINE",
        specific_character_set=patient.UTF8,
    )


def _packed(frames: list[list[Entry]], size: tuple[int, int]) -> bytes:
    """The frames' bits, each frame straight after the last, even within a byte."""
    pixels = size[0] * size[1]
    packed = np.zeros(-(-len(frames) * pixels // 16) * 2, np.uint8)  # DICOM's lengths are even
    for number, entries in enumerate(frames):
        start, spare = divmod(number * pixels, 8)
        bits = np.zeros(spare + pixels, bool)
        window, inside = label_pixels(entries, size)
        bits[spare:].reshape(size)[window] = inside
        frame = np.packbits(bits, bitorder="little")
        packed[start : start + len(frame)] |= frame
    return packed.tobytes()


def _measures(job: Job) -> highdicom.PixelMeasuresSequence:
    stack = job.stack
    first = stack.slices[min(job.entries)]
    assert first.spacing is not None
    depth = float(np.median(stack.depths or first.thickness or 1.0))
    even = len(stack) > 1 and stack.affine is not None
    return highdicom.PixelMeasuresSequence(first.spacing[::-1], depth, depth if even else None)


def _description(job: Job, number: int, label: Label) -> highdicom.seg.SegmentDescription:
    return highdicom.seg.SegmentDescription(
        segment_number=number,
        segment_label=patient.dicom_name(job, label.name),
        segmented_property_category=_TISSUE,
        segmented_property_type=_TISSUE,
        algorithm_type="SEMIAUTOMATIC",
        algorithm_identification=highdicom.AlgorithmIdentificationSequence(
            "rimline", _EDGE_DETECTION, patient.software_version()
        ),
        display_color=CIELabColor.from_rgb(*label.rgb),
    )


def read(source: Source) -> Iterator[Found]:
    dataset = pydicom.dcmread(source.path, force=True)
    patient.check_same_patient_space(source.stack, dataset.get("FrameOfReferenceUID"))
    finder = patient.SliceFinder(source.stack)
    segments = {segment.SegmentNumber: segment for segment in dataset.SegmentSequence}
    for groups, frame in zip(_groups(dataset), _frames(dataset), strict=True):
        for number, mask in _masks(dataset, groups, frame):
            if outlines := outlines_of(mask):
                name, colour = segments[number].get("SegmentLabel"), _colour(segments[number])
                found = Found(0, outlines, name or f"label {number}", colour, number, whole=False)
                yield moved(found, _plane(groups), finder)


def _groups(dataset: Dataset) -> Iterator[dict[str, Any]]:
    """Each frame's functional groups by keyword, its own and the shared ones together."""
    shared = (dataset.get("SharedFunctionalGroupsSequence") or [Dataset()])[0]
    for own in dataset.PerFrameFunctionalGroupsSequence:
        yield {e.keyword: e.value[0] for e in (*shared, *own) if e.VR == "SQ" and e.value}


def _frames(dataset: Dataset) -> Iterator[Pixels]:
    if dataset.BitsAllocated != 1 or dataset.file_meta.TransferSyntaxUID.is_encapsulated:
        yield from iter_pixels(dataset)
        return
    # Frames of single bits need not start on a byte, which pydicom's frame reader overlooks.
    packed, size = np.frombuffer(dataset.PixelData, np.uint8), dataset.Rows * dataset.Columns
    for start in range(0, int(dataset.NumberOfFrames) * size, size):
        bits = np.unpackbits(packed[start // 8 : (start + size + 7) // 8], bitorder="little")
        yield bits[start % 8 :][:size].reshape(dataset.Rows, dataset.Columns)


def _masks(dataset: Dataset, groups: dict[str, Any], frame: Pixels) -> Iterator[tuple[int, Pixels]]:
    if dataset.SegmentationType == "LABELMAP":
        yield from ((int(value), frame == value) for value in np.unique(frame) if value)
    else:
        number = groups["SegmentIdentificationSequence"].ReferencedSegmentNumber
        yield number, frame > dataset.get("MaximumFractionalValue", 1) / 2


def _plane(groups: dict[str, Any]) -> Plane:
    if "PlanePositionSequence" not in groups:
        raise RimlineError("its frames have no position in the patient")
    origin = np.array(groups["PlanePositionSequence"].ImagePositionPatient, float)
    axes = np.array(groups["PlaneOrientationSequence"].ImageOrientationPatient, float)
    between_rows, between_columns = map(float, groups["PixelMeasuresSequence"].PixelSpacing)
    return Plane(origin, axes[:3] * between_columns, axes[3:] * between_rows)


def _colour(segment: Dataset) -> str | None:
    lab = segment.get("RecommendedDisplayCIELabValue")
    return hex_colour(list(CIELabColor.from_dicom_value(lab).to_rgb(clip=True))) if lab else None
