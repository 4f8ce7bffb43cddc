"""Open an image file or a folder. Each format's library is imported only when it is needed."""

from __future__ import annotations

import os
from pathlib import Path

from rimline.formats.readers.checks import reading
from rimline.formats.readers.files import read_file
from rimline.formats.readers.folder import read_folder
from rimline.stack import Stack


def read(
    path: str | os.PathLike[str], *, series: int | None = None, time: int | None = None
) -> Stack:
    """Open DICOM, NIfTI, NRRD, TIFF, PNG, JPEG, WebP, BMP or GIF: a file, or a folder of them.

    Only headers are read here; `stack[i]` loads a slice. Where the path holds several series or
    time points, `ChoiceNeeded` lists them, and `series` and `time` pick one, counting from 0.
    """
    path = Path(path).absolute()
    with reading(path):
        return (read_folder if path.is_dir() else read_file)(path, series, time)
