"""Records as the JSON of the project file, and back. docs/project-file.md describes it."""

from __future__ import annotations

from typing import Any

from rimline.curves import Point
from rimline.errors import RimlineError
from rimline.jsonfile import line, numbers, optional, parse, points, required
from rimline.outline import Outline
from rimline.project.records import Draft, Entry, Label, Mark

FORMAT = "rimline project"
VERSION = 1


def document(image: Any, draft: Draft | None, **lists: list[bytes]) -> bytes:
    """The whole file, with one record a line so that people and `diff` can read it."""
    parts = [b'{\n "format": %s,\n "version": %d' % (line(FORMAT), VERSION)]
    parts += [b',\n "image": ', line(image)]
    for key, lines in lists.items():
        parts += [b',\n "%s": [' % key.encode()]
        for number, each in enumerate(lines):
            parts += [b",\n  " if number else b"\n  ", each]
        parts += [b"\n ]" if lines else b"]"]
    parts += [b',\n "draft": ', line(draft and _draft_record(draft)), b"\n}\n"]
    return b"".join(parts)


def parse_document(content: bytes) -> dict[str, Any]:
    record = parse(content)
    if not isinstance(record, dict) or record.get("format") != FORMAT:
        raise RimlineError("not a rimline project")
    version = required(record, "version", int)
    if version != VERSION:
        raise RimlineError(
            f"its format is version {version}, and this rimline reads {VERSION}: update rimline"
        )
    return record


def label_line(label: Label) -> bytes:
    return line({"name": label.name, "colour": label.colour, "value": label.value})


def label_from(record: Any) -> Label:
    name, colour = required(record, "name", str), required(record, "colour", str)
    return Label(name, colour, required(record, "value", int))


def entry_line(entry: Entry) -> bytes:
    record: dict[str, Any] = {"id": entry.id, "label": entry.label, "slice": entry.slice}
    if entry.filled:
        record["filled"] = True
    if entry.group is not None:
        record["group"] = entry.group
    return line(record | _outline_record(entry.outline))


def entry_from(record: Any) -> Entry:
    return Entry(
        required(record, "id", int),
        required(record, "label", str),
        required(record, "slice", int),
        _outline_from(record),
        bool(optional(record, "filled", bool)),
        optional(record, "group", int),
    )


def mark_line(slice: int, mark: Mark) -> bytes:
    record = {"slice": slice, "inside": bool(mark.inside), "radius": float(mark.radius)}
    return line(record | {"points": _plain(mark.points)})


def mark_from(record: Any) -> tuple[int, Mark]:
    slice, inside = required(record, "slice", int), required(record, "inside", bool)
    radius = float(numbers(record.get("radius", 0), axes=0))
    return slice, Mark(_points_from(record, "points"), inside, radius)


def draft_from(record: Any) -> Draft:
    outline = optional(record, "outline", dict)
    return Draft(
        required(record, "slice", int),
        required(record, "label", str),
        required(record, "tool", str),
        optional(record, "variant", str),
        _points_from(record, "clicks"),
        None if outline is None else _outline_from(outline),
    )


def _draft_record(draft: Draft) -> dict[str, Any]:
    return {
        "slice": int(draft.slice),
        "label": draft.label,
        "tool": draft.tool,
        "variant": draft.variant,
        "clicks": _plain(draft.clicks),
        "outline": draft.outline and _outline_record(draft.outline),
    }


def _outline_record(outline: Outline) -> dict[str, Any]:
    record = {
        "closed": outline.closed,
        "anchors": outline.anchors,
        "kinds": outline.kinds,
        "points": outline.points.tolist(),
    }
    if outline.confidence is not None:
        # `>= 0` is false of NaN, which JSON cannot hold.
        record["confidence"] = [c if c >= 0 else 0 for c in outline.confidence.round(2).tolist()]
    return record


def _outline_from(record: Any) -> Outline:
    anchors = optional(record, "anchors", list) or []
    if any(type(anchor) is not int for anchor in anchors):
        raise RimlineError("'anchors' must be whole numbers")
    confidence = optional(record, "confidence", list)
    return Outline(
        points(required(record, "points", list)),
        closed=optional(record, "closed", bool) is not False,
        anchors=anchors,
        kinds=optional(record, "kinds", list),
        confidence=None if confidence is None else numbers(confidence).clip(0, 1),
    )


def _plain(positions: tuple[Point, ...]) -> list[Point]:
    return [(float(x), float(y)) for x, y in positions]


def _points_from(record: Any, key: str) -> tuple[Point, ...]:
    values = optional(record, key, list)
    return tuple(map(tuple, points(values).tolist())) if values else ()
