import csv

import numpy as np
import pytest
from scenes import SPACING, box, project_on, series, square

import rimline
from rimline import Outline, Project, Stack

PIXEL = SPACING[0] * SPACING[1]


def measured(image, outlines, spacing=None):
    project = Project(Stack.from_array(image, spacing=spacing))
    for outline in outlines:
        project.add(outline)
    return rimline.measurements(project)


def test_a_square_with_a_hole_under_unequal_spacing():
    image = np.arange(400.0).reshape(20, 20)
    outlines = [square(5, 5, 4), square(2, 2, 10)]
    (ring,) = measured(image, outlines, spacing=(0.5, 2))
    values = image[rimline.mask_of(outlines, image.shape)]
    assert (ring.unit, ring.pixels, ring.area, ring.length) == ("mm", 84, 84, 50 + 20)
    assert (*ring.mean, *ring.deviation) == pytest.approx((values.mean(), values.std()))


def test_an_island_is_an_object_of_its_own_and_a_hole_may_poke_out():
    outlines = [square(0, 0, 15), square(2, 2, 9), square(4, 4, 2), box(12, 3, 14.6, 5)]
    assert [len(each.region.entries) for each in measured(np.zeros((20, 20)), outlines)] == [3, 1]


def test_a_line_has_a_length_and_no_area_and_no_spacing_means_pixels():
    (line,) = measured(np.zeros((9, 9)), [Outline([(0, 0), (3, 4)], closed=False)])
    assert (line.unit, line.length, line.area) == ("px", 5, None)


def test_only_what_is_on_the_image_counts_and_nan_is_no_value():
    image = np.full((9, 9), 1010.0)
    image[0, 0] = np.nan
    part, none = measured(image, [square(-2, -2, 5), square(20, 20, 2)])
    assert (part.area, part.pixels, part.mean) == (9, 9, (1010,))
    assert (none.area, none.mean) == (0, ())


def test_inverted_display_does_not_change_the_values(tmp_path):
    kinds = ("MONOCHROME1", "MONOCHROME2")
    scans = [series(tmp_path / kind, PhotometricInterpretation=kind) for kind in kinds]
    one, two = (rimline.measurements(project_on(scan, [square(1, 1, 5)]))[0] for scan in scans)
    assert one.mean == two.mean


@pytest.mark.parametrize("levels", [(0, 2.4, 4.8, 7.2, 9.6), (0, 2.4, 7.2, 9.6)])
def test_the_volume_follows_the_positions_and_not_the_thickness(tmp_path, levels):
    project = project_on(series(tmp_path / "ct", levels))
    for index in range(len(levels)):
        project.add(square(2, 2, 10), slice=index)
    assert rimline.volume(project, "object").ml == pytest.approx(100 * PIXEL * 12 / 1000, 1e-4)


def test_every_tenth_slice_gives_no_plain_volume(tmp_path):
    project = Project(Stack.from_array(np.zeros((30, 20, 20)), volume=True, spacing=(1, 1, 2)))
    for index in (0, 10, 20):
        project.add(square(2, 2, 10), slice=index)
    volume = rimline.volume(project, "object")
    assert (volume.ml, volume.skipped) == (None, 18)
    assert str(volume).startswith("about 4.2 ml") and "0.6 ml on 3 slices" in str(volume)
    rimline.export(project, tmp_path / "a.csv")
    *_, row = csv.DictReader((tmp_path / "a.csv").read_text("utf-8-sig").splitlines())
    assert (row["volume_ml"], row["outlined_slices_ml"], row["interpolated_ml"]) == (
        "",
        "0.6",
        "4.2",
    )


def test_no_volume_is_invented_without_a_slice_spacing():
    project = Project(Stack.from_array(np.zeros((3, 9, 9)), volume=True, spacing=(1, 1)))
    project.add(square(2, 2, 3))
    assert rimline.volume(project, "object") is None
