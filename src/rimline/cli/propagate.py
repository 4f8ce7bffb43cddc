"""`rimline propagate`: fill the slices between a project's outlined ones."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from rimline.cli.progress import progress_bar
from rimline.errors import RimlineError


def propagate(
    project: Path,
    /,
    *,
    label: str | None = None,
    beyond: Annotated[bool, Parameter(negative=())] = False,
    image: Path | None = None,
) -> None:
    """Fill the slices between outlined ones, and save the project. Your outlines never change.

    Parameters
    ----------
    project
        The project file, or the image that it lies beside.
    label
        Only this label. By default, every label that has an outline.
    beyond
        Also follow the object past the first and the last outlined slice, until it ends.
    image
        Where the image is, if it has moved.
    """
    import rimline
    from rimline.filling import fill, key_entries, slice_to_check
    from rimline.measure import volume

    opened = rimline.open_project(project, image=image)
    if len(opened.stack) == 1:
        raise RimlineError("the image has only one slice, so there is nothing to fill")
    outlined = [each.name for each in opened.labels if key_entries(opened, each.name)]
    if not outlined:
        raise RimlineError("outline at least one slice first")
    for name in outlined if label is None else [label]:
        with progress_bar(name) as progress:
            count = len(fill(opened, name, beyond=beyond, progress=progress))
        opened.save()
        worst = slice_to_check(opened, name)
        advice = "" if worst is None else f"; slice {worst} most needs a look"
        print(f"{name}: filled {count} slice{'s' * (count != 1)}{advice}")
        if measured := volume(opened, name):
            print(f"{name}: {measured}")
    print(f"saved {opened.path}")
