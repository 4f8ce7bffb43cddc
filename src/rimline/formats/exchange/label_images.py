"""What the label image formats share: reading any of them, and the source's own voxel grid."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import ndimage

from rimline.errors import RimlineError
from rimline.formats import readers
from rimline.formats.exchange.job import Found, Job, Source, hex_colour
from rimline.formats.exchange.patient import SliceFinder
from rimline.outline import Outline, outlines_of
from rimline.stack import Pixels, Plane, SourceGrid, Stack

# Pixels unlike both the one above and the one to the left: more means a picture or noise.
_CORNER_SHARE, _CORNER_LIMITS = 0.1, (10_000, 500_000)


def voxel_grid(stack: Stack) -> SourceGrid:
    """The source's own grid if it is NIfTI or NRRD, or else one of columns, rows and slices."""
    return stack.grid or SourceGrid(stack.shape[::-1], stack.affine)


def voxel_sizes(stack: Stack) -> list[float] | None:
    """Millimetres along i, j and k, for an image that has a spacing but no position."""
    if stack.spacing is None:
        return None
    shown = (float(np.mean(stack.depths or 1.0)), stack.spacing[1], stack.spacing[0])
    return [shown[axis] for axis in np.argsort(voxel_grid(stack).axes)]


def voxel_bytes(job: Job) -> Iterator[bytes]:
    """The label volume as NIfTI and NRRD store it: little-endian, with i running fastest."""
    grid, slices = voxel_grid(job.stack), range(len(job.stack))
    little = job.label_type.newbyteorder("<")
    if grid.axes[0] == 2:
        for index in slices:
            yield grid.to_source(job.label_image(index)[None]).astype(little).tobytes("F")
        return
    volume = np.zeros(job.stack.shape, little)  # the file's planes cut across the slices
    for index in job.entries:
        volume[index] = job.label_image(index)
    for plane in grid.to_source(volume).T:
        yield plane.tobytes()


def read_labels(source: Source) -> Iterator[Found]:
    """By position in the patient if both images have one, or else pixel for pixel."""
    stack, masks = source.stack, readers.read(source.path)
    if any(source.path.samefile(file) for file in stack.files):
        raise RimlineError("this is the image itself, not a label image")
    if all(each.plane for each in (*masks.slices, *stack.slices)) and source.slice is None:
        finder = SliceFinder(stack)
        for image, plane in _cut_like(masks, stack):
            yield from (moved(each, plane, finder) for each in _found_in(image, 0, colour=False))
        return
    if len(masks) not in (1, len(stack)):
        raise RimlineError(f"it has {len(masks)} slices, but the image has {len(stack)}")
    for number, about in enumerate(masks.slices):
        index = source.place() if len(masks) == 1 else number
        source.check_size(index, *about.shape)
        yield from _found_in(masks[number], index, about.colour)


def _cut_like(masks: Stack, stack: Stack) -> Iterator[tuple[Pixels, Plane]]:
    """A volume's planes that run most nearly like the image's, whichever way it is stored."""
    ours, affine = stack.slices[0].plane, masks.affine
    assert ours is not None
    if affine is not None:
        steps = affine[:3, :3].T  # along x, y and the slices
        across = int(np.argmax(np.abs(steps @ ours.normal) / np.linalg.norm(steps, axis=1)))
        if across != 2:
            for index, image in enumerate(np.moveaxis(np.stack(list(masks)), 2 - across, 0)):
                origin = affine[:3, 3] + index * steps[across]
                yield image, Plane(origin, *np.delete(steps, across, axis=0))
            return
    yield from ((masks[i], each.plane) for i, each in enumerate(masks.slices) if each.plane)


def moved(found: Found, plane: Plane, finder: SliceFinder) -> Found:
    """Outlines that were found on another grid's plane, on the image's own slice."""
    points = [outline.points for outline in found.outlines]
    index, together = finder.locate(plane.to_patient(np.concatenate(points)))
    parts = np.split(together, np.cumsum([len(each) for each in points[:-1]], dtype=int))
    return replace(found, slice=index, outlines=[Outline(part) for part in parts])


def _found_in(image: Pixels, index: int, colour: bool) -> Iterator[Found]:
    if image.ndim == 3 and (image == image[..., :1]).all():
        image, colour = image[..., 0], False
    if colour and image.dtype == np.uint8:
        image = image @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    if image.ndim == 3:
        raise RimlineError("a label image has one channel, or one 8-bit colour for each label")
    values = np.unique(image[image != 0])
    if not ((values > 0) & (values < 2**32) & (values == np.round(values))).all():
        raise RimlineError("a label image holds whole numbers from 0 up: threshold it first")
    if not len(values):
        return
    inner = image[1:, 1:]
    corners = np.count_nonzero((inner != image[:-1, 1:]) & (inner != image[1:, :-1]))
    if corners > np.clip(_CORNER_SHARE * image.size, *_CORNER_LIMITS):
        raise RimlineError("it looks like a picture or noise, not a label image")
    ranks = np.zeros(image.shape, np.min_scalar_type(len(values)))
    ranks[image != 0] = np.searchsorted(values, image[image != 0]) + 1
    for value, box in zip(values, ndimage.find_objects(ranks), strict=True):
        corner = (box[1].start, box[0].start)
        outlines = [Outline(each.points + corner) for each in outlines_of(image[box] == value)]
        if colour:
            name = hex_colour(list(int(value).to_bytes(3)))
            yield Found(index, outlines, name, colour=name, whole=False)
        else:
            yield Found(index, outlines, f"label {int(value)}", value=int(value), whole=False)
