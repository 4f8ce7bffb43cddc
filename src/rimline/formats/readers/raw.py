"""An array that lies in a file as plain or compressed bytes, read only as far as is needed."""

from __future__ import annotations

import math
import weakref
from collections.abc import Callable
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.array_utils import byte_bounds

from rimline.formats.readers.checks import Unreadable
from rimline.stack import Pixels

View = Callable[[Pixels], Pixels]  # picks a part of an array without copying it
Fetch = Callable[[View], Pixels]  # gives the values of that part of a file's array

CUT_SHORT = "is cut short: it holds fewer pixels than its header says"
_CHUNK = 1 << 20


def plain(path: Path, offset: int, dtype: np.dtype[Any], shape: tuple[int, ...]) -> Fetch:
    """For an array whose last axis changes fastest."""
    if path.stat().st_size < offset + math.prod(shape) * dtype.itemsize:
        raise Unreadable(CUT_SHORT)
    # Mapped anew each time: a lasting map locks the file on Windows, and crashes if it shrinks.
    return lambda view: np.array(view(np.memmap(path, dtype, "r", offset, shape)), order="C")


class Compressed:
    """The same, within a stream. What has been unpacked is kept, so paging back costs nothing."""

    def __init__(
        self,
        open_stream: Callable[[], BufferedIOBase],
        offset: int,
        dtype: np.dtype[Any],
        shape: tuple[int, ...],
    ) -> None:
        self._open_stream, self._offset = open_stream, offset
        self._array = np.empty(shape, dtype)  # takes memory only where it is filled
        self._bytes = self._array.reshape(-1).view(np.uint8).data
        self._stream: BufferedIOBase | None = None
        self._filled = 0

    def __call__(self, view: View) -> Pixels:
        part = view(self._array)
        try:
            self._fill(byte_bounds(part)[1] - byte_bounds(self._array)[0])
        except BaseException:
            self._stream, self._filled = None, 0  # nothing from a failed stream is trusted
            raise
        return np.array(part, order="C")

    def _fill(self, end: int) -> None:
        if end <= self._filled:
            return
        if self._stream is None:
            self._stream = self._open_stream()
            weakref.finalize(self, self._stream.close)
            self._stream.seek(self._offset)
        while self._filled < end:
            count = self._stream.readinto(
                self._bytes[self._filled : min(end, self._filled + _CHUNK)]
            )
            if not count:
                raise Unreadable(CUT_SHORT)
            self._filled += count
        if end == self._array.nbytes:
            self._stream.read(1)  # reaching the end verifies the checksum
            self._stream.close()
