import numpy as np
import pytest
from shapes import DISC, RADIUS, X, Y, clicked, noise, noisy, on_circle, overlap, radii

from rimline import Wire

CRITERIA = pytest.mark.parametrize("criterion", ["normalized", "traditional"])
QUARTERS = [on_circle(angle) for angle in (0, 90, 180, 270)]


@CRITERIA
@pytest.mark.parametrize("clicks", [QUARTERS, QUARTERS[::-1]], ids=["clockwise", "anticlockwise"])
@pytest.mark.parametrize(
    "image",
    [
        noisy(DISC),
        noisy(~DISC) * 1e-9,
        DISC,
        np.dstack([noisy(DISC), noisy(~DISC, seed=1), np.zeros(DISC.shape)]),
        np.dstack([noisy(DISC, seed=seed) for seed in range(6)]),
    ],
    ids=["grey", "dark and tiny", "bool", "colour", "six channels"],
)
def test_four_clicks_outline_a_disc(image, clicks, criterion):
    wire = clicked(Wire(image, criterion=criterion), clicks)
    assert overlap(wire.close(), DISC) > 0.97
    assert ((wire.sides((0, 0, 128, 128)) > 0.5) == DISC).mean() > 0.95


def test_only_the_normalised_wire_goes_round_a_deep_notch():
    image = noise(12, shape=(200, 100))
    image[20:190, 15:85] += 100
    image[20:160, 40:60] -= 100

    def depth(criterion):
        wire = clicked(Wire(image, criterion=criterion), [(20, 20), (39, 20)])
        return wire.preview((60, 20))[:, 1].max()

    assert depth("normalized") >= 158
    assert depth("traditional") < 30


@CRITERIA
def test_marks_choose_between_two_edges(criterion):
    image = 50.0 * (RADIUS < 37) + 50.0 * (RADIUS < 43) + noise(4)
    ring = np.argwhere((abs(RADIUS - 40) < 2) & (Y < 50))[:, ::-1]
    for ring_is_inside, radius in [(True, 43), (False, 37)]:
        wire = Wire(image, criterion=criterion)
        wire.mark(np.argwhere(RADIUS < 8)[:, ::-1], inside=True)
        wire.mark(np.argwhere((X < 14) & (Y < 14)), inside=False)
        wire.mark(ring, inside=ring_is_inside)
        wire.click(on_circle(0))
        assert np.median(radii(wire.preview(on_circle(120)))) == pytest.approx(radius, abs=1)


@CRITERIA
def test_it_follows_the_seam_between_textures_of_one_mean(criterion):
    image = np.where(DISC, noise(40), noise(4, seed=1))
    wire = clicked(Wire(image, criterion=criterion), [on_circle(0), on_circle(20), *QUARTERS[1:]])
    assert overlap(wire.close(), DISC) > 0.95


@CRITERIA
def test_it_runs_along_the_frame(criterion):
    clicks = [on_circle(angle) for angle in (70, 130, 220, 290)]
    mask = clicked(Wire(noisy(DISC)[:, :90], criterion=criterion), clicks).close().mask((128, 90))
    assert mask[45:84, -1].all()


@CRITERIA
@pytest.mark.parametrize("value", [0, np.nan, np.inf])
def test_an_image_with_nothing_in_it_gives_a_straight_line(value, criterion):
    wire = clicked(Wire(np.full((40, 40), value), criterion=criterion), [(5, 20), (15, 20)])
    assert (wire.preview((30, 20))[:, 1] == 20).all()
