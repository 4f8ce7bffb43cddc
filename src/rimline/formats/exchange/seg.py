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
from pydicom.sr.coding import Code

from rimline.errors import RimlineError
from rimline.formats.exchange import patient
from rimline.formats.exchange.job import Found, Job, Source, hex_colour
from rimline.formats.exchange.label_images import moved
from rimline.outline import outlines_of
from rimline.project import Label
from rimline.project.regions import by_label, label_pixels
from rimline.stack import Pixels, Plane

# A label's name is free text, so no narrower anatomical code would be true of every one.
_TISSUE = Code("85756007", "SCT", "Tissue")
_EDGE_DETECTION = Code("123104", "DCM", "Edge Detection")


def write(job: Job, path: Path) -> None:
    stack = job.stack
    outlined = {entry.label for entries in job.entries.values() for entry in entries}
    labels = [label for label in job.labels if label.name in outlined]
    sources, places = _sources(job)
    frames = max(len(sources), int(sources[0].get("NumberOfFrames") or 1))
    masks = np.zeros((frames, *stack.shape[1:], len(labels)), np.uint8)
    for index, entries in job.entries.items():
        for name, layer in by_label(entries).items():
            window, inside = label_pixels(layer, stack.shape[1:])
            masks[places[index], *window, labels.index(job.project.label(name))] = inside
    segmentation = highdicom.seg.Segmentation(
        source_images=sources,
        pixel_array=masks,
        segmentation_type="BINARY",
        segment_descriptions=[_description(job, n, label) for n, label in enumerate(labels, 1)],
        pixel_measures=_measures(job),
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
    segmentation.save_as(path)


def _sources(job: Job) -> tuple[list[Dataset], dict[int, int]]:
    """The headers of the outlined files, and each outlined slice's place among their frames."""
    slices = {index: job.stack.slices[index] for index in job.entries}
    frames = {index: about.frame for index, about in slices.items() if about.frame is not None}
    if not frames:
        headers = [patient.source_header(job.stack, index) for index in slices]
        return headers, {index: place for place, index in enumerate(slices)}
    if len({about.file for about in slices.values()}) > 1:
        raise RimlineError("a SEG cannot refer to several multi-frame files: use RTSTRUCT")
    return [patient.source_header(job.stack, min(slices))], frames


def _measures(job: Job) -> highdicom.PixelMeasuresSequence:
    """Stated here, or the gaps between outlined slices would be taken for the slice spacing."""
    stack = job.stack
    first = stack.slices[min(job.entries)]
    assert first.spacing is not None
    depth = float(np.median(stack.depths or first.thickness or 1.0))
    return highdicom.PixelMeasuresSequence(first.spacing[::-1], depth, depth)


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
    shared = (dataset.get("SharedFunctionalGroupsSequence") or [Dataset()])[0]
    for own, frame in zip(dataset.PerFrameFunctionalGroupsSequence, _frames(dataset), strict=True):
        groups = {e.keyword: e.value[0] for e in (*shared, *own) if e.VR == "SQ" and e.value}
        for number, mask in _masks(dataset, groups, frame):
            if outlines := outlines_of(mask):
                name, colour = segments[number].get("SegmentLabel"), _colour(segments[number])
                found = Found(0, outlines, name or f"label {number}", colour, number, whole=False)
                yield moved(found, _plane(groups), finder)


def _frames(dataset: Dataset) -> Iterator[Pixels]:
    if dataset.BitsAllocated != 1 or dataset.file_meta.TransferSyntaxUID.is_encapsulated:
        yield from pydicom.pixels.iter_pixels(dataset)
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
