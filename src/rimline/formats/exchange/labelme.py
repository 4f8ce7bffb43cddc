"""LabelMe's JSON, one file an image. Its polygons have no holes, so holes are cut as keyholes."""

from __future__ import annotations

import base64
import io
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from rimline.contrast import displayed
from rimline.errors import RimlineError
from rimline.formats.exchange.figures import ellipse, rectangle
from rimline.formats.exchange.job import CORNER_SHIFT, Found, Job, Source
from rimline.jsonfile import optional, parse, points, required, write_json
from rimline.outline import Outline, outlines_of
from rimline.polygons import keyholed, loops_of, rings_by_polygon, united


def write(job: Job, path: Path) -> None:
    shapes = []
    for region in job.regions():
        parts = [keyholed(rings) for rings in rings_by_polygon(region.shape)]
        for part in parts or [region.outlines[0].points]:
            shapes.append(
                {
                    "label": region.label,
                    "points": (part + CORNER_SHIFT).tolist(),
                    "group_id": region.id if len(parts) > 1 else None,
                    "shape_type": "polygon" if region.closed else "linestrip",
                    "flags": {},
                }
            )
    rows, columns = map(int, job.stack.slices[job.slices[0]].shape)
    record: dict[str, Any] = {"version": "5.0.1", "flags": {}, "shapes": shapes, **_image(job)}
    write_json(path, record | {"imageHeight": rows, "imageWidth": columns})


def _image(job: Job) -> dict[str, str]:
    """The picture goes into the file, as in LabelMe's own, so that it opens from any folder."""
    index = job.slices[0]
    is_picture = job.stack.format in ("picture", "folder")
    name = job.stack.slices[index].name if is_picture else f"slice_{index:04}.png"
    kind = "JPEG" if name.lower().endswith((".jpg", ".jpeg")) else "PNG"
    encoded = io.BytesIO()
    Image.fromarray(displayed(job.stack, index)).save(encoded, kind, quality=95, compress_level=3)
    return {"imagePath": name, "imageData": base64.b64encode(encoded.getvalue()).decode()}


def read(source: Source) -> Iterator[Found]:
    record = parse(source.path.read_bytes())
    index = source.place(None, optional(record, "imagePath", str))
    rows, columns = optional(record, "imageHeight", int), optional(record, "imageWidth", int)
    source.check_size(index, rows, columns)
    objects: dict[tuple[Any, ...], list[list[Outline]]] = {}
    for number, shape in enumerate(required(record, "shapes", list)):
        label, group = optional(shape, "label", str), optional(shape, "group_id", int)
        outlines = _outlines(shape, source)
        alone = group is None or not all(outline.closed for outline in outlines)
        objects.setdefault((label, group, number if alone else None), []).append(outlines)
    for (label, _, _), parts in objects.items():
        yield Found(index, united(parts), label)


def _outlines(shape: dict[str, Any], source: Source) -> list[Outline]:
    kind = optional(shape, "shape_type", str) or "polygon"
    listed = required(shape, "points", list)
    if not listed:
        return []
    at = points(listed) - CORNER_SHIFT
    if kind in ("line", "linestrip"):
        return [Outline(at, closed=False)]
    if kind in ("polygon", "oriented_rectangle") or (kind == "rectangle" and len(at) == 4):
        return loops_of(at)
    if kind in ("point", "points"):
        source.notes["points were left out"] += 1
        return []
    if kind not in ("rectangle", "circle", "mask"):
        raise RimlineError(f"{kind!r:.30} is not one of LabelMe's shape types")
    if len(at) != 2:
        raise RimlineError(f"a {kind} needs two points, not {len(at)}")
    if kind == "rectangle":
        return [Outline(rectangle(at))]
    if kind == "circle":
        radius = np.hypot(*(at[1] - at[0]))
        return [Outline(ellipse(np.array([at[0] - radius, at[0] + radius])))]
    # A mask shape is a small PNG, whose first pixel is the one that holds the first point.
    picture = Image.open(
        io.BytesIO(base64.b64decode(required(shape, "mask", str))), formats=["PNG"]
    )
    corner = np.floor(at[0] + CORNER_SHIFT)
    return [Outline(each.points + corner) for each in outlines_of(np.array(picture.convert("L")))]
