"""DICOM frames, sorted into series, time points and slices."""

from __future__ import annotations

import filecmp
import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from rimline.errors import RimlineError
from rimline.formats.readers import checks
from rimline.formats.readers.dicom_frames import Frame, NotAnImage, frames_of
from rimline.formats.readers.offers import Offer, open_one
from rimline.stack import Stack

_SAME_PLACE = 0.01  # mm
_SAME_GRID = 1e-3  # in direction cosines, and in mm of pixel spacing
_PET_UNITS = {"BQML": "Bq/ml", "CNTS": "counts", "GML": "g/ml"}


def read(path: Path, series: int | None, time: int | None) -> Stack:
    return open_one(path, _offers(path, frames_of(path)), series, time)


def offers_in(folder: Path, files: Iterable[Path]) -> tuple[list[Offer], list[str]]:
    """The series among some DICOM files, and why any damaged file was left out."""
    frames, problems = [], []
    for file in files:
        try:
            with checks.reading(file):
                frames += frames_of(file)
        except RimlineError as error:
            if not isinstance(error.__cause__, NotAnImage):
                problems.append(str(error))
    return _offers(folder, frames), problems


def _offers(path: Path, frames: list[Frame]) -> list[Offer]:
    found = [
        same_grid
        for group in _grouped(frames, lambda frame: frame.group)
        for same_grid in _by_grid(group)
    ]
    found.sort(key=_series_order)
    return [
        Offer(_describe(path, each), partial(_stack, path, each), len(each), aside=each[0].aside)
        for each in found
    ]


def _grouped(frames: list[Frame], key: Callable[[Frame], Hashable]) -> list[list[Frame]]:
    groups = defaultdict(list)
    for frame in frames:
        groups[key(frame)].append(frame)
    return list(groups.values())


def _by_grid(frames: list[Frame]) -> list[list[Frame]]:
    """Split by orientation and spacing, whose last decimals often vary within a series."""

    def grid(frame: Frame) -> tuple[float, ...]:
        if frame.orientation is None:
            return (2.0,) * 8  # unlike any direction cosine
        return (*frame.orientation, *(frame.slice.spacing or (0, 0)))

    groups = [frames]
    for part in range(8):
        groups = [
            run
            for group in groups
            for run in _runs(group, [grid(frame)[part] for frame in group], _SAME_GRID)
        ]
    return groups


def _runs(frames: list[Frame], values: list[float], tolerance: float) -> list[list[Frame]]:
    """Frames of nearly equal value together, by rising value."""
    order = sorted(range(len(frames)), key=values.__getitem__)
    runs = [[frames[order[0]]]]
    for before, index in pairwise(order):
        if values[index] - values[before] > tolerance:
            runs.append([])
        runs[-1].append(frames[index])
    return runs


def _series_order(frames: list[Frame]) -> tuple[object, ...]:
    first = min(frames, key=lambda frame: frame.instance)
    tags = first.tags
    number = tags.number("SeriesNumber") or 0
    study = tags.text("StudyDate"), tags.text("StudyInstanceUID")
    return first.aside, study, number, tags.text("SeriesInstanceUID"), first.instance


def _describe(path: Path, frames: list[Frame]) -> str:
    """Enough to tell series apart. The files' place stands in for the patient's name."""
    tags, first = frames[0].tags, frames[0].slice
    # The header decodes this text by its own character set.
    title = str(tags.datasets[-1].get("SeriesDescription") or "")
    number = tags.text("SeriesNumber")
    place = Path(os.path.commonpath([str(frame.slice.file) for frame in frames]))
    parts = [
        f"{tags.text('Modality')} {title}".strip(),
        number and f"scanner's number {number}",
        tags.text("StudyDate"),
        first.plane.view if first.plane else None,
        f"{len(frames)} image{'s' * (len(frames) > 1)} of {first.shape[1]} x {first.shape[0]}",
        None if place == path else f"in {place.relative_to(path).as_posix()}",
    ]
    return ", ".join(filter(None, parts))


