"""Actions that carry a label through the slices.

A fill runs between the user's own actions: while one is waiting, the page keeps asking for
`fill_more`. So it needs no thread, and the project changes only when it is complete.
"""

from __future__ import annotations

from itertools import islice
from typing import Literal

from rimline.editor.actions import action
from rimline.editor.state import Editor
from rimline.errors import RimlineError
from rimline.filling import Filling, copy_to, filled_slices, key_entries, make_key, slice_to_check
from rimline.project import Entry


@action
def fill(editor: Editor, beyond: bool = False) -> None:
    _check_no_draft(editor)
    editor.fillings[editor.label] = Filling(editor.project, editor.label, beyond=beyond)


@action
def fill_more(editor: Editor) -> str | None:
    """Do about a slice's worth of the oldest fill, and put it into the project if that ends it."""
    if not editor.fillings:
        return None
    label = next(iter(editor.fillings))
    filling = editor.fillings.pop(label)  # so that one which fails is not tried again
    if filling.is_stale:
        return f"Filling stopped, because the outlines of {label} changed."
    if list(islice(filling, 1)):
        editor.fillings = {label: filling} | editor.fillings
        return None
    count = len(filling.apply())
    verb = "Filled" if filling.around is None else "Refreshed"
    return f"{verb} {count} slice{'s' * (count != 1)}."


@action
def stop_filling(editor: Editor) -> None:
    editor.fillings.clear()


@action
def go_to_doubt(editor: Editor) -> None:
    """Show the filled slice that most needs a look, with its doubtful stretches."""
    _check_no_draft(editor)
    index = slice_to_check(editor.project, editor.label)
    if index is None:
        raise RimlineError(f"no slice of {editor.label} has been filled")
    editor.stack[index]  # a slice that cannot be read is refused before anything changes
    editor.slice, editor.tool = index, "edit"
    entries = editor.project.entries(slice=index, label=editor.label)
    editor.select(max(entries, key=lambda entry: entry.outline.area))


@action
def approve_slice(editor: Editor) -> None:
    """Take this slice's filled outlines as they are, which makes it a key slice."""
    entries = editor.project.entries(slice=editor.slice, label=editor.label)
    if filled := [entry for entry in entries if entry.filled]:
        corrected(editor, filled[0])


@action
def copy_on(editor: Editor, way: Literal[1, -1] = 1) -> None:
    """Copy the label's outlines to the next slice, snap them, and go there."""
    target = editor.slice + way
    if not 0 <= target < len(editor.stack):
        raise RimlineError("there is no further slice")
    _check_no_draft(editor)
    copy_to(editor.project, editor.label, editor.slice, target)
    editor.slice = target
    corrected(editor, editor.project.entries(slice=target, label=editor.label)[-1])


def corrected(editor: Editor, entry: Entry) -> None:
    """The user has made, changed or removed an outline. Renew what was filled beside its slice."""
    if len(editor.stack) == 1 or not entry.outline.closed:
        return
    project, label = editor.project, entry.label
    make_key(project, label, entry.slice)
    running = editor.fillings.pop(label, None)
    if not (running or filled_slices(project, label)) or not (keys := key_entries(project, label)):
        return
    # A filled slice that the user has emptied must not be filled again at once.
    around = set() if entry.filled and entry.slice not in keys else {entry.slice}
    if running and running.around is None:
        filling = Filling(project, label, beyond=running.beyond)
    else:
        waiting = running.around if running else None
        filling = Filling(project, label, around=around | (waiting or set()))
    if filling.spans:
        editor.fillings[label] = filling


def _check_no_draft(editor: Editor) -> None:
    if editor.project.draft:
        raise RimlineError("first accept (Enter) or cancel (Esc) the unfinished outline")


def describe(editor: Editor) -> dict[str, object]:
    """The part of the scene that the panel for slices shows."""
    running = next(iter(editor.fillings.values()), None)
    closed = [e for e in editor.project.entries(label=editor.label) if e.outline.closed]
    here = [entry for entry in closed if entry.slice == editor.slice]
    return {
        "share": running and running.share,
        "can": {
            "copy": bool(here),
            "fill": any(not entry.filled for entry in closed),
            "check": any(entry.filled for entry in closed),
            "approve": any(entry.filled for entry in here),
        },
    }
