"""The published grower: a contour that extends itself piece by piece and learns as it goes."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

import numpy as np
from scipy.special import expit
from skimage.draw import line

from rimline.appearance.mixtures import Sides
from rimline.appearance.strips import Image, known, values_at, values_in
from rimline.curves import Point, Points, signed_area
from rimline.outline import Kind, Outline
from rimline.search import Box
from rimline.tracing.door import pixel_of
from rimline.tracing.guide import Chances, Marks, unknown_sides
from rimline.tracing.published.extension import best_strips, next_piece, steps_before_crossing
from rimline.tracing.published.frame import out_to_frame
from rimline.tracing.stretches import Stretch, joined

STEP = 10  # px added at a time
NEAR = 3.0  # px; a click this near the contour only says where to cut it
_HOME = 4.0  # px; a contour that comes back this near its start closes
_LONGEST = 1500  # px grown from one click


@dataclass(frozen=True, eq=False)
class PublishedGrowth:
    """A contour of 8-connected pixels. With `self_teaching` it also learns from what it grew."""

    image: Image
    self_teaching: bool
    step: int = STEP
    contour: Points = field(default_factory=lambda: np.empty((0, 2)))
    joints: tuple[tuple[int, Kind], ...] = ()  # where each stretch starts, and its kind
    lessons: tuple[tuple[int, Sides], ...] = ()  # the model once the contour had reached an index
    is_closed: bool = False
    is_waiting: bool = False  # for the click that a straight stretch will run to

    @property
    def outline(self) -> Outline | None:
        return self._outline(self.is_closed) if self.joints else None

    def closed(self) -> Outline:
        return self._outline(True)

    def clicked(self, point: Point, marks: Marks) -> PublishedGrowth:
        pixel = np.array(pixel_of(self.image, point), np.float64)
        if not len(self.contour):
            return replace(self, contour=pixel[None], is_waiting=True)
        if self.is_waiting:
            return self._joined_to(pixel, marks)
        distances = np.hypot(*(self.contour - pixel).T)
        cut = self._cut_after(int(distances.argmin()))
        return cut if distances.min() <= NEAR else cut._joined_to(pixel, marks)

    def sides(self, box: Box) -> Chances:
        if not self.lessons:
            return unknown_sides(box)
        model, pixels = self.lessons[-1][1], values_in(self.image, box)
        odds = np.nan_to_num(model.right.log_density(pixels) - model.left.log_density(pixels))
        return np.asarray(expit(odds if signed_area(self.contour) >= 0 else -odds))

    def _cut_after(self, end: int) -> PublishedGrowth:
        """Without the contour after an index, and without what was learnt from it."""
        return replace(
            self,
            contour=self.contour[: end + 1],
            joints=tuple(j for j in self.joints if j[0] < end) or self.joints[:1],
            lessons=tuple(lesson for lesson in self.lessons if lesson[0] <= end),
            is_closed=False,
            is_waiting=True,
        )

    def _joined_to(self, pixel: Points, marks: Marks) -> PublishedGrowth:
        """Add the user's straight stretch, learn from it, and grow on."""
        stretch = _line(self.contour[-1], pixel)
        if len(stretch) == 1:
            return self
        start = len(self.contour) - 1
        straight = (*(j for j in self.joints if j[0] < start), (start, "straight"))
        free = steps_before_crossing(self.contour, stretch)
        contour = np.concatenate([self.contour, stretch[1 : free + 1]])
        grown = replace(self, contour=contour, joints=straight, is_waiting=False)
        if home := grown._come_home(start):
            return home
        if free < len(stretch) - 1:  # the user's line wins, and the loop that it cuts off goes
            met = int(np.hypot(*(self.contour[:-1] - stretch[free + 1]).T).argmin())
            return self._cut_after(met)._joined_to(pixel, marks)
        model = self._model_after(stretch, contour, marks)
        return grown._grown(model) if model else grown

    def _model_after(self, stretch: Points, contour: Points, marks: Marks) -> Sides | None:
        """Keep the old model or start afresh: whichever leads to the more separable next piece."""
        left, right, separability = best_strips(self.image, stretch)
        old = self.lessons[-1][1] if self.lessons else None
        if not separability:
            return old
        fresh = _with_marks(Sides.of(left, right), self.image, marks)
        if old is None:
            return fresh

        def promise(model: Sides) -> float:
            piece = next_piece(self.image, contour, model, self.step)
            return best_strips(self.image, piece).separability if len(piece) > 1 else -1

        kept = old.adapted(left, right) if self.self_teaching else old.including(left, right)
        return max(kept, fresh, key=promise)

    def _grown(self, model: Sides) -> PublishedGrowth:
        start = len(self.contour) - 1
        growth = replace(
            self,
            joints=(*self.joints, (start, "traced")),
            lessons=(*self.lessons, (start, model)),
        )
        while len(growth.contour) < start + _LONGEST:
            piece = next_piece(self.image, growth.contour, model, self.step)
            if not len(piece):
                break
            end = len(growth.contour) - 1
            growth = replace(growth, contour=np.concatenate([growth.contour, piece]))
            if home := growth._come_home(end + 1):
                return home
            if self.self_teaching:
                left, right, separability = best_strips(self.image, growth.contour[end:])
                if separability:
                    model = model.adapted(left, right)
                    growth = replace(growth, lessons=(*growth.lessons, (end + len(piece), model)))
        return growth

    def _come_home(self, since: int) -> PublishedGrowth | None:
        """The closed contour, if it has been away and is back at its start from an index on."""
        away = np.hypot(*(self.contour - self.contour[0]).T)
        for end in since + np.flatnonzero(away[since:] <= _HOME):
            way = _line(self.contour[end], self.contour[0])
            is_free = steps_before_crossing(self.contour[1 : end + 1], way) == len(way) - 1
            if away[: end + 1].max() > 2 * _HOME and is_free:
                ring = np.concatenate([self.contour[: end + 1], way[1:-1]])
                return replace(self, contour=ring, is_closed=True)
        return None

    def _outline(self, closed: bool) -> Outline:
        points = out_to_frame(self.image, self.contour)
        if self.is_closed:
            points = np.concatenate([points, points[:1]])
        ends = [*(start for start, _ in self.joints[1:]), len(points) - 1]
        stretches = [
            Stretch(points[start : end + 1], kind, None)
            for (start, kind), end in zip(self.joints, ends, strict=True)
        ]
        if closed and not self.is_closed:
            stretches.append(Stretch.by_hand(points[[-1, 0]], "straight"))
        return joined(stretches, closed=closed)


def _line(start: Points, end: Points) -> Points:
    return np.column_stack(line(*start.astype(int), *end.astype(int))).astype(np.float64)


def _with_marks(model: Sides, image: Image, marks: Marks) -> Sides:
    """The model with the marked pixels too, each kind on the side that it resembles."""
    inside, outside = (known(values_at(image, m)) for m in (marks.inside, marks.outside))

    def leftness(pixels: Points) -> float:
        odds = model.left.log_density(pixels) - model.right.log_density(pixels)
        return float(np.sign(odds).sum()) / max(len(pixels), 1)

    is_left = leftness(inside) > leftness(outside)
    return model.including(inside, outside) if is_left else model.including(outside, inside)
