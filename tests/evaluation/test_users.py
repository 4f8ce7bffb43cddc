import numpy as np
import pytest
from shapes import DISC, STAR, X, Y, noise, noisy

from rimline import Grower, Outline, Wire
from rimline.evaluation.cases import Case
from rimline.evaluation.measures import boundary_error, consistency
from rimline.evaluation.users import correcting_user, outline_user, wire_user

CASE = Case.of("disc", noisy(DISC), DISC)


class Polygon:
    """Joins its clicks by straight lines, in order round the image's centre."""

    def __init__(self):
        self.clicks = []

    def click(self, point):
        self.clicks.append(point)

    def preview(self, point):
        return np.array([self.clicks[-1], point])

    def close(self):
        centre = np.mean(self.clicks, axis=0)
        return Outline(sorted(self.clicks, key=lambda p: np.arctan2(*(p - centre))))


@pytest.mark.parametrize("scale", [1, 3])
def test_straight_lines_need_the_clicks_that_geometry_predicts_at_any_scale(scale):
    case = CASE.enlarged(scale)
    fewest = np.pi / np.arccos(1 - 4 / 40)  # chords that sag by the tolerance
    assert fewest <= len(wire_user(Polygon(), case).clicks) <= fewest + 2
    attempt = outline_user(Polygon(), case)
    assert fewest <= len(attempt.clicks) <= 2 * fewest
    assert boundary_error(attempt.outline.points, case.boundary) <= 4 * scale
    assert ((case.image > 50) == case.mask).mean() > 0.99


def test_a_good_wire_saves_clicks():
    case = Case.of("star", noisy(STAR), STAR)
    wire = Wire(case.image, criterion="normalized")
    assert len(wire_user(wire, case).clicks) <= len(wire_user(Polygon(), case).clicks) / 2


@pytest.mark.parametrize("start", range(3))
def test_the_correcting_user_clicks_only_where_the_contour_goes_wrong(start):
    assert len(correcting_user(Grower(CASE.image, method="supervised"), CASE).clicks) == 2
    neighbour = np.hypot(X - 98, Y - 98) < 18
    case = Case.of("touching", 100.0 * (DISC | neighbour) + noise(10), DISC).from_start(start)
    attempt = correcting_user(Grower(case.image, method="semi-supervised"), case)
    assert 2 < len(attempt.clicks) <= 8
    assert boundary_error(attempt.outline.points, case.boundary) <= 4


def test_training_marks_lie_on_their_own_sides():
    inside, outside = (points.astype(int).T for points in CASE.training_marks())
    assert inside.size and DISC[inside[1], inside[0]].all()
    assert outside.size and not DISC[outside[1], outside[0]].any()


def test_the_consistency_of_concentric_rings_is_their_mean_gap():
    rings = [(CASE.boundary - 64) * radius / 40 for radius in (40, 43, 46)]
    assert consistency(rings) == pytest.approx(4, abs=0.2)
