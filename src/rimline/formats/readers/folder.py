"""A folder: its DICOM series at any depth, or its pictures in natural order."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rimline.errors import ChoiceNeeded, RimlineError
from rimline.formats.readers import checks
from rimline.formats.readers.files import format_of, read_file
from rimline.formats.readers.offers import Offer, open_one
from rimline.stack import Stack

_PICTURES = (".png", ".jpg", ".jpeg", ".jfif", ".webp", ".bmp", ".gif", ".tif", ".tiff")
_VOLUMES = (".nii", ".nii.gz", ".nrrd", ".nhdr")
_OTHER_PICTURES = (".heic", ".heif", ".avif", ".jxl", ".dng")


def read_folder(folder: Path, series: int | None, time: int | None) -> Stack:
    offers, problems = _offers(folder)
    return open_one(folder, offers, series, time, problems)


def every_series(folder: Path, time: int | None, *, first: int | None) -> Iterator[Stack]:
    """Each image in a folder that opens, from one reading of the headers and `first` on."""
    with checks.reading(folder):
        offers, problems = _offers(folder)
    for series in sorted(range(len(offers)), key=lambda at: (at != first, offers[at].aside)):
        with suppress(RimlineError), checks.reading(folder):
            yield open_one(folder, offers, series, time, problems)


def _offers(folder: Path) -> tuple[list[Offer], list[str]]:
    """What the folder could open as, and why any file was left out."""
    dicom: list[Path] = []
    volumes: list[Path] = []
    problems: list[str] = []
    pictures: dict[Path, list[Path]] = defaultdict(list)  # by the folder that holds them
    for file in _files(folder):
        name, on_top = file.name.lower(), file.parent == folder
        try:
            with checks.reading(file):
                if name.endswith(_PICTURES):
                    pictures[file.parent].append(file)
                elif on_top and name.endswith(_VOLUMES):
                    volumes.append(file)
                elif format_of(file) == "dicom":
                    dicom.append(file)
                elif on_top and name.endswith((".dcm", *_OTHER_PICTURES)):
                    raise checks.Unreadable("is damaged, or in a format that is not supported")
        except RimlineError as error:
            problems.append(str(error))

    offers: list[Offer] = []
    if dicom:
        from rimline.formats.readers.dicom import offers_in

        offers, damaged = offers_in(folder, dicom)
        problems += damaged
    # Pictures beside a scan are its masks, previews or a viewer's icons, unless they outnumber
    # a scan that is itself tucked away in a subfolder.
    scan = bool(offers) and (
        any(file.parent == folder for file in dicom)
        or sum(offer.images for offer in offers) >= len(pictures.get(folder, []))
    )
    if offers or volumes or folder in pictures:
        pictures = {folder: pictures[folder]} if folder in pictures else {}
    for holder, files in pictures.items():
        count = "1 picture" if len(files) == 1 else f"{len(files)} pictures"
        where = "" if holder == folder else f" in {holder.relative_to(folder).as_posix()}"
        offers.append(Offer(count + where, partial(_pictures, holder, files), len(files), scan))
    exported = scan or len(volumes) < len(pictures.get(folder, []))
    offers += [Offer(file.name, partial(read_file, file, None), 1, exported) for file in volumes]
    if not offers:
        raise RimlineError(problems[0]) if problems else checks.Unreadable("holds no images")
    return offers, problems


def _files(folder: Path) -> list[Path]:
    """All files at any depth in natural order, but for hidden ones such as macOS's `._` twins."""
    os.scandir(folder).close()  # os.walk passes over an unreadable folder in silence
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = _visible(folders)
        found += [Path(parent, name) for name in _visible(names)]
    return [file for file in found if file.is_file()]


def _visible(names: list[str]) -> list[str]:
    shown = [name for name in names if not name.startswith(".") and name != "__MACOSX"]
    return sorted(shown, key=_natural)


def _natural(name: str) -> tuple[list[str | int], str]:
    """Sorts "2.png" before "10.png", whatever the case and the locale."""
    parts = re.split(r"([0-9]+)", name.casefold())
    return [int(part) if at % 2 else part for at, part in enumerate(parts)], name


def _pictures(folder: Path, files: list[Path], time: int | None) -> Stack:
    found: list[Stack] = []
    problems: list[str] = []
    taken: set[Path] = set()
    for file in files:
        if file in taken:  # a part of an OME-TIFF that was read with its first file
            continue
        try:
            found.append(read_file(file, None, time))
            taken.update(found[-1].files)
        except RimlineError as error:
            if isinstance(error, ChoiceNeeded) and error.option == "time":
                raise
            problems.append(str(error))
    if not found:
        raise RimlineError(problems[0])
    stacks = [stack for stack in found if not stack.exported] or found
    slices = [each for stack in stacks for each in stack.slices]
    if len({each.file for each in slices}) > 1:  # each file counts positions from its own start
        slices = [replace(each, position=None) for each in slices]
    notes = [note for stack in stacks for note in stack.notes]
    notes += [f"left out: {problem}" for problem in problems]
    if len(stacks) < len(found):
        notes.append(f"pictures that rimline exported were left out: {len(found) - len(stacks)}")
    options = {key: value for stack in stacks for key, value in stack.options.items()}
    parts = {file for stack in stacks for file in stack.files} - {each.file for each in slices}
    sidecars = tuple(sorted(filter(None, parts)))
    return Stack(slices, "folder", folder, options, sidecars=sidecars, notes=tuple(notes))
