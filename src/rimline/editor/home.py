"""The user's own rimline folder: where work goes that has no place beside its image."""

from __future__ import annotations

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path, PureWindowsPath
from uuid import UUID

from rimline.errors import RimlineError
from rimline.project import project_path
from rimline.stack import Stack


def home() -> Path:
    return Path(os.environ.get("RIMLINE_HOME") or Path.home() / "rimline").resolve()


def made(folder: Path) -> Path:
    """The folder, made if need be so that only its owner can look into it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def spare_place(stack: Stack) -> Path:
    """Where an image's project goes when its own folder cannot be written."""
    assert stack.path is not None
    image = stack.path.resolve()
    digest = hashlib.sha256(os.fsencode(image)).hexdigest()[:8]
    return project_path(stack, home() / f"{image.name}-{digest}")


def writing_problem(path: Path) -> str:
    """Why a project could not be saved here, or nothing. It leaves no file behind."""
    try:
        tempfile.TemporaryFile(dir=path.parent).close()
    except OSError as error:
        return f"cannot write in {path.parent}: {error.strerror}"
    return ""


def shortened(path: Path) -> str:
    """A path as the user would type it."""
    return str("~" / path.relative_to(Path.home()) if path.is_relative_to(Path.home()) else path)


class Uploads:
    """Files on their way in from the page, which cannot know their real paths."""

    @cached_property
    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        # Beside their final place, so that keeping a batch is one atomic rename.
        return tempfile.TemporaryDirectory(prefix=".incoming-", dir=made(home()))

    def _folder(self, batch: UUID) -> Path:
        return Path(self._scratch.name, batch.hex)

    @contextmanager
    def taken(self, batch: UUID) -> Iterator[Path]:
        """A batch's folder. Whatever is still in it afterwards is removed."""
        folder = self._folder(batch)
        if not any(path.is_file() for path in folder.rglob("*")):
            raise RimlineError("no files have arrived")
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def place(self, batch: UUID, name: str) -> Path:
        """Where to write one file of a batch. `name` may have folders in it."""
        # Windows' rules are the stricter: both slashes divide, and a name can hold a drive.
        path, folder = PureWindowsPath(name), self._folder(batch)
        target = folder.joinpath(*path.parts)
        if path.anchor or ".." in path.parts or "\0" in name or folder not in target.parents:
            raise RimlineError(f"{name!r} is not a name within a folder")
        target.parent.mkdir(parents=True, exist_ok=True)
        return target


def kept_place(folder: Path) -> Path:
    """A lasting place named after a folder's contents: the same files find their work again."""
    digest = hashlib.sha256()
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        with path.open("rb") as file:
            digest.update(os.fsencode(path.relative_to(folder)))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    name = Path(files[0].relative_to(folder).parts[0]).stem[:40]
    return home() / f"{name}-{digest.hexdigest()[:8]}"
