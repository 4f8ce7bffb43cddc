"""`rimline info`: what a file or a folder holds."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rimline.errors import ChoiceNeeded

if TYPE_CHECKING:
    from rimline.stack import Stack

_TITLES = {
    "dicom": "DICOM",
    "nifti": "NIfTI",
    "nrrd": "NRRD",
    "tiff": "TIFF",
    "folder": "folder of pictures",
}


def info(image: Path, /, *, series: int | None = None, time: int | None = None) -> None:
    """Say what a file or a folder holds: size, values, spacing, series and time points.

    Parameters
    ----------
    image
        A DICOM, NIfTI, NRRD, TIFF, PNG, JPEG, WebP, BMP or GIF file, or a folder of them.
    series
        Which series to describe, counted from 0. Without it, several are listed.
    time
        Which time point of a 4-D image to describe, counted from 0.
    """
    import rimline

    times = []
    try:
        stack = rimline.read(image, series=series, time=time)
    except ChoiceNeeded as choice:
        if choice.option == "series":
            print(choice.listing)
            return
        stack = rimline.read(image, series=series, time=0)
        times = [("time", f"{len(choice.choices)} points: choose with --time; this is point 0")]
    for heading, text in [*_facts(stack), *times, *(("note", note) for note in stack.notes)]:
        print(f"{heading:<9}{text}")


def _facts(stack: Stack) -> Iterator[tuple[str, str]]:
    count, rows, columns = stack.shape
    yield "format", f"{_TITLES.get(stack.format, stack.format)} {stack.modality or ''}".strip()
    yield "size", f"{'' if stack.uniform else 'up to '}{columns} x {rows} pixels"
    if count > 1:
        yield "slices", f"{count}, numbered 0 to {count - 1}{_gaps(stack)}"
    if stack.spacing:
        yield "spacing", "{:.4g} x {:.4g} mm".format(*stack.spacing)
    elif any(each.spacing for each in stack.slices):
        yield "spacing", "differs between slices"
    else:
        yield "spacing", "unknown, so measurements are in pixels"
    if plane := stack.slices[0].plane:
        yield "plane", plane.view + (", oblique" if abs(plane.normal).max() < 0.999 else "")
    yield "values", _values(stack)


def _gaps(stack: Stack) -> str:
    import numpy as np

    if stack.positions is None:
        return ""
    gaps = np.diff(stack.positions)
    if np.ptp(gaps) < 0.05 * gaps.min():
        return f", {gaps.mean():.4g} mm apart"
    return f", unevenly spaced: {gaps.min():.4g} to {gaps.max():.4g} mm apart"


def _values(stack: Stack) -> str:
    import numpy as np

    index = len(stack) // 2
    about, image = stack.slices[index], stack.without_padding(index)
    kind = "colour" if about.colour else "grey" if image.ndim == 2 else f"{image.shape[2]} channels"
    low, high = np.fmin.reduce(image, None), np.fmax.reduce(image, None)
    span = "no data" if np.isnan(low) else f"{low:g} to {high:g} {stack.unit or ''}".strip()
    where = f" on slice {index}" if len(stack) > 1 else ""
    shown = ", shown inverted" if about.inverted else ""
    return f"{kind}, {stack[index].dtype.name}, {span}{where}{shown}"
