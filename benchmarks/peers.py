"""What rimline is held against: straight lines, and OpenCV's intelligent scissors."""

from functools import partial

import cv2
import numpy as np

from rimline import Outline
from rimline.appearance.strips import beside
from rimline.evaluation.measures import nearest


def windowed(case):
    """8 bits, which is all that OpenCV takes. The window is fitted to the true boundary."""
    if case.image.dtype == np.uint8:
        return np.ascontiguousarray(case.image)
    places = beside(case.boundary, np.array([-4, 4]) * case.scale).round().astype(int)
    x, y = np.moveaxis(places.clip(0, np.subtract(case.image.shape[1::-1], 1)), -1, 0)
    sides = case.image[y, x].astype(float)
    level, contrast = np.nanmedian(sides), np.nanmedian(abs(sides[0] - sides[1])) or 1
    grey = 128 + (case.image - level) * 128 / (3 * contrast)
    return np.nan_to_num(grey).clip(0, 255).astype(np.uint8)


class Lines:
    """A live wire that ignores the image."""

    def __init__(self, picture):
        self._clicks, self._paths = [], []

    def start_at(self, point):
        self._start = point

    def preview(self, point):
        return np.array([self._start, point], float)

    def click(self, point):
        self._paths += [self.preview(point)] if self._clicks else []
        self._clicks.append(point)
        self.start_at(point)

    def close(self):
        return Outline(np.concatenate([*self._paths, self.preview(self._clicks[0])]))


class Scissors(Lines):
    def __init__(self, picture, *, canny=False, blur=0):
        super().__init__(picture)
        self._scissors = cv2.segmentation.IntelligentScissorsMB()
        if canny:  # the values of OpenCV's tutorial
            self._scissors.setEdgeFeatureCannyParameters(32, 100).setGradientMagnitudeMaxLimit(200)
        self._scissors.applyImage(cv2.GaussianBlur(picture, (0, 0), blur) if blur else picture)

    def start_at(self, point):
        self._scissors.buildMap(point)

    def preview(self, point):
        return self._scissors.getContour(point).reshape(-1, 2).astype(float)


PEERS = {
    "straight lines": Lines,
    "OpenCV": Scissors,
    "OpenCV, Canny": partial(Scissors, canny=True),
    "OpenCV, blurred": partial(Scissors, blur=1),
}


class WholeOutline:
    """A peer as a tool for whole outlines. It is told the true order of the clicks."""

    def __init__(self, wire, case):
        self._wire, self._boundary = wire, case.boundary
        self._clicks, self._onward = {}, {}  # by place on the boundary

    def click(self, point):
        place = int(nearest(np.array([point]), self._boundary)[1][0])
        self._clicks[place] = point
        order = sorted(self._clicks)
        before, after = (order[(order.index(place) + way) % len(order)] for way in (-1, 1))
        self._wire.start_at(point)
        self._onward[before] = self._wire.preview(self._clicks[before])[::-1]
        self._onward[place] = self._wire.preview(self._clicks[after])

    def close(self):
        return Outline(np.concatenate([self._onward[place] for place in sorted(self._onward)]))
