"""`rimline import`: other tools' masks and outlines into a project."""

from __future__ import annotations

import sys
from pathlib import Path

from rimline.errors import RimlineError


def import_(
    target: Path,
    /,
    *files: Path,
    project: Path | None = None,
    slice: int | None = None,
    label: str | None = None,
    series: int | None = None,
    time: int | None = None,
) -> None:
    """Add label images, SEG, RTSTRUCT, COCO, LabelMe, GeoJSON or ImageJ ROIs to a project.

    Parameters
    ----------
    target
        A project file, or an image, whose project is made if it has none.
    files
        What to import: files, or folders of files that are named after the slices.
    project
        Where the image's project is kept, if not beside it.
    slice
        The slice, counted from 0, that a 2-D file belongs on.
    label
        One label for everything, in place of the file's own.
    series
        Which series of the image, as `rimline info` lists them.
    time
        Which time point of a 4-D image, counted from 0.
    """
    import rimline
    from rimline.project import is_project

    if not files:
        raise RimlineError("name the image or project first, and then what to import")
    if not is_project(target):
        opened = rimline.Project.for_image(rimline.read(target, series=series, time=time), project)
    elif (project, series, time) == (None, None, None):
        opened = rimline.open_project(target)
    else:
        raise RimlineError("--project, --series and --time go with an image, not with a project")
    imports = [rimline.import_outlines(opened, file, slice=slice, label=label) for file in files]
    saved = opened.save()
    for file, imported in zip(files, imports, strict=True):
        labels = list(dict.fromkeys(entry.label for entry in imported.entries))
        names = ", ".join(labels) if len(labels) <= 5 else f"{len(labels)} labels"
        count = len(imported.entries)
        print(f"{file}: {count} outline{'s' * (count > 1)} ({names})")
        for note in imported.notes:
            print(f"note: {note}", file=sys.stderr)
    print(f"saved {saved}")
