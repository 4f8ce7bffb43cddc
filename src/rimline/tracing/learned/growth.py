"""The default grower: a whole outline from two clicks, which each later click corrects."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.spatial import KDTree

from rimline.appearance.scale import natural_view
from rimline.appearance.strips import Image
from rimline.appearance.view import View
from rimline.curves import Point, Points
from rimline.outline import Outline
from rimline.search import Box
from rimline.tracing.guide import Chances, Marks, unknown_sides
from rimline.tracing.learned.evening import evened_ring
from rimline.tracing.learned.evidence import inside_chances
from rimline.tracing.learned.first_loop import first_loop
from rimline.tracing.learned.mending import mended
from rimline.tracing.learned.ring import Ring
from rimline.tracing.learned.touring import toured

_FAR = 10  # view px
_SLIVER = 2  # view px: an outline's area over its length, below which it encloses nothing


@dataclass(frozen=True, eq=False)
class LearnedGrowth:
    image: Image
    first: Points | None = None
    view: View | None = None
    outline: Outline | None = None
    marks: Marks = field(default_factory=Marks)

    def clicked(self, point: Point, marks: Marks) -> LearnedGrowth:
        click = np.array(point)
        if self.first is None or self.view is None:
            return replace(self, first=click, view=natural_view(self.image, click))
        if self.outline is None:
            outline = first_loop(self.view, np.array([self.first, click]), marks)
        elif (self.outline.clicks == click).all(axis=1).any():
            outline = self.outline
        else:
            outline = _corrected(self.view, self.outline, click, marks)
        return replace(self, outline=outline, marks=marks)

    def closed(self) -> Outline:
        assert self.outline is not None
        return self.outline

    def sides(self, box: Box) -> Chances:
        if self.outline is None or self.view is None:
            return unknown_sides(box)
        ring = Ring.of(self.view, self.outline, self.outline.points[0], self.marks)
        return inside_chances(ring.evidence.clues, box)


def _corrected(view: View, old: Outline, click: Points, marks: Marks) -> Outline:
    ring = Ring.of(view, old, click, marks)
    view, outline = ring.evidence.clues.view, toured(ring, click)
    # While the clicks all lie along one side, the cheapest tour goes there and straight back.
    if outline.area < min(_SLIVER * view.scale * outline.length, old.area / 4):
        return mended(ring, click)
    if KDTree(old.points).query(outline.points[::4])[0].max() > _FAR * view.scale:
        # The sides were learnt from an outline that was far out, and the new one knows better.
        outline = toured(ring.taught_by(outline, click, marks), click)
    return evened_ring(outline, view)
