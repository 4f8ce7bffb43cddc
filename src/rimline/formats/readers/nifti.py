"""NIfTI 1 and 2, as one file or as a .hdr and .img pair."""

from __future__ import annotations

import gzip
import math
from functools import partial
from pathlib import Path
from typing import Any

import nibabel
import numpy as np

from rimline.formats.readers import checks, raw, volume
from rimline.stack import SWAP_LPS_RAS, Pixels, SourceGrid, Stack

_UNITS = {1: 1e3, 2: 1.0, 3: 1e-3}  # mm in a metre, a millimetre and a micron, by NIfTI's codes


def read(path: Path, series: int | None, time: int | None) -> Stack:
    checks.choose(path, "series", series, [path.name])
    image: Any = nibabel.load(path)
    if not isinstance(image, nibabel.AnalyzeImage):
        raise checks.Unreadable("holds no grid of voxels")
    proxy: Any = image.dataobj
    # The axes are i, j, k, time, and then the components of a vector.
    *shape, times = (*map(int, proxy.shape), 1, 1, 1)[:4]
    channels = checks.counted(math.prod(map(int, proxy.shape[4:])), "channels")
    grid, steps = _geometry(image, shape)
    checks.slice_shape(*(grid.shape[axis] for axis in grid.axes[1:]))
    moment = checks.choose_time(path, time, times)

    colour = proxy.dtype.names is not None  # RGB or RGBA bytes
    dtype, samples = (np.dtype("u1"), proxy.dtype.itemsize) if colour else (proxy.dtype, 1)
    offset, stored = proxy.offset, (channels, times, *shape[::-1], samples)
    if channels == 1:  # one time point lies in one piece, and the others need no memory
        offset += moment * math.prod(shape) * proxy.dtype.itemsize
        stored, moment = (1, 1, *stored[2:]), 0
    data = Path(proxy.file_like)
    if data.suffix.lower() == ".gz":
        unscaled: raw.Fetch = raw.Compressed(partial(gzip.GzipFile, data), offset, dtype, stored)
    else:
        unscaled = raw.plain(data, offset, dtype, stored)

    def voxels(array: Pixels) -> Pixels:
        return array[0, moment, ..., :3].swapaxes(0, 2) if colour else array[:, moment, ..., 0].T

    def fetch(view: raw.View) -> Pixels:
        if colour or (proxy.slope, proxy.inter) == (1, 0):
            return unscaled(view)
        return unscaled(view) * np.float64(proxy.slope) + np.float64(proxy.inter)

    parts = [Path(str(holder.filename)) for holder in image.file_map.values()]
    return Stack(
        volume.slices_of(path, grid, fetch, voxels, steps=steps, colour=colour),
        "nifti",
        path,
        checks.option("time", time, times),
        grid=grid,
        sidecars=tuple(part for part in parts if part.exists()),
    )


def _geometry(image: Any, shape: list[int]) -> tuple[SourceGrid, list[float | None]]:
    header = image.header
    stated = _UNITS.get(int(header.get("xyzt_units", 0)) & 7)
    unit = stated or 1.0
    placed = header.get("sform_code", 0) or header.get("qform_code", 0)
    to_lps_mm = SWAP_LPS_RAS @ np.diag([unit, unit, unit, 1])
    grid = volume.grid_of(shape, to_lps_mm @ image.affine if placed else None)
    if grid.affine is not None:
        steps = np.linalg.norm(grid.affine[:3, :3], axis=0)
    else:
        steps = header["pixdim"][1:4].astype(float) * unit
        if not stated and (steps == 1).all():  # what a writer that knew nothing leaves
            steps[:] = 0
    if len(image.shape) < 3:
        steps[2] = 0
    return grid, [checks.millimetres(step) for step in steps]
