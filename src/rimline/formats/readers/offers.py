"""The things that a path could open as, and the choice between them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rimline.formats.readers import checks
from rimline.stack import Stack


@dataclass(frozen=True)
class Offer:
    description: str
    open: Callable[[int | None], Stack]  # given the time point
    images: int
    aside: bool = False  # comes along with the real thing, so alone it forces no choice


def open_one(
    path: Path,
    offers: Sequence[Offer],
    series: int | None,
    time: int | None,
    problems: Sequence[str] = (),
) -> Stack:
    """Open the chosen series, or the only main one. `problems` are files that were left out."""
    main = [index for index, offer in enumerate(offers) if not offer.aside]
    notes = [f"left out: {problem}" for problem in problems]
    if series is None and len(main) == 1:
        chosen = main[0]
        notes += [
            checks.one_line(f"--series {index} opens {offer.description}")
            for index, offer in enumerate(offers)
            if offer.aside
        ]
    else:
        chosen = checks.choose(path, "series", series, [offer.description for offer in offers])
    stack = offers[chosen].open(time)
    options = stack.options
    # An offer with a path of its own is found again by that, whatever is added beside it.
    if stack.path == path and main != [chosen]:
        options = checks.option("series", series, len(offers)) | options
    return replace(stack, options=options, notes=(*stack.notes, *notes))
