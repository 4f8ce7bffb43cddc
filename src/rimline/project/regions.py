"""From a project's outlines to what they mean: objects with their holes, and a label's pixels."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import shapely

from rimline.outline import Mask, Outline, mask_window
from rimline.polygons import Shape, even_odd, shape_of
from rimline.project.records import Entry

Window = tuple[slice, slice]


@dataclass(frozen=True)
class Region:
    """One object on one slice: an outline with its holes, a group, or an open line."""

    entries: tuple[Entry, ...]

    @property
    def id(self) -> int:
        return self.entries[0].id

    @property
    def label(self) -> str:
        return self.entries[0].label

    @property
    def slice(self) -> int:
        return self.entries[0].slice

    @property
    def outlines(self) -> list[Outline]:
        return [entry.outline for entry in self.entries]

    @property
    def closed(self) -> bool:
        return self.entries[0].outline.closed

    @cached_property
    def shape(self) -> Shape:
        return even_odd(self.outlines)

    def pixels(self, size: Sequence[int]) -> tuple[Window, Mask]:
        """Its bounding box in an image of `(rows, columns)`, and its mask within that box."""
        return _combined([mask_window(outline, size) for outline in self.outlines], np.logical_xor)


def regions_of(entries: Iterable[Entry]) -> list[Region]:
    """Sort entries into objects, by slice and then oldest first.

    An outline that lies mostly within a larger one of its label is that one's hole, and an
    outline within a hole is a new object. Outlines that only touch stay apart.
    """
    regions = []
    layers: dict[tuple[int, str], list[Entry]] = {}
    for entry in entries:
        if entry.outline.closed:
            layers.setdefault((entry.slice, entry.label), []).append(entry)
        else:
            regions.append(Region((entry,)))
    regions += [region for layer in layers.values() for region in _nested(layer)]
    return sorted(regions, key=lambda region: (region.slice, region.id))


def overlapping(entry: Entry, layer: list[Entry]) -> list[Region]:
    """The objects among `layer` that overlap the entry's own, with that one; or none."""
    shapes = np.array([shape_of(each.outline) for each in layer])
    meets = shapely.intersects(shape_of(entry.outline), shapes)
    near = regions_of(each for each, met in zip(layer, meets, strict=True) if met)
    own = [region for region in near if entry in region.entries]
    others = [b for a in own for b in near if b is not a and a.shape.intersection(b.shape).area]
    return own + others if others else []


def by_label(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """The closed outlines of each label."""
    labels: dict[str, list[Entry]] = {}
    for entry in entries:
        if entry.outline.closed:
            labels.setdefault(entry.label, []).append(entry)
    return labels


def label_pixels(entries: Iterable[Entry], size: Sequence[int]) -> tuple[Window, Mask]:
    """The box and the mask of one label on one slice: even-odd, except that groups may overlap."""
    loose, groups = _by_group(entries)
    united = [_combined([Region(g).pixels(size) for g in groups], np.logical_or)] if groups else []
    return _combined([*united, *(mask_window(each, size) for each in loose)], np.logical_xor)


def label_shape(entries: Iterable[Entry]) -> Shape:
    """What `label_pixels` covers, as polygons."""
    loose, groups = _by_group(entries)
    if not groups:
        return even_odd(loose)
    return shapely.union_all([Region(group).shape for group in groups]) ^ even_odd(loose)


def _by_group(entries: Iterable[Entry]) -> tuple[list[Outline], list[tuple[Entry, ...]]]:
    groups: dict[int | None, list[Entry]] = {}
    for entry in entries:
        groups.setdefault(entry.group, []).append(entry)
    return [entry.outline for entry in groups.pop(None, [])], list(map(tuple, groups.values()))


def _combined(parts: list[tuple[Window, Mask]], operation: np.ufunc) -> tuple[Window, Mask]:
    if len(parts) == 1:
        return parts[0]
    boxes = [(rows.start, cols.start, rows.stop, cols.stop) for (rows, cols), _ in parts]
    corners = np.array(boxes or [(0, 0, 0, 0)])
    (top, left), (bottom, right) = corners[:, :2].min(axis=0), corners[:, 2:].max(axis=0)
    mask = np.zeros((bottom - top, right - left), bool)
    for (y0, x0, y1, x1), (_, part) in zip(boxes, parts, strict=True):
        view = mask[y0 - top : y1 - top, x0 - left : x1 - left]
        operation(view, part, out=view)
    return (slice(top, bottom), slice(left, right)), mask


def _nested(layer: list[Entry]) -> list[Region]:
    shapes = np.array([shape_of(entry.outline) for entry in layer])
    areas = shapely.area(shapes)
    order = np.argsort(-areas, kind="stable")
    layer, shapes, areas = [layer[i] for i in order], shapes[order], areas[order]
    parents = _parents(shapes, areas)
    members: dict[tuple[str, int], list[Entry]] = {}
    owners: list[tuple[str, int]] = []
    for index, entry in enumerate(layer):
        parent, owner = parents.get(index), ("outline", index)
        if entry.group is not None:
            owner = ("group", entry.group)
        elif parent is not None and (owners[parent][0] == "group" or owners[parent][1] == parent):
            owner = owners[parent]
        owners.append(owner)
        members.setdefault(owner, []).append(entry)
    return [Region(tuple(entries)) for entries in members.values()]


def _parents(shapes: Shape, areas: np.ndarray) -> dict[int, int]:
    """For shapes that fall in size, the last earlier one that holds most of each."""
    inner, outer = shapely.STRtree(shapes).query(shapes)
    # The boxes' overlap rules out most neighbours, and `covers` settles most holes, cheaply.
    a, b = shapely.bounds(shapes)[[inner, outer]]
    overlap = (np.minimum(a[:, 2:], b[:, 2:]) - np.maximum(a[:, :2], b[:, :2])).prod(axis=1)
    likely = (outer < inner) & (overlap > areas[inner] / 2)
    inner, outer = inner[likely], outer[likely]
    shapely.prepare(shapes[outer])
    within = shapely.covers(shapes[outer], shapes[inner])
    unsure = ~within & shapely.intersects(shapes[outer], shapes[inner])
    shared = shapely.area(shapely.intersection(shapes[outer[unsure]], shapes[inner[unsure]]))
    within[unsure] = shared > areas[inner[unsure]] / 2
    return dict(sorted(zip(inner[within].tolist(), outer[within].tolist(), strict=True)))
