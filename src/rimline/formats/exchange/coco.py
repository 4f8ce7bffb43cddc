"""COCO instances: one annotation for each object, as polygons or, if it has holes, as RLE."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rimline.curves import Points, signed_area
from rimline.errors import RimlineError
from rimline.formats.exchange.job import CORNER_SHIFT, Found, Job, Source, hex_colour
from rimline.jsonfile import numbers, optional, parse, required, write_json
from rimline.outline import Mask, Outline, outlines_of
from rimline.polygons import loops_of, united
from rimline.project.regions import Region


def write(job: Job, path: Path) -> None:
    slices = job.stack.slices
    images = [
        {"id": i + 1, "file_name": slices[i].name}
        | {"height": int(slices[i].shape[0]), "width": int(slices[i].shape[1])}
        for i in job.slices
    ]
    categories = [
        {"id": label.value, "name": label.name, "supercategory": "", "color": label.rgb}
        for label in job.labels
    ]
    annotations = [each for region in job.regions() if (each := _annotation(job, region))]
    about = {"info": {"description": "Made with rimline"}, "licenses": []}
    write_json(
        path, about | {"images": images, "categories": categories, "annotations": annotations}
    )


def _annotation(job: Job, region: Region) -> dict[str, Any] | None:
    size = job.stack.slices[region.slice].shape
    window, inside = region.pixels(size)
    rows, columns = (np.flatnonzero(inside.any(axis)) for axis in (1, 0))
    if not len(rows):
        job.notes["objects that hold no pixel were left out"] += 1
        return None
    left, top = int(window[1].start), int(window[0].start)
    # COCO's tools fill polygons by a rule of their own. Round the pixels, all rules agree.
    rings = [outline.points + np.array([left, top]) for outline in outlines_of(inside)]
    segmentation: Any = [(_corners(ring) + CORNER_SHIFT).ravel().tolist() for ring in rings]
    if len({signed_area(ring) > 0 for ring in rings}) > 1:  # a hole runs the other way round
        segmentation = {"size": list(map(int, size)), "counts": _runs(inside, left, top, size)}
    box = (left + columns[0], top + rows[0], np.ptp(columns) + 1, np.ptp(rows) + 1)
    return {
        "id": region.id,
        "image_id": region.slice + 1,
        "category_id": job.project.label(region.label).value,
        "iscrowd": 0,
        "area": int(np.count_nonzero(inside)),
        "bbox": list(map(int, box)),
        "segmentation": segmentation,
    }


def _corners(ring: Points) -> Points:
    steps = np.roll(ring, -1, axis=0) - ring
    return ring[np.flatnonzero((steps != np.roll(steps, 1, axis=0)).any(axis=1))]


def _runs(inside: Mask, left: int, top: int, size: tuple[int, int]) -> list[int]:
    """Lengths of runs, outside first, down each column of the whole image in turn."""
    x, y = np.nonzero(np.diff(inside.T, axis=1, prepend=False, append=False))
    flips, times = np.unique((x + left) * size[0] + y + top, return_counts=True)
    runs: list[int] = np.diff([0, *flips[times == 1], size[0] * size[1]]).tolist()
    return runs if runs[-1] else runs[:-1]


def read(source: Source) -> Iterator[Found]:
    record = parse(source.path.read_bytes())
    categories = {_id(each, "id"): each for each in optional(record, "categories", list) or []}
    images = {_id(each, "id"): each for each in required(record, "images", list)}
    places = _places(source, images)
    for annotation in required(record, "annotations", list):
        image = _id(annotation, "image_id")
        if image not in images:
            raise RimlineError(f"an annotation is on image {image!r}, which the file does not list")
        if image not in places:
            source.notes["annotations of other images were left out"] += 1
        elif not annotation.get("segmentation"):
            source.notes["annotations with no segmentation were left out"] += 1
        else:
            size = source.stack.slices[places[image]].shape
            number = _id(annotation, "category_id")
            category = categories.get(number, {})
            yield Found(
                places[image],
                _outlines(annotation["segmentation"], size),
                optional(category, "name", str) or f"label {number}",
                hex_colour(category.get("color")),
                int(number) if number.isdecimal() else None,
            )


def _id(record: Any, key: str) -> str:
    """Ids are numbers by the format's description, but some tools write them as text."""
    text = isinstance(record, dict) and isinstance(record.get(key), str)
    return required(record, key, str) if text else str(required(record, key, int))


def _places(source: Source, images: dict[str, Any]) -> dict[str, int]:
    """The slice of each of the file's images that is one of ours."""
    places: dict[str, int] = {}
    names: dict[int, str] = {}
    for id, image in images.items():
        name = optional(image, "file_name", str) or ""
        index = source.place(None, name) if len(images) == 1 else source.names.find(name)
        if index is not None and source.slice in (None, index):
            if index in names:
                raise RimlineError(f"both {names[index]!r} and {name!r} are named like one image")
            source.check_size(index, optional(image, "height", int), optional(image, "width", int))
            places[id], names[index] = index, name
    return places


def _outlines(segmentation: Any, size: tuple[int, int]) -> list[Outline]:
    if isinstance(segmentation, dict):
        return _outlines_of_runs(segmentation, size)
    if not isinstance(segmentation, list):
        raise RimlineError("a segmentation is a list of polygons, or RLE")
    parts = []
    for polygon in segmentation if isinstance(segmentation[0], list) else [segmentation]:
        flat = numbers(polygon)
        if len(flat) % 2:
            raise RimlineError("a polygon needs a y for each x")
        parts.append(loops_of(flat.reshape(-1, 2) - CORNER_SHIFT))
    return united(parts)


def _outlines_of_runs(rle: dict[str, Any], size: tuple[int, int]) -> list[Outline]:
    if rle.get("size") != list(size):
        raise RimlineError(f"an RLE's size is {rle.get('size')!r:.30}, not {list(size)}")
    counts = rle.get("counts")
    runs = numbers(_unpacked(counts) if isinstance(counts, str) else counts)
    if (runs < 0).any() or (runs % 1).any() or runs.sum() != size[0] * size[1]:
        raise RimlineError("an RLE's runs do not add up to its image")
    ends: NDArray[np.int64] = np.cumsum(runs[: len(runs) // 2 * 2], dtype=np.int64)
    if not len(ends):
        return []
    # Only the columns that the object touches are unpacked.
    left, right = ends[0] // size[0], -(-ends[-1] // size[0])
    lengths = np.diff([left * size[0], *ends, right * size[0]])
    strip = np.repeat(np.arange(len(lengths)) % 2 == 1, lengths).reshape(-1, size[0]).T
    return [Outline(each.points + np.array([left, 0])) for each in outlines_of(strip)]


def _unpacked(text: str) -> list[int]:
    """Compressed RLE: signed numbers, five bits a character, relative to the run two back."""
    runs: list[int] = []
    value = shift = 0
    for character in text:
        code = ord(character) - ord("0")
        if not 0 <= code < 64 or shift > 35:
            raise RimlineError("an RLE's text is damaged")
        value |= (code & 0b11111) << shift
        shift += 5
        if not code & 0b100000:
            if code & 0b10000:
                value -= 1 << shift
            runs.append(value + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return runs
