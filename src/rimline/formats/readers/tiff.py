"""TIFF: plain, multi-page, ImageJ hyperstacks and OME-TIFF."""

from __future__ import annotations

import math
import struct
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
from tifffile import COMPRESSION, EXTRASAMPLE, PHOTOMETRIC, TiffFile

from rimline.formats.readers import checks, raw
from rimline.formats.readers.upright import upright, upright_shape
from rimline.stack import SOFTWARE, Pixels, Slice, Stack

Series = Any  # tifffile.TiffPageSeries, whose pages may be pages, frames or missing
Index = tuple[int | slice, ...]

_CHANNEL_AXES = "CS"
_LOOSE_KINDS = ("generic", "shaped", "uniform")  # files that say nothing of how pages relate
_COLOUR = (PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.SEPARATED)
_ALPHA = (EXTRASAMPLE.ASSOCALPHA, EXTRASAMPLE.UNASSALPHA)


def read(path: Path, series: int | None, time: int | None) -> Stack:
    with TiffFile(path) as tiff:
        found = [each for each in tiff.series if not each.keyframe.is_reduced] or tiff.series
        _check_complete(tiff, found)
        if len(found) > 1 and found[0].kind in _LOOSE_KINDS and all(map(_is_pages, found)):
            checks.choose(path, "series", series, [path.name])
            slices, options = _pages_in_order(path, found, time), {}
        else:
            index = checks.choose(path, "series", series, list(map(_describe, found)))
            options = checks.option("series", series, len(found))
            found = [found[index]]
            options |= checks.option("time", time, _time_points(found[0]))
            slices = _slices(path, found[0], time, _steps(tiff, found[0], index))
        parts = {page.parent for page in found[0] if page} if found[0].is_multifile else set()
        exported = found[0].keyframe.software == SOFTWARE
    sidecars = tuple(sorted(Path(part.filehandle.path) for part in parts))
    return Stack(slices, "tiff", path, options, sidecars=sidecars, exported=exported)


def _check_complete(tiff: TiffFile, found: list[Series]) -> None:
    """tifffile only logs a broken chain of pages, and goes on with those that it reached."""
    if not found:
        raise checks.Unreadable("is damaged: it holds no image")
    if found[0].kind == "imagej":  # its pixels lie together, whatever became of the chain
        return
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    link = tiff.filehandle.read(tiff.tiff.offsetsize)
    broken = len(link) == tiff.tiff.offsetsize and struct.unpack(tiff.tiff.offsetformat, link)[0]
    if broken or (tiff.imagej_metadata or {}).get("images", 1) > len(tiff.pages):
        raise checks.Unreadable("is cut short or damaged: some of its pages are missing")


def _is_pages(series: Series) -> bool:
    """Whether each of its pages is one slice."""
    page = series.keyframe
    return (
        "Z" not in page.axes
        and series.axes.lstrip("IQ") == page.axes
        and series.ndim <= page.ndim + 1
    )


def _pages_in_order(path: Path, found: list[Series], time: int | None) -> list[Slice]:
    """Pages that were written one by one, or differ in size, which tifffile sorts into series."""
    by_page = {
        page.treeindex: each
        for series in found
        for page, each in zip(series, _slices(path, series, time, (None,) * 3), strict=True)
    }
    return [
        replace(by_page[page], name=checks.slice_name(path, index, len(by_page)))
        for index, page in enumerate(sorted(by_page))
    ]


def _describe(series: Series) -> str:
    return f"{series.name or 'image'}, {' x '.join(map(str, series.shape))} ({series.axes})"


def _steps(tiff: TiffFile, series: Series, index: int) -> tuple[float | None, ...]:
    """Millimetres along x, y and z. Plain resolution tags give a size in print, so are not used."""
    if series.kind == "ome":
        pixels = ElementTree.fromstring(tiff.ome_metadata or "").findall("{*}Image/{*}Pixels")[
            index
        ]
        return tuple(
            checks.millimetres(
                float(pixels.get(f"PhysicalSize{axis}", 0)),
                pixels.get(f"PhysicalSize{axis}Unit", "um"),
            )
            for axis in "XYZ"
        )
    stated = tiff.imagej_metadata or {}
    unit = str(stated.get("unit", ""))
    tags = series.keyframe.tags
    steps = []
    for axis in "XY":
        pixels_in, length = tags.valueof(f"{axis}Resolution", (0, 0))
        own_unit = str(stated.get(f"{axis.lower()}unit", unit))
        steps.append(checks.millimetres(pixels_in and length / pixels_in, own_unit))
    return *steps, checks.millimetres(stated.get("spacing"), str(stated.get("zunit", unit)))


def _roles(axes: str) -> tuple[int | None, list[int]]:
    """The axis of slices, which is Z or else the innermost other one, and those left as time."""
    others = [at for at, axis in enumerate(axes) if axis not in "YX" + _CHANNEL_AXES]
    across = axes.index("Z") if "Z" in axes else max(others, default=None)
    return across, [at for at in others if at != across]


