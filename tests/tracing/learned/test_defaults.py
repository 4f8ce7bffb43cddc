"""The default wire and grower, on shapes whose true boundary is known."""

import numpy as np
import pytest
import shapely
from scipy.ndimage import gaussian_filter, zoom
from shapes import DISC, RADIUS, clicked, noise, noisy, on_circle, overlap, radii
from skimage.draw import polygon2mask

import rimline
from rimline import Grower, Outline, Wire
from rimline.curves import resample

QUARTERS = [on_circle(angle) for angle in (0, 90, 180, 270)]
ANGLES = np.arange(10) * np.pi / 5
CORNERS = 64 + np.tile([54, 24], 5)[:, None] * np.column_stack([np.cos(ANGLES), np.sin(ANGLES)])
STAR = polygon2mask(DISC.shape, CORNERS[:, ::-1])


def distances(points, outline):
    return shapely.distance(shapely.points(points), shapely.LineString(outline.polyline))


@pytest.mark.parametrize("second", [17, -17, 90, 180])
@pytest.mark.parametrize("drift", [0, 2])
def test_any_two_clicks_close_a_noisy_disc_even_if_its_brightness_drifts(second, drift):
    image = noisy(DISC) + drift * np.arange(128)
    outline = clicked(Grower(image), [on_circle(0), on_circle(second)]).outline
    assert outline.closed
    assert overlap(outline, DISC) > 0.98


def test_two_clicks_close_a_star_out_to_its_tips():
    clicks = [CORNERS[0] + share * (CORNERS[1] - CORNERS[0]) for share in (0.3, 0.6)]
    outline = clicked(Grower(noisy(STAR)), clicks).outline
    assert overlap(outline, STAR) > 0.96
    assert distances(CORNERS, outline).max() < 4.5  # from there on, a tip is under 3 px wide


def test_the_outline_of_a_soft_edged_disc_is_sub_pixel():
    image = 100 * np.clip(40.5 - RADIUS, 0, 1) + noise(2)
    errors = radii(resample(clicked(Wire(image), QUARTERS).close().polyline)) - 40
    assert np.abs(errors).mean() < 0.25


@pytest.mark.parametrize(
    "convert",
    [
        lambda image: 1e12 + image,
        lambda image: image * -1e-9,
        lambda image: (image + 500).astype(">u2"),
        lambda image: np.dstack([128 + image / 2, 128 - image / 4, noise(5, seed=2) + 128]),
        lambda image: np.dstack([noise(5, seed=n) for n in range(4)] + [image]),
        lambda image: np.dstack([noise(5, seed=2), image]),
    ],
)
def test_any_range_type_and_channels_will_do(convert):
    assert overlap(clicked(Wire(convert(noisy(DISC))), QUARTERS).close(), DISC) > 0.97


@pytest.mark.parametrize("tracer", [Wire, Grower])
def test_an_enlarged_image_needs_no_more_clicks(tracer):
    image = zoom(gaussian_filter(noisy(STAR), 0.6), 6, grid_mode=True, mode="nearest")
    outline = clicked(tracer(image), (CORNERS[1::2] + 0.5) * 6 - 0.5).close()
    assert overlap(Outline((outline.points + 0.5) / 6 - 0.5), STAR) > 0.95


@pytest.mark.parametrize("tracer", [Wire, Grower])
def test_where_nothing_shows_the_outline_curves_evenly_through_the_clicks(tracer):
    image = np.random.default_rng(0).normal(size=(400, 400))
    angles = np.radians(np.arange(0, 360, 45))
    clicks = 200 + 150 * np.column_stack([np.cos(angles), np.sin(angles)])
    errors = np.abs(np.hypot(*(clicked(tracer(image), clicks).close().points - 200).T) - 150)
    assert np.median(errors) < 3  # straight lines would be 8 px off


