"""The live wire: a path that follows the boundary from the last click to the cursor."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from rimline.appearance.strips import Image
from rimline.curves import Point, Points
from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.search import Box
from rimline.tracing.door import checked_image, checked_point, checked_points, chosen, pixel_of
from rimline.tracing.guide import Chances, Guide, Lead, Marks, unknown_sides
from rimline.tracing.learned.lead import LearnedGuide
from rimline.tracing.published.criteria import CriterionGuide
from rimline.tracing.stretches import Stretch, joined, stretches_of

GUIDES: dict[str, Callable[[Image], Guide]] = {
    "learned": LearnedGuide,
    "normalized": partial(CriterionGuide, normalise=True),
    "traditional": partial(CriterionGuide, normalise=False),
}
DEFAULT_CRITERION = "learned"


class Wire:
    """Trace a boundary click by click, in either direction.

    The wire learns what the two sides look like from the stretches already accepted, and from any
    marks. `criterion` chooses how paths are priced. The image is read only where the wire goes,
    and is not copied, so do not change it while tracing.

    >>> wire = Wire(np.zeros((20, 20)))
    >>> for corner in [(2, 2), (12, 2), (12, 12), (2, 12)]:
    ...     wire.click(corner, straight=True)
    >>> wire.close(straight=True).area
    100.0
    """

    def __init__(self, image: ArrayLike, *, criterion: str = DEFAULT_CRITERION) -> None:
        self._image = checked_image(image)
        self._guide = chosen("criterion", criterion, GUIDES)(self._image)
        self._marks = Marks()
        self._stretches: list[Stretch] = []  # the first click is a stretch of one point
        self._lead: Lead | None = None

    @classmethod
    def resume(
        cls, image: ArrayLike, outline: Outline, *, criterion: str = DEFAULT_CRITERION
    ) -> Wire:
        """Carry on an unfinished outline. Undo goes back through its stretches."""
        if outline.closed:
            raise RimlineError("only an open outline can be carried on")
        wire = cls(image, criterion=criterion)
        wire.click(outline.points[0])
        checked_point(wire._image, outline.points[-1])
        wire._stretches += stretches_of(outline)
        return wire

    @property
    def outline(self) -> Outline | None:
        """The open outline so far, or None before the first click."""
        return joined(self._stretches, closed=False) if self._stretches else None

    def click(self, point: ArrayLike, *, straight: bool = False) -> None:
        """Accept the wire up to a point. A click on the last anchor's pixel is ignored."""
        end = checked_point(self._image, point)
        if not self._stretches:
            self._accept(Stretch.by_hand(np.array([end]), "straight"))
        elif pixel_of(self._image, end) != pixel_of(self._image, self._anchor):
            self._accept(self._stretch_to(end, straight))

    def draw(self, points: ArrayLike) -> None:
        """Add a freehand stretch from the last anchor through these points."""
        stroke = checked_points(self._image, points)
        if not len(stroke):
            return
        if not self._stretches:
            self.click(stroke[0])
        stretch = Stretch.by_hand(np.vstack([self._anchor, stroke]), "freehand")
        if len(stretch.points) > 1:
            self._accept(stretch)

    def preview(self, point: ArrayLike) -> Points:
        """The `(n, 2)` points that a click here would add, from the last anchor on."""
        end = checked_point(self._image, point)
        return self._stretch_to(end, False).points if self._stretches else np.array([end])

    def undo(self) -> None:
        """Take back the last click or freehand stretch, if there is one. Marks stay."""
        del self._stretches[-1:]
        self._lead = None

    def close(self, *, straight: bool = False) -> Outline:
        """The outline with a last stretch back to the first click. The wire stays as it is."""
        self._need_a_stretch()
        last = self._stretch_to(self._stretches[0].points[0], straight)
        return joined([*self._stretches, last], closed=True)

    def finish(self) -> Outline:
        """The outline as an open line."""
        self._need_a_stretch()
        return joined(self._stretches, closed=False)

    def mark(self, points: ArrayLike, *, inside: bool) -> None:
        """Teach the wire that these `(n, 2)` positions are inside, or outside, the object."""
        self._marks = self._marks.adding(checked_points(self._image, points), inside=inside)
        self._lead = None

    def sides(self, box: Box) -> Chances:
        """The chance that each pixel of `(left, top, right, bottom)` is inside the object."""
        return self._current_lead().sides(box) if self._stretches else unknown_sides(box)

    @property
    def _anchor(self) -> Points:
        anchor: Points = self._stretches[-1].points[-1]
        return anchor

    def _accept(self, stretch: Stretch) -> None:
        self._stretches.append(stretch)
        self._lead = None

    def _need_a_stretch(self) -> None:
        if len(self._stretches) < 2:
            raise RimlineError("an outline needs two clicks or more")

    def _current_lead(self) -> Lead:
        if self._lead is None:
            self._lead = self._guide.lead(joined(self._stretches, closed=False), self._marks)
        return self._lead

    def _stretch_to(self, end: Point | Points, straight: bool) -> Stretch:
        if straight:
            return Stretch.by_hand(np.array([self._anchor, end]), "straight")
        return Stretch.traced(self._current_lead(), self._anchor, end)
