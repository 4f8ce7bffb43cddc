"""Images to try rimline on. They come with scikit-image and pydicom, so nothing is downloaded."""

from __future__ import annotations

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from rimline.errors import RimlineError

if TYPE_CHECKING:
    from rimline.stack import Stack

_FILES = {
    "abdomen": ("pydicom", "data/test_files/examples_overlay.dcm"),  # an MR slice through the liver
    "coffee": ("skimage", "data/coffee.png"),  # a colour photograph of a cup
    "coins": ("skimage", "data/coins.png"),  # a grey photograph with uneven light
}
NAMES = tuple(_FILES)


def path(name: str) -> Path:
    """A sample's file. It lies in another package's folder, so save nothing beside it."""
    if name not in _FILES:
        raise RimlineError(f"there is no sample {name!r}; there are {', '.join(NAMES)}")
    package, within = _FILES[name]
    spec = find_spec(package)  # finds the package without the cost of importing it
    if spec is None or spec.origin is None:
        raise RimlineError(f"the sample {name} comes with {package}, which is not installed")
    return Path(spec.origin).parent / within


def read(name: str) -> Stack:
    """Open "abdomen", "coffee" or "coins"."""
    from rimline.formats.readers import read as read_path

    return read_path(path(name))
