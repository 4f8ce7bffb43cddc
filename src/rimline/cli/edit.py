"""`rimline [PATH]`: the editor, in a browser."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators


def edit(
    path: Path | None = None,
    /,
    *,
    browser: bool = True,
    port: Annotated[int, Parameter(validator=validators.Number(gte=0, lte=65535))] = 0,
    series: int | None = None,
    time: int | None = None,
) -> None:
    """Outline objects with a mouse. Every change is saved in a project file beside the image.

    Parameters
    ----------
    path
        An image, a folder of pictures, a DICOM series or a project. Without one, a sample opens.
    browser
        Open the page in the default browser.
    port
        The port to serve on, for this machine only. 0 takes any free one.
    series
        Which series of the image, as `rimline info` lists them.
    time
        Which time point of a 4-D image, counted from 0.
    """
    from rimline.editor.launch import serve
    from rimline.editor.opening import FIRST_SAMPLE, project_at, sample_project

    options = {name: n for name, n in [("series", series), ("time", time)] if n is not None}
    project = project_at(path, **options) if path else sample_project(FIRST_SAMPLE)
    serve(project, port=port, browser=browser)
