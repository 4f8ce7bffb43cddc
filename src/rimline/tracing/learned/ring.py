"""The evidence round a closed outline that is about to take one more click."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial import KDTree

from rimline.appearance.scale import spanning
from rimline.appearance.scorer import Clues
from rimline.appearance.view import View
from rimline.curves import Points, Values, distances_along, left_normals, resample, signed_area
from rimline.outline import Outline
from rimline.tracing.guide import Marks
from rimline.tracing.learned.evidence import Evidence
from rimline.tracing.learned.learning import clues_round
from rimline.tracing.stretches import Stretch, confidence_of, joined, stretches_of

_ROOM = 640  # view px that an outline may span before it is seen at a coarser scale
_MARGIN = 64  # view px round it that a new stretch may use
_VOUCHED = 15  # view px over which a click's word for the outline fades


@dataclass(frozen=True)
class Ring:
    """An outline's stretches, turned to have the inside on their left."""

    stretches: list[Stretch]
    paths: list[Points]  # the same, in view pixels and 1 px apart
    evidence: Evidence
    is_turned: bool

    @classmethod
    def of(cls, view: View, outline: Outline, click: Points, marks: Marks) -> Ring:
        extent = np.ptp(np.vstack([outline.points, click]), axis=0).max()
        view = spanning(view, extent, extent, _ROOM)
        stretches, paths = _anticlockwise(view, outline)
        clues = _learnt(view, outline, click, marks)
        # Local memory would vouch for each wrong part with samples from that very part.
        evidence = _covering(replace(clues, sides=clues.sides.unplaced()), paths)
        return cls(stretches, paths, evidence, signed_area(outline.points) > 0)

    @cached_property
    def trees(self) -> list[KDTree]:
        """For finding the nearest point of each path."""
        return [KDTree(path) for path in self.paths]

    def taught_by(self, draft: Outline, click: Points, marks: Marks) -> Ring:
        """The same stretches, with evidence learnt from a better outline."""
        view = self.evidence.clues.view
        paths = [*self.paths, view.from_image(draft.points)]
        return replace(self, evidence=_covering(_learnt(view, draft, click, marks), paths))

    def outline(self, stretches: list[Stretch]) -> Outline:
        """New stretches as an outline that runs the way the old one did."""
        return joined(_turned(stretches) if self.is_turned else stretches, closed=True)


def _turned(stretches: list[Stretch]) -> list[Stretch]:
    return [stretch.reversed() for stretch in reversed(stretches)]


def _anticlockwise(view: View, outline: Outline) -> tuple[list[Stretch], list[Points]]:
    stretches = stretches_of(outline)
    stretches = _turned(stretches) if signed_area(outline.points) > 0 else stretches
    return stretches, [resample(view.from_image(stretch.points)) for stretch in stretches]


def _covering(clues: Clues, paths: list[Points]) -> Evidence:
    return Evidence.round(clues, np.vstack([clues.clicks, *paths]), _MARGIN)


def _learnt(view: View, teacher: Outline, click: Points, marks: Marks) -> Clues:
    stretches, paths = _anticlockwise(view, teacher)
    points, clicks = np.vstack(paths), view.from_image(np.vstack([teacher.clicks, click]))
    trust = np.hstack([_trust(s, len(path)) for s, path in zip(stretches, paths, strict=True)])
    gaps = np.hypot(*(points - clicks[-1]).T)
    trust *= np.minimum(1, 0.1 + (gaps / (2 * gaps.min() + 1)) ** 4)  # what the click corrects
    trust *= 0.02 + _is_between_sides(points)
    return clues_round(view, points, trust, clicks, marks)


def _is_between_sides(ring: Points) -> NDArray[np.bool_]:
    """Where a ring doubles back on itself or runs the wrong way, its left is not the inside."""
    if len(ring) < 4:
        return np.ones(len(ring), bool)
    region, across = shapely.Polygon(ring), 2.5 * left_normals(ring, closed=True)
    shapely.prepare(region)
    left, right = (shapely.contains_xy(region, *(ring + way * across).T) for way in (1, -1))
    return np.asarray(left & ~right)


def _trust(stretch: Stretch, count: int) -> Values:
    """How far each of `count` evenly spaced points is worth learning from."""
    along = distances_along(stretch.points)
    sure = np.interp(np.linspace(0, along[-1], count), along, confidence_of(stretch))
    from_click = np.minimum(np.arange(count), np.arange(count)[::-1])
    return np.asarray(0.01 + 0.8 * sure**2 + 2 * np.exp(-from_click / _VOUCHED))
