"""Move rough outlines to the true boundary nearby."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from numpy.typing import ArrayLike

from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.tracing.door import checked_image
from rimline.tracing.rough.step import learn_sides, on_image, rings_in, step, views_of


def snap(image: ArrayLike, outlines: Iterable[Outline]) -> list[Outline]:
    """The true boundary near an object's rough outlines, which combine by the even-odd rule.

    A boundary moves by up to 20 px, or more on a blurry image. Pieces may join or part, but none
    is lost. Open outlines come back as they are, at the end.

    >>> import numpy as np, rimline
    >>> y, x = np.mgrid[:80, :80]
    >>> disc = np.hypot(x - 40, y - 40) < 20
    >>> (found,) = snap(disc, rimline.outlines_of(np.hypot(x - 43, y - 40) < 22))
    >>> found.points.mean(axis=0).round().tolist()
    [40.0, 40.0]
    """
    pixels, given = checked_image(image), checked_outlines(outlines)
    closed = [outline for outline in given if outline.closed]
    if not closed:
        return given
    for view in views_of(pixels, closed):
        rough = rings_in(view, closed)
        # Sides learnt beside a rough outline are muddled, so learn them again from the result.
        rings = step(view, rough, partial(learn_sides, view, rough))
        rings = step(view, rough, partial(learn_sides, view, rings or rough))
        closed = [Outline(on_image(view, ring)) for ring in rings] or closed
    return closed + [outline for outline in given if not outline.closed]


def checked_outlines(outlines: Iterable[Outline]) -> list[Outline]:
    given = list(outlines) if isinstance(outlines, Iterable) else [None]
    checked = [each for each in given if isinstance(each, Outline)]
    if len(checked) < len(given):
        raise RimlineError("outlines are given as a list of rimline.Outline")
    return checked
