import numpy as np
import pytest
from shapes import DISC, clicked, noisy, on_circle

from rimline import Grower, Outline, RimlineError, Wire

IMAGE = noisy(DISC)
CLICKS = [on_circle(angle) for angle in (0, 80, 170)]


def test_a_click_accepts_exactly_what_was_previewed_and_previews_change_nothing():
    wire = clicked(Wire(IMAGE), CLICKS[:2])
    wire.preview((3, 3))
    path = wire.preview((24.3, 71.1))
    assert np.array_equal(path[[0, -1]], [CLICKS[1], (24.296875, 71.09375)])
    outline = clicked(Wire(IMAGE), [*CLICKS[:2], (24.3, 71.1)]).outline
    assert np.array_equal(outline.points[outline.anchors[1] :], path)
    assert np.array_equal(outline.points * 64, np.round(outline.points * 64))


def test_undo_goes_back_to_nothing_and_no_further():
    wire, outlines = Wire(IMAGE), []
    for click in CLICKS:
        outlines.append(wire.outline)
        wire.click(click)
    for expected in [*outlines[::-1], None]:
        wire.undo()
        assert wire.outline == expected


def test_a_resumed_wire_is_the_same_wire():
    wire = clicked(Wire(IMAGE), CLICKS)
    wire.draw([on_circle(180), on_circle(190)])
    resumed = Wire.resume(IMAGE, wire.outline)
    assert resumed.close() == wire.close()
    for _ in range(4):
        wire.undo()
        resumed.undo()
        assert resumed.outline == wire.outline


def test_a_last_click_on_the_first_closes_without_a_repeated_point():
    outline = clicked(Wire(IMAGE), [*CLICKS, on_circle(260), CLICKS[0]]).close()
    assert len(outline.anchors) == 4
    assert np.diff(outline.polyline, axis=0).any(axis=1).all()


def test_a_grower_is_restored_by_its_clicks():
    grower = clicked(Grower(IMAGE), [on_circle(0), on_circle(17), on_circle(17), (64, 115)])
    assert len(grower.clicks) == 3
    assert clicked(Grower(IMAGE), grower.clicks).outline == grower.outline
    grower.undo()
    assert grower.outline == clicked(Grower(IMAGE), grower.clicks).outline


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (lambda: Wire(np.zeros(5)), "rows, columns"),
        (lambda: Wire(np.zeros((0, 5))), "rows, columns"),
        (lambda: Grower(np.zeros((5, 5), complex)), "real numbers"),
        (lambda: Wire(IMAGE, criterion="best"), "normalized"),
        (lambda: Grower(IMAGE, method="best"), "supervised"),
        (lambda: Wire(IMAGE).click((1, 2, 3)), "two numbers"),
        (lambda: Wire(IMAGE).click((np.nan, 2)), "outside"),
        (lambda: Wire(IMAGE).draw([(1, 1), (1, 500), (2, 2)]), "outside"),
        (lambda: Wire(IMAGE).mark([1, 2], inside=True), "shape"),
        (lambda: clicked(Wire(IMAGE), CLICKS[:1]).close(), "two clicks"),
        (lambda: Wire.resume(IMAGE, Outline(CLICKS)), "open"),
    ],
)
def test_bad_input_names_its_cause(action, cause):
    with pytest.raises(RimlineError, match=cause):
        action()
