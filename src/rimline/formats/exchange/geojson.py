"""GeoJSON as QuPath uses it: pixel coordinates with y down, a class and a plane for each object."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from rimline.curves import looped
from rimline.errors import RimlineError
from rimline.formats.exchange.job import CORNER_SHIFT, Found, Job, Source, hex_colour
from rimline.jsonfile import optional, parse, points, required, write_json
from rimline.outline import Outline
from rimline.polygons import loops_of, rings_by_polygon
from rimline.project.regions import Region


def write(job: Job, path: Path) -> None:
    features = []
    for region in job.regions():
        geometry = _geometry(region)
        if len(job.stack) > 1 and job.stack.format != "folder":
            geometry["plane"] = {"c": -1, "z": region.slice, "t": 0}
        kind = {"name": region.label, "color": job.project.label(region.label).rgb}
        properties = {"objectType": "annotation", "classification": kind}
        features.append({"type": "Feature", "geometry": geometry, "properties": properties})
    write_json(path, {"type": "FeatureCollection", "features": features})


def _geometry(region: Region) -> dict[str, Any]:
    if not region.closed:
        line = region.outlines[0].points + CORNER_SHIFT
        return {"type": "LineString", "coordinates": line.tolist()}
    polygons = [
        [(looped(ring) + CORNER_SHIFT).tolist() for ring in rings]
        for rings in rings_by_polygon(region.shape)
    ]
    if len(polygons) == 1:
        return {"type": "Polygon", "coordinates": polygons[0]}
    return {"type": "MultiPolygon", "coordinates": polygons}


def read(source: Source) -> Iterator[Found]:
    for feature in _features(parse(source.path.read_bytes())):
        geometry = optional(feature, "geometry", dict)
        if geometry is None:
            continue
        plane = optional(geometry, "plane", dict) or {}
        # QuPath leaves out the plane for the first slice. A time series has its slices along t.
        stated = optional(plane, "z", int) or optional(plane, "t", int) or 0
        named = source.names.find(source.path.name) is not None or source.stack.format == "folder"
        index = source.place(None if named and not plane else stated)
        name, colour = _class(optional(feature, "properties", dict) or {})
        for outlines in _objects(geometry, source):
            yield Found(index, outlines, name, colour)


def _features(record: Any) -> list[Any]:
    """QuPath saves a collection, a bare list or a single feature; other tools a bare geometry."""
    if isinstance(record, list):
        return [feature for each in record for feature in _features(each)]
    kind = required(record, "type", str)
    if kind == "FeatureCollection":
        return _features(required(record, "features", list))
    return [record if kind == "Feature" else {"geometry": record}]


def _class(properties: dict[str, Any]) -> tuple[str | None, str | None]:
    kind = properties.get("classification")
    if not isinstance(kind, dict):
        names = (kind, properties.get("label"), properties.get("name"))
        return next((name for name in names if isinstance(name, str)), None), None
    derived = ": ".join(map(str, optional(kind, "names", list) or []))
    packed = optional(kind, "colorRGB", int)  # before QuPath 0.4
    rgb = kind.get("color") if packed is None else list((packed & 0xFFFFFF).to_bytes(3))
    return optional(kind, "name", str) or derived, hex_colour(rgb)


def _objects(geometry: Any, source: Source) -> Iterator[list[Outline]]:
    kind = required(geometry, "type", str)
    if kind == "GeometryCollection":
        for part in required(geometry, "geometries", list):
            yield from _objects(part, source)
        return
    if kind.removeprefix("Multi") not in ("Point", "LineString", "Polygon"):
        raise RimlineError(f"{kind!r:.30} is not one of GeoJSON's types")
    coordinates = required(geometry, "coordinates", list)
    parts = coordinates if kind.startswith("Multi") else [coordinates]
    if kind in ("Polygon", "MultiPolygon"):
        rings = (points(ring) - CORNER_SHIFT for polygon in parts for ring in polygon)
        yield [outline for ring in rings for outline in loops_of(ring)]
    elif kind in ("LineString", "MultiLineString"):
        yield from ([Outline(points(part) - CORNER_SHIFT, closed=False)] for part in parts)
    else:
        source.notes["points were left out"] += 1
