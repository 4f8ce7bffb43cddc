"""Small images, series and projects for the tests of projects, measurements and exchange."""

import numpy as np
from PIL import Image
from pydicom import Dataset, uid
from pydicom.dataset import FileMetaDataset
from scipy.spatial.transform import Rotation

import rimline
from rimline import Outline, Project

SHAPE = (23, 31)  # 713 pixels, so a frame of single bits ends within a byte
OBLIQUE = Rotation.from_euler("xyz", (20, -15, 30), degrees=True).as_matrix().T
ORIGIN = np.array([-101.25, 33.5, 1690.5])
SPACING = (0.5, 0.8)  # x, y


def box(left, top, right, bottom, **options):
    return Outline([(left, top), (right, top), (right, bottom), (left, bottom)], **options)


def square(left, top, side):
    """Exactly the pixels from (left, top) on."""
    return box(left - 0.5, top - 0.5, left + side - 0.5, top + side - 0.5)


def picture(path, shape=SHAPE, seed=0):
    path.parent.mkdir(exist_ok=True)
    Image.fromarray(np.random.default_rng(seed).integers(0, 256, (*shape, 3), "u1")).save(path)
    return path


def series(folder, levels=(0, 2.4, 4.8, 7.2), axes=OBLIQUE, shear=0.0, **tags):
    """An oblique CT with unequal spacings, shuffled names and reversed instance numbers."""
    folder.mkdir()
    rng = np.random.default_rng(1)
    common = {
        "SOPClassUID": uid.CTImageStorage,
        "Modality": "CT",
        "SpecificCharacterSet": "ISO_IR 100",
        "PatientName": "Søren^Secret",
        "PatientID": "ID-4711",
        "StudyInstanceUID": uid.generate_uid(),
        "SeriesInstanceUID": uid.generate_uid(),
        "FrameOfReferenceUID": uid.generate_uid(),
        "ImageOrientationPatient": decimals(axes[:2]),
        "PixelSpacing": list(SPACING[::-1]),
        "SliceThickness": 1.2,
    }
    for index, name in enumerate(rng.permutation(len(levels))):
        image = Dataset()
        image.file_meta = FileMetaDataset()
        image.file_meta.TransferSyntaxUID = uid.ExplicitVRLittleEndian
        image.update(common | tags)
        image.InstanceNumber = len(levels) - index
        image.ImagePositionPatient = decimals(ORIGIN + levels[index] * (axes[2] + shear * axes[1]))
        pixels = rng.integers(0, 1000, SHAPE, "u2")
        image.set_pixel_data(pixels, tags.get("PhotometricInterpretation", "MONOCHROME2"), 16)
        image.save_as(folder / f"f{name}.dcm", enforce_file_format=True)
    return folder


def decimals(numbers):
    return [f"{number:.9g}" for number in np.ravel(numbers)]


def project_on(path, outlines=(), **where):
    project = Project(rimline.read(path))
    for outline in outlines:
        project.add(outline, **where)
    return project


def masks(project, label=None):
    """By the plain even-odd rule, as (slices, rows, columns)."""
    return np.array(
        [
            rimline.mask_of([e.outline for e in project.entries(slice=i, label=label)], about.shape)
            for i, about in enumerate(project.stack.slices)
        ]
    )


def imported(stack, path, **options):
    project = Project(stack)
    rimline.import_outlines(project, path, **options)
    return project
