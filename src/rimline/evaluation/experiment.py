"""Run each variant of each tool on each case, from each starting point."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import NamedTuple

from rimline.curves import Point
from rimline.errors import RimlineError
from rimline.evaluation.cases import STARTS, Case
from rimline.evaluation.measures import boundary_error, consistency, dice
from rimline.evaluation.users import Attempt, correcting_user, outline_user, wire_user
from rimline.outline import Outline
from rimline.tracing.door import checked_image, chosen
from rimline.tracing.grower import GROWTHS, Grower
from rimline.tracing.guide import Marks
from rimline.tracing.published.growth import STEP, PublishedGrowth
from rimline.tracing.wire import GUIDES, Wire

Variant = Callable[[Case], Attempt]  # a tool in the hands of a user

_SELF_TEACHING = {"semi-supervised": True, "supervised": False}
_LONGEST_STEP = 100  # px


@dataclass(frozen=True, eq=False)
class Result:
    """One variant on one case. The lists have an item for each starting point."""

    case: str
    variant: str
    attempts: list[Attempt]
    errors: list[float]  # px
    dices: list[float]
    finished: list[bool]  # whether the error is within the tolerance
    consistency: float  # px


def variants(
    names: Sequence[str] = (), *, steps: Sequence[int] = (), marks: bool = False
) -> dict[str, Variant]:
    """The named variants, or all. A published grower comes once for each of the `steps`.

    With `marks`, each wire is given the case's training marks before its first click.
    """
    if not all(2 <= step <= _LONGEST_STEP for step in steps):
        raise RimlineError(f"a step is from 2 to {_LONGEST_STEP} px")
    offered: dict[str, dict[str, Variant]] = {}
    for method in GROWTHS:
        name = f"grower:{method}"
        if method in _SELF_TEACHING:
            offered[name] = {
                name if step == STEP else f"{name}, step {step}": partial(_correct, method, step)
                for step in steps or [STEP]
            }
        else:
            offered[name] = {name: partial(_mend, method)}
    for criterion in GUIDES:
        name = f"wire:{criterion}"
        offered[name] = {name: partial(_lead, criterion, marks)}
    groups = [chosen("variant", name, offered) for name in names or offered]
    return {label: variant for group in groups for label, variant in group.items()}


def evaluate(case: Case, name: str, variant: Variant) -> Result:
    """Trace a case from each starting point, and measure the outlines."""
    attempts = [variant(case.from_start(start)) for start in range(STARTS)]
    outlines = [attempt.outline for attempt in attempts]
    errors = [boundary_error(outline.points, case.boundary) for outline in outlines]
    truth = case.mask
    return Result(
        case.name,
        name,
        attempts,
        errors,
        [dice(outline.mask(truth.shape), truth) for outline in outlines],
        [error <= case.tolerance for error in errors],
        consistency([outline.points for outline in outlines]),
    )


class Means(NamedTuple):
    """Over all cases and starting points."""

    clicks: float
    consistency: float
    dice: float
    finished: float


def summary(results: Sequence[Result]) -> dict[str, Means]:
    """Each variant's means."""
    table = {}
    for name in dict.fromkeys(result.variant for result in results):
        own = [result for result in results if result.variant == name]
        table[name] = Means(
            fmean(len(attempt.clicks) for result in own for attempt in result.attempts),
            fmean(result.consistency for result in own),
            fmean(dice for result in own for dice in result.dices),
            fmean(finished for result in own for finished in result.finished),
        )
    return table


def _lead(criterion: str, marks: bool, case: Case) -> Attempt:
    wire = Wire(case.image, criterion=criterion)
    if marks:
        inside, outside = case.training_marks()
        wire.mark(inside, inside=True)
        wire.mark(outside, inside=False)
    return wire_user(wire, case)


def _mend(method: str, case: Case) -> Attempt:
    return outline_user(Grower(case.image, method=method), case)


def _correct(method: str, step: int, case: Case) -> Attempt:
    growth = PublishedGrowth(checked_image(case.image), _SELF_TEACHING[method], step)
    return correcting_user(_SteppedGrower(growth), case)


@dataclass
class _SteppedGrower:
    """A published grower with a step of its own, which `Grower` does not offer."""

    growth: PublishedGrowth

    @property
    def outline(self) -> Outline | None:
        return self.growth.outline

    def click(self, point: Point) -> None:
        self.growth = self.growth.clicked(point, Marks())

    def close(self) -> Outline:
        return self.growth.closed()
