"""Actions on files: opening, importing, exporting and choosing where to save."""

from __future__ import annotations

import os
import secrets
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from uuid import UUID

import rimline
from rimline.editor.actions import action
from rimline.editor.drafting import put_draft_aside
from rimline.editor.home import kept_place, made, shortened
from rimline.editor.opening import project_at, sample_project
from rimline.editor.state import Choice, Editor
from rimline.errors import ChoiceNeeded, RimlineError
from rimline.formats.exchange.table import format_named
from rimline.project import DEFAULT_LABEL, SUFFIX


@action
def open_sample(editor: Editor, name: str) -> None:
    _check_saved(editor)
    editor.show(sample_project(name))


@action
def open_upload(editor: Editor, batch: UUID) -> None:
    """Open files from the page. Their copy is kept, because the project must find them again."""
    with editor.uploads.taken(batch) as arrived:
        _check_saved(editor)
        kept = kept_place(arrived)
        items = [kept / item.name for item in arrived.iterdir()]
        if new := not kept.exists():
            arrived.rename(kept)
    main = [item for item in items if item.name.endswith((SUFFIX, ".nhdr"))] or items
    try:
        _open(editor, main[0] if len(main) == 1 else kept, {})
    except RimlineError as error:
        if new:
            shutil.rmtree(kept)
        raise _for_the_page(error, kept) from error


@action
def open_choice(editor: Editor, value: int | None) -> None:
    """Answer the question of which series or time to open. `None` withdraws it."""
    choice, editor.choice = editor.choice, None
    if choice and value is not None:
        _open(editor, choice.path, choice.options | {choice.question.option: value})


@action
def import_upload(editor: Editor, batch: UUID, here: bool = False) -> str:
    """Add masks or outlines from the page: where they say that they belong, or on this slice."""
    project = editor.project
    put_draft_aside(editor)
    if [label.name for label in project.labels] == [DEFAULT_LABEL] and not (
        project.entries() or project.draft
    ):
        project.remove_label(DEFAULT_LABEL)  # unused, and in the way of the file's own values
    with editor.uploads.taken(batch) as arrived:
        try:
            imports = [
                rimline.import_outlines(project, file, slice=editor.slice if here else None)
                for file in sorted(arrived.iterdir())
            ]
        except RimlineError as error:
            raise _for_the_page(error, arrived) from error
    entries = [entry for each in imports for entry in each.entries]
    nearest = min(entries, key=lambda entry: abs(entry.slice - editor.slice))
    editor.tool, editor.slice, editor.label = "edit", nearest.slice, nearest.label
    notes = [f"Note: {note}." for each in imports for note in each.notes]
    return " ".join([f"Imported {len(entries)} outline{'s' * (len(entries) > 1)}.", *notes])


@action
def export(editor: Editor, format: str) -> dict[str, Any]:
    """Make a file for the page to download: a zip, if the format takes one for each slice."""
    chosen, project = format_named(format), editor.project
    put_draft_aside(editor)
    # A DICOM file's or folder's name can identify a patient, so it is not passed on.
    source = editor.stack.path if editor.stack.format != "dicom" else None
    prefix = f"{source.resolve().stem.removesuffix('.nii')}-" if source else ""
    with TemporaryDirectory() as scratch:
        path = Path(scratch, f"{prefix}outlines{chosen.suffix}")
        done = rimline.export(project, path, format=chosen.name)
        file = done.path
        if file.is_dir():
            file = Path(shutil.make_archive(str(file), "zip", file))
        key = secrets.token_hex(4)
        editor.downloads = {key: file.read_bytes()}
    notes = [*done.notes, *["the unfinished outline was left out"] * bool(project.draft)]
    return {"key": key, "name": file.name, "notes": [f"Note: {note}." for note in notes]}


@action
def save_as(editor: Editor, path: str) -> str:
    """Save to this file from now on, or to one in this folder. No file is replaced."""
    target = Path(path.strip())
    if target.parts[:1] == ("~",):
        target = target.expanduser()
    if "\0" in path or not target.is_absolute():
        raise RimlineError("give the whole path of a project file, or of a folder for it")
    assert editor.project.path is not None
    if target.is_dir():
        target /= editor.project.path.name
    elif not target.name.endswith(SUFFIX):
        target = target.with_name(target.name + SUFFIX)
    made(target.parent)
    editor.save(target)
    return f"Saved. To carry on another day, run: rimline {shortened(target)}"


def _open(editor: Editor, path: Path, options: dict[str, int]) -> None:
    try:
        editor.show(project_at(path, **options))
    except ChoiceNeeded as question:
        editor.choice = Choice(path, options, question)


def _check_saved(editor: Editor) -> None:
    if editor.unsaved:
        raise RimlineError("this work is not saved yet: choose a place for it first")


def _for_the_page(error: RimlineError, copies: Path) -> RimlineError:
    """The user knows neither the folder of copies nor the command line's options."""
    text = str(error).replace(f"{copies}{os.sep}", "")
    return RimlineError(text.replace("say which with --slice", "use “Import onto this slice”"))
