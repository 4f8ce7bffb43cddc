"""A grid of voxels as slices, turned the way a radiologist expects. NIfTI and NRRD share this."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

import numpy as np

from rimline.formats.readers import checks
from rimline.formats.readers.raw import Fetch, View
from rimline.stack import Affine, Pixels, Plane, Slice, SourceGrid

# For slices across each patient axis (L, P, S): the axis and sign that point down, then right.
_VIEWS = {
    0: ((2, -1), (1, 1)),  # sagittal: head up, face to the left
    1: ((2, -1), (0, 1)),  # coronal: head up, the patient's left on the right
    2: ((1, 1), (0, 1)),  # axial: front up, the patient's left on the right
}
_THICK = 1.5  # an axis this much coarser than both others is the one that was sliced


def grid_of(shape: Sequence[int], affine: Affine | None) -> SourceGrid:
    """How to show an `(i, j, k)` grid. Slices keep the file's order."""
    shape = tuple(map(int, shape))
    affine = None if affine is None else _usable(affine, shape)
    if affine is None:
        return SourceGrid(shape, None)
    steps = np.linalg.norm(affine[:3, :3], axis=0)
    cosines = affine[:3, :3] / steps
    # voxel_axis[a] is the voxel axis that runs most nearly along patient axis a.
    voxel_axis = max(permutations(range(3)), key=lambda p: np.abs(cosines[range(3), p]).sum())
    across = _slice_axis(shape, steps)
    view = _VIEWS[voxel_axis.index(across)]
    flips = [
        shown
        for shown, (axis, sign) in enumerate(view, start=1)
        if cosines[axis, voxel_axis[axis]] * sign < 0
    ]
    return SourceGrid(shape, affine, (across, *(voxel_axis[a] for a, _ in view)), tuple(flips))


def _usable(affine: Affine, shape: tuple[int, ...]) -> Affine | None:
    affine = np.array(affine, float)
    if not np.isfinite(affine).all():
        return None
    if shape[2] == 1 and not affine[:3, 2].any():  # a flat image need not state a third direction
        normal = np.cross(affine[:3, 0], affine[:3, 1])
        affine[:3, 2] = normal / (np.linalg.norm(normal) or 1)
    return affine if np.linalg.matrix_rank(affine[:3, :3]) == 3 else None


def _slice_axis(shape: tuple[int, ...], steps: Pixels) -> int:
    if 1 in shape:
        return max(axis for axis in range(3) if shape[axis] == 1)
    _, middle, coarsest = np.argsort(steps)
    return int(coarsest) if steps[coarsest] > _THICK * steps[middle] else 2


def slices_of(
    path: Path,
    grid: SourceGrid,
    fetch: Fetch,
    voxels: View,
    *,
    steps: Sequence[float | None],
    colour: bool,
) -> list[Slice]:
    """`voxels` views the file's array as `[i, j, k, ...]`; `steps` are mm along i, j and k."""
    count, rows, columns = (grid.shape[axis] for axis in grid.axes)
    shape = checks.slice_shape(rows, columns)
    gap, down, right = (steps[axis] for axis in grid.axes)
    planes = [_plane(grid, index) for index in range(checks.counted(count, "slices"))]
    if gap and grid.affine is not None and planes[0]:  # a sheared grid's slices are nearer
        gap = abs(float(planes[0].normal @ grid.affine[:3, grid.axes[0]]))

    def load(index: int) -> Pixels:
        return fetch(lambda array: grid.from_source(voxels(array))[index])

    slices = checks.even_slices(path, shape, count, load, (right, down, gap), colour=colour)
    return [replace(each, plane=plane) for each, plane in zip(slices, planes, strict=True)]


def _plane(grid: SourceGrid, index: int) -> Plane | None:
    if grid.affine is None:
        return None
    steps = grid.affine[:3, list(grid.axes)].T.copy()
    origin = grid.affine[:3, 3] + index * steps[0]
    for shown in grid.flips:
        origin += (grid.shape[grid.axes[shown]] - 1) * steps[shown]
        steps[shown] *= -1
    return Plane(origin, x_step=steps[2], y_step=steps[1])
