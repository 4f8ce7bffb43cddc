"""Bring other tools' outlines and masks into a project."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import count
from os import PathLike
from pathlib import Path

import shapely

from rimline.errors import RimlineError
from rimline.formats.exchange.job import Found, SliceNames, Source, worded
from rimline.formats.exchange.table import Format, format_ending, format_named
from rimline.jsonfile import naming, parse
from rimline.polygons import even_odd
from rimline.project import DEFAULT_LABEL, Entry, Project, is_project
from rimline.project.records import LARGEST_LABEL_VALUE
from rimline.project.regions import label_shape
from rimline.stack import Stack

MOST_LABELS = 10_000
_PICTURES = (".png", ".tif", ".tiff")
_MARGIN = 1.0  # px; an outline that merely touches the frame from outside still counts


@dataclass(frozen=True)
class Imported:
    entries: list[Entry]
    notes: list[str]  # what was left out or renamed


def import_outlines(
    project: Project,
    path: str | PathLike[str],
    *,
    slice: int | None = None,
    label: str | None = None,
) -> Imported:
    """Add what a file holds, or a folder of files named after the slices, as one undo step.

    `slice` places a 2-D file, and `label` takes the place of the file's own labels. Nothing in
    the project changes: a label that would overlap its namesake comes in under a new name.
    """
    path, stack = Path(path), project.stack
    if slice is not None:
        project.check_slice(slice)
    names, notes = SliceNames(stack), Counter[str]()
    labels: dict[str, list[Found]] = {}
    for file in _files(path, names):
        with naming(file):
            for found in _read(Source(file, names, slice, notes)):
                project.check_slice(found.slice)
                if _on_image(found, stack):
                    name = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", found.label or "").strip()
                    labels.setdefault(name or DEFAULT_LABEL, []).append(found)
                elif found.outlines:
                    notes["objects outside the image were left out"] += 1
    with naming(path), project.change():
        if not labels:
            raise RimlineError("; ".join(["it holds no outlines on this image", *notes]))
        if label is not None:
            every = (found for founds in labels.values() for found in founds)
            labels = {label: [replace(found, colour=None, value=None) for found in every]}
        if len(labels) > MOST_LABELS:
            raise RimlineError(f"it has over {MOST_LABELS:,} labels: give them one with --label")
        entries = _add(project, labels, notes)
    return Imported(entries, worded(notes))


def _files(path: Path, names: SliceNames) -> list[Path]:
    if not path.exists():
        raise RimlineError(f"{path}: no such file or folder")
    if not path.is_dir():
        return [path]
    own = {file.resolve() for file in names.stack.files}
    files = [
        file
        for file in sorted(path.iterdir())
        if file.is_file() and _by_name(file) and not file.name.startswith(".")
        if file.resolve() not in own and not is_project(file)
    ]
    if len(names.stack) == 1:  # the folder may serve many images, of which this is one
        files = [file for file in files if names.find(file.name) == 0] or files
    # Pictures that lie among annotations are what was annotated, not masks.
    return [file for file in files if file.suffix.lower() not in _PICTURES] or files


def _by_name(path: Path) -> Format | None:
    others = {".roi": "imagej", ".nhdr": "nrrd"}
    name = others.get(path.suffix.lower())
    format = format_named(name) if name else format_ending(path)
    return format if format and format.imports else None


def _read(source: Source) -> list[Found]:
    try:
        return list(format_by_content(source.path).module.read(source))
    except RimlineError:
        raise
    except Exception as error:  # each library has its own ways to fail on a damaged file
        cause = next(iter(str(error).splitlines()), type(error).__name__)
        raise RimlineError(f"cannot be read ({cause})") from error


def format_by_content(path: Path) -> Format:
    """Names do not tell the kinds of JSON apart, nor those of DICOM, which may have no suffix."""
    format = _by_name(path)
    if format and format.name in ("coco", "labelme", "geojson"):
        record = parse(path.read_bytes())
        first = record[0] if isinstance(record, list) and record else record
        for key, name in (("shapes", "labelme"), ("annotations", "coco"), ("type", "geojson")):
            if isinstance(first, dict) and key in first:
                return format_named(name)
        raise RimlineError("this JSON is not COCO, LabelMe or GeoJSON")
    if format and format.needs != "dicom":
        return format
    import pydicom

    header = pydicom.dcmread(path, force=True, specific_tags=["Modality"], stop_before_pixels=True)
    if header.get("Modality") not in ("SEG", "RTSTRUCT"):
        raise RimlineError("not a label image, SEG, RTSTRUCT, COCO, LabelMe, GeoJSON or ROI file")
    return format_named(header.Modality)


def _on_image(found: Found, stack: Stack) -> bool:
    size = stack.slices[found.slice].shape[::-1]
    return any(
        (each.points.max(axis=0) > -_MARGIN).all() and (each.points.min(axis=0) < size).all()
        for each in found.outlines
    )


def _add(project: Project, labels: dict[str, list[Found]], notes: Counter[str]) -> list[Entry]:
    entries = []
    for name, founds in labels.items():
        if project.has_label(name) and _overlaps(project, name, founds):
            others = (f"{name} {number}" for number in count(2))
            was, name = (
                name,
                next(n for n in others if not project.has_label(n) and n not in labels),
            )
            notes[f"objects came in as {name!r}, so as not to overlap {was!r}"] += len(founds)
        if not project.has_label(name):
            value = founds[0].value or 0
            project.add_label(
                name, founds[0].colour, value if 0 < value <= LARGEST_LABEL_VALUE else None
            )
        # Two masks that now share a label and a slice may overlap, so each stays an object.
        sharing = Counter(found.slice for found in founds)
        for found in founds:
            if found.whole or sharing[found.slice] > 1:
                entries += project.add_object(found.outlines, label=name, slice=found.slice)
            else:
                entries += [project.add(o, label=name, slice=found.slice) for o in found.outlines]
    return entries


def _overlaps(project: Project, label: str, founds: list[Found]) -> bool:
    """Overlapping outlines of one label cancel out, so a second import would erase the first."""
    shapes = {i: label_shape(entries) for i, entries in project.by_slice(label=label).items()}
    shapely.prepare(list(shapes.values()))
    pairs = ((shapes[f.slice], even_odd(f.outlines)) for f in founds if f.slice in shapes)
    return any(old.intersects(new) and not old.touches(new) for old, new in pairs)
