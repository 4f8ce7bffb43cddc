"""Where a traced outline is unsure, and so where a click would help most."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rimline.curves import Point, Points
from rimline.outline import Outline

DOUBTFUL = 0.3  # confidence below which a stretch is worth a look
_SHORTEST = 6  # points; a shorter dip is a corner, not a doubt
_VOUCHED = 6  # points either side of an anchor that its click vouches for


def doubts(outline: Outline) -> list[Points]:
    """The doubtful stretches of an outline, the worst first. None if it has no confidence.

    >>> line = Outline([(x, 0) for x in range(30)], closed=False, confidence=[1] * 20 + [0] * 10)
    >>> [len(stretch) for stretch in doubts(line)], next_click(line)
    ([10], (24.0, 0.0))
    """
    return [outline.points[run] for run, _ in _doubtful_runs(outline)]


def next_click(outline: Outline) -> Point | None:
    """The middle of the worst doubt: the place to check first. None if nothing is doubtful."""
    for run, lack in _doubtful_runs(outline):
        x, y = outline.points[run[np.searchsorted(lack.cumsum(), lack.sum() / 2 - 1e-9)]].tolist()
        return x, y
    return None


def _doubtful_runs(outline: Outline) -> list[tuple[NDArray[np.intp], NDArray[np.float64]]]:
    """Each run's indices, and how far each of its points falls short."""
    if outline.confidence is None:
        return []
    count = len(outline.points)
    lack = DOUBTFUL - outline.confidence
    vouched = np.array(outline.anchors, int)[:, None] + np.arange(-_VOUCHED, _VOUCHED + 1)
    np.put(lack, vouched, 0, mode="wrap" if outline.closed else "clip")
    order = np.roll(np.arange(count), -int(lack.argmin()) * outline.closed)
    runs = np.split(order, np.flatnonzero(np.diff(lack[order] > 0)) + 1)
    found = [(run, lack[run]) for run in runs if len(run) >= _SHORTEST and lack[run[0]] > 0]
    return sorted(found, key=lambda item: -item[1].sum())
