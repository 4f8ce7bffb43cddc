"""What SEG and RTSTRUCT share: a new DICOM object that refers to the image's series."""

from __future__ import annotations

from collections.abc import Iterable
from datetime import datetime
from importlib.metadata import version
from typing import Any

from pydicom import Dataset, uid
from pydicom.datadict import keyword_for_tag
from pydicom.dataset import FileMetaDataset

from rimline.errors import RimlineError
from rimline.formats.exchange.job import Job
from rimline.stack import SOFTWARE, Stack

_SERIES_NUMBER = 900  # after the scanner's own series
_LONGEST_NAME = 64
_REFERENCES = ("StudyInstanceUID", "SeriesInstanceUID", "SOPInstanceUID", "FrameOfReferenceUID")
# These must be present even if empty, and anonymisers often remove them.
_MAY_BE_EMPTY = (
    *("PatientID", "PatientName", "PatientBirthDate", "PatientSex", "AccessionNumber"),
    *("StudyID", "StudyDate", "StudyTime", "ReferringPhysicianName", "PositionReferenceIndicator"),
)
_INHERITED = {*_MAY_BE_EMPTY, "StudyInstanceUID", "StudyDescription", "FrameOfReferenceUID"}
_PATIENT_GROUPS = (0x0010, 0x0012)  # the patient; clinical trials and de-identification


def item(**values: Any) -> Dataset:
    dataset = Dataset()
    for keyword, value in values.items():
        setattr(dataset, keyword, value)
    return dataset


def new_object(source: Dataset, sop_class: uid.UID, syntax: uid.UID, **values: Any) -> Dataset:
    """The one instance of a new series, of the source's patient, study and frame of reference."""
    now = datetime.now()
    dataset = item(
        SpecificCharacterSet="ISO_IR 192",  # UTF-8
        SOPClassUID=sop_class,
        SOPInstanceUID=uid.generate_uid(None),
        SeriesInstanceUID=uid.generate_uid(None),
        SeriesNumber=_SERIES_NUMBER,
        InstanceNumber=1,
        InstanceCreationDate=f"{now:%Y%m%d}",
        InstanceCreationTime=f"{now:%H%M%S}",
        Manufacturer=SOFTWARE,
        ManufacturerModelName=SOFTWARE,
        SoftwareVersions=version("rimline"),
        **dict.fromkeys(_MAY_BE_EMPTY) | values,
    )
    for tag in source.keys():  # noqa: SIM118 (the dataset itself would decode every element)
        if (tag.group in _PATIENT_GROUPS and tag.element) or keyword_for_tag(tag) in _INHERITED:
            dataset.add(source[tag])
    list(dataset.iterall())  # decodes the text within sequences by the source's character set
    dataset.file_meta = FileMetaDataset()
    dataset.file_meta.TransferSyntaxUID = syntax
    return dataset


def source_header(stack: Stack, index: int) -> Dataset:
    """A slice's header, fit for another object to refer to."""
    header = stack.header(index)
    for keyword in (*_REFERENCES, "SOPClassUID"):
        if not header.get(keyword):
            raise RimlineError(f"the image has no {keyword} to refer to: use NIfTI or NRRD")
    return header


def image_references(stack: Stack, slices: Iterable[int]) -> dict[int, Dataset]:
    """For each slice, the item by which another object names its image and frame."""
    references, file = {}, None
    for index in slices:
        about = stack.slices[index]
        if about.file != file:
            header, file = source_header(stack, index), about.file
        references[index] = item(
            ReferencedSOPClassUID=header.SOPClassUID, ReferencedSOPInstanceUID=header.SOPInstanceUID
        )
        if about.frame is not None:
            references[index].ReferencedFrameNumber = about.frame + 1
    return references


def dicom_name(job: Job, label: str) -> str:
    """A label as a DICOM long string, in which a backslash would part two values."""
    name = label.replace("\\", "/").encode()[:_LONGEST_NAME].decode(errors="ignore")
    if name != label:
        job.notes[f"label names were cut to {_LONGEST_NAME} bytes or lost a backslash"] += 1
    return name
