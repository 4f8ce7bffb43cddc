import numpy as np
import pytest

from rimline.appearance.strips import beside, separabilities, values_at, values_in

IMAGE = np.arange(12).reshape(3, 4, 1)


def test_positive_offsets_lie_to_the_right_on_screen():
    eastwards = np.array([(0.0, 1), (1, 1), (2, 1)])
    values = values_at(IMAGE, beside(eastwards, [-1, 1, 2]))[..., 0]
    np.testing.assert_array_equal(values, [[0, 1, 2], [8, 9, 10], [np.nan] * 3])


def test_a_box_has_no_data_beyond_the_image():
    np.testing.assert_array_equal(
        values_in(IMAGE, (3, -1, 5, 1))[..., 0], [[np.nan] * 2, [3, np.nan]]
    )
    for box in [(-9, -9, -7, -7), (5, 0, 7, 2), (0, 4, 2, 6)]:
        assert np.isnan(values_in(IMAGE, box)).all()


def test_separability_is_the_published_ratio_at_each_width():
    left, right = np.random.default_rng(0).normal([[[[0]]], [[[3]]]], 1, (2, 4, 10, 1))
    left[2, 5] = np.nan
    for width, found in enumerate(separabilities(left, right), 1):
        a, b = left[:width], right[:width]
        overall = np.nanmean([a, b])
        between = (np.nanmean(a) - overall) ** 2 + (b.mean() - overall) ** 2
        assert found == pytest.approx(between / (np.nanvar(a) + b.var()))
