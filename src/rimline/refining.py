"""Snap files of rough masks to their images, one pair or whole folders."""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

from joblib import Parallel, delayed

from rimline.atomic import replacing
from rimline.errors import RimlineError
from rimline.formats.exchange.exporting import export
from rimline.formats.exchange.importing import format_by_content, import_outlines
from rimline.formats.exchange.table import format_ending
from rimline.formats.readers import read
from rimline.project import SUFFIX, Project, is_project
from rimline.project.regions import regions_of
from rimline.tracing.rough.snapping import snap


@dataclass(frozen=True)
class Refined:
    """What became of one mask. `notes` say why it failed, or what the formats could not hold."""

    mask: Path
    out: Path
    status: Literal["refined", "skipped", "failed"]
    notes: tuple[str, ...] = ()


def refine(
    images: str | PathLike[str],
    masks: str | PathLike[str],
    out: str | PathLike[str],
    *,
    overwrite: bool = False,
    jobs: int | None = None,
    progress: Callable[[float], object] | None = None,
) -> list[Refined]:
    """Snap every object of a mask file to its image, and write the result to `out`.

    If `masks` is a folder, so are the other two: each mask goes with the image that it is named
    after, and keeps its name and format. A result that exists is skipped, unless `overwrite`, and
    a bad file fails alone. The masks run through joblib, `jobs` at a time, so a
    `joblib.parallel_config` round the call chooses where.
    """
    images, masks, out = (Path(path).absolute() for path in (images, masks, out))
    for source in (images, masks):
        if not source.exists():
            raise RimlineError(f"{source}: no such file or folder")
        if out.exists() and out.samefile(source):
            raise RimlineError(f"{out} is an input, so it is never replaced: choose another name")
    if masks.is_dir():
        tasks = [(found, mask, out / mask.name) for mask, found in _pairs(images, masks).items()]
        out.mkdir(parents=True, exist_ok=True)
    elif format_ending(out) is None:
        raise RimlineError(f"{out}: its ending must name a format, such as .png or .nii.gz")
    else:
        tasks = [([images], masks, out)]
    is_done = [path.exists() and not overwrite for _, _, path in tasks]
    results = [Refined(*t[1:], "skipped") for t, done in zip(tasks, is_done, strict=True) if done]
    waiting = [task for task, done in zip(tasks, is_done, strict=True) if not done]
    parallel = Parallel(jobs if len(waiting) > 1 else 1, return_as="generator_unordered")
    for result in parallel(delayed(_attempt)(*task, overwrite) for task in waiting):
        results.append(result)
        if progress:
            progress(len(results) / len(tasks))
    return sorted(results, key=lambda result: result.mask)


def _pairs(images: Path, masks: Path) -> dict[Path, list[Path]]:
    """Each mask's images: `a.png`, `a.mask.png` and `a.nii.gz` all go with `a.jpg` or `a/`."""
    if not images.is_dir():
        raise RimlineError(f"{masks} is a folder, so the images must be a folder too")
    named = defaultdict(list)
    for image in _listed(images):
        if image.suffix.lower() not in (".json", ".geojson", ".zip", ".txt", ".csv"):
            named[image.name if image.is_dir() else _stem(image.name)].append(image)
    pairs = {}
    for mask in _listed(masks):
        if mask.is_file() and (format := format_ending(mask)) and format.imports:
            name, found = _stem(mask.name), list[Path]()
            while name and not found:
                found = [image for image in named[name] if not image.samefile(mask)]
                name = name.rpartition(".")[0]
            pairs[mask] = found
    if images.samefile(masks):  # here a file without an image is an image itself
        pairs = {mask: found for mask, found in pairs.items() if found}
    if not pairs:
        raise RimlineError(f"{masks} holds no masks that are named after images")
    return pairs


def _listed(folder: Path) -> list[Path]:
    paths = sorted(folder.iterdir())
    return [p for p in paths if not p.name.startswith(".") and not p.name.endswith(SUFFIX)]


def _stem(name: str) -> str:
    return Path(name.removesuffix(".gz")).stem


def _attempt(images: list[Path], mask: Path, out: Path, overwrite: bool) -> Refined:
    try:
        if len(images) != 1:
            raise RimlineError(f"it needs one image of its name, and there are {len(images)}")
        return Refined(mask, out, "refined", _refine_file(images[0], mask, out, overwrite))
    except Exception as error:  # whatever one file does, the others must still be done
        cause = str(error) if isinstance(error, RimlineError | OSError) else repr(error)
        return Refined(mask, out, "failed", (cause.removeprefix(f"{mask}: "),))


def _refine_file(image: Path, mask: Path, out: Path, overwrite: bool) -> tuple[str, ...]:
    project = Project(read(image))
    if out.exists() and (is_project(out) or any(map(out.samefile, [mask, *project.stack.files]))):
        raise RimlineError(f"{out} is an input or a project, so it is never replaced")
    alike = format_ending(out) == format_ending(mask) and not is_project(out)
    try:
        notes = import_outlines(project, mask).notes
    except RimlineError as error:
        if not (alike and str(error).endswith("holds no outlines on this image")):
            raise
        with replacing(out, out.with_name(f".{out.name}.part")) as scratch:
            shutil.copyfile(mask, scratch)
        return ()
    for region in regions_of(project.entries()):
        if region.closed:
            found = snap(project.stack.without_padding(region.slice), region.outlines)
            for entry in region.entries:
                project.remove(entry.id)
            project.add_object(found, label=region.label, slice=region.slice)
    if is_project(out):
        project.save(out)
        return tuple(notes)
    format = format_by_content(mask).name if alike else None
    return (*notes, *export(project, out, format=format, overwrite=overwrite).notes)
