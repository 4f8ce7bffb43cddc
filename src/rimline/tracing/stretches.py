"""An outline as the stretches between its anchors."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rimline.curves import Point, Points, Values
from rimline.outline import Kind, Outline
from rimline.tracing.door import rounded
from rimline.tracing.guide import Chances, Lead


@dataclass(frozen=True, eq=False)
class Stretch:
    """The points from one anchor to the next, both included."""

    points: Points
    kind: Kind
    confidence: Chances | None

    @classmethod
    def by_hand(cls, points: Points, kind: Kind) -> Stretch:
        """A straight or freehand stretch, which is as sure as the user."""
        return cls._tidied(points, kind, np.ones(len(points)))

    @classmethod
    def traced(cls, lead: Lead, start: Point | Points, end: Point | Points) -> Stretch:
        """The wire from a lead's anchor, `start`, to `end`."""
        return cls.found(*lead.reach((end[0], end[1])), start, end)

    @classmethod
    def found(
        cls, points: Points, confidence: Chances | None, start: Point | Points, end: Point | Points
    ) -> Stretch:
        """A traced stretch, with its ends put exactly on two anchors."""
        if len(points) < 2:
            return cls.by_hand(np.array([start, end], float), "traced")
        points = rounded(points)
        points[0], points[-1] = start, end
        return cls._tidied(points, "traced", confidence)

    def reversed(self) -> Stretch:
        sure = self.confidence
        return Stretch(self.points[::-1], self.kind, None if sure is None else sure[::-1])

    def then(self, other: Stretch) -> Stretch:
        """This stretch and one that starts where it ends, with no anchor between them."""
        sure = np.concatenate([confidence_of(self), confidence_of(other)])
        return self._tidied(np.vstack([self.points, other.points]), self.kind, sure)

    @classmethod
    def _tidied(cls, points: Points, kind: Kind, confidence: Chances | None) -> Stretch:
        as_numbers = np.ascontiguousarray(points).view(np.complex128)[:, 0]
        moves = as_numbers[1:] != as_numbers[:-1]
        if moves.all():
            return cls(points, kind, confidence)
        keep = np.concatenate([[True], moves])
        return cls(points[keep], kind, None if confidence is None else confidence[keep])


def confidence_of(curve: Stretch | Outline) -> Values:
    """Where no tracer has given a confidence, the curve is taken on trust."""
    sure = curve.confidence
    return np.ones(len(curve.points)) if sure is None else np.asarray(sure, np.float64)


def joined(stretches: Sequence[Stretch], *, closed: bool) -> Outline:
    """One outline from stretches that each start where the one before ends."""
    stretches = [s for s in stretches if len(s.points) > 1] or stretches[:1]
    if len(stretches[0].points) == 1:
        return Outline(stretches[0].points, closed=closed, anchors=[0])
    # Each stretch leaves its end to the next. An open outline's last has no next.
    stops = [*[-1] * (len(stretches) - 1), -1 if closed else None]
    parts = list(zip(stretches, stops, strict=True))
    confidences = [s.confidence[:stop] for s, stop in parts if s.confidence is not None]
    anchors = np.cumsum([0, *(len(s.points) - 1 for s in stretches)])
    return Outline(
        np.concatenate([s.points[:stop] for s, stop in parts]),
        closed=closed,
        anchors=anchors[:-1] if closed else anchors,
        kinds=[s.kind for s in stretches],
        confidence=np.concatenate(confidences) if len(confidences) == len(parts) else None,
    )


def stretches_of(outline: Outline) -> list[Stretch]:
    """The stretches from the first anchor on. What no anchor accounts for counts as freehand."""
    count = len(outline.points)
    anchors, kinds = list(outline.anchors), list(outline.kinds)
    if not anchors or (anchors[0] and not outline.closed):
        kinds = ["freehand", *kinds] if anchors or outline.closed else []
        anchors.insert(0, 0)
    if outline.closed:
        anchors.append(anchors[0] + count)
    elif anchors[-1] < count - 1:
        anchors.append(count - 1)
        kinds.append("freehand")
    spans = [np.arange(start, end + 1) % count for start, end in pairwise(anchors)]
    sure = outline.confidence
    return [
        Stretch(outline.points[span], kind, None if sure is None else sure[span])
        for span, kind in zip(spans, kinds, strict=True)
    ]
