import tracemalloc

import numpy as np
import pytest
from scipy import ndimage
from shapes import DISC, RADIUS, STAR, X, Y, noise, noisy, radii

import rimline
from rimline import Outline, RimlineError, mask_of, outlines_of
from rimline.evaluation.measures import dice


def snapped(image, rough):
    return mask_of(rimline.snap(image, outlines_of(rough)), rough.shape)


def circle(x, y, radius):
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    return Outline(np.column_stack([x + radius * np.cos(angles), y + radius * np.sin(angles)]))


@pytest.mark.parametrize("shift", [(4, 0), (-3, 3)])
def test_a_shifted_star_goes_back(shift):
    assert dice(snapped(noisy(STAR), np.roll(STAR, shift, (0, 1))), STAR) > 0.98


def test_the_direction_and_the_range_of_values_do_not_matter():
    rough = circle(66, 64, 43)
    for image in (noisy(DISC), 1e6 - noisy(DISC) * 1e-3, np.dstack([noisy(DISC), X, Y])):
        for given in (rough, Outline(rough.points[::-1])):
            (found,) = rimline.snap(image, [given])
            assert np.abs(radii(found.points) - 40).mean() < 0.6


def test_a_hole_and_its_island_are_snapped_too():
    truth = (RADIUS < 55) ^ (RADIUS < 32) ^ (RADIUS < 12)
    found = rimline.snap(noisy(truth), outlines_of(np.roll(truth, 3, 1)))
    assert len(found) == 3
    assert dice(mask_of(found, truth.shape), truth) > 0.98


def test_a_piece_or_a_hole_that_does_not_show_is_not_lost():
    rough = [circle(64, 64, 42), circle(64, 64, 2), circle(8, 8, 2)]
    mask = mask_of(rimline.snap(noisy(DISC), rough), DISC.shape)
    assert mask[8, 8] and not mask[64, 64]


def test_an_object_cut_by_the_frame_reaches_the_last_pixel():
    truth = np.hypot(X - 127, Y - 127) < 50
    found = rimline.snap(noisy(truth), outlines_of(np.hypot(X - 127, Y - 127) < 46))
    assert found[0].points.max(axis=0).tolist() == [127.5, 127.5]
    assert dice(mask_of(found, truth.shape), truth) > 0.98


def test_an_enlarged_image_is_snapped_from_further_away():
    image = ndimage.zoom(noisy(DISC), 6, order=3, grid_mode=True, mode="nearest")
    (found,) = rimline.snap(image, [circle(386.5, 386.5, 262)])
    assert np.abs(np.hypot(*(found.points - 386.5).T) - 240).mean() < 4


def test_a_large_object_comes_back_as_one_ring():
    y, x = np.ogrid[:900, :900]
    image = 100.0 * (np.hypot(x - 450, y - 450) < 420) + noise(12, shape=(900, 900))
    (found,) = rimline.snap(image, [circle(453, 450, 420)])
    assert np.abs(np.hypot(*(found.points - 450).T) - 420).max() < 2


def test_memory_follows_the_boundary():
    image = np.broadcast_to(np.uint8(7), (30_000, 30_000))
    band = Outline([(100, 100), (140, 100), (4140, 4100), (4100, 4100)])
    rimline.snap(DISC, outlines_of(DISC))
    tracemalloc.start()
    found = rimline.snap(image, [band])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found and peak < 4000**2 * 2


@pytest.mark.parametrize("value", [0, np.nan])
def test_with_nothing_to_see_an_outline_stays_about_where_it_was(value):
    assert dice(snapped(np.full(DISC.shape, value), DISC), DISC) > 0.9


def test_what_cannot_be_snapped_comes_back_as_it_is():
    line, dot = Outline([(1, 1), (9, 9)], closed=False), Outline([(3, 3)])
    for given in ([], [line], [dot], [circle(900, 900, 20)]):
        assert rimline.snap(DISC, given) == given
    assert rimline.snap(DISC, [line, circle(64, 64, 41)])[-1] is line
    assert snapped(np.zeros((1, 1)), np.ones((1, 1), bool)).all()


@pytest.mark.parametrize("outlines", [circle(9, 9, 5), [[(1, 2), (3, 4), (5, 1)]], None])
def test_other_things_than_a_list_of_outlines_are_refused(outlines):
    with pytest.raises(RimlineError, match="list of"):
        rimline.snap(DISC, outlines)
