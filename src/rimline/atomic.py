"""Write a file so that a kill or a full disk leaves either the old version or the new one."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path, scratch: Path) -> Iterator[Path]:
    """Fill `scratch`, on the same disk as `path`; if all goes well it then takes its place."""
    try:
        yield scratch
        move_into_place(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def move_into_place(finished: Path, path: Path) -> None:
    with finished.open("rb+") as file:
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, finished)
    finished.replace(path)
