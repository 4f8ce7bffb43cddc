"""What a format's writer is given, and what its reader is given and finds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PureWindowsPath

import numpy as np

from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.project import Entry, Label, Project
from rimline.project.regions import Region, by_label, label_pixels, regions_of
from rimline.stack import Pixels, Stack

# From whole numbers at pixel centres to whole numbers at pixel corners, as most 2-D formats have.
CORNER_SHIFT = 0.5


@dataclass(frozen=True)
class Job:
    """One file to write: the slices that it covers, and the entries of those that have any."""

    project: Project
    slices: range
    entries: dict[int, list[Entry]]
    destination: Path  # where the file will end up; the writer is handed a scratch path
    notes: Counter[str]  # what the format could not hold, and how often

    @property
    def stack(self) -> Stack:
        return self.project.stack

    @cached_property
    def labels(self) -> list[Label]:
        return self.project.labels

    @cached_property
    def label_type(self) -> np.dtype[np.integer]:
        return np.min_scalar_type(max(label.value for label in self.labels))

    def regions(self) -> Iterator[Region]:
        for entries in self.entries.values():
            for region in regions_of(entries):
                if region.closed and region.shape.is_empty:
                    self.notes["outlines that enclose nothing were left out"] += 1
                else:
                    yield region

    def label_image(self, index: int) -> Pixels:
        """A slice of label values. Where labels overlap the smaller wins, as a tumour's should."""
        size = self.stack.slices[index].shape
        image = np.zeros(size, self.label_type)
        layers = [
            (self.project.label(name).value, *label_pixels(entries, size))
            for name, entries in by_label(self.entries.get(index, [])).items()
        ]
        for value, window, inside in sorted(layers, key=lambda each: -np.count_nonzero(each[2])):
            if shared := np.count_nonzero(image[window][inside]):
                self.notes["pixels with two labels were given to the smaller"] += int(shared)
            image[window][inside] = value
        return image


@dataclass(frozen=True)
class Found:
    """Outlines that a reader found: one `whole` object, or else all of a label on a slice."""

    slice: int
    outlines: list[Outline]
    label: str | None = None
    colour: str | None = None
    value: int | None = None
    whole: bool = True


@dataclass(frozen=True)
class Source:
    """One file to read, and the image that it annotates."""

    path: Path
    names: SliceNames
    slice: int | None  # where the user wants a 2-D file to go
    notes: Counter[str] = field(default_factory=Counter)

    @property
    def stack(self) -> Stack:
        return self.names.stack

    def place(self, stated: int | None = None, image_name: str | None = None) -> int:
        """The slice for something 2-D: the user's, the one the file states, or its namesake."""
        if self.slice is not None:
            return self.slice
        if len(self.stack) == 1 and not stated:
            return 0
        if stated is not None and self.stack.format != "folder":
            return stated
        for index in (self.names.find(image_name or ""), self.names.find(self.path.name), stated):
            if index is not None:
                return index
        raise RimlineError("it is not named after one of the slices: say which with --slice")

    def check_size(self, index: int, rows: int | None, columns: int | None) -> None:
        size = self.stack.slices[index].shape
        if rows and columns and (rows, columns) != size:
            raise RimlineError(
                f"it was made for {columns} x {rows} pixels, "
                f"but {self.stack.slices[index].name} has {size[1]} x {size[0]}"
            )


class SliceNames:
    """What the files of single slices are called, for writing them and for finding them again."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        files = [each.file for each in stack.slices if each.file]
        numbered = [f"slice_{index:04}" for index in range(len(stack))]
        schemes = [stack.names, [f.name for f in files], [f.stem for f in files], numbered]
        schemes = [s for s in schemes if len({name.casefold() for name in s}) == len(stack)]
        self._places = {name.casefold(): i for s in schemes for i, name in enumerate(s)}
        # A DICOM file's name can identify a patient, so only pictures lend theirs to exports.
        self.stems = schemes[-2] if stack.format == "folder" else numbered

    def find(self, name: str) -> int | None:
        """The slice that a path, from any system, is named after, whatever suffixes it has."""
        path = PureWindowsPath(name.casefold())
        candidates = [path.as_posix(), path.name]
        while "." in candidates[-1]:
            candidates.append(candidates[-1].rpartition(".")[0])
        return next((self._places[each] for each in candidates if each in self._places), None)


def worded(notes: Counter[str]) -> list[str]:
    return [note + f" ({count:,})" * (count > 1) for note, count in notes.items()]


def hex_colour(rgb: object) -> str | None:
    """`#rrggbb` for three numbers from 0 to 255. Anything else is no colour: it is cosmetic."""
    if isinstance(rgb, list) and len(rgb) >= 3 and all(n in range(256) for n in rgb[:3]):
        return "#" + bytes(map(int, rgb[:3])).hex()
    return None
