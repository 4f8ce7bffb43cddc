"""How long a new process takes to give the first slice of a large image, imports included.

It writes up to 600 MB at a time to a temporary folder.
"""

from __future__ import annotations

import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import nibabel
import nrrd
import numpy as np
import pydicom
import tifffile
from PIL import Image
from pydicom.data import get_testdata_file

HEADING = ("image", "first slice, s", "of which CPU, s", "then the middle slice, s")
SLICES = 1000
TIMED = """
import sys, time
wall, cpu = time.perf_counter(), time.process_time()
import rimline
stack = rimline.read(sys.argv[1])
stack[0]
first, cpu = time.perf_counter(), time.process_time() - cpu
stack[len(stack) // 2]
print(first - wall, cpu, time.perf_counter() - first)
"""


def _ct() -> pydicom.Dataset:
    """A real scanner's header, private elements included, on 512 x 512 pixels with noise."""
    ct = pydicom.dcmread(str(get_testdata_file("CT_small.dcm")))
    pixels = np.kron(ct.pixel_array, np.ones((4, 4), np.int16))
    pixels += np.random.default_rng(0).integers(-15, 15, pixels.shape, np.int16)
    ct.set_pixel_data(pixels, "MONOCHROME2", 16)
    return ct


def _volume() -> np.ndarray:
    return np.broadcast_to(_ct().pixel_array, (SLICES, 512, 512))


def _dicom(folder: Path) -> None:
    folder.mkdir()
    ct = _ct()
    for index in range(SLICES):
        ct.ImagePositionPatient, ct.InstanceNumber = [0, 0, index], index
        ct.SOPInstanceUID = pydicom.uid.generate_uid()
        ct.save_as(folder / f"IM{index}")


def _nifti(path: Path) -> None:
    nibabel.save(nibabel.Nifti1Image(_volume().T, np.eye(4)), path)


def _nrrd(path: Path) -> None:
    nrrd.write(str(path), _volume(), index_order="C", compression_level=1)


def _tiff(path: Path) -> None:
    with tifffile.TiffWriter(path) as tiff:
        for page in _volume():
            tiff.write(page, metadata=None)


def _pictures(folder: Path) -> None:
    folder.mkdir()
    Image.fromarray(_ct().pixel_array.astype(np.uint8)).save(folder / "0.png")
    for index in range(1, SLICES):
        (folder / f"{index}.png").write_bytes((folder / "0.png").read_bytes())


def _photograph(path: Path) -> None:
    Image.radial_gradient("L").resize((8000, 6000)).convert("RGB").save(path)


CASES: dict[str, tuple[str, Callable[[Path], None]]] = {
    "DICOM folder, 1,000 slices": ("series", _dicom),
    "NIfTI, 1,000 slices": ("a.nii", _nifti),
    "gzipped NIfTI, 1,000 slices": ("a.nii.gz", _nifti),
    "gzipped NRRD, 1,000 slices": ("a.nrrd", _nrrd),
    "TIFF, 1,000 pages": ("a.tif", _tiff),
    "folder of 1,000 PNG": ("pictures", _pictures),
    "JPEG, 48 megapixels": ("a.jpg", _photograph),
}


def rows() -> list[tuple[str, float, float, float]]:
    """Each case, and seconds: to the first slice, of that on the CPU, and on to the middle one."""
    found = []
    for case, (name, write) in CASES.items():
        with TemporaryDirectory() as folder:
            write(Path(folder, name))
            printed = subprocess.check_output([sys.executable, "-c", TIMED, Path(folder, name)])
        first, cpu, middle = map(float, printed.split())
        found.append((case, first, cpu, middle))
    return found
