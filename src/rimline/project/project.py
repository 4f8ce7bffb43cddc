"""A project and its file."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from os import PathLike
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from rimline.atomic import replacing
from rimline.errors import RimlineError
from rimline.jsonfile import naming, optional, required
from rimline.project import encoding
from rimline.project.annotations import Annotations
from rimline.project.image_link import ImageLink, LinkedImage
from rimline.project.places import project_path
from rimline.project.records import Entry
from rimline.stack import Stack

_LOCK_WAIT = 10  # seconds; the lock is held for one save only


class ProjectConflict(RimlineError):
    """Saving would overwrite a file that this project did not read or write."""


class Project(Annotations):
    """The work on one image, volume or folder of pictures. Nothing is written until `save`.

    >>> import numpy as np, rimline
    >>> project = Project(Stack.from_array(np.zeros((20, 20))))
    >>> entry = project.add(rimline.Outline([(2, 2), (9, 2), (9, 9)]), label="leaf")
    >>> project.undo(), project.entries()
    (True, [])
    """

    def __init__(self, stack: Stack, path: str | PathLike[str] | None = None) -> None:
        super().__init__(stack)
        self.path = None if path is None else Path(path).resolve()
        self._link = ImageLink(stack)
        self._on_disk: bytes | None = None
        self._lines: dict[int, tuple[Entry, bytes]] = {}

    @classmethod
    def load(
        cls, path: str | PathLike[str], image: Stack | Callable[[LinkedImage], Stack]
    ) -> Project:
        """Read a project file. `image` is its stack, or a function that finds it."""
        content = Path(path).read_bytes()
        with naming(Path(path)):
            record = encoding.parse_document(content)
            link = required(record, "image", dict)
            if not isinstance(image, Stack):
                image = image(LinkedImage(link, Path(path).resolve().parent))
            project = cls(image, path)
            project._fill(record, project._link.verify(link))
        project._on_disk = content
        return project

    @classmethod
    def for_image(cls, stack: Stack, path: str | PathLike[str] | None = None) -> Project:
        """The project at `path`, by default the usual place: loaded if it exists, or else new."""
        path = project_path(stack) if path is None else Path(path)
        return cls.load(path, stack) if path.exists() else cls(stack, path)

    def save(self, path: str | PathLike[str] | None = None) -> Path:
        """Write the project, atomically. A `path` becomes its place from now on.

        Raises `ProjectConflict`, and changes nothing, if a file is there that this project has
        not seen: someone else's, or its own after another process has saved to it.
        """
        target = Path(path or self.path or project_path(self.stack)).resolve()
        content = self._encoded(target.parent)
        try:
            with FileLock(target.with_name(f".{target.name}.lock"), timeout=_LOCK_WAIT):
                self._check_unchanged(target)
                with replacing(target, target.with_name(f".{target.name}.part")) as scratch:
                    scratch.write_bytes(content)
        except Timeout as error:
            raise ProjectConflict(f"{target} is locked by another program") from error
        except OSError as error:
            raise RimlineError(f"cannot save {target}: {error.strerror or error}") from error
        self.path, self._on_disk = target, content
        return target

    def _check_unchanged(self, target: Path) -> None:
        if not target.exists():
            return
        if target != self.path or self._on_disk is None:
            raise ProjectConflict(f"{target} already exists: save under another name")
        if target.read_bytes() != self._on_disk:
            raise ProjectConflict(
                f"{target} was changed by another program: reopen it, or save under another name"
            )

    def _encoded(self, folder: Path) -> bytes:
        entries, lines = self.entries(), {}
        for entry in entries:
            known = self._lines.get(entry.id)
            if known is None or known[0] is not entry:
                known = entry, encoding.entry_line(entry)
            lines[entry.id] = known
        self._lines = lines
        used = {entry.slice for entry in entries} | set(self._marks)
        used |= {draft.slice for draft in self._draft.values()}
        return encoding.document(
            self._link.describe(folder, sorted(used)),
            self.draft,
            labels=[encoding.label_line(label) for label in self.labels],
            outlines=[line for _, line in lines.values()],
            marks=[encoding.mark_line(i, m) for i in sorted(self._marks) for m in self._marks[i]],
        )

    def _fill(self, record: dict[str, Any], moved: dict[int, int]) -> None:
        def now(slice: int) -> int:
            return self.check_slice(moved.get(slice, slice))

        labels = list(map(encoding.label_from, required(record, "labels", list)))
        self._labels.update({label.name: label for label in labels})
        if not len(labels) == len(self._labels) == len({label.value for label in labels}):
            raise RimlineError("two labels have the same name or value")
        for entry in map(encoding.entry_from, required(record, "outlines", list)):
            if entry.id in self._entries:
                raise RimlineError(f"two outlines have the id {entry.id}")
            self.label(entry.label)
            self._entries[entry.id] = replace(entry, slice=now(entry.slice))
        taken = (max(entry.id, entry.group or 0) for entry in self._entries.values())
        self._ids = count(max(taken, default=0) + 1)
        for slice, mark in map(encoding.mark_from, optional(record, "marks", list) or []):
            self._marks[now(slice)] = (*self.marks(now(slice)), mark)
        if record.get("draft") is not None:
            draft = encoding.draft_from(record["draft"])
            self._draft[None] = replace(draft, slice=now(draft.slice))