def _stack(path: Path, frames: list[Frame], time: int | None) -> Stack:
    distinct = _without_copies(frames)
    notes, options = [], {}
    if len(distinct) < len(frames):
        notes.append(f"copies of slices were left out: {len(frames) - len(distinct)}")
    places = _places(distinct)
    if len(places) > 1 or (len(distinct) == 1 and places):
        volumes = _time_points(places)
        if len({len(volume) for volume in volumes}) > 1:
            notes.append("the time points differ in their number of slices")
        sizes = [f"time point {at}, {len(volume)} slices" for at, volume in enumerate(volumes)]
        slices = [frame.slice for frame in volumes[checks.choose(path, "time", time, sizes)]]
        options = checks.option("time", time, len(volumes))
    else:  # no geometry, or a film of one plane: the frames are the slices
        checks.choose_time(path, time, 1)
        distinct.sort(key=lambda frame: frame.instance)
        slices = [replace(frame.slice, position=None) for frame in distinct]
    if path.is_dir():  # files in different subfolders may share a name
        slices = [
            replace(each, name=(each.file.parent.relative_to(path) / each.name).as_posix())
            if each.file and each.file.parent != path
            else each
            for each in slices
        ]
    used = {each.file for each in slices}
    unused = (frame.slice.file for frame in frames if frame.slice.file not in used)
    return Stack(
        slices,
        "dicom",
        path,
        options,
        modality=checks.one_line(frames[0].tags.text("Modality")) or None,
        unit=checks.one_line(_unit(frames[0])) or None,
        sidecars=tuple(filter(None, unused)),
        notes=tuple(notes),
    )


def _without_copies(frames: list[Frame]) -> list[Frame]:
    """A shared identifier alone proves nothing: some anonymisers give every file the same."""

    def identity(frame: Frame) -> Hashable:
        return frame.tags.text("SOPInstanceUID"), frame.instance, frame.slice.position, frame.moment

    def is_copy(frame: Frame, first: Frame) -> bool:
        if frame.slice.position is not None and frame.tags.get("SOPInstanceUID"):
            return True
        return filecmp.cmp(str(frame.slice.file), str(first.slice.file), shallow=False)

    return [
        frame
        for first, *others in _grouped(frames, identity)
        for frame in (first, *(other for other in others if not is_copy(other, first)))
    ]


def _places(frames: list[Frame]) -> list[list[Frame]]:
    """The frames at each position along the normal, rising; none without geometry."""
    if frames[0].orientation is None:
        return []
    return _runs(frames, [frame.slice.position or 0 for frame in frames], _SAME_PLACE)


def _time_points(places: list[list[Frame]]) -> list[list[Frame]]:
    """Time point t takes the t-th frame of each place."""
    most = max(map(len, places))
    if most == 1:
        return [[frame for (frame,) in places]]
    places = [sorted(place, key=lambda frame: (frame.moment, frame.instance)) for place in places]
    repeated = sum(len(place) > 1 for place in places)
    if min(map(len, places)) < most and 2 * repeated > len(places):
        # Where a file is missing, counting would slip a later frame into its time point.
        moments = [[frame.moment for frame in place] for place in places]
        for part in range(len(moments[0][0])):
            values = [[moment[part] for moment in place] for place in moments]
            labels = sorted({value for place in values for value in place})
            if len(labels) == most and all(len(set(place)) == len(place) for place in values):
                found = [dict(zip(*pair, strict=True)) for pair in zip(values, places, strict=True)]
                return [[place[label] for place in found if label in place] for label in labels]
    return [[place[time] for place in places if time < len(place)] for time in range(most)]


def _unit(frame: Frame) -> str:
    tags = frame.tags
    if units := tags.text("Units"):
        return _PET_UNITS.get(units, units)
    stated = tags.text("RescaleType")
    if not stated and tags.text("Modality") == "CT" and not frame.aside:
        return "HU" if tags.get("RescaleIntercept") is not None else ""
    return "" if stated == "US" else stated  # DICOM's "unspecified"
