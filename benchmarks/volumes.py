"""Snapping roughened masks, filling a real series, and how filling scales with its length.

Run `python -m benchmarks.volumes [DATA]` on a quiet machine. DATA holds `berkeley` and `liver_ct`,
with a NAME.mask.png beside each image, and `volumes/chaos03`, a DICOM series with `masks` in it.
Without it, only the generated volumes are measured.
"""

import sys
import tracemalloc
from itertools import pairwise
from pathlib import Path
from time import perf_counter

import numpy as np
from scipy import ndimage
from skimage.transform import resize

import rimline
from rimline.curves import resample
from rimline.evaluation.cases import find_cases
from rimline.evaluation.measures import dice, nearest

# Only patients that the scorer was not trained on.
SETS = {"berkeley": (), "liver_ct": ("pamos*", "pchaos*", "pbtcv10*", "pbtcv28*")}


def rows(data=None):
    if data:
        for name, patterns in SETS.items():
            yield from snapping(name, find_cases(data / name, patterns))
        yield from filling(data / "volumes" / "chaos03")
    yield from scaling()


def roughened(mask, rng):
    """Shrunk eight times and enlarged again, then shifted or swollen by 2 to 4 px."""
    small = resize(mask.astype(float), np.ceil(np.divide(mask.shape, 8)), anti_aliasing=True)
    rough, size = resize(small, mask.shape) > 0.5, rng.uniform(2, 4)
    if rng.random() < 0.5:
        angle = rng.uniform(0, 2 * np.pi)
        shift = size * np.sin(angle), size * np.cos(angle)
        return ndimage.shift(rough, shift, order=0, mode="nearest")
    return ndimage.distance_transform_edt(~rough) <= size


def mean_error(outlines, truth):
    """The mean distance from either boundary to the other."""
    a, b = (np.concatenate([resample(o.polyline) for o in each]) for each in (outlines, truth))
    return (nearest(a, b)[0].mean() + nearest(b, a)[0].mean()) / 2


def snapping(name, paths):
    rng, errors = np.random.default_rng(0), []
    for path in paths:
        mask = np.atleast_3d(rimline.read(path.with_suffix(".mask.png"))[0])[..., 0] > 0
        truth, rough = map(rimline.outlines_of, (mask, roughened(mask, rng)))
        found = rimline.snap(rimline.read(path)[0], rough)
        errors.append((mean_error(rough, truth), mean_error(found, truth)))
    before, after = np.transpose(errors)
    yield f"{name}, {len(paths)} masks: error when roughened", before.mean(), "px"
    yield f"{name}: error when snapped", after.mean(), "px"
    yield f"{name}: masks made worse", (after > before).sum(), ""


def blended(truth, keys):
    """What tools do that ignore the image: interpolate the keys' signed distances."""
    distance, masks = ndimage.distance_transform_edt, truth.copy()
    for start, stop in pairwise(keys):
        first, last = (distance(truth[key]) - distance(~truth[key]) for key in (start, stop))
        for index in range(start + 1, stop):
            masks[index] = first + (last - first) * (index - start) / (stop - start) > 0
    return masks


def filling(folder):
    stack = rimline.read(folder)
    volume = np.array([stack[index] for index in np.argsort(stack.names)], np.float32)
    truth = np.array(list(rimline.read(folder / "masks"))) > 0
    noise = ndimage.gaussian_filter(np.random.default_rng(0).normal(size=volume.shape), (0, 1, 1))
    faint = np.minimum(volume, 50 + 0.45 * (volume - 50)) + noise * 14 / noise.std()
    stretch = (1, stack.depths[0] / stack.spacing[0], 1)

    def resliced(axis):
        cut = (np.moveaxis(np.float32(each), axis, 0)[::3] for each in (volume, truth))
        pixels, cover = (ndimage.zoom(each, stretch, order=1) for each in cut)
        return pixels, cover > 0.5

    for every in (5, 10, 20):
        yield from filled(f"axial, every {every}", volume, truth, every)
    yield from filled("faint and noisy, every 10", faint, truth, 10)
    yield from filled("coronal, every 10", *resliced(1), 10)
    yield from filled("sagittal, every 10", *resliced(2), 10)


def filled(name, volume, truth, every):
    present = np.flatnonzero(truth.any(axis=(1, 2))).tolist()
    keys = sorted({*present[::every], present[-1]})
    between = sorted(set(present) - set(keys))
    found = rimline.propagate(volume, {key: rimline.outlines_of(truth[key]) for key in keys})
    masks = np.array([rimline.mask_of(found.get(i, []), truth.shape[1:]) for i in between])
    ours, plain = (1 - dice(m, truth[between]) for m in (masks, blended(truth, keys)[between]))
    yield f"{name}: 1 - Dice", 100 * ours, "%"
    yield f"{name}: share of blending's error", ours / plain, ""


class Tube:
    """A wandering, swelling tube in noise, 512 px square, made a slice at a time."""

    def __init__(self, count):
        self._count = count
        self._noise = np.random.default_rng(0).normal(0, 12, (7, 512, 512)).astype(np.float32)

    def __len__(self):
        return self._count

    def __getitem__(self, index):
        return self._noise[index % 7] + np.float32(100) * self.mask(index)

    def mask(self, index):
        y, x = np.ogrid[-256:256, -256:256]
        return (x - 40 * np.sin(index / 15)) ** 2 + y**2 < (100 + 20 * np.sin(index / 6)) ** 2


def scaling():
    def run(count):
        tube = Tube(count)
        keys = {
            key: rimline.outlines_of(tube.mask(key)) for key in [*range(0, count, 10), count - 1]
        }
        return lambda: rimline.propagate(tube, keys)

    run(11)()  # compiles
    for count in (100, 1000):
        work, start = run(count), perf_counter()
        work()
        yield f"{count} slices: time for each", (perf_counter() - start) * 1000 / count, "ms"
        tracemalloc.start()
        found = work()
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        yield f"{count} slices: peak of arrays and objects", peak / 1e6, "MB"
        yield f"{count} slices: of that, the {len(found)} results", kept / 1e6, "MB"


def main():
    for name, figure, unit in rows(*map(Path, sys.argv[1:2])):
        print(f"{name:58}{figure:8.2f} {unit}", flush=True)


if __name__ == "__main__":
    main()
