import numpy as np
import pytest
import shapely

import rimline
from rimline import Outline


@pytest.mark.parametrize("seed", range(20))
def test_masks_come_back_exactly_from_valid_outlines(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random(rng.integers(1, 20, 2)) < rng.random()
    outlines = rimline.outlines_of(mask)
    assert all(shapely.Polygon(outline.points).is_valid for outline in outlines)
    assert np.array_equal(rimline.mask_of(outlines, mask.shape), mask)


@pytest.mark.parametrize("seed", range(20))
def test_mask_agrees_with_shapely_on_tangled_outlines_that_leave_the_image(seed):
    points = np.random.default_rng(seed).uniform(-10, 40, (7, 2))
    y, x = np.mgrid[:25, :30]
    expected = shapely.contains_xy(shapely.Polygon(points), x, y)
    assert np.array_equal(Outline(points).mask((25, 30)), expected)


def test_objects_that_share_a_border_tile_the_image():
    border = [(3, -1), (3, 2), (6, 5), (2, 7), (4, 10)]
    left = Outline([*border, (-1, 10), (-1, -1)]).mask((9, 9))
    right = Outline([*border[::-1], (10, -1), (10, 10)]).mask((9, 9))
    assert (left ^ right).all()


def test_a_bow_tie_keeps_both_lobes():
    assert Outline([(0, 0), (4, 4), (4, 0), (0, 4)]).area == 8


def test_an_open_outline_has_a_length_and_no_area():
    line = Outline([(0, 0), (3, 4), (3, 0)], closed=False)
    assert (line.length, line.area, line.mask((5, 5)).any()) == (9, 0, False)


@pytest.mark.parametrize(
    ("points", "options"),
    [
        ([], {}),
        ([(0, np.nan)], {}),
        ([(0, 0), (1, 1)], {"anchors": [1, 0]}),
        ([(0, 0), (1, 1)], {"anchors": [0], "kinds": ["curly"]}),
        ([(0, 0), (1, 1)], {"confidence": [1]}),
    ],
)
def test_nonsense_is_refused(points, options):
    with pytest.raises(rimline.RimlineError):
        Outline(points, **options)