def _time_points(series: Series) -> int:
    return int(math.prod(series.shape[at] for at in _roles(series.axes)[1]))


def _slices(
    path: Path, series: Series, time: int | None, steps: tuple[float | None, ...]
) -> list[Slice]:
    axes, sizes, page = series.axes, series.shape, series.keyframe
    plain = series.kind not in ("imagej", "ome")  # their own programs ignore orientation
    orientation = page.tags.valueof("Orientation") if plain else 1
    stored = checks.slice_shape(sizes[axes.index("Y")], sizes[axes.index("X")])
    shape = upright_shape(stored, orientation)
    checks.counted(
        math.prod(n for a, n in zip(axes, sizes, strict=True) if a in _CHANNEL_AXES), "channels"
    )

    across, outer = _roles(axes)
    moment = checks.choose_time(path, time, _time_points(series))
    fixed: dict[int | None, Any] = dict(
        zip(outer, np.unravel_index(moment, [sizes[at] for at in outer]), strict=True)
    )
    count = 1 if across is None else checks.counted(sizes[across], "slices")
    kept = [axis for at, axis in enumerate(axes) if at != across and at not in outer]
    # ImageJ's palette is only for display.
    palette = page.colormap if plain and page.photometric == PHOTOMETRIC.PALETTE else None

    def load(number: int) -> Pixels:
        picks = {**fixed, across: number}
        block = _fetch(path, series, tuple(picks.get(at, slice(None)) for at in range(len(axes))))
        block = np.moveaxis(block, (kept.index("Y"), kept.index("X")), (0, 1))
        if "S" in kept:
            block = np.moveaxis(block, 2 + [a for a in kept if a not in "YX"].index("S"), -1)
        samples = _real_samples(block.reshape(*stored, -1, page.samplesperpixel), page, palette)
        return upright(samples.reshape(*stored, -1), orientation)

    x_step, y_step, gap = steps
    return checks.even_slices(
        path,
        shape,
        count,
        load,
        (x_step, y_step, gap if "Z" in axes else None),
        colour=palette is not None or (page.photometric in _COLOUR and "C" not in axes),
        inverted=page.photometric == PHOTOMETRIC.MINISWHITE,
    )


def _fetch(path: Path, series: Series, index: Index) -> Pixels:
    """`series.asarray()[index]`, reading only the pages that hold it."""
    sizes, page_size = series.shape, series.keyframe.size
    if series.is_truncated or (series.kind == "imagej" and series.dataoffset):
        dtype = series.dtype.newbyteorder(series.parent.byteorder)
        return raw.plain(path, series.dataoffset, dtype, sizes)(lambda array: array[index])
    split = next(at for at in range(len(sizes)) if math.prod(sizes[at:]) == page_size)
    numbers = np.asarray(np.arange(len(series)).reshape(sizes[:split])[index[:split]])
    pages = [_page(series, int(number)) for number in numbers.flat]
    block = np.stack(pages) if len(pages) > 1 else pages[0]
    return block.reshape(numbers.shape + sizes[split:])[(..., *index[split:])]


def _page(series: Series, number: int) -> Pixels:
    # Files stay closed between loads, since a folder may hold thousands.
    with closing(series.parent.filehandle) as first:
        first.open()
        page = series[number]
        if page is None:
            raise checks.Unreadable("lacks a page, or a companion file, that its header lists")
        with closing(page.parent.filehandle) as file:
            file.open()
            pieces = zip(page.dataoffsets, page.databytecounts, strict=False)
            if max(start + length for start, length in pieces) > file.size:
                raise checks.Unreadable(raw.CUT_SHORT)
            pixels: Pixels = page.asarray()
            return pixels


def _real_samples(samples: Pixels, page: Any, palette: Pixels | None) -> Pixels:
    """Grey or RGB along the last axis, without alpha."""
    if samples.dtype == bool:
        samples = samples.astype(np.uint8) * (255 if palette is None else 1)
    first_extra = samples.shape[-1] - len(page.extrasamples)
    alpha = [first_extra + at for at, kind in enumerate(page.extrasamples) if kind in _ALPHA]
    if alpha:
        samples = np.delete(samples, alpha, axis=-1)
    if palette is not None:
        return np.asarray(palette.T[samples[..., 0]])
    if page.photometric == PHOTOMETRIC.SEPARATED:
        full = np.iinfo(samples.dtype).max
        light = (full - samples[..., :3]) * (1 - samples[..., 3:4] / np.float32(full))
        return np.asarray(np.rint(light), samples.dtype)
    decoded_to_rgb = page.compression in (COMPRESSION.JPEG, COMPRESSION.OJPEG)
    if page.photometric >= PHOTOMETRIC.YCBCR and not decoded_to_rgb:
        name = PHOTOMETRIC(page.photometric).name
        raise checks.Unreadable(f"stores its colours as {name}, which is not supported")
    return samples
