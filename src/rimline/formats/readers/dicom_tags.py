"""The few DICOM elements that reading needs, fetched quickly enough for thousands of files."""

from __future__ import annotations

import math
from functools import lru_cache
from typing import Any, BinaryIO

import pydicom
from pydicom import Dataset
from pydicom.dataelem import RawDataElement, convert_raw_data_element
from pydicom.multival import MultiValue
from pydicom.tag import Tag

Vector = tuple[float, ...]

# What tells apart frames that lie in the same place, most telling first.
MOMENTS = """
    TemporalPositionIndex TemporalPositionIdentifier EffectiveEchoTime EchoNumbers DiffusionBValue
    NominalCardiacTriggerDelayTime TriggerTime AcquisitionNumber
"""
# The functional groups in which an enhanced file keeps what a classic one has at its top level.
_GROUPS = """
    PixelMeasuresSequence PlanePositionSequence PlaneOrientationSequence FrameContentSequence
    PixelValueTransformationSequence MREchoSequence MRDiffusionSequence
    CardiacSynchronizationSequence
"""
_OTHERS = """
    SOPClassUID SOPInstanceUID SeriesInstanceUID SeriesNumber SeriesDescription
    StudyDate StudyInstanceUID InstanceNumber Modality ImageType Units
    SharedFunctionalGroupsSequence PerFrameFunctionalGroupsSequence
    ImagePositionPatient ImageOrientationPatient PixelSpacing SliceThickness GridFrameOffsetVector
    Rows Columns NumberOfFrames SamplesPerPixel PhotometricInterpretation PlanarConfiguration
    BitsAllocated BitsStored PixelRepresentation ExtendedOffsetTable ExtendedOffsetTableLengths
    RescaleSlope RescaleIntercept RescaleType DoseGridScaling ModalityLUTSequence
    PixelPaddingValue PixelPaddingRangeLimit
"""
_PALETTE = [
    name.format(colour)
    for colour in ("Red", "Green", "Blue")
    for name in (
        "{}PaletteColorLookupTableDescriptor",
        "{}PaletteColorLookupTableData",
        "Segmented{}PaletteColorLookupTableData",
    )
]
_TAGS = {keyword: Tag(keyword) for keyword in [*(MOMENTS + _OTHERS).split(), *_PALETTE]}
_GROUP_TAGS = [Tag(keyword) for keyword in _GROUPS.split()]


def read_tags(file: BinaryIO) -> Dataset:
    """The elements named above. The file is left at the start of its pixels."""
    return pydicom.dcmread(
        file, stop_before_pixels=True, force=True, specific_tags=[*_TAGS.values()]
    )


class Tags:
    """Values by keyword, from the first of several data sets that has them."""

    def __init__(self, *datasets: Dataset) -> None:
        self.datasets = datasets

    def get(self, keyword: str) -> Any:
        for dataset in self.datasets:
            element = dataset.get_item(_TAGS[keyword])
            if isinstance(element, RawDataElement):
                return _converted(element._replace(value_tell=0))
            if element is not None:
                return element.value
        return None

    def text(self, keyword: str) -> str:
        return str(self.get(keyword) or "")

    def numbers(self, keyword: str, count: int) -> Vector | None:
        """None unless there are that many, all finite: real headers hold blanks and rubbish."""
        try:
            value = self.get(keyword)
            if value is None:
                return None
            found = tuple(map(float, value if isinstance(value, MultiValue | list) else [value]))
        except (TypeError, ValueError):
            return None
        return found if len(found) == count and all(map(math.isfinite, found)) else None

    def number(self, keyword: str) -> float | None:
        found = self.numbers(keyword, 1)
        return found[0] if found else None


def functional_groups(header: Dataset, keyword: str) -> list[list[Dataset]]:
    """For each item of the shared or the per-frame sequence, the groups that matter here."""
    items = header[_TAGS[keyword]].value if _TAGS[keyword] in header else []
    return [
        [group for tag in _GROUP_TAGS if tag in item for group in item[tag].value[:1]]
        for item in items
    ]


@lru_cache(256)
def _converted(element: RawDataElement) -> Any:
    """The slices of a series repeat most values, and converting them is most of the work."""
    return convert_raw_data_element(element).value
