"""A NIfTI label volume on the source's own grid, written a slice at a time."""

from __future__ import annotations

import gzip
from pathlib import Path
from typing import Any

import nibabel
import numpy as np

from rimline.formats.exchange.job import Job
from rimline.formats.exchange.label_images import read_labels, voxel_bytes, voxel_grid, voxel_sizes
from rimline.stack import SWAP_LPS_RAS

read = read_labels

_GEOMETRY = (
    *("pixdim", "xyzt_units", "qform_code", "sform_code", "srow_x", "srow_y", "srow_z"),
    *("quatern_b", "quatern_c", "quatern_d", "qoffset_x", "qoffset_y", "qoffset_z"),
)
_LONGEST_AXIS = 2**15 - 1  # in NIfTI-1


def write(job: Job, path: Path) -> None:
    header = _header(job)
    with gzip.open(path, "wb", 3) if path.suffix.lower() == ".gz" else path.open("wb") as file:
        header.write_to(file)
        for plane in voxel_bytes(job):
            file.write(plane)


def _header(job: Job) -> Any:
    stack, grid = job.stack, voxel_grid(job.stack)
    kind: Any = nibabel.Nifti2Header if max(grid.shape) > _LONGEST_AXIS else nibabel.Nifti1Header
    header: Any = kind(endianness="<")
    header.set_data_dtype(job.label_type)
    header.set_data_shape(grid.shape)
    header.set_intent("label")
    if stack.format == "nifti" and stack.path:
        # Tools differ in which of two disagreeing transforms they trust, so both are copied.
        source: Any = nibabel.load(stack.path).header
        header.set_data_shape(source.get_data_shape()[:3])
        for field in _GEOMETRY:
            header[field] = source[field]
    elif grid.affine is not None:
        affine = SWAP_LPS_RAS @ grid.affine
        header.set_xyzt_units("mm")
        header.set_sform(affine, "scanner")
        header.set_qform(affine, "scanner")
        if not np.allclose(header.get_qform(), affine, atol=1e-3 * min(header.get_zooms())):
            header["qform_code"] = 0
            job.notes["the grid is sheared, so only the sform holds it; ITK needs NRRD"] += 1
    elif sizes := voxel_sizes(stack):
        header.set_xyzt_units("mm")
        header.set_zooms(sizes)
    return header
