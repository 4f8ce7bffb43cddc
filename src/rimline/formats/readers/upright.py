"""The eight orientations that EXIF and TIFF share."""

from __future__ import annotations

from rimline.stack import Pixels

_TRANSPOSED = (5, 6, 7, 8)
_ROWS_REVERSED = (3, 4, 7, 8)  # after the transposition
_COLUMNS_REVERSED = (2, 3, 6, 7)


def upright_shape(shape: tuple[int, int], orientation: object) -> tuple[int, int]:
    return shape[::-1] if orientation in _TRANSPOSED else shape


def upright(pixels: Pixels, orientation: object) -> Pixels:
    if orientation in _TRANSPOSED:
        pixels = pixels.swapaxes(0, 1)
    if orientation in _ROWS_REVERSED:
        pixels = pixels[::-1]
    return pixels[:, ::-1] if orientation in _COLUMNS_REVERSED else pixels
