"""Whole volumes, or runs of video frames, from a few outlined slices."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from numbers import Integral

import numpy as np

from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.tracing.rough.keys import Slices, Volume
from rimline.tracing.rough.snapping import checked_outlines
from rimline.tracing.rough.spans import LONGEST_BLEND, fill_span
from rimline.tracing.rough.step import enclosed

BySlice = dict[int, list[Outline]]
Span = tuple[int, int]  # the slices strictly between these two


def propagate(
    volume: Volume,
    keys: Mapping[int, Iterable[Outline]],
    *,
    beyond: bool = False,
    progress: Callable[[float], object] | None = None,
) -> BySlice:
    """Fill the slices between outlined ones. The result holds the `keys` too, unchanged.

    `volume` is a stack, or an array or list whose items are the slices. A key with no outlines
    says that the object is not on that slice. With `beyond`, or if there is only one key, the
    object is also followed past the outermost keys until it ends.

    `progress` is called with the share done, from 0 to 1. To cancel, raise an exception in it.

    >>> import numpy as np, rimline
    >>> z, y, x = np.mgrid[:5, :64, :64]
    >>> cone = np.hypot(x - 32, y - 32) < 12 + 2 * z
    >>> found = propagate(cone, {k: rimline.outlines_of(cone[k]) for k in (0, 4)})
    >>> list(found), round(found[2][0].area, -2)
    ([0, 1, 2, 3, 4], 800.0)
    """
    given = _checked_keys(volume, keys)
    ends = [-1, len(volume)] if beyond or len(given) == 1 else []
    propagation = Propagation(volume, given, list(pairwise(sorted([*given, *ends]))))
    for share in propagation:
        if progress:
            progress(share)
    return dict(sorted((propagation.found | given).items()))


def least_certain(outlines: Mapping[int, Iterable[Outline]]) -> int | None:
    """The slice with the most doubtful boundary, by its outlines' confidence, if any have one."""
    doubts = {
        index: sum(o.length * np.mean(1 - o.confidence) for o in each if o.confidence is not None)
        for index, each in outlines.items()
    }
    return max((index for index in doubts if doubts[index]), key=doubts.__getitem__, default=None)


class Propagation:
    """Iterating does the work, about a slice at a time, and gives the share that is done."""

    def __init__(self, volume: Volume, keys: BySlice, spans: Sequence[Span]) -> None:
        self._slices, self._keys, self._spans = Slices(volume), keys, spans
        self.found: BySlice = {}

    def __iter__(self) -> Iterator[float]:
        total, done = sum(stop - start for start, stop in self._spans), 0
        for start, stop in self._spans:
            ends = [self._closed(index) for index in (start, stop)]
            most = (stop - start) + min(stop - start, LONGEST_BLEND) * all(ends)
            for count, made in enumerate(fill_span(self._slices, start, ends[0], stop, ends[1]), 1):
                if made and made[1]:
                    self.found[made[0]] = made[1]
                yield (done + (stop - start) * count / most) / total
            done += stop - start
        yield 1.0

    def _closed(self, index: int) -> list[Outline]:
        closed = [outline for outline in self._keys.get(index, []) if outline.closed]
        if self._keys.get(index) and not enclosed(self._slices.image(index), closed).area:
            raise RimlineError(f"the outlines of slice {index} enclose nothing of the image")
        return closed


def _checked_keys(volume: Volume, keys: Mapping[int, Iterable[Outline]]) -> BySlice:
    if isinstance(volume, np.ndarray) and volume.ndim not in (3, 4):
        raise RimlineError(f"a volume is (slices, rows, columns[, channels]), not {volume.shape}")
    if not isinstance(keys, Mapping):
        raise RimlineError("key slices are given as {slice: [outlines]}")
    for index in keys:
        if not isinstance(index, Integral) or index not in range(len(volume)):
            raise RimlineError(f"there is no slice {index}: they run 0 to {len(volume) - 1}")
    given = {int(index): checked_outlines(outlines) for index, outlines in keys.items()}
    if not any(given.values()):
        raise RimlineError("outline at least one slice first")
    return given
