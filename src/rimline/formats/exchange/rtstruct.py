"""DICOM RT structure sets: contours in millimetres, with holes written as keyholes."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.charset import default_encoding
from pydicom.dataelem import RawDataElement
from pydicom.tag import Tag

from rimline.curves import Points
from rimline.errors import RimlineError
from rimline.formats.exchange import derived, patient
from rimline.formats.exchange.derived import item
from rimline.formats.exchange.job import Found, Job, Source, hex_colour
from rimline.outline import Outline
from rimline.polygons import keyholed, loops_of, rings_by_polygon
from rimline.project import Entry
from rimline.project.regions import label_shape
from rimline.stack import Plane

_CONTOUR_DATA = Tag("ContourData")
_STUDY_CLASS = "1.2.840.10008.3.1.2.3.1"  # Detached Study Management, as planning systems expect


def write(job: Job, path: Path) -> None:
    stack = job.stack
    source = derived.source_header(stack, 0)
    images = derived.image_references(stack, range(len(stack)))
    contours: dict[str, list[Dataset]] = {}
    for index, entries in job.entries.items():
        plane = stack.slices[index].plane
        assert plane is not None
        for name in dict.fromkeys(entry.label for entry in entries):
            contours.setdefault(name, []).extend(
                _contour(kind, points, plane, images[index])
                for kind, points in _curves([each for each in entries if each.label == name])
            )
    dataset = _structure_set(source, list(images.values()))
    for label in job.labels:
        if contours.get(label.name):
            dataset.StructureSetROISequence.append(
                item(
                    ROINumber=label.value,
                    ReferencedFrameOfReferenceUID=source.FrameOfReferenceUID,
                    ROIName=derived.dicom_name(job, label.name),
                    ROIGenerationAlgorithm="SEMIAUTOMATIC",
                )
            )
            dataset.ROIContourSequence.append(
                item(
                    ReferencedROINumber=label.value,
                    ROIDisplayColor=list(label.rgb),
                    ContourSequence=contours[label.name],
                )
            )
            dataset.RTROIObservationsSequence.append(
                item(
                    ObservationNumber=label.value,
                    ReferencedROINumber=label.value,
                    RTROIInterpretedType="",
                    ROIInterpreter="",
                )
            )
    dataset.save_as(path, enforce_file_format=True)


def _curves(entries: list[Entry]) -> Iterator[tuple[str, Points]]:
    for rings in rings_by_polygon(label_shape(entries)):
        yield "CLOSED_PLANAR", keyholed(rings)
    yield from (("OPEN_PLANAR", e.outline.points) for e in entries if not e.outline.closed)


def _contour(kind: str, points: Points, plane: Plane, image: Dataset) -> Dataset:
    contour = item(
        ContourImageSequence=[image], ContourGeometricType=kind, NumberOfContourPoints=len(points)
    )
    # Ten digits fit the 16 characters of a decimal string. The bytes are handed over ready
    # made, because pydicom takes seconds to build and check an object for each number.
    numbers = plane.to_patient(points).round(9).ravel().tolist()
    text = "\\".join(map("{:.10g}".format, numbers)).encode()
    text += b" " * (len(text) % 2)
    contour[_CONTOUR_DATA] = RawDataElement(_CONTOUR_DATA, "DS", len(text), text, 0, True, True)
    contour.set_original_encoding(True, True, default_encoding)
    return contour


def _structure_set(source: Dataset, images: list[Dataset]) -> Dataset:
    series = item(SeriesInstanceUID=source.SeriesInstanceUID, ContourImageSequence=images)
    study = item(
        ReferencedSOPClassUID=_STUDY_CLASS,
        ReferencedSOPInstanceUID=source.StudyInstanceUID,
        RTReferencedSeriesSequence=[series],
    )
    dataset = derived.new_object(
        source,
        uid.RTStructureSetStorage,
        # Explicit VR has 16 bits for an element's length, which a long contour outgrows.
        uid.ImplicitVRLittleEndian,
        Modality="RTSTRUCT",
        OperatorsName="",
        StructureSetLabel="rimline",
        ReferencedFrameOfReferenceSequence=[
            item(FrameOfReferenceUID=source.FrameOfReferenceUID, RTReferencedStudySequence=[study])
        ],
        StructureSetROISequence=[],
        ROIContourSequence=[],
        RTROIObservationsSequence=[],
    )
    dataset.StructureSetDate = dataset.InstanceCreationDate
    dataset.StructureSetTime = dataset.InstanceCreationTime
    return dataset


def read(source: Source) -> Iterator[Found]:
    dataset = pydicom.dcmread(source.path, force=True)
    finder = patient.SliceFinder(source.stack)
    if "RTROIObservationsSequence" not in dataset:  # it follows the contours
        raise RimlineError("it is cut short: its ROI observations are missing")
    rois = {roi.ROINumber: roi for roi in dataset.StructureSetROISequence}
    for drawn in dataset.ROIContourSequence:
        roi = rois[drawn.ReferencedROINumber]
        patient.check_same_patient_space(source.stack, roi.get("ReferencedFrameOfReferenceUID"))
        # Nested, XOR and keyhole contours all come to the even-odd rule.
        slices: dict[int, list[Outline]] = {}
        for contour in drawn.get("ContourSequence") or []:
            kind = contour.ContourGeometricType
            if kind not in ("CLOSED_PLANAR", "CLOSEDPLANAR_XOR", "OPEN_PLANAR"):
                source.notes["points and contours that leave their slice were left out"] += 1
                continue
            index, points = finder.locate(_millimetres(contour))
            outlines = (
                [Outline(points, closed=False)] if kind == "OPEN_PLANAR" else loops_of(points)
            )
            slices.setdefault(index, []).extend(outlines)
        name = roi.get("ROIName") or f"label {roi.ROINumber}"
        colour = hex_colour(list(drawn.get("ROIDisplayColor") or []))
        for index, outlines in slices.items():
            yield Found(index, outlines, name, colour, int(roi.ROINumber), whole=False)


def _millimetres(contour: Dataset) -> Points:
    text = contour.get_item(_CONTOUR_DATA).value
    points = np.array(text.strip(b" \0").split(b"\\"), float).reshape(-1, 3)
    if not np.isfinite(points).all():
        raise RimlineError("a contour's points must be finite")
    return points
