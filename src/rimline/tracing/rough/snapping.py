"""Move rough outlines to the true boundary nearby."""

from __future__ import annotations

from collections.abc import Iterable

from numpy.typing import ArrayLike

from rimline.appearance.view import View
from rimline.outline import Outline
from rimline.tracing.door import checked_image
from rimline.tracing.rough.step import outlines_from, rings_in, step


def snap(image: ArrayLike, outlines: Iterable[Outline]) -> list[Outline]:
    """The true boundary near an object's rough outlines, which combine by the even-odd rule."""
    pixels, given = checked_image(image), list(outlines)
    closed = [outline for outline in given if outline.closed]
    if not closed:
        return given
    view = View(pixels, closed[0].points.mean(axis=0))
    found = outlines_from(view, step(view, rings_in(view, closed)))
    return (found or closed) + [outline for outline in given if not outline.closed]
