"""PNG, JPEG, WebP, BMP and GIF: upright, as grey or RGB at the file's own depth."""

from __future__ import annotations

from functools import partial
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError
from PIL.PngImagePlugin import PngImageFile

from rimline.formats.readers import checks
from rimline.formats.readers.upright import upright, upright_shape
from rimline.stack import SOFTWARE, Pixels, Slice, Stack

_FORMATS = ["PNG", "JPEG", "BMP", "GIF", "WEBP"]
_BAND_ROWS = 512

# Pillow's own limit is below a modern phone's photographs.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, checks.MOST_PIXELS)


def read(path: Path, series: int | None, time: int | None) -> Stack:
    checks.choose(path, "series", series, [path.name])
    checks.choose_time(path, time, 1)
    with _open(path) as image:
        shape = upright_shape(checks.slice_shape(image.height, image.width), _orientation(image))
        colour = not _is_grey(image)
        exported = image.info.get("Software") == SOFTWARE
        animated = image.format != "MPO" and getattr(image, "is_animated", False)
    load = checks.lazily(path, shape, partial(_load, path))
    notes = (f"{path.name} is animated; only its first frame is read",) if animated else ()
    slices = [Slice(path.name, shape, load, path, colour=colour)]
    return Stack(slices, "picture", path, notes=notes, exported=exported)


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_FORMATS)
    except Image.DecompressionBombError:
        raise checks.Unreadable(checks.TOO_LARGE) from None
    except UnidentifiedImageError:
        raise checks.Unreadable("is damaged, or is not PNG, JPEG, WebP, BMP or GIF") from None


def _orientation(image: Image.Image) -> object:
    # The base class's method, because PNG's own decodes all the pixels to look behind them.
    return Image.Image.getexif(image).get(ExifTags.Base.Orientation)


def _stored_mode(image: Image.Image) -> str:
    """A PNG's mode before Pillow cuts 16-bit samples to 8, such as "RGB;16B"."""
    return str(image.tile[0].args) if isinstance(image, PngImageFile) else image.mode


def _is_grey(image: Image.Image) -> bool:
    return _stored_mode(image).split(";")[0] in ("1", "L", "LA", "I")


def _load(path: Path) -> Pixels:
    with _open(path) as image:
        orientation, grey = _orientation(image), _is_grey(image)
        if ";16" in _stored_mode(image):
            import imagecodecs

            samples = np.atleast_3d(imagecodecs.png_decode(path.read_bytes()))
            return upright(samples[..., : 1 if grey else 3], orientation)
        image.load()
        image.info.pop("transparency", None)  # alpha is dropped, not blended
        width, height = image.size
        pixels = np.empty((height, width) if grey else (height, width, 3), np.uint8)
        for top in range(0, height, _BAND_ROWS):  # all at once would hold two more copies
            band = image.crop((0, top, width, min(top + _BAND_ROWS, height)))
            pixels[top : top + _BAND_ROWS] = np.asarray(band.convert("L" if grey else "RGB"))
    return upright(pixels, orientation)