@pytest.mark.parametrize("tracer", [Wire, Grower])
@pytest.mark.parametrize("seed", range(3))
def test_the_even_curve_turns_corners_and_ignores_faint_blotches(tracer, seed):
    rng = np.random.default_rng(seed)
    image = rng.normal(size=(400, 400)) + 8 * gaussian_filter(rng.normal(size=(400, 400)), 8)
    angles = np.radians(np.arange(-90, 90.1, 0.5))
    arc = 200 + 150 * np.column_stack([np.cos(angles), np.sin(angles)])
    side = np.linspace(arc[-1], arc[0], 5)[1:-1]
    outline = clicked(tracer(image), [*arc[::60], *side]).close()
    errors = distances(resample(outline.polyline), Outline(arc))
    assert np.median(errors) < 1  # straight lines would be 1.6 px off


@pytest.mark.parametrize("tracer", [Wire, Grower])
def test_ripples_that_show_are_kept_although_the_clicks_lie_on_a_circle(tracer):
    y, x = np.indices((200, 200)) - 100
    image = 60 * np.clip(70.5 + 4 * np.sin(16 * np.arctan2(y, x)) - np.hypot(x, y), 0, 1)
    angles = np.radians(np.arange(0, 360, 45))
    clicks = 100 + 70 * np.column_stack([np.cos(angles), np.sin(angles)])
    x, y = clicked(tracer(image + noise(12, shape=image.shape)), clicks).close().points.T - 100
    assert np.abs(70 + 4 * np.sin(16 * np.arctan2(y, x)) - np.hypot(x, y)).mean() < 0.8


def test_a_preview_does_not_depend_on_earlier_previews():
    image = np.tile(noisy(STAR, 40), (3, 3))
    cursors = np.random.default_rng(0).uniform(0, 383, (12, 2))
    used = clicked(Wire(image), CORNERS[:2] + 128)
    for cursor in cursors:
        fresh = clicked(Wire(image), CORNERS[:2] + 128)
        assert np.array_equal(used.preview(cursor), fresh.preview(cursor))


@pytest.mark.parametrize("seed", range(3))
def test_clicks_in_any_order_on_an_unseen_shape_get_there_and_stay_honoured(seed):
    ring = resample(np.vstack([CORNERS, CORNERS[:1]]), 12)[:-1].round()
    clicks = np.random.default_rng(seed).permutation(ring)
    outline = clicked(Grower(noisy(DISC)), clicks).outline  # the image shows something else
    assert sorted(map(tuple, outline.clicks)) == sorted(map(tuple, clicks))
    assert overlap(outline, STAR) > 0.85


@pytest.mark.parametrize("seed", range(4))
def test_legs_on_the_ground_are_outlined_without_a_tangle_in_any_order(seed):
    y, x = np.indices((200, 240))
    legs = ((x - 30) % 75 < 26) & (abs(x - 118) < 89) & (abs(y - 120) < 51)
    beast = legs | ((abs(x - 118) < 89) & (abs(y - 55) < 26))
    image = noise(8, seed, beast.shape) + np.where(beast, 100, np.where(y > 170, 70, 0))
    feet = [(left + side, 170) for left in (30, 105, 180) for side in (0, 25)]
    clicks = np.random.default_rng(seed).permutation([*feet, (80, 80), (155, 80), (206, 30)])
    outline = clicked(Grower(image), [(30, 30), (42, 30), *clicks]).outline
    assert overlap(outline, beast) > 0.96


@pytest.mark.parametrize("way", [1, -1])
def test_the_wire_follows_a_slit_far_from_its_ends(way):
    y, x = np.indices((200, 200))
    block = (abs(x - 100) < 70) & (abs(y - 100) < 80) & ~((abs(x - 100) < 4) & (y < 130))
    clicks = [(100 - 69 * way, 120), (100 - 69 * way, 21), (100 - 30 * way, 21)]
    wire = clicked(Wire(100.0 * block + noise(8, shape=block.shape)), clicks)
    assert wire.preview((100 + 30 * way, 21))[:, 1].max() == pytest.approx(130, abs=3)


