"""The live tracer behind the unfinished outline.

The project's draft and marks are the truth. The tracer is made again from them whenever they
have changed behind it, so undo and reloading need no special care.
"""

from __future__ import annotations

from functools import lru_cache

import numpy as np

from rimline.curves import Points, resample
from rimline.project import Draft, Mark, Project
from rimline.tracing.grower import DEFAULT_METHOD, Grower
from rimline.tracing.wire import DEFAULT_CRITERION, Wire


class Tracers:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.image = lru_cache(2)(project.stack.without_padding)
        self._kept: tuple[Draft, tuple[Mark, ...], Wire | Grower] | None = None

    def of(self, draft: Draft) -> Wire | Grower:
        marks = self._project.marks(draft.slice)
        if self._kept is None or self._kept[:2] != (draft, marks):
            self._kept = draft, marks, self._made(draft, marks)
        return self._kept[2]

    def store(self, draft: Draft, tracer: Wire | Grower) -> None:
        """Make the tracer's present state the project's draft, in place of `draft`."""
        outline = tracer.outline
        if isinstance(tracer, Grower):
            clicks = np.asarray(tracer.clicks).tolist()
        else:
            clicks = outline.clicks.tolist() if outline else []
        new = Draft(
            draft.slice, draft.label, draft.tool, draft.variant, tuple(map(tuple, clicks)), outline
        )
        self._project.draft = new if clicks else None
        self._kept = new, self._project.marks(draft.slice), tracer

    def forget(self) -> None:
        self._kept = None

    def _made(self, draft: Draft, marks: tuple[Mark, ...]) -> Wire | Grower:
        image = self.image(draft.slice)
        criterion = draft.variant or DEFAULT_CRITERION
        tracer: Wire | Grower
        if draft.tool == "grow":
            tracer = Grower(image, method=draft.variant or DEFAULT_METHOD)
        elif draft.outline:
            tracer = Wire.resume(image, draft.outline, criterion=criterion)
        else:
            tracer = Wire(image, criterion=criterion)
        for mark in marks:
            tracer.mark(_pixels_under(mark, image.shape), inside=mark.inside)
        for click in draft.clicks if draft.tool == "grow" else ():
            tracer.click(click)
        return tracer


def _pixels_under(mark: Mark, shape: tuple[int, ...]) -> Points:
    """The pixels that a stroke covers; a regular sample of them if the brush is wide."""
    spacing = max(1, int(mark.radius / 3))
    path = resample(np.array(mark.points), spacing)
    centres = np.unique(np.round(path / spacing), axis=0) * spacing
    reach = int(mark.radius / spacing)
    offsets = np.mgrid[-reach : reach + 1, -reach : reach + 1].reshape(2, -1).T * spacing
    brush = offsets[np.hypot(*offsets.T) <= mark.radius]
    pixels = (centres[:, None] + brush).reshape(-1, 2).clip(0, (shape[1] - 1, shape[0] - 1))
    return np.unique(pixels, axis=0)
