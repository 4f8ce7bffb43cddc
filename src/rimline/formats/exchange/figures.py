"""Rectangles and ellipses, which other tools have and a project holds as plain outlines."""

from __future__ import annotations

import numpy as np

from rimline.curves import Points

_ELLIPSE_POINTS = 256  # the polygon's area is then within 0.01% of the ellipse's


def rectangle(corners: Points) -> Points:
    (left, top), (right, bottom) = corners
    return np.array([(left, top), (right, top), (right, bottom), (left, bottom)])


def ellipse(corners: Points) -> Points:
    """The ellipse that fills a box, given by two opposite corners."""
    angles = np.linspace(0, 2 * np.pi, _ELLIPSE_POINTS, endpoint=False)
    circle = np.column_stack([np.cos(angles), np.sin(angles)])
    points: Points = corners.mean(axis=0) + circle * (corners[1] - corners[0]) / 2
    return points