def test_a_correction_leaves_the_stretches_that_were_right():
    grower = clicked(Grower(noisy(DISC)), QUARTERS)
    before = grower.outline
    grower.click(on_circle(45, 48))
    kept = {tuple(point) for point in grower.outline.points}
    assert all(tuple(p) in kept for p in before.points if p[0] < 60)
    grower.undo()
    assert grower.outline == before


@pytest.mark.parametrize("way", [1, -1])
def test_one_click_mends_a_mask_and_leaves_the_rest_untouched(way):
    (bitten,) = rimline.outlines_of(DISC & (np.arange(128) < 90))
    bitten = Outline(bitten.points[::way])
    mended = rimline.mend(noisy(DISC), bitten, on_circle(0))
    assert overlap(mended, DISC) > 0.99
    kept = {tuple(point) for point in mended.points}
    assert all(tuple(p) in kept for p in bitten.points if p[0] < 80)


def test_mending_a_coarse_polygon_keeps_its_far_corners():
    square = Outline(QUARTERS)
    mended = rimline.mend(noisy(DISC), square, on_circle(45))
    assert distances(np.array([*QUARTERS, on_circle(45)]), mended).max() < 1


def test_doubt_falls_where_the_boundary_is_hidden():
    image = noisy(DISC)
    image[:, 84:] = noise(10, seed=3)[:, 84:] + 50
    outline = clicked(Wire(image), [on_circle(angle) for angle in (70, 180, 290)]).close()
    is_hidden = outline.points[:, 0] > 87
    assert np.median(outline.confidence[outline.points[:, 0] < 70]) > 0.8
    assert not is_hidden.any() or outline.confidence[is_hidden].mean() < 0.5
    clear = clicked(Wire(noisy(DISC)), QUARTERS).close()
    assert (rimline.doubts(clear), rimline.next_click(clear)) == ([], None)


def test_the_next_click_lies_in_the_worst_doubt_even_across_the_first_point():
    points = [on_circle(angle) for angle in range(0, 360, 2)]
    confidence = np.ones(180)
    confidence[-10:] = confidence[:11] = 0
    confidence[80:90] = 0.1
    outline = Outline(points, confidence=confidence)
    assert [len(stretch) for stretch in rimline.doubts(outline)] == [21, 10]
    assert rimline.next_click(outline) == pytest.approx(points[0])


@pytest.mark.parametrize("tracer", [Wire, Grower])
@pytest.mark.parametrize("way", [1, -1])
def test_marks_say_which_side_is_inside(tracer, way):
    tool = clicked(tracer(noisy(DISC)), [on_circle(0), on_circle(20 * way)])
    tool.mark([(64, 64), (60, 70)], inside=True)
    tool.mark([(5, 5)], inside=False)
    assert ((tool.sides((0, 0, 128, 128)) > 0.5) == DISC).mean() > 0.95


@pytest.mark.parametrize("seed", range(40))
def test_random_clicks_on_odd_images_give_outlines_within_the_frame(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 2, 3, 9, 40, 130, 900], 2)
    image = gaussian_filter(rng.normal(size=shape), rng.choice([0, 2, 9]))
    image[rng.random(shape) < rng.choice([0, 0.02, 0.9])] = rng.choice([np.nan, np.inf, 1e300])
    limits = shape[::-1] - 0.5
    clicks = rng.uniform(-0.1 * limits - 1, 1.1 * limits + 1, (6, 2)).clip(-0.5, limits)
    for tracer in (Wire, Grower):
        tool = clicked(tracer(image), clicks)
        if tool.outline is not None and len(tool.outline.anchors) > 1:
            outline = rimline.mend(image, tool.close(), rng.uniform(0, limits))
            assert ((outline.points >= -0.5) & (outline.points <= limits)).all()
            assert 0 <= outline.confidence.min() <= outline.confidence.max() <= 1
        assert tool.sides((0, 0, 3, 2)).shape == (2, 3)
