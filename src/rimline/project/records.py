"""What a project holds. Every record is immutable, so undo only has to keep the old one."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from rimline.curves import Point
from rimline.errors import RimlineError
from rimline.outline import Outline

LARGEST_LABEL_VALUE = 2**31 - 1
LONGEST_LABEL_NAME = 200


@dataclass(frozen=True)
class Label:
    """A kind of object. `colour` is `#rrggbb`, and `value` is its number in label images."""

    name: str
    colour: str
    value: int

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > LONGEST_LABEL_NAME:
            raise RimlineError(f"a label's name needs 1 to {LONGEST_LABEL_NAME} characters")
        if any(unicodedata.category(c) in ("Cc", "Cs") or c in "\ufffe\uffff" for c in self.name):
            raise RimlineError(f"the label name {self.name!r} holds a control character")
        if not re.fullmatch("#[0-9a-fA-F]{6}", self.colour):
            raise RimlineError(f"a colour is written #rrggbb, not {self.colour!r}")
        if not 1 <= self.value <= LARGEST_LABEL_VALUE:
            raise RimlineError(f"a label's value runs from 1 to {LARGEST_LABEL_VALUE}")

    @property
    def rgb(self) -> tuple[int, int, int]:
        red, green, blue = bytes.fromhex(self.colour[1:])
        return red, green, blue


@dataclass(frozen=True)
class Entry:
    """One outline of a project, under the name of its label.

    `filled` says that propagation made it. The outlines of an object that was imported, or drawn
    over a neighbour, share a `group`, which keeps them together and lets the object overlap.
    """

    id: int
    label: str
    slice: int
    outline: Outline
    filled: bool = False
    group: int | None = None


@dataclass(frozen=True)
class Draft:
    """An unfinished outline: a grower's `clicks`, or a wire's open `outline` so far."""

    slice: int
    label: str
    tool: str
    variant: str | None = None
    clicks: tuple[Point, ...] = ()
    outline: Outline | None = None


@dataclass(frozen=True)
class Mark:
    """A brush stroke that shows the inside or the outside; `radius` is the brush's, in pixels."""

    points: tuple[Point, ...]
    inside: bool
    radius: float = 0.0
