"""A TIFF label image with a page for each slice, calibrated the way ImageJ reads it."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from rimline.formats.exchange.job import Job
from rimline.formats.exchange.label_images import read_labels
from rimline.stack import SOFTWARE

read = read_labels


def write(job: Job, path: Path) -> None:
    first = job.stack.slices[job.slices[0]]
    metadata: dict[str, Any] = {"axes": "ZYX"}
    if first.spacing:
        metadata["unit"] = "mm"
        depths = job.stack.depths
        if depths and np.allclose(depths, depths[0], rtol=0.01):
            metadata["spacing"] = float(np.mean(depths))
    tifffile.imwrite(
        path,
        map(job.label_image, job.slices),
        shape=(len(job.slices), *first.shape),
        dtype=job.label_type,
        photometric="minisblack",
        compression="zlib",
        imagej=job.label_type.itemsize <= 2,  # ImageJ has no 32-bit integers
        resolution=(1 / first.spacing[0], 1 / first.spacing[1]) if first.spacing else None,
        metadata=metadata,
        software=SOFTWARE,
    )
