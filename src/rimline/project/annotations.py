"""Labels, outlines, marks and the draft of one image, with undo. Knows nothing of files."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable
from contextlib import AbstractContextManager
from itertools import count

from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.project.history import History
from rimline.project.records import Draft, Entry, Label, Mark
from rimline.project.regions import overlapping
from rimline.stack import Stack

DEFAULT_LABEL = "object"
# Bright on grey images, and apart from each other for the common kinds of colour blindness.
_COLOURS = ("#ffb000", "#56b4e9", "#dc267f", "#00c896", "#a78bfa", "#fe6100", "#f0e442", "#648fff")


class Annotations:
    """Each call that changes something is one undo step, unless it is inside `change()`."""

    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self._history = History()
        self._labels: dict[str, Label] = {}
        self._entries: dict[int, Entry] = {}
        self._marks: dict[int, tuple[Mark, ...]] = {}
        self._draft: dict[None, Draft] = {}
        self._ids = count(1)

    def change(self) -> AbstractContextManager[None]:
        """Group changes as one undo step. If an error escapes, none of them stays."""
        return self._history.step()

    def undo(self) -> bool:
        """Take back the last step, and say whether there was one."""
        return self._history.undo()

    def redo(self) -> bool:
        return self._history.redo()

    @property
    def can_undo(self) -> bool:
        return bool(self._history.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._history.future)

    def forget_history(self) -> None:
        self._history.past.clear()
        self._history.future.clear()

    @property
    def labels(self) -> list[Label]:
        """In the order of their values."""
        return sorted(self._labels.values(), key=lambda label: label.value)

    def label(self, name: str) -> Label:
        if name not in self._labels:
            raise RimlineError(f"the project has no label {name!r}")
        return self._labels[name]

    def has_label(self, name: str) -> bool:
        return name in self._labels

    def add_label(self, name: str, colour: str | None = None, value: int | None = None) -> Label:
        """A new label. It gets the lowest free value if `value` is left out or taken."""
        self._check_free(name)
        taken = {label.value for label in self._labels.values()}
        if value is None or value in taken:
            value = next(n for n in count(1) if n not in taken)
        label = Label(name, colour or _COLOURS[(value - 1) % len(_COLOURS)], value)
        self._history.put(self._labels, name, label)
        return label

    def edit_label(self, old: str, *, name: str | None = None, colour: str | None = None) -> Label:
        """Rename or recolour a label. Its outlines follow."""
        was = self.label(old)
        label = Label(old if name is None else name, colour or was.colour, was.value)
        with self.change():
            self._history.put(self._labels, old, None)
            self._check_free(label.name)
            self._history.put(self._labels, label.name, label)
            if label.name != old:
                for entry in self.entries(label=old):
                    self.replace(entry.id, label=label.name)
                if self.draft and self.draft.label == old:
                    self.draft = dataclasses.replace(self.draft, label=label.name)
        return label

    def remove_label(self, name: str) -> None:
        """Remove a label with all its outlines."""
        with self.change():
            for entry in self.entries(label=name):
                self.remove(entry.id)
            if self.draft and self.draft.label == name:
                self.draft = None
            self._history.put(self._labels, self.label(name).name, None)

    def entries(self, *, slice: int | None = None, label: str | None = None) -> list[Entry]:
        """The outlines, oldest first: all of them, or those of one slice or label."""
        chosen = (
            entry
            for entry in self._entries.values()
            if slice in (None, entry.slice) and label in (None, entry.label)
        )
        return sorted(chosen, key=lambda entry: entry.id)

    def by_slice(self, *, label: str | None = None) -> dict[int, list[Entry]]:
        """The entries of each slice that has any, in the order of the slices."""
        slices: dict[int, list[Entry]] = {}
        for entry in self.entries(label=label):
            slices.setdefault(entry.slice, []).append(entry)
        return dict(sorted(slices.items()))

    def entry(self, id: int) -> Entry:
        if id not in self._entries:
            raise RimlineError(f"the project has no outline {id}")
        return self._entries[id]

    def add(
        self,
        outline: Outline,
        *,
        label: str = DEFAULT_LABEL,
        slice: int = 0,
        filled: bool = False,
    ) -> Entry:
        """Add an outline, and its label if that is new."""
        return self._store(Entry(next(self._ids), label, self.check_slice(slice), outline, filled))

    def add_object(self, parts: Iterable[Outline], *, label: str, slice: int = 0) -> list[Entry]:
        """Add the pieces and holes of one object, which may overlap others of its label."""
        numbered = [(next(self._ids), outline) for outline in parts]
        with self.change():
            return [
                self._store(
                    Entry(id, label, self.check_slice(slice), outline, group=numbered[0][0])
                )
                for id, outline in numbered
            ]

    def keep_whole(self, id: int) -> Entry:
        """Let an outline's object overlap its neighbours, where even-odd would cut a gap in both.

        Each becomes a group, with its holes. An outline that lies mostly within another stays a
        hole.
        """
        entry = self.entry(id)
        with self.change():
            for region in overlapping(entry, self.entries(slice=entry.slice, label=entry.label)):
                group = next((each.group for each in region.entries if each.group), region.id)
                for part in region.entries:
                    if part.group is None:
                        self._store(dataclasses.replace(part, group=group))
        return self.entry(id)

    def replace(
        self,
        id: int,
        outline: Outline | None = None,
        *,
        label: str | None = None,
        filled: bool | None = None,
    ) -> Entry:
        """Change an entry and keep its id. A filled one that gets a new outline is the user's."""
        was = self.entry(id)
        return self._store(
            dataclasses.replace(
                was,
                outline=outline or was.outline,
                label=was.label if label is None else label,
                filled=(was.filled and outline is None) if filled is None else filled,
            )
        )

    def remove(self, id: int) -> None:
        self._history.put(self._entries, self.entry(id).id, None)

    @property
    def draft(self) -> Draft | None:
        """The unfinished outline. Assign to it; that is an undo step like any other."""
        return self._draft.get(None)

    @draft.setter
    def draft(self, draft: Draft | None) -> None:
        if draft is not None:
            self.check_slice(draft.slice)
        if draft != self.draft:
            self._history.put(self._draft, None, draft)

    def marks(self, slice: int) -> tuple[Mark, ...]:
        return self._marks.get(slice, ())

    def set_marks(self, slice: int, marks: Iterable[Mark]) -> None:
        self._history.put(self._marks, self.check_slice(slice), tuple(marks) or None)

    def _store(self, entry: Entry) -> Entry:
        with self.change():
            if entry.label not in self._labels:
                self.add_label(entry.label)
            self._history.put(self._entries, entry.id, entry)
        return entry

    def _check_free(self, name: str) -> None:
        if name in self._labels:
            raise RimlineError(f"there is already a label {name!r}")

    def check_slice(self, slice: int) -> int:
        if not 0 <= slice < len(self.stack):
            raise RimlineError(f"there is no slice {slice}: they run 0 to {len(self.stack) - 1}")
        return int(slice)
