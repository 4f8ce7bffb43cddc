"""`rimline trace`: an outline from clicks that are given as numbers."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

from rimline.cli.export import report
from rimline.errors import RimlineError

if TYPE_CHECKING:
    from rimline.curves import Point
    from rimline.outline import Outline
    from rimline.project import Project
    from rimline.stack import Pixels, Stack

Points = Annotated[Sequence[str], Parameter(negative=(), show_default=False)]
Flag = Annotated[bool, Parameter(negative=(), show_default=False)]


def trace(
    image: Path,
    /,
    *,
    click: Points,
    out: Annotated[Sequence[Path], Parameter(negative=(), show_default=False)] = (),
    overlay: Path | None = None,
    slice: int | None = None,
    wire: Flag = False,
    method: str | None = None,
    inside: Points = (),
    outside: Points = (),
    label: str = "object",
    series: int | None = None,
    time: int | None = None,
    overwrite: Flag = False,
) -> None:
    """Outline one object from clicks on its boundary, and print its area and length.

    Parameters
    ----------
    image
        A DICOM, NIfTI, NRRD, TIFF, PNG, JPEG, WebP, BMP or GIF file, or a folder of them.
    click
        X,Y in pixels from the top left. Two on the boundary give the whole outline, and each
        further one corrects it.
    out
        The file to write; give it again for more. Its ending chooses the format, as in
        `rimline export`. A name that ends in .rimline.json adds the outline to that project.
    overlay
        A PNG picture of the outline on the image.
    slice
        Which slice, counted from 0, if there are several.
    wire
        Join the clicks with the live wire, in their order round the object.
    method
        learned, which is the default, or a published variant: semi-supervised or supervised,
        and with --wire normalized or traditional.
    inside
        X,Y of a pixel that is inside the object; give it again for more.
    outside
        X,Y of a pixel that is outside the object.
    label
        The object's name in the files written.
    series
        Which series of the image, as `rimline info` lists them.
    time
        Which time point of a 4-D image, counted from 0.
    overwrite
        Replace a file that exists. The image is never replaced.
    """
    import rimline
    from rimline.project import SUFFIX

    clicks, marks = _points(click), {True: _points(inside), False: _points(outside)}
    stack = rimline.read(image, series=series, time=time)
    for note in stack.notes:
        print(f"note: {note}", file=sys.stderr)
    project = rimline.Project(stack)
    index = project.check_slice(_only_slice(stack) if slice is None else slice)
    outline = _traced(stack.without_padding(index), clicks, marks, wire, method)
    project.add(outline, slice=index, label=label)
    print(_measured(project))

    for path in out:
        if path.name.lower().endswith(SUFFIX):
            kept = rimline.Project.for_image(stack, path)
            kept.keep_whole(kept.add(outline, slice=index, label=label).id)
            print(f"saved {kept.save()}")
        else:
            # A format that can hold the whole volume gets it, so the mask lies on the image's grid.
            only = index if _file_per_slice(path, stack) else None
            report(rimline.export(project, path, slice=only, overwrite=overwrite))
    if overlay:
        report(rimline.export(project, overlay, format="overlay", slice=index, overwrite=overwrite))


def _points(texts: Sequence[str]) -> list[Point]:
    points = []
    for text in texts:
        try:
            x, y = map(float, text.split(","))
        except ValueError:
            raise RimlineError(f"a point is X,Y, such as 120,200, not {text!r}") from None
        points.append((x, y))
    return points


def _only_slice(stack: Stack) -> int:
    if len(stack) > 1:
        raise RimlineError(
            f"{stack.path} holds {len(stack)} slices: "
            f"choose one with --slice, from 0 to {len(stack) - 1}"
        )
    return 0


def _traced(
    image: Pixels,
    clicks: list[Point],
    marks: dict[bool, list[Point]],
    wire: bool,
    method: str | None,
) -> Outline:
    from rimline import Grower, Wire

    tracer: Grower | Wire
    if wire:
        tracer = Wire(image) if method is None else Wire(image, criterion=method)
    else:
        tracer = Grower(image) if method is None else Grower(image, method=method)
    for inside, points in marks.items():
        if points:
            tracer.mark(points, inside=inside)
    for point in clicks:
        tracer.click(point)
    if not wire and tracer.outline and not tracer.outline.closed:
        print("note: the outline did not come round by itself; check it", file=sys.stderr)
    return tracer.close()


def _measured(project: Project) -> str:
    from rimline.measure import measurements

    (measured,) = measurements(project)
    area, length = map(_figure, (measured.area or 0, measured.length))
    return f"area {area} {measured.unit}^2, length {length} {measured.unit}"


def _figure(value: float) -> str:
    """Four digits at least, since a cell's area is a small fraction of a square millimetre."""
    return f"{value:.1f}" if value >= 100 else f"{value:.4g}"


def _file_per_slice(path: Path, stack: Stack) -> bool:
    from rimline.formats.exchange.table import format_ending

    format = format_ending(path)
    return format is not None and format.file_per_slice(stack)
