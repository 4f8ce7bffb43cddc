"""Generated objects with known boundaries, for the tests of tracing."""

import numpy as np

from rimline.evaluation.cases import Case
from rimline.evaluation.measures import dice

SIZE = 128
Y, X = np.mgrid[:SIZE, :SIZE]
RADIUS, ANGLE = np.hypot(X - 64, Y - 64), np.arctan2(Y - 64, X - 64)
DISC = RADIUS < 40
STAR = RADIUS - 14 * np.cos(5 * ANGLE) < 36
U_SHAPE = (abs(X - 64) < 35) & (abs(Y - 64) < 45) & ~((abs(X - 64) < 10) & (Y < 75))


def noise(deviation, seed=0, shape=(SIZE, SIZE)):
    return np.random.default_rng(seed).normal(0, deviation, shape)


def noisy(mask, deviation=12, seed=0):
    return 100.0 * mask + noise(deviation, seed)


def on_circle(degrees, radius=40):
    """The pixel at an angle from the centre, clockwise on screen."""
    angle = np.radians(degrees)
    return round(64 + radius * np.cos(angle)), round(64 + radius * np.sin(angle))


def clicked(tracer, points):
    for point in points:
        tracer.click(point)
    return tracer


def first_clicks(mask, start=0):
    """Two clicks on a mask's boundary, 12 px apart."""
    case = Case.of("shape", mask, mask).from_start(start)
    return [case.click_at(0), case.click_at(12)]


def overlap(outline, mask):
    return dice(outline.mask(mask.shape), mask)


def radii(points):
    return np.hypot(*(np.asarray(points) - 64).T)
