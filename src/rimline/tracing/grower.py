"""The grower: a whole outline from two clicks, then corrections."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from numpy.typing import ArrayLike

from rimline.appearance.strips import Image
from rimline.curves import Point
from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.search import Box
from rimline.tracing.door import checked_image, checked_point, checked_points, chosen, pixel_of
from rimline.tracing.guide import Chances, Growth, Marks
from rimline.tracing.learned.growth import LearnedGrowth
from rimline.tracing.published.growth import PublishedGrowth

GROWTHS: dict[str, Callable[[Image], Growth]] = {
    "learned": LearnedGrowth,
    "semi-supervised": partial(PublishedGrowth, self_teaching=True),
    "supervised": partial(PublishedGrowth, self_teaching=False),
}
DEFAULT_METHOD = "learned"


class Grower:
    """Click twice on the boundary, close together. Any later click is a correction.

    The same clicks and marks always give the same outline. The image is read only where the
    outline goes, and is not copied, so do not change it while tracing.
    """

    def __init__(self, image: ArrayLike, *, method: str = DEFAULT_METHOD) -> None:
        self._image = checked_image(image)
        self._marks = Marks()
        self._clicks: list[Point] = []
        self._states = [chosen("method", method, GROWTHS)(self._image)]  # one more than clicks

    @property
    def clicks(self) -> list[Point]:
        """The clicks so far, in order."""
        return list(self._clicks)

    @property
    def outline(self) -> Outline | None:
        """None before the second click. The published methods may leave it open."""
        return self._states[-1].outline

    def click(self, point: ArrayLike) -> None:
        """Start or correct the outline. A click on the last click's pixel is ignored."""
        click = checked_point(self._image, point)
        if self._clicks and pixel_of(self._image, click) == pixel_of(self._image, self._clicks[-1]):
            return
        self._states.append(self._states[-1].clicked(click, self._marks))
        self._clicks.append(click)

    def undo(self) -> None:
        """Take back the last click, if there is one. Marks stay."""
        if self._clicks:
            del self._clicks[-1], self._states[-1]

    def close(self) -> Outline:
        """The outline, closed. The grower stays as it is."""
        if self.outline is None:
            raise RimlineError("an outline needs two clicks or more")
        return self._states[-1].closed()

    def mark(self, points: ArrayLike, *, inside: bool) -> None:
        """Say that these `(n, 2)` positions are inside, or outside, and grow the outline again."""
        marks = self._marks.adding(checked_points(self._image, points), inside=inside)
        states = self._states[:1]
        for click in self._clicks:
            states.append(states[-1].clicked(click, marks))
        self._marks, self._states = marks, states

    def sides(self, box: Box) -> Chances:
        """The chance that each pixel of `(left, top, right, bottom)` is inside the object."""
        return self._states[-1].sides(box)
