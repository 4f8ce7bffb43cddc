"""Open a project together with its image."""

from __future__ import annotations

from functools import partial
from os import PathLike
from pathlib import Path

from rimline.errors import RimlineError
from rimline.formats.readers import read
from rimline.formats.readers.folder import every_series
from rimline.project import Project, is_project
from rimline.project.image_link import LinkedImage
from rimline.project.places import projects_named_after, stem_of
from rimline.stack import Stack


def open_project(path: str | PathLike[str], *, image: str | PathLike[str] | None = None) -> Project:
    """Load a project, given its file or the image beside it. `image` says where that has moved."""
    moved = None if image is None else Path(image).absolute()
    return Project.load(_project_file(Path(path)), partial(_read_linked, moved))


def _project_file(path: Path) -> Path:
    if path.is_file() and (is_project(path) or path.suffix == ".json"):
        return path
    found = projects_named_after(stem_of(path))
    if not found:
        raise RimlineError(f"there is no project {'at' if is_project(path) else 'beside'} {path}")
    if len(found) > 1:
        names = ", ".join(each.name for each in found)
        raise RimlineError(f"{path} has several projects: name one of {names}")
    return found[0]


def _read_linked(moved: Path | None, link: LinkedImage) -> Stack:
    path = moved or link.path
    if path is None or not (moved or path.exists()):
        raise RimlineError(f"its image is not at {str(path)!r}: say where with --image")
    if path.is_dir():  # files may have been added, so the series' number is no guide
        candidates = every_series(path, link.time, first=link.series)
        if found := next(filter(link.is_found_in, candidates), None):
            return found
    return read(path, series=link.series, time=link.time)
