"""Files that other programs wrote, against the values that other readers found in them."""

import json

import numpy as np
import pytest

import rimline
from rimline.stack import SWAP_LPS_RAS


def as_stored(path, case):
    """The whole array on the case's axes, and the stack of its first time point."""
    axes = case["axes"]
    times = range(case["shape"][0]) if axes[0] == "T" else [None]
    stacks = [rimline.read(path, time=time) for time in times]
    volumes = [np.array(list(stack), float) for stack in stacks]
    if stacks[0].grid:
        volumes = [stacks[0].grid.to_source(volume).T for volume in volumes]
    array, ours = np.array(volumes), "TZYXC"[: volumes[0].ndim + 1]
    axes = axes.replace("F", "Z")
    array = array.squeeze(tuple(at for at, axis in enumerate(ours) if axis not in axes))
    ours = [axis for axis in ours if axis in axes]
    return array.transpose([ours.index(axis) for axis in axes]), stacks[0]


def check(path, case):
    array, stack = as_stored(path, case)

    def near(value):
        return pytest.approx(value, abs=max(case["tolerance"], 1e-4), rel=1e-6)

    assert list(array.shape) == case["shape"]
    corner = tuple(
        slice(max(1, size // 2) if axis in "YX" else None)
        for axis, size in zip(case["axes"], array.shape, strict=True)
    )
    found = {
        "min": np.nanmin(array),
        "max": np.nanmax(array),
        "mean": np.nanmean(array),
        "top_left_mean": np.nanmean(array[corner]),
        "nan_count": np.isnan(array).sum(),
        "slice_means": [image.mean() for image in stack],
    }
    if "padding_pixels" in case:
        real = stack.without_padding(0).astype(float)
        found["padding_pixels"] = np.isnan(real).sum()
        found["min_without_padding"] = np.nanmin(real)
        found["mean_without_padding"] = np.nanmean(real)
    for key in found.keys() & case.keys():
        assert found[key] == near(case[key]), key

    if stack.format == "dicom":
        assert stack.inverted == case.get("display_inverted", False)
    if "pixel_spacing_yx_mm" in case:
        spacing = case["pixel_spacing_yx_mm"]
        assert stack.spacing == (spacing and pytest.approx(spacing[::-1], rel=1e-5))
    if "full_scale" in case:
        assert np.iinfo(stack[0].dtype).max == case["full_scale"]
    if "spacing_zyx_um" in case:
        microns = 1000 * np.array([stack.depths[0], *stack.spacing[::-1]])
        assert microns == pytest.approx(case["spacing_zyx_um"])
        assert not stack.slices[0].colour
    if "affine_ijk_to_ras" in case:
        assert np.allclose(SWAP_LPS_RAS @ stack.grid.affine, case["affine_ijk_to_ras"], atol=1e-4)
    if "files_ascending" in case:
        assert stack.names == case["files_ascending"]
        assert np.allclose([each.plane.origin for each in stack.slices], case["positions_lps_mm"])
        assert (stack.affine is None) == (path.name == "gapped")


def test_every_ordinary_file_gives_its_expected_values(data, subtests):
    cases = json.loads((data / "formats" / "expected.json").read_text("utf-8"))
    assert len(cases) == 73
    for name, case in cases.items():
        with subtests.test(name):
            check(data / "formats" / name, case)


def test_a_real_series_opens_without_the_masks_beside_it(data):
    stack = rimline.read(data / "volumes" / "chaos03")
    assert (stack.shape, stack.unit, stack.notes) == ((78, 512, 512), "HU", ())
    assert stack.depths == pytest.approx([2] * 78)
