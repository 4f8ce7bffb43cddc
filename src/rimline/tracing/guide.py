"""What a way of finding boundaries must offer to plug into the wire or the grower."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from rimline.curves import Point, Points
from rimline.outline import Outline
from rimline.search import Box

Chances = NDArray[np.floating]


@dataclass(frozen=True, eq=False)
class Marks:
    """The positions that the user has painted as inside and as outside."""

    inside: Points = field(default_factory=lambda: np.empty((0, 2)))
    outside: Points = field(default_factory=lambda: np.empty((0, 2)))

    def __bool__(self) -> bool:
        return len(self.inside) + len(self.outside) > 0

    def adding(self, points: Points, *, inside: bool) -> Marks:
        if inside:
            return replace(self, inside=np.concatenate([self.inside, points]))
        return replace(self, outside=np.concatenate([self.outside, points]))


class Lead(Protocol):
    """The wires from one anchor. Its answers do not depend on what it was asked before."""

    def reach(self, point: Point) -> tuple[Points, Chances | None]:
        """The path from the anchor to a point, and each of its points' confidence if known.

        The caller moves the path's two ends exactly onto the anchor and the point.
        """

    def sides(self, box: Box) -> Chances:
        """The chance that each pixel of a box is inside the object."""


class Guide(Protocol):
    """Finds wires on one image. It may cache work, but a lead depends on its arguments alone."""

    def lead(self, accepted: Outline, marks: Marks) -> Lead:
        """Learn from an open outline, which may be one point. Its last point is the anchor."""


class Growth(Protocol):
    """A grower's state after some clicks. It never changes, so undo is a stack of these."""

    @property
    def outline(self) -> Outline | None:
        """The outline so far, or None before the second click."""

    def clicked(self, point: Point, marks: Marks) -> Growth:
        """The state after one more click."""

    def closed(self) -> Outline:
        """The outline, closed. Asked only once there is one."""

    def sides(self, box: Box) -> Chances:
        """The chance that each pixel of a box is inside the object."""


def unknown_sides(box: Box) -> Chances:
    """Even chances, for as long as nothing has been learnt."""
    left, top, right, bottom = box
    return np.full((bottom - top, right - left), 0.5, np.float32)
