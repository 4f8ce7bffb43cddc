"""Faults that people have met in other tools, each held against the default wire and grower."""

import tracemalloc

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter
from shapes import DISC, RADIUS, U_SHAPE, clicked, noise, noisy, on_circle, overlap, radii

from rimline import Grower, RimlineError, Wire
from rimline.curves import resample
from rimline.evaluation.measures import nearest, stays_within

QUARTERS = [on_circle(angle) for angle in (0, 90, 180, 270)]
FIRST_TWO = [on_circle(0), on_circle(17)]
TRACERS = pytest.mark.parametrize(("tracer", "clicks"), [(Wire, QUARTERS), (Grower, FIRST_TWO)])


def test_the_wire_does_not_jump_when_the_cursor_moves_a_pixel():
    wire = clicked(Wire(noisy(DISC, 20)), QUARTERS[:1])
    paths = [resample(wire.preview(on_circle(angle))) for angle in np.arange(20, 150, 1.4)]
    assert all(stays_within(paths[i], paths[i + 1], 3) for i in range(len(paths) - 1))


@pytest.mark.parametrize("tracer", [Wire, Grower])
def test_fast_clicks_on_the_same_pixel_repeat_no_point(tracer):
    angles = np.repeat(np.arange(0, 360, 36), 2) + np.tile([0, 0, 0, 1.5], 5)
    outline = clicked(tracer(noisy(DISC)), map(on_circle, angles)).close()
    assert np.diff(outline.polyline, axis=0).any(axis=1).all()


def test_the_wire_follows_the_seam_between_two_textures_of_one_mean():
    image = np.where(DISC, noise(40), noise(8, seed=1))
    outline = clicked(Wire(image), QUARTERS).close()
    assert np.abs(radii(resample(outline.polyline)) - 40).max() < 4


def test_the_wire_stays_on_a_weak_edge_beside_a_strong_one():
    image = 20.0 * DISC + 100.0 * (RADIUS < 45) + noise(3)
    outline = clicked(Wire(image), [on_circle(angle) for angle in range(0, 360, 60)]).close()
    assert np.abs(radii(resample(outline.polyline)) - 40).max() < 2.5


def test_the_wire_goes_round_the_notch_of_a_u():
    path = resample(clicked(Wire(noisy(U_SHAPE)), [(54, 20)]).preview((74, 20)))
    assert nearest(np.array([(54, 50), (64, 74.5), (74, 50)]), path)[0].max() < 2.5


@TRACERS
def test_a_blurred_disc_gets_a_smooth_outline_at_half_height_every_time(tracer, clicks):
    image = gaussian_filter(100.0 * DISC, 4) + noise(5)
    outline = clicked(tracer(image), clicks).close()
    assert radii(resample(outline.polyline)).mean() == pytest.approx(39.8, abs=0.6)
    assert outline.length < 1.04 * 2 * np.pi * 40
    assert outline == clicked(tracer(image), clicks).close()


@pytest.mark.parametrize(("tracer", "angles"), [(Wire, (70, 130, 220, 290)), (Grower, (180, 197))])
@pytest.mark.parametrize("flipped", [False, True])
def test_an_object_cut_by_the_frame_reaches_the_last_pixel(tracer, angles, flipped):
    image, clicks = noisy(DISC)[:, :90], [on_circle(angle) for angle in angles]
    if flipped:
        image, clicks = image[:, ::-1], [(89 - x, y) for x, y in clicks]
    mask = clicked(tracer(image), clicks).close().mask(image.shape)
    assert mask[45:84, 0 if flipped else -1].all()


@TRACERS
@pytest.mark.parametrize("hot_pixel", [(64, 107), (5, 5)])
def test_a_faint_16_bit_disc_is_traceable_despite_one_hot_pixel(tracer, clicks, hot_pixel):
    image = (1000 + 10 * DISC).astype(np.uint16)
    image[hot_pixel] = 65535
    outline = clicked(tracer(image), clicks).close()
    assert overlap(outline, DISC) > 0.97
    assert image[outline.mask(image.shape)].mean() == pytest.approx(1010, abs=0.5)


@pytest.mark.parametrize("value", [7.0, np.nan])
def test_an_image_with_nothing_in_it_gives_a_straight_line(value):
    image = np.full((64, 64), value)
    line = np.array([(5.0, 10), (55, 30)])
    assert stays_within(clicked(Wire(image), line[:1]).preview(line[1]), resample(line), 1)
    assert np.isfinite(clicked(Grower(image), line).close().points).all()


@TRACERS
def test_nan_pixels_are_no_obstacle(tracer, clicks):
    image = noisy(DISC)
    image[noise(1, seed=1) > 2.3] = image[:10] = np.nan
    assert overlap(clicked(tracer(image), clicks).close(), DISC) > 0.96


@pytest.mark.parametrize("tracer", [Wire, Grower])
def test_a_single_pixel_and_a_click_outside_give_clear_errors(tracer):
    tool = clicked(tracer(np.zeros((1, 1))), [(0, 0), (0.5, -0.5)])
    with pytest.raises(RimlineError, match="two clicks"):
        tool.close()
    with pytest.raises(RimlineError, match="outside the image"):
        tool.click((1, 0))


@TRACERS
def test_a_48_megapixel_image_costs_what_a_small_one_does(tracer, clicks):
    def peak_memory(rows, columns):
        image = np.zeros((rows, columns), np.uint8)
        corner = np.array([columns, rows]) // 2 - 64
        image[corner[1] :, corner[0] :][:128, :128] = 100 * DISC
        tracemalloc.start()
        outline = clicked(tracer(image), clicks + corner).close()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert outline.area == pytest.approx(DISC.sum(), rel=0.05)
        return peak

    peak_memory(128, 128)  # compiles
    assert peak_memory(6000, 8000) < 1.2 * peak_memory(1000, 1000) + 2e6
