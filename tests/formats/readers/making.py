"""DICOM files for the readers' tests."""

import numpy as np
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset

SERIES = "1.2.3.4"
AXIAL = [1, 0, 0, 0, 1, 0]


def noise(*shape, dtype=np.uint16, top=250):
    return np.random.default_rng(0).integers(0, top, shape).astype(dtype)


def dataset(**tags):
    made = Dataset()
    for keyword, value in tags.items():
        if value is not None:
            setattr(made, keyword, value)
    return made


def dicom(pixels, *, z=0, photometric="MONOCHROME2", **tags):
    """An axial CT slice at height `z`. A tag set to None is left out."""
    usual = {
        "SOPClassUID": uid.CTImageStorage,
        "SOPInstanceUID": uid.generate_uid(),
        "SeriesInstanceUID": SERIES,
        "StudyInstanceUID": "1.2.3",
        "Modality": "CT",
        "ImageOrientationPatient": AXIAL,
        "ImagePositionPatient": [0, 0, z],
        "PixelSpacing": [0.5, 0.75],
    }
    made = dataset(**usual | tags)
    made.file_meta = FileMetaDataset()
    made.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
    if pixels is not None:
        made.set_pixel_data(pixels, photometric, 8 * pixels.itemsize, generate_instance_uid=False)
    return made


def save(made, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    made.save_as(path, enforce_file_format=True)
    return path


def write(path, value=0, *, shape=(4, 6), **tags):
    """A flat slice, known by its value."""
    return save(dicom(np.full(shape, value, np.int16), **tags), path)


def enhanced(volume, heights, slopes):
    """A multi-frame CT whose geometry and rescale are in its functional groups."""
    shared = dataset(
        PixelMeasuresSequence=[dataset(PixelSpacing=[0.5, 0.75], SliceThickness=1)],
        PlaneOrientationSequence=[dataset(ImageOrientationPatient=AXIAL)],
    )
    own = [
        dataset(
            PlanePositionSequence=[dataset(ImagePositionPatient=[0, 0, z])],
            PixelValueTransformationSequence=[dataset(RescaleSlope=slope, RescaleIntercept=-10)],
        )
        for z, slope in zip(heights, slopes, strict=True)
    ]
    return dicom(
        volume,
        SOPClassUID=uid.EnhancedCTImageStorage,
        ImageOrientationPatient=None,
        ImagePositionPatient=None,
        PixelSpacing=None,
        SharedFunctionalGroupsSequence=[shared],
        PerFrameFunctionalGroupsSequence=own,
    )


def values(stack):
    """Each slice's first value."""
    return [image.flat[0] for image in stack]
