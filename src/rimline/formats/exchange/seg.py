"""DICOM segmentations: a binary segment for each label, so labels may overlap."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pydicom
from numpy.typing import ArrayLike
from pydicom import Dataset, uid
from pydicom.pixels.utils import iter_pixels
from pydicom.tag import Tag
from skimage.color import lab2rgb, rgb2lab

from rimline.errors import RimlineError
from rimline.formats.exchange import derived, patient
from rimline.formats.exchange.derived import item
from rimline.formats.exchange.job import Found, Job, Source, hex_colour
from rimline.formats.exchange.label_images import moved
from rimline.outline import outlines_of
from rimline.project import Entry, Label
from rimline.project.regions import by_label, label_pixels
from rimline.stack import SOFTWARE, Pixels, Plane, Slice

# A label's name is free text, so no narrower anatomical code would be true of every one.
_TISSUE = ("85756007", "SCT", "Tissue")
_EDGE_DETECTION = ("123104", "DCM", "Edge Detection")
_SEGMENTATION = ("113076", "DCM", "Segmentation")
_SOURCE_IMAGE = ("121322", "DCM", "Source image for image processing operation")
# What the frames are sorted by, and the functional group that holds it.
_DIMENSIONS = {
    "ReferencedSegmentNumber": "SegmentIdentificationSequence",
    "ImagePositionPatient": "PlanePositionSequence",
}
_LOSSY = ("LossyImageCompression", "LossyImageCompressionRatio", "LossyImageCompressionMethod")
# DICOM spreads L from 0 to 100, and a and b from -128 to 127, over 16 bits.
_LAB_LOWEST, _LAB_STEP = np.array([0, -128, -128]), np.array([100, 255, 255]) / 0xFFFF


def write(job: Job, path: Path) -> None:
    stack = job.stack
    layers = {index: by_label(entries) for index, entries in job.entries.items()}
    outlined = {name for layer in layers.values() for name in layer}
    labels = [label for label in job.labels if label.name in outlined]
    images = derived.image_references(stack, layers)
    instances = {image.ReferencedSOPInstanceUID: image for image in images.values()}
    if len(instances) < len({stack.slices[index].file for index in layers}):
        raise RimlineError("the image's files share one SOPInstanceUID: use NIfTI or NRRD")
    dataset = _segmentation(job, list(instances.values()))
    dataset.SegmentsOverlap = "UNDEFINED" if len(labels) > 1 else "NO"
    frames = []
    for number, label in enumerate(labels, 1):
        dataset.SegmentSequence.append(_segment(job, number, label, dataset.SoftwareVersions))
        for place, (index, layer) in enumerate(layers.items(), 1):
            if label.name in layer:
                frames.append(layer[label.name])
                groups = _frame_groups(number, place, stack.slices[index], images[index])
                dataset.PerFrameFunctionalGroupsSequence.append(groups)
    dataset.NumberOfFrames = len(frames)
    dataset.Rows, dataset.Columns = size = stack.shape[1:]
    dataset.add_new("PixelData", "OB", _packed(frames, size))
    dataset.save_as(path, enforce_file_format=True)


def _segmentation(job: Job, images: list[Dataset]) -> Dataset:
    """All but the segments and their frames."""
    source = derived.source_header(job.stack, min(job.entries))
    organisation = uid.generate_uid(None)
    files = [
        item(
            ReferencedSOPClassUID=image.ReferencedSOPClassUID,
            ReferencedSOPInstanceUID=image.ReferencedSOPInstanceUID,
        )
        for image in images
    ]
    dataset = derived.new_object(
        source,
        uid.SegmentationStorage,
        uid.ExplicitVRLittleEndian,
        Modality="SEG",
        ImageType=["DERIVED", "PRIMARY"],
        SeriesDescription="rimline segmentation",
        DeviceSerialNumber="0",
        ContentLabel="RIMLINE",
        ContentDescription="",
        ContentCreatorName="",
        SegmentationType="BINARY",
        SamplesPerPixel=1,
        PhotometricInterpretation="MONOCHROME2",
        BitsAllocated=1,
        BitsStored=1,
        HighBit=0,
        PixelRepresentation=0,
        LossyImageCompression="00",
        SourceImageSequence=files,
        ReferencedSeriesSequence=[
            item(SeriesInstanceUID=source.SeriesInstanceUID, ReferencedInstanceSequence=files)
        ],
        DimensionOrganizationSequence=[item(DimensionOrganizationUID=organisation)],
        DimensionIndexSequence=[
            item(
                DimensionOrganizationUID=organisation,
                DimensionIndexPointer=Tag(keyword),
                FunctionalGroupPointer=Tag(group),
            )
            for keyword, group in _DIMENSIONS.items()
        ],
        SharedFunctionalGroupsSequence=[_shared_groups(job)],
        PerFrameFunctionalGroupsSequence=[],
        SegmentSequence=[],
    )
    dataset.ContentDate = dataset.InstanceCreationDate
    dataset.ContentTime = dataset.InstanceCreationTime
    for keyword in filter(source.get, _LOSSY):
        dataset.add(source[keyword])
    return dataset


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


def _shared_groups(job: Job) -> Dataset:
    stack = job.stack
    first = stack.slices[min(job.entries)]
    assert first.spacing is not None and first.plane is not None
    depth = _decimals(np.median(stack.depths or first.thickness or 1.0))
    measures = item(PixelSpacing=_decimals(first.spacing[::-1]), SliceThickness=depth)
    if len(stack) > 1 and stack.affine is not None:
        measures.SpacingBetweenSlices = depth
    axes = [first.plane.x_step / first.spacing[0], first.plane.y_step / first.spacing[1]]
    orientation = item(ImageOrientationPatient=_decimals(axes))
    return item(PixelMeasuresSequence=[measures], PlaneOrientationSequence=[orientation])


def _frame_groups(number: int, place: int, about: Slice, image: Dataset) -> Dataset:
    assert about.plane is not None
    source = item(SpatialLocationsPreserved="YES")
    source.PurposeOfReferenceCodeSequence = _code(*_SOURCE_IMAGE)
    source.update(image)
    derivation = item(SourceImageSequence=[source], DerivationCodeSequence=_code(*_SEGMENTATION))
    return item(
        DerivationImageSequence=[derivation],
        FrameContentSequence=[item(DimensionIndexValues=[number, place])],
        PlanePositionSequence=[item(ImagePositionPatient=_decimals(about.plane.origin))],
        SegmentIdentificationSequence=[item(ReferencedSegmentNumber=number)],
    )


def _segment(job: Job, number: int, label: Label, version: str) -> Dataset:
    lab = (rgb2lab(np.array(label.rgb) / 255) - _LAB_LOWEST) / _LAB_STEP
    algorithm = item(AlgorithmName=SOFTWARE, AlgorithmVersion=version)
    algorithm.AlgorithmFamilyCodeSequence = _code(*_EDGE_DETECTION)
    return item(
        SegmentNumber=number,
        SegmentLabel=derived.dicom_name(job, label.name),
        SegmentedPropertyCategoryCodeSequence=_code(*_TISSUE),
        SegmentedPropertyTypeCodeSequence=_code(*_TISSUE),
        SegmentAlgorithmType="SEMIAUTOMATIC",
        SegmentAlgorithmName=SOFTWARE,
        SegmentationAlgorithmIdentificationSequence=[algorithm],
        RecommendedDisplayCIELabValue=lab.round().astype(int).tolist(),
    )


def _code(value: str, scheme: str, meaning: str) -> list[Dataset]:
    return [item(CodeValue=value, CodingSchemeDesignator=scheme, CodeMeaning=meaning)]


def _decimals(numbers: ArrayLike) -> list[str]:
    """Ten digits fit the 16 characters of a decimal string."""
    return [f"{number:.10g}" for number in np.ravel(numbers).round(12)]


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
    if not lab:
        return None
    return hex_colour((lab2rgb(np.array(lab) * _LAB_STEP + _LAB_LOWEST) * 255).round().tolist())
