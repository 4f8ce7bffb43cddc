"""Everything that the editor knows: the project, and where the user is in it."""

from __future__ import annotations

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from msgspec import Struct

from rimline.editor.cursor import aspect
from rimline.editor.home import Uploads, writing_problem
from rimline.editor.settling import Settling
from rimline.editor.shapes import Shapes
from rimline.editor.tracers import Tracers
from rimline.errors import ChoiceNeeded, RimlineError
from rimline.filling import Filling
from rimline.outline import Outline
from rimline.project import DEFAULT_LABEL, Draft, Entry, Label, Mark, Project
from rimline.stack import Pixels, Slice
from rimline.tracing.grower import DEFAULT_METHOD
from rimline.tracing.wire import DEFAULT_CRITERION

Tool = Literal["grow", "wire", "marks", "edit"]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    method: str = DEFAULT_METHOD
    criterion: str = DEFAULT_CRITERION
    auto_anchors: bool = False
    show_sides: bool = False
    brush: Literal["inside", "outside"] = "inside"


@dataclass(frozen=True)
class Choice:
    """A path that waits to be opened until the user has chosen a series or a time."""

    path: Path
    options: dict[str, int]
    question: ChoiceNeeded


@dataclass(frozen=True)
class Work:
    """A project's contents at one moment. Records are immutable, so comparing two is quick."""

    labels: list[Label]
    entries: list[Entry]
    marks: list[tuple[Mark, ...]]
    draft: Draft | None

    @classmethod
    def of(cls, project: Project) -> Work:
        marks = [project.marks(index) for index in range(len(project.stack))]
        return cls(project.labels, project.entries(), marks, project.draft)


class Editor:
    """Changed only by actions, one at a time; see `perform`."""

    def __init__(self, project: Project) -> None:
        self.settings = Settings()
        self.uploads = Uploads()
        self.downloads: dict[str, bytes] = {}
        self.show(project)

    def show(self, project: Project) -> None:
        """Turn to another project, at the place where work on it stopped."""
        draft, entries = project.draft, project.entries()
        latest = draft or (entries[-1] if entries else None)
        middle = 0 if project.stack.format == "folder" else len(project.stack) // 2
        index = latest.slice if latest else middle
        project.stack[index]  # a slice that cannot be read is refused before anything changes
        self.project, self.stack, self.slice = project, project.stack, index
        self.key = secrets.token_hex(4)
        self.tool: Tool = "wire" if draft and draft.tool == "wire" else "grow"
        self.label = latest.label if latest else ""
        self.selected: int | None = None
        self.anchor: int | None = None  # its number within the selected outline
        self.choice: Choice | None = None
        self.fillings: dict[str, Filling] = {}  # by label: those under way, oldest first
        self.tracers = Tracers(project)
        self._shapes = Shapes()
        self.settling = Settling()
        self.tidy()
        project.forget_history()
        self._saved = Work.of(project)
        assert project.path is not None
        self.problem = writing_problem(project.path)  # why work cannot be saved, or ""

    @property
    def frame(self) -> Slice:
        return self.stack.slices[self.slice]

    @property
    def image(self) -> Pixels:
        return self.tracers.image(self.slice)

    @property
    def draft(self) -> Draft | None:
        """The unfinished outline, if it is on this slice."""
        draft = self.project.draft
        return draft if draft and draft.slice == self.slice else None

    @property
    def selection(self) -> Entry | None:
        return None if self.selected is None else self.project.entry(self.selected)

    @property
    def under_review(self) -> Outline | None:
        """The selected or the grown outline: the one that a click would correct."""
        if self.selection:
            return self.selection.outline
        return self.draft.outline if self.draft and self.draft.tool == "grow" else None

    @property
    def shapes(self) -> Shapes:
        return self._shapes.update(self.project.entries(slice=self.slice), aspect(self.frame))

    @property
    def unsaved(self) -> bool:
        return Work.of(self.project) != self._saved

    def select(self, entry: Entry | None, anchor: int | None = None) -> None:
        self.selected, self.anchor = entry.id if entry else None, anchor

    def tidy(self) -> None:
        """Let go of a label or a selection that has gone, as after an undo."""
        if not self.project.labels:
            self.project.add_label(DEFAULT_LABEL)
        if self.project.draft:
            self.label = self.project.draft.label
        if not self.project.has_label(self.label):
            self.label = self.project.labels[0].name
        here = self.project.entries(slice=self.slice)
        if self.tool != "edit" or all(entry.id != self.selected for entry in here):
            self.select(None)

    def save(self, path: Path | None = None) -> None:
        self.project.save(path)
        self._saved, self.problem = Work.of(self.project), ""

    def autosave(self) -> None:
        """Save any change. After a failure the work stays here, and the page says so."""
        try:
            if self.unsaved:
                self.save()
        except RimlineError as error:
            self.problem = str(error)
