"""Write a project's outlines in another tool's format, without harm to any other file."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from rimline.atomic import move_into_place
from rimline.errors import RimlineError
from rimline.formats.exchange.job import Job, SliceNames, worded
from rimline.formats.exchange.table import FORMATS, Format, format_ending, format_named
from rimline.project import SUFFIX, Entry, Project, is_project
from rimline.stack import Stack

_LABEL_IMAGES = ("png", "tiff", "nifti", "nrrd")
_LONGEST_KEY = 20  # labels; label images hold no names, so the export lists them


@dataclass(frozen=True)
class Exported:
    path: Path  # the file, or the folder that holds one for each slice
    files: list[Path]
    notes: list[str]  # what the format could not hold


def export(
    project: Project,
    path: str | PathLike[str],
    *,
    format: str | None = None,
    slice: int | None = None,
    label: str | None = None,
    overwrite: bool = False,
) -> Exported:
    """Write all outlines, or those of one `slice` or `label`, in the format that `path` ends in.

    If the format holds one slice and the image has several, `masks.png` stands for a folder
    `masks` with a file for each outlined slice. The image and the project are never replaced,
    and other files only with `overwrite`.
    """
    path, stack = Path(path), project.stack
    chosen = _format_for(path, format)
    if refusal := chosen.refusal(stack):
        raise RimlineError(refusal)
    notes: Counter[str] = Counter()
    entries = _entries(project, chosen, slice, label, notes)
    if slice is None and chosen.file_per_slice(stack):
        suffix, path = Path(chosen.suffix).suffix or chosen.suffix, path.with_suffix("")
        if suffix in (".png", ".tif") and stack.path and path.resolve() == stack.path.resolve():
            raise RimlineError(f"files in {path} would be part of the image: choose another name")
        # Every slice's name is claimed, so that no file of an earlier export stays among these.
        claimed = [path / (stem + suffix) for stem in SliceNames(stack).stems]
        jobs = [Job(project, range(i, i + 1), {i: entries[i]}, claimed[i], notes) for i in entries]
    else:
        covered = range(len(stack)) if slice is None else range(slice, slice + 1)
        claimed, jobs = [path], [Job(project, covered, entries, path, notes)]
    _check_replaceable(claimed, stack, overwrite)
    files = [job.destination for job in jobs]
    try:
        _write(chosen, jobs, path.parent)
        for stale in set(claimed) - set(files):
            stale.unlink(missing_ok=True)
    except OSError as error:
        raise RimlineError(f"cannot write {path}: {error.strerror or error}") from error
    if chosen.name in _LABEL_IMAGES and 1 < len(project.labels) <= _LONGEST_KEY:
        notes["values: " + ", ".join(f"{each.value} is {each.name}" for each in project.labels)] = 1
    return Exported(path, files, worded(notes))


def _format_for(path: Path, name: str | None) -> Format:
    if path.name.lower().endswith(SUFFIX):
        raise RimlineError(f"{path}: names that end in {SUFFIX} are kept for projects")
    format = format_ending(path) if name is None else format_named(name)
    if format is None:
        endings = " ".join(each.suffix for each in FORMATS)
        raise RimlineError(f"{path}: its name must end in one of {endings}")
    return format


def _entries(
    project: Project, format: Format, slice: int | None, label: str | None, notes: Counter[str]
) -> dict[int, list[Entry]]:
    if slice is not None:
        project.check_slice(slice)
    if label is not None:
        project.label(label)
    kept: dict[int, list[Entry]] = {}
    for entry in project.entries(slice=slice, label=label):
        if entry.outline.closed or format.lines:
            kept.setdefault(entry.slice, []).append(entry)
        else:
            notes[f"open lines were left out, as {format.title} cannot hold them"] += 1
    if not kept:
        where = "" if slice is None else f" on slice {slice}"
        raise RimlineError(f"there is no {'closed ' * bool(notes)}outline{where} to export")
    return dict(sorted(kept.items()))


def _check_replaceable(paths: list[Path], stack: Stack, overwrite: bool) -> None:
    existing = [path for path in paths if path.exists()]
    inputs = {_identity(file) for file in stack.files if file.exists()} if existing else set()
    for path in existing:
        if not path.is_file():
            raise RimlineError(f"{path} is not a plain file, so it is never replaced")
        if _identity(path) in inputs:
            raise RimlineError(f"{path} is part of the image, so it is never replaced")
        if is_project(path):
            raise RimlineError(f"{path} is a project, so it is never replaced")
    if existing and not overwrite:
        raise RimlineError(f"{existing[0]} already exists: use --overwrite to replace it")


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other spellings on a case-blind disk."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _write(format: Format, jobs: list[Job], beside: Path) -> None:
    """No file takes its place until all of them are written."""
    beside.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".rimline-", dir=beside) as scratch:
        for job in jobs:
            format.module.write(job, Path(scratch, job.destination.name))
        jobs[0].destination.parent.mkdir(exist_ok=True)
        for job in jobs:
            move_into_place(Path(scratch, job.destination.name), job.destination)
