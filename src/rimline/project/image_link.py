"""How a project file refers to its image, and notices when that is no longer the same one."""

from __future__ import annotations

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from rimline.errors import RimlineError
from rimline.jsonfile import optional, required
from rimline.stack import Stack


class ImageLink:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self._fingerprints: dict[int, str] = {}
        self._stamps: dict[int, str] = {}

    @cached_property
    def series_key(self) -> str | None:
        """Tells a DICOM folder's series apart, as their numbers change when one is added."""
        stack = self.stack
        if stack.format != "dicom" or not (stack.path and stack.path.is_dir()):
            return None
        identifier = str(stack.header(0).get("SeriesInstanceUID", ""))
        return hashlib.sha256(ascii(identifier).encode()).hexdigest()[:16]

    def describe(self, folder: Path, used: list[int]) -> dict[str, Any]:
        """The `image` record of a project in `folder` that has work on the slices `used`."""
        stack = self.stack
        record = {"path": stack.path and _relative(stack.path, folder), **stack.options}
        if stack.format == "folder":
            return record | {"slices": [self._picture(index) for index in used]}
        if self.series_key:
            record["series_key"] = self.series_key
        # A few slices vouch for a volume, so that opening it does not have to load them all.
        few = sorted({used[0], used[len(used) // 2], used[-1]}) if used else []
        slices = [{"slice": index, "fingerprint": self._fingerprint(index)} for index in few]
        return record | {"fingerprint": stack.fingerprint, "slices": slices}

    def verify(self, record: Any) -> dict[int, int]:
        """Check an `image` record, and say where the pictures that it names are now."""
        if optional(record, "fingerprint", str) and record["fingerprint"] != self.stack.fingerprint:
            raise RimlineError(f"its outlines were drawn on another image than {self.stack.path}")
        places = {name: index for index, name in enumerate(self.stack.names)}
        moved = {}
        for check in optional(record, "slices", list) or []:
            was, name = required(check, "slice", int), optional(check, "name", str)
            index = moved[was] = was if name is None else places.get(name, -1)
            what = f"slice {was}" if name is None else repr(name)
            if not 0 <= index < len(self.stack):
                raise RimlineError(f"it has outlines on {what}, which {self.stack.path} lacks")
            fingerprint = optional(check, "fingerprint", str)
            stamp = optional(check, "stamp", str)
            if fingerprint and stamp and stamp == self._stamp(index):
                self._fingerprints[index] = fingerprint  # spares decoding every photograph
            elif fingerprint and fingerprint != self._fingerprint(index):
                raise RimlineError(f"{what} of {self.stack.path} has changed since it was outlined")
        return moved

    def _picture(self, index: int) -> dict[str, Any]:
        return {
            "slice": index,
            "name": self.stack.slices[index].name,
            "stamp": self._stamp(index),
            "fingerprint": self._fingerprint(index),
        }

    def _stamp(self, index: int) -> str:
        """A picture's size on disk and time of change, as they were when first looked at."""
        file = self.stack.slices[index].file
        if index not in self._stamps and file:
            status = file.stat()
            self._stamps[index] = f"{status.st_size} {status.st_mtime_ns}"
        return self._stamps.get(index, "")

    def _fingerprint(self, index: int) -> str:
        if index not in self._fingerprints:
            self._fingerprints[index] = self.stack.slice_fingerprint(index)
        return self._fingerprints[index]


@dataclass(frozen=True)
class LinkedImage:
    """The `image` record of a project in `folder`: where to look, and how to know the image."""

    record: dict[str, Any]
    folder: Path

    @property
    def path(self) -> Path | None:
        path = optional(self.record, "path", str)
        return None if path is None else Path(os.path.normpath(self.folder / path))

    @property
    def series(self) -> int | None:
        """Its number when the project was saved."""
        return optional(self.record, "series", int)

    @property
    def time(self) -> int | None:
        return optional(self.record, "time", int)

    def may_be(self, stack: Stack) -> bool:
        """Whether a stack is the same series, even if its pixels have changed."""
        known = optional(self.record, "series_key", str)
        return known in (None, ImageLink(stack).series_key)

    def is_found_in(self, stack: Stack) -> bool:
        try:
            ImageLink(stack).verify(self.record)
            return self.may_be(stack)
        except RimlineError:
            return False


def _relative(path: Path, folder: Path) -> str:
    # The image's own name is not resolved: a link's target may have another suffix.
    path = path.resolve() if path.is_dir() else path.parent.resolve() / path.name
    same_drive = path.anchor == folder.anchor
    return Path(os.path.relpath(path, folder) if same_drive else path).as_posix()
