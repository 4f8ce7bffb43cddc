"""The outlined part of a slice as a PNG of the same size, transparent everywhere else."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from rimline.contrast import displayed
from rimline.formats.exchange import png
from rimline.formats.exchange.job import Job
from rimline.project.regions import by_label, label_pixels


def write(job: Job, path: Path) -> None:
    index = job.slices[0]
    picture = np.atleast_3d(displayed(job.stack, index))
    # Only what is inside is copied, so that nothing cut away can be recovered from the file.
    cutout = np.zeros((*picture.shape[:2], 4), np.uint8)
    for entries in by_label(job.entries[index]).values():
        window, inside = label_pixels(entries, picture.shape)
        np.copyto(cutout[window][..., :3], picture[window], where=inside[..., None])
        cutout[window][inside, 3] = 255
    png.save(Image.fromarray(cutout), path)
