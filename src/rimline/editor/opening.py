"""From a path or a sample's name to the project that holds the work on it."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import rimline
from rimline import samples
from rimline.editor.home import home, made, spare_place
from rimline.errors import RimlineError
from rimline.project import SUFFIX, Project, is_project, project_path
from rimline.stack import Stack

FIRST_SAMPLE = "coins"


def project_at(path: Path, **options: int) -> Project:
    """`path` is an image, a folder or a project. `options` choose a series or a time."""
    if is_project(path):
        if options:
            raise RimlineError("--series and --time go with an image, not with a project")
        return rimline.open_project(path)
    stack = rimline.read(path, **options)
    # Work may have gone to the spare place because the image's folder cannot be written.
    found = [each for each in (project_path(stack), spare_place(stack)) if each.is_file()]
    return Project.for_image(stack, max(found, key=lambda each: each.stat().st_mtime, default=None))


def sample_project(name: str) -> Project:
    stack = samples.read(name)
    with suppress(OSError):  # the editor finds this out for itself, and asks for another place
        made(home())
    return Project.for_image(stack, home() / f"{name}{SUFFIX}")


def is_sample(stack: Stack) -> bool:
    return stack.path in [samples.path(name) for name in samples.NAMES]
