"""What all readers share: one-line errors, size limits and the user's choices."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from rimline.errors import ChoiceNeeded, RimlineError
from rimline.stack import Pixels, Slice

MOST_PIXELS = 256_000_000  # in one slice
MOST_SLICES = 100_000  # in one file; also the most time points and channels
TOO_LARGE = f"is over the limit of {MOST_PIXELS // 10**6} megapixels for one slice"

# fmt: off
_MILLIMETRES = {
    "m": 1e3, "meter": 1e3, "cm": 10.0, "mm": 1.0, "nm": 1e-6,
    "um": 1e-3, "micron": 1e-3, "microns": 1e-3,
    "\N{MICRO SIGN}m": 1e-3, "\N{GREEK SMALL LETTER MU}m": 1e-3,
    r"\u00b5m": 1e-3,  # ImageJ writes the escape itself
}
# fmt: on


class Unreadable(Exception):
    """Why a file cannot be used, worded to follow its name. `reading` adds the name."""


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong into one line that names the file."""
    try:
        yield
    except RimlineError:
        raise
    except Exception as error:  # a damaged file can make a decoder raise anything
        raise RimlineError(one_line(f"{path} {_cause(error)}")) from error


def _cause(error: Exception) -> str:
    if isinstance(error, Unreadable):
        return str(error)
    if isinstance(error, MemoryError):
        return "needs more memory than there is"
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror}"
    detail = " ".join(str(error).split())[:200] or type(error).__name__
    return f"is damaged or not supported: {detail}"


def one_line(text: str) -> str:
    """Text from a file or its name, without line breaks and terminal controls."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def lazily(path: Path, shape: tuple[int, int], load: Callable[[], Pixels]) -> Callable[[], Pixels]:
    """A slice's loader, whose errors name the file and whose result is what the header said."""

    def checked() -> Pixels:
        with reading(path):
            image = load()
            if image.dtype.kind not in "iuf":
                raise Unreadable(f"holds {image.dtype.name} values, which are not real numbers")
            if image.shape[:2] != shape or image.ndim > 3:
                raise Unreadable("is damaged or has changed: its pixels do not fit its header")
            return image[..., 0] if image.shape[2:] == (1,) else image

    return checked


def slice_shape(rows: int, columns: int) -> tuple[int, int]:
    rows, columns = int(rows), int(columns)
    if rows < 1 or columns < 1:
        raise Unreadable("holds no pixels")
    if rows * columns > MOST_PIXELS:
        raise Unreadable(f"{TOO_LARGE}: it is {columns} x {rows}")
    return rows, columns


def counted(count: int, things: str) -> int:
    if not 0 < count <= MOST_SLICES:
        raise Unreadable(f"claims {count} {things}; a file may hold 1 to {MOST_SLICES}")
    return int(count)


def slice_name(path: Path, index: int, count: int) -> str:
    return path.name if count == 1 else f"{path.name}:{index}"


def even_slices(
    path: Path,
    shape: tuple[int, int],
    count: int,
    load: Callable[[int], Pixels],
    steps: Sequence[float | None],
    **alike: Any,
) -> list[Slice]:
    """The slices of one file. `steps` are mm to the right, down, and to the next slice."""
    right, down, gap = steps
    return [
        Slice(
            slice_name(path, index, count),
            shape,
            lazily(path, shape, partial(load, index)),
            path,
            spacing=(right, down) if right and down else None,
            position=index * gap if gap else None,
            thickness=gap,
            **alike,
        )
        for index in range(count)
    ]


def millimetres(length: float | None, unit: str = "mm") -> float | None:
    """A positive length in a known unit, as millimetres. Anything else is unknown."""
    scale = _MILLIMETRES.get(unit.lower())
    return float(length * scale) if scale and length and 0 < length < math.inf else None


def choose(path: Path, option: str, chosen: int | None, descriptions: Sequence[str]) -> int:
    """The index that the user chose, or the only one that there is."""
    last = len(descriptions) - 1
    if chosen is None and last:
        raise ChoiceNeeded(
            one_line(str(path)), option, list(enumerate(map(one_line, descriptions)))
        )
    if not 0 <= (chosen or 0) <= last:
        there = f"they run from 0 to {last}" if last else "there is only one, 0"
        raise Unreadable(f"has no {option} {chosen}: {there}")
    return chosen or 0


def choose_time(path: Path, chosen: int | None, count: int) -> int:
    times = range(counted(count, "time points"))
    return choose(path, "time", chosen, [f"time point {time}" for time in times])


def option(name: str, chosen: int | None, count: int) -> dict[str, int]:
    """A choice for `Stack.options`. One that was not needed is no part of the image's identity."""
    return {name: int(chosen)} if chosen is not None and count > 1 else {}
