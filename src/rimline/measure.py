"""Areas, lengths, values and volumes: the figures of the CSV export and of the editor."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import shapely

from rimline.curves import distances_along
from rimline.project import Project
from rimline.project.regions import Region, by_label, label_pixels, regions_of
from rimline.stack import Stack


@dataclass(frozen=True)
class Measurement:
    """One object, less its holes and whatever lies outside the image, or one open line."""

    region: Region
    unit: str  # of lengths and, squared, of areas: "mm" where the spacing is known, or else "px"
    length: float  # a line's length, or an object's perimeter with that of its holes
    area: float | None = None
    pixels: int = 0  # how many have their centres inside
    mean: tuple[float, ...] = ()  # for each channel, without padding; empty if there is no value
    deviation: tuple[float, ...] = ()


@dataclass(frozen=True)
class Volume:
    """A label's pixels, each as deep as its slice, so it agrees with an exported mask."""

    label: str
    slices: int  # how many are outlined
    skipped: int  # how many between the first and the last of those are not
    outlined_ml: float  # in the outlined slices alone
    estimated_ml: float  # with the areas of the skipped slices interpolated

    @property
    def ml(self) -> float | None:
        """None if slices were skipped: they may be empty, or just not outlined yet."""
        return None if self.skipped else self.outlined_ml

    def __str__(self) -> str:
        outlined = f"{_ml(self.outlined_ml)} on {self.slices} slice{'s' * (self.slices > 1)}"
        if not self.skipped:
            return outlined
        return (
            f"about {_ml(self.estimated_ml)} if it continues through the {self.skipped} "
            f"skipped slice{'s' * (self.skipped > 1)} ({outlined} so far)"
        )


def measurements(project: Project, *, slice: int | None = None) -> list[Measurement]:
    """Measure every object and line of a project, or of one slice."""
    return [measure(project.stack, region) for region in regions_of(project.entries(slice=slice))]


def measure(stack: Stack, region: Region) -> Measurement:
    about = stack.slices[region.slice]
    unit, scale = ("mm", about.spacing) if about.spacing else ("px", (1.0, 1.0))
    if not region.closed:
        length = distances_along(region.outlines[0].points * scale)[-1]
        return Measurement(region, unit, float(length))
    frame = shapely.box(-0.5, -0.5, about.shape[1] - 0.5, about.shape[0] - 0.5)
    seen = region.shape if frame.covers(region.shape.envelope) else region.shape & frame
    scaled = shapely.transform(seen, lambda points: points * scale)
    window, inside = region.pixels(about.shape)
    values = np.atleast_3d(stack[region.slice][window])[inside]
    known = np.isfinite(values)
    if about.padding:
        known &= (values < about.padding[0]) | (values > about.padding[1])
    channels = values[known.all(axis=1)].T if known.all(axis=1).any() else []
    return Measurement(
        region,
        unit,
        scaled.length,
        scaled.area,
        len(values),
        tuple(float(channel.mean(dtype=float)) for channel in channels),
        tuple(float(channel.std(dtype=float)) for channel in channels),
    )


def volume(project: Project, label: str) -> Volume | None:
    """A label's volume; None if it encloses nothing, or the image's slices have no known depth."""
    stack = project.stack
    if stack.depths is None or stack.spacing is None:
        return None
    counts = {
        index: np.count_nonzero(label_pixels(entries, stack.slices[index].shape)[1])
        for index, entries in project.by_slice(label=label).items()
        if by_label(entries)
    }
    if not counts:
        return None
    outlined = list(counts)
    span = np.arange(outlined[0], outlined[-1] + 1)
    places = np.array(stack.positions or [0.0])
    pixel_ml = np.array(stack.depths) * stack.spacing[0] * stack.spacing[1] / 1000
    interpolated = np.interp(places[span], places[outlined], list(counts.values()))
    return Volume(
        label,
        len(outlined),
        len(span) - len(outlined),
        float(pixel_ml[outlined] @ list(counts.values())),
        float(pixel_ml[span] @ interpolated),
    )


def _ml(value: float) -> str:
    return f"{value:,.1f} ml" if value >= 10 else f"{value:.3g} ml"
