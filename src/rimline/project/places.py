"""What project files are called, and which of them belongs to an image."""

from __future__ import annotations

import re
from pathlib import Path

from rimline.errors import RimlineError
from rimline.jsonfile import required
from rimline.project import encoding
from rimline.project.image_link import LinkedImage
from rimline.stack import Stack

SUFFIX = ".rimline.json"


def project_path(stack: Stack, stem: Path | None = None) -> Path:
    """An image's project file: `stem`, by default its own path, with its series or time added.

    A folder's series are numbered anew when one is added, so theirs are known by their content.
    """
    if stack.path is None:
        raise RimlineError("this image is not from a file, so say where to save its project")
    stem = stem or stem_of(stack.path)
    name = stem.name + "".join(f".{key}{value}" for key, value in stack.options.items())
    usual = stem.parent / f"{name}{SUFFIX}"
    existing = projects_named_after(stem) if stack.path.is_dir() else []
    chosen = "series" in stack.options
    if not existing or (existing == [usual] and not chosen):
        return usual
    links = {path: link for path in existing if (link := _link(path))}
    for path in sorted(links, key=lambda path: path != usual):
        link = links[path]
        # A record without digests would fit any image.
        vouches = path == usual or link.record.get("fingerprint") or link.record.get("slices")
        if vouches and link.time == stack.options.get("time") and link.is_found_in(stack):
            return path
    if chosen and usual in links and not _has_changed(links[usual], stack):
        return stem.parent / f"{name}.{stack.fingerprint[:8]}{SUFFIX}"  # the number was another's
    return usual


def stem_of(image: Path) -> Path:
    """What an image's projects are named after. A folder may be given as "." or ".."."""
    return image.resolve() if image.is_dir() else image


def projects_named_after(stem: Path) -> list[Path]:
    """The project files of all the series and time points of one path."""
    choices = r"(\.series[0-9]+)?(\.time[0-9]+)?(\.[0-9a-f]{8})?"
    pattern = re.compile(re.escape(stem.name) + choices + re.escape(SUFFIX))
    return sorted(path for path in stem.parent.glob(f"*{SUFFIX}") if pattern.fullmatch(path.name))


def is_project(path: Path) -> bool:
    """Whether a file is a project, by its name or its first bytes, even if it is damaged."""
    if path.name.lower().endswith(SUFFIX):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return f'"{encoding.FORMAT}"'.encode() in file.read(64)


def _link(path: Path) -> LinkedImage | None:
    try:
        record = encoding.parse_document(path.read_bytes())
        return LinkedImage(required(record, "image", dict), path.parent)
    except (RimlineError, OSError):
        return None  # loading it will say what is wrong


def _has_changed(link: LinkedImage, stack: Stack) -> bool:
    """Such a project is opened and refused, so that its work does not seem to have gone."""
    return "series_key" in link.record and link.may_be(stack)
