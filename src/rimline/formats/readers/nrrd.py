"""NRRD, with its data attached (.nrrd) or in a file beside it (.nhdr)."""

from __future__ import annotations

import gzip
import io
from functools import cache, partial
from pathlib import Path
from typing import Any

import nrrd
import numpy as np

from rimline.formats.readers import checks, raw, volume
from rimline.stack import Pixels, SourceGrid, Stack

Header = dict[str, Any]

_SPACE_KINDS = ("domain", "space", "???", "none")
_TIME_KINDS = (*_SPACE_KINDS, "time", "list")
_SIGNS_TO_LPS = {
    "right-anterior-superior": (-1, -1, 1),
    "ras": (-1, -1, 1),
    "left-anterior-superior": (1, -1, 1),
    "las": (1, -1, 1),
}


def read(path: Path, series: int | None, time: int | None) -> Stack:
    checks.choose(path, "series", series, [path.name])
    with path.open("rb") as file:
        header: Header = nrrd.read_header(file)
        offset = file.tell()
    sizes = [int(size) for size in header["sizes"]]
    kinds = [kind.lower() for kind in header.get("kinds", ["domain"] * len(sizes))]
    space, times, channels = _roles(header, kinds)
    grid, steps = _geometry(header, space, [*(sizes[axis] for axis in space), 1][:3])
    checks.slice_shape(*(grid.shape[axis] for axis in grid.axes[1:]))
    moments = sizes[times[0]] if times else 1
    moment = checks.choose_time(path, time, moments)

    data = path
    if name := header.get("data file", header.get("datafile")):
        data, offset = path.parent / name, 0
        if not data.is_file():
            raise checks.Unreadable(f"needs its data in one file, and {name} is not there")
    dtype = _dtype(header)
    alpha = any(kinds[axis] == "rgba-color" for axis in channels)
    colour = any(
        kinds[axis].startswith("rgb") or (sizes[axis] == 3 and dtype == np.uint8)
        for axis in channels
    )

    def voxels(array: Pixels) -> Pixels:
        array = array.T.transpose(*times, *space, *channels)
        array = array[moment] if times else array
        array = array if len(space) == 3 else array[:, :, None]
        return array[..., :3] if alpha else array

    fetch = _fetcher(path, header, data, offset, dtype, tuple(sizes[::-1]))
    slices = volume.slices_of(path, grid, fetch, voxels, steps=steps, colour=colour)
    options = checks.option("time", time, moments)
    return Stack(slices, "nrrd", path, options, grid=grid, sidecars=(data,))


def _directions(header: Header) -> Pixels | None:
    """One row for each axis, NaN for an axis that is not in space."""
    rows = header.get("space directions")
    return None if rows is None else np.asarray(rows, float)


def _roles(header: Header, kinds: list[str]) -> tuple[list[int], list[int], list[int]]:
    """Which axes run through space, through time and through channels."""
    directions = _directions(header)
    axes = range(len(header["sizes"]))
    if directions is None:
        space = [axis for axis in axes if kinds[axis] in _SPACE_KINDS][:3]
    else:
        space = [axis for axis in axes if not np.isnan(directions[axis]).all()][:3]
    times = [axis for axis in axes if axis not in space and kinds[axis] in _TIME_KINDS]
    channels = [axis for axis in axes if axis not in space + times]
    if len(space) < 2 or len(times) > 1 or len(channels) > 1:
        raise checks.Unreadable(f"has axes that make no image: {', '.join(kinds)}")
    return space, times, channels


def _geometry(
    header: Header, space: list[int], shape: list[int]
) -> tuple[SourceGrid, list[float | None]]:
    directions = _directions(header)
    if directions is None:
        blank = [None] * len(header["sizes"])
        spacings, units = header.get("spacings", blank), header.get("units", blank)
        steps = [checks.millimetres(spacings[axis], units[axis] or "") for axis in space]
        return volume.grid_of(shape, None), [*steps, None][:3]

    unit = header.get("space units", [""])[0]
    scale = checks.millimetres(1, unit or "mm")
    dimensions = min(3, directions.shape[1])
    affine = np.diag([0.0, 0.0, 0.0, 1.0])
    affine[:dimensions, : len(space)] = directions[space, :dimensions].T
    affine[:dimensions, 3] = np.nan_to_num(header.get("space origin", [0] * 3)[:dimensions])
    signs = _SIGNS_TO_LPS.get(header.get("space", "").lower().removesuffix("-time"), (1, 1, 1))
    affine[:3] *= np.array(signs)[:, None] * (scale or 0)
    lengths = np.linalg.norm(affine[:3, :3], axis=0)
    if not unit and "space" not in header and (lengths[: len(space)] == 1).all():
        return volume.grid_of(shape, None), [None] * 3  # what a writer that knew nothing leaves
    return volume.grid_of(shape, affine), [checks.millimetres(length) for length in lengths]


def _dtype(header: Header) -> np.dtype[Any]:
    """pynrrd tells the type only by reading data, so it is given one value to read."""
    single: Header = {key: header[key] for key in ("type", "endian") if key in header}
    single |= {"dimension": 1, "sizes": np.array([1]), "encoding": "raw"}
    if "endian" not in header and header["encoding"].lower() in ("ascii", "text", "txt"):
        single["endian"] = "little"
    value: Pixels = nrrd.read_data(single, io.BytesIO(bytes(8)))
    return value.dtype


def _fetcher(
    path: Path,
    header: Header,
    data: Path,
    offset: int,
    dtype: np.dtype[Any],
    shape: tuple[int, ...],
) -> raw.Fetch:
    skips = any(header.get(key) for key in ("line skip", "lineskip", "byte skip", "byteskip"))
    if header["encoding"] == "raw" and not skips:
        return raw.plain(data, offset, dtype, shape)
    if header["encoding"] in ("gzip", "gz") and not skips:
        return raw.Compressed(partial(_GzipWithin, data, offset), 0, dtype, shape)
    whole = cache(lambda: nrrd.read(str(path), index_order="C")[0])
    return lambda view: view(whole())


class _GzipWithin(gzip.GzipFile):
    """The gzip stream that starts part-way through a file."""

    def __init__(self, path: Path, offset: int) -> None:
        self._file = path.open("rb")
        self._file.seek(offset)
        super().__init__(fileobj=self._file)

    def close(self) -> None:
        super().close()
        self._file.close()
