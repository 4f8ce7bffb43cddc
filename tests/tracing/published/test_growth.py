import numpy as np
import pytest
import shapely
from shapes import DISC, RADIUS, STAR, X, clicked, first_clicks, noise, noisy, on_circle, overlap

from rimline import Grower, RimlineError

METHODS = pytest.mark.parametrize("method", ["semi-supervised", "supervised"])
FIRST_TWO = [on_circle(0), on_circle(17)]


def grown(image, clicks, method="semi-supervised"):
    return clicked(Grower(image, method=method), clicks)


@METHODS
@pytest.mark.parametrize("start", [0, 1, 2])
@pytest.mark.parametrize("mask", [DISC, STAR], ids=["disc", "star"])
def test_two_clicks_close_a_noisy_shape_either_way_round(mask, start, method):
    outline = grown(noisy(mask, seed=start), first_clicks(mask, start), method).outline
    assert outline.closed
    assert overlap(outline, mask) > 0.96


def test_only_the_semi_supervised_grower_keeps_up_with_a_drift():
    image = 60.0 * DISC + 0.6 * X + noise(5)
    outline = grown(image, FIRST_TWO).outline
    assert outline.closed and overlap(outline, DISC) > 0.96
    assert overlap(grown(image, FIRST_TWO, "supervised").close(), DISC) < 0.9


@pytest.mark.parametrize(
    "image",
    [
        DISC,
        (DISC * 10 + 1000).astype(">u2"),
        noisy(DISC) * 1e-9,
        noisy(DISC) + 1e12,
        np.dstack([noisy(DISC), noisy(~DISC, seed=1), np.zeros(DISC.shape)]),
        np.dstack([noisy(DISC, seed=seed) for seed in range(6)]),
    ],
    ids=["bool", "big-endian", "tiny", "offset", "colour", "six channels"],
)
def test_any_type_range_and_number_of_channels(image):
    assert overlap(grown(image, FIRST_TWO).close(), DISC) > 0.96


@METHODS
@pytest.mark.parametrize("seed", [0, 1, 8, 15])
def test_the_contour_never_crosses_itself_whatever_is_clicked(seed, method):
    rng = np.random.default_rng(seed)
    image = noise(1, seed, (48, 48))
    image[20:24, 10:30] = np.nan
    grower = grown(image, [(5, 5)], method)
    for point in rng.integers(0, 48, (25, 2)):
        grower.click(point)
        line = grower.outline.polyline
        assert len(line) < 2 or shapely.LineString(line).is_simple


def test_it_runs_along_the_frame():
    cut = DISC[:, :90]
    outline = grown(noisy(DISC)[:, :90], [on_circle(180), on_circle(197)]).outline
    assert outline.closed and overlap(outline, cut) > 0.97
    assert outline.mask(cut.shape)[45:84, -1].all()


def test_a_far_click_is_joined_to_the_nearest_point_and_drops_what_came_after():
    grower = grown(noisy(DISC), FIRST_TWO)
    before = grower.outline
    grower.click((64, 118))
    joint = np.hypot(*(before.points - (64, 118)).T).argmin()
    after = grower.outline
    assert np.array_equal(after.points[: joint + 1], before.points[: joint + 1])
    assert after.anchors[2] == joint and after.kinds[2] == "straight"
    assert after.clicks[3].tolist() == [64, 118]
    grower.undo()
    assert grower.outline == before


def test_a_near_click_cuts_the_contour_and_waits_for_another():
    grower = grown(noisy(DISC), FIRST_TWO)
    before = grower.outline.points
    grower.click(before[60])
    assert not grower.outline.closed and np.array_equal(grower.outline.points, before[:61])
    grower.click(on_circle(115))
    assert grower.outline.kinds[2] == "straight" and overlap(grower.outline, DISC) > 0.96


@METHODS
def test_a_correction_starts_afresh_where_the_old_model_is_wrong(method):
    # The disc is the brighter side on the right, and the darker on the left.
    image = 100.0 * (DISC ^ (X < 64)) + noise(10)
    grower = grown(image, FIRST_TWO, method)
    points = grower.outline.points
    cut = points[np.hypot(*(points - on_circle(85)).T).argmin()]
    points = clicked(grower, [cut, on_circle(125)]).outline.points
    assert np.hypot(*(points - on_circle(230)).T).min() < 2


def test_sides_and_marks():
    grower = grown(noisy(DISC), [on_circle(0), on_circle(-17)])
    assert ((grower.sides((0, 0, 128, 128)) > 0.5) == DISC).mean() > 0.99
    spot = np.hypot(X - 64, X.T - 100) < 9
    image = np.where(spot & DISC, 20.0, 100.0 * DISC) + noise(2)
    grower = grown(image, FIRST_TWO)
    assert grower.close().mask(DISC.shape)[spot & DISC].mean() < 0.3
    grower.mark(np.argwhere((spot & (RADIUS < 38)) | (RADIUS < 12))[:, ::-1], inside=True)
    assert grower.close().mask(DISC.shape)[spot & DISC].mean() > 0.8


def test_a_flat_image_gives_the_clicked_line_and_one_click_gives_nothing():
    grower = grown(np.zeros((20, 20)), [(2, 2)])
    assert grower.outline is None
    with pytest.raises(RimlineError, match="two clicks"):
        grower.close()
    assert clicked(grower, [(12, 2)]).outline.length == 10
