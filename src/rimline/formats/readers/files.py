"""Tell a file's format, and hand it to that format's reader."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path

from rimline.formats.readers.checks import Unreadable, reading
from rimline.stack import Format, Stack

NIFTI_ENDINGS = (".nii", ".nii.gz", ".hdr", ".img", ".hdr.gz", ".img.gz")

_SIGNATURES: dict[Format, tuple[bytes, ...]] = {
    "nrrd": (b"NRRD",),
    "tiff": (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"),
    "picture": (b"\x89PNG", b"\xff\xd8\xff", b"RIFF", b"BM", b"GIF8"),
}


def format_of(path: Path) -> Format | None:
    """By content, since names are often wrong or missing; but a gzipped NIfTI shows none."""
    if path.name.lower().endswith(NIFTI_ENDINGS[:2]):
        return "nifti"
    with path.open("rb") as file:
        start = file.read(132)
    if start[128:] == b"DICM":
        return "dicom"
    for name, signatures in _SIGNATURES.items():
        if start.startswith(signatures):
            return name
    if path.name.lower().endswith(NIFTI_ENDINGS):
        return "nifti"
    # Old DICOM files have no preamble: they start with an early element of group 2 or 8.
    return "dicom" if start[:2] in (b"\2\0", b"\x08\0") and start[3:4] == b"\0" else None


def read_file(path: Path, series: int | None, time: int | None) -> Stack:
    with reading(path):
        if not path.stat().st_size or not path.is_file():
            raise Unreadable("is empty, or is not an ordinary file")
        name = format_of(path)
        if name is None:
            raise Unreadable("is not DICOM, NIfTI, NRRD, TIFF, PNG, JPEG, WebP, BMP or GIF")
        stack: Stack = import_module(f"{__package__}.{name}").read(path, series, time)
        return stack
