"""A grey PNG whose pixel values are the labels' values."""

from __future__ import annotations

from pathlib import Path

from PIL import Image

from rimline.errors import RimlineError
from rimline.formats.exchange.job import Job
from rimline.formats.exchange.label_images import read_labels

read = read_labels


def write(job: Job, path: Path) -> None:
    if job.label_type.itemsize > 2:
        raise RimlineError("PNG holds label values up to 65,535: use TIFF")
    Image.fromarray(job.label_image(job.slices[0])).save(path, "PNG")
