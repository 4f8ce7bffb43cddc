"""Finding the slices that imported positions in patient space lie on."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from rimline.curves import Points
from rimline.errors import RimlineError
from rimline.stack import Stack

_OFF_PLANE = 0.25  # of the way to the nearest slice; planning systems round positions coarsely
_STEPS = 4096  # a pixel's worth; rounding to these undoes the noise of a trip through millimetres


def check_same_patient_space(stack: Stack, frame_of_reference: str | None) -> None:
    ours = stack.header(0).get("FrameOfReferenceUID") if stack.format == "dicom" else None
    if ours and frame_of_reference and ours != frame_of_reference:
        raise RimlineError("it belongs to another scan: its frame of reference is not the image's")


class SliceFinder:
    """Finds the slice on which points in patient space lie."""

    def __init__(self, stack: Stack) -> None:
        self._planes = [each.plane for each in stack.slices if each.plane]
        if len(self._planes) < len(stack):
            raise RimlineError("it is placed in patient space, and the image has no position there")
        self._normals = np.array([plane.normal for plane in self._planes])
        self._levels = np.array([plane.origin @ plane.normal for plane in self._planes])
        gaps = np.full(len(stack), stack.slices[0].thickness or 1.0)
        if stack.positions and len(stack) > 1:
            steps = np.diff(stack.positions, prepend=-np.inf, append=np.inf)
            gaps = np.minimum(steps[:-1], steps[1:])
        self._reach = _OFF_PLANE * gaps

    def locate(self, millimetres: NDArray[np.float64]) -> tuple[int, Points]:
        """The slice, and the points' pixel positions on it."""
        centre = millimetres.mean(axis=0)
        near = np.flatnonzero(np.abs(self._normals @ centre - self._levels) <= self._reach)
        fits = [(int(i), self._planes[i].from_patient(millimetres)) for i in near]
        fits = [(i, at) for i, at in fits if np.abs(at[:, 2]).max() <= self._reach[i]]
        if len(fits) != 1:
            where = ", ".join(f"{each:.1f}" for each in centre)
            how = "several slices" if fits else "no slice"
            raise RimlineError(f"what it holds at ({where}) mm lies on {how} of the image")
        index, points = fits[0]
        return index, np.round(points[:, :2] * _STEPS) / _STEPS
