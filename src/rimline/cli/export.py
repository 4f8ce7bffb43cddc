"""`rimline export`: a project's outlines in another tool's format."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from cyclopts import Parameter

if TYPE_CHECKING:
    from rimline.formats.exchange.exporting import Exported


def export(
    project: Path,
    /,
    *,
    out: Annotated[list[Path], Parameter(negative=())],
    format: str | None = None,
    slice: int | None = None,
    label: str | None = None,
    image: Path | None = None,
    overwrite: Annotated[bool, Parameter(negative=())] = False,
) -> None:
    """Write a project's outlines as masks, DICOM, annotations, measurements or pictures.

    Parameters
    ----------
    project
        The project file, or the image that it lies beside.
    out
        The file to write; give it again for more. Its ending chooses the format: .png .tif
        .nii.gz .nrrd .seg.dcm .rtstruct.dcm .coco.json .labelme.json .geojson .zip (ImageJ)
        .svg .csv .cutout.png .overlay.png
    format
        The format, whatever the name: png, tiff, nifti, nrrd, seg, rtstruct, coco, labelme,
        geojson, imagej, svg, csv, cutout or overlay.
    slice
        Only this slice, counted from 0.
    label
        Only this label.
    image
        Where the image is, if it has moved.
    overwrite
        Replace a file that exists. The image and the project are never replaced.
    """
    import rimline
    from rimline.measure import volume

    opened = rimline.open_project(project, image=image)
    for path in out:
        report(
            rimline.export(
                opened, path, format=format, slice=slice, label=label, overwrite=overwrite
            )
        )
    if slice is None and len(opened.stack) > 1:
        for name in [each.name for each in opened.labels] if label is None else [label]:
            if measured := volume(opened, name):
                print(f"{name}: {measured}")


def report(exported: Exported) -> None:
    count = len(exported.files)
    several = f" ({count} file{'s' * (count > 1)})" if exported.path.is_dir() else ""
    print(f"wrote {exported.path}{several}")
    for note in exported.notes:
        print(f"note: {note}", file=sys.stderr)
