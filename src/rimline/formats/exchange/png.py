"""A grey PNG whose pixel values are the labels' values."""

from __future__ import annotations

from pathlib import Path

from PIL import Image
from PIL.PngImagePlugin import PngInfo

from rimline.errors import RimlineError
from rimline.formats.exchange.job import Job
from rimline.formats.exchange.label_images import read_labels
from rimline.stack import SOFTWARE

read = read_labels


def write(job: Job, path: Path) -> None:
    if job.label_type.itemsize > 2:
        raise RimlineError("PNG holds label values up to 65,535: use TIFF")
    save(Image.fromarray(job.label_image(job.slices[0])), path)


def save(picture: Image.Image, path: Path) -> None:
    """The maker's name keeps the file from being taken for one of a folder's photographs."""
    info = PngInfo()
    info.add_text("Software", SOFTWARE)
    picture.save(path, "PNG", pnginfo=info, compress_level=3)
