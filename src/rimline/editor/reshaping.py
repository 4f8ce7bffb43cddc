"""Actions of the Edit tool: selecting a finished outline and changing it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

import numpy as np

import rimline
from rimline.curves import Points
from rimline.editor.actions import action
from rimline.editor.cursor import NEAR, TOUCH, Cursor, Place, clamped
from rimline.editor.drafting import take_back_click
from rimline.editor.navigating import use_tool
from rimline.editor.propagating import corrected
from rimline.editor.state import Editor
from rimline.outline import Outline
from rimline.project import Entry
from rimline.project.regions import regions_of
from rimline.tracing.editing import add_anchor, delete_anchor, mend, move_anchor


@dataclass(frozen=True)
class Target:
    """What the cursor is on: a part of the selected outline, another outline, or nothing."""

    kind: Literal["anchor", "line", "near", "outline", "nothing"]
    entry: Entry | None = None
    spot: Points | None = None
    anchor: int | None = None


def target_of(editor: Editor, cursor: Cursor) -> Target:
    point, shapes, selected = np.array(cursor.point), editor.shapes, editor.selection
    touched = shapes.nearest(point, TOUCH / cursor.scale)
    around = shapes.around(point)
    if selected:
        gaps = cursor.gaps(selected.outline.clicks, editor.frame)
        if len(gaps) and gaps.min() <= TOUCH:
            number = int(gaps.argmin())
            return Target("anchor", selected, selected.outline.clicks[number], number)
        foot = shapes.foot(selected, point)
        gap = cursor.gaps(foot, editor.frame)
        # Tighter than for an anchor, so that a small error can be mended without zooming.
        if gap <= TOUCH / 2:
            return Target("line", selected, foot)
        holders = [selected, *shapes.around(foot)]
        on_neighbour = touched not in (None, selected) or any(e not in holders for e in around)
        if gap <= NEAR and not on_neighbour:
            return Target("near", selected)
    entry = touched or next(iter(around), None)
    return Target("outline", entry) if entry else Target("nothing")


def click_on_outline(editor: Editor, cursor: Cursor) -> None:
    target = target_of(editor, cursor)
    entry, number = target.entry, target.anchor
    if entry and target.spot is not None and target.kind == "line":
        _reshape(
            editor, add_anchor(editor.image, entry.outline, clamped(target.spot, editor.frame))
        )
    elif entry and target.kind == "near":
        _reshape(editor, mend(editor.image, entry.outline, clamped(cursor.point, editor.frame)))
    else:
        editor.select(entry, number)
        if cursor.alt and number is not None:
            remove(editor)


def dragged(editor: Editor, cursor: Cursor, to: Place) -> Outline | None:
    """The selected outline, if what is under the cursor were dragged to another place."""
    target, place = target_of(editor, cursor), clamped(to, editor.frame)
    if target.entry is None or target.spot is None:
        return None
    if target.anchor is None:
        return mend(editor.image, target.entry.outline, place)
    return move_anchor(editor.image, target.entry.outline, target.anchor, place)


@action
def drag(editor: Editor, cursor: Cursor, to: Place) -> None:
    if outline := dragged(editor, cursor, to):
        _reshape(editor, outline)


@action
def remove(editor: Editor) -> None:
    """Delete the selected anchor, or else the selected outline, or else the last click."""
    entry = editor.selection
    if entry is None:
        take_back_click(editor)
    elif editor.anchor is None:
        editor.project.remove(entry.id)
        corrected(editor, entry)
    else:
        _reshape(editor, delete_anchor(editor.image, entry.outline, editor.anchor))


@action
def select_next(editor: Editor) -> None:
    use_tool(editor, "edit")
    entries = editor.project.entries(slice=editor.slice)
    later = [entry for entry in entries if entry.id > (editor.selected or 0)]
    editor.select(next(iter(later or entries), None))


@action
def cut_hole(editor: Editor) -> str | None:
    """Get ready to draw within the selected outline, which by the even-odd rule makes a hole."""
    if editor.selection is None:
        return None
    editor.label, editor.tool = editor.selection.label, "wire"
    return "Outline the hole, with Wire or Grow."


@action
def snap(editor: Editor) -> None:
    """Move the selected object, with its holes, onto the boundary nearby."""
    project, entry = editor.project, editor.selection
    if entry is None or not entry.outline.closed:
        return
    layer = project.entries(slice=entry.slice, label=entry.label)
    region = next(each for each in regions_of(layer) if entry in each.entries)
    found = rimline.snap(editor.image, region.outlines)
    for part in region.entries:
        project.remove(part.id)
    if region.entries[0].group is None:
        parts = [project.add(each, label=entry.label, slice=entry.slice) for each in found]
    else:
        parts = project.add_object(found, label=entry.label, slice=entry.slice)
    parts = [project.keep_whole(part.id) for part in parts]
    editor.select(max(parts, key=lambda part: part.outline.length))
    corrected(editor, entry)


def _reshape(editor: Editor, outline: Outline) -> None:
    assert editor.selected is not None
    editor.project.replace(editor.selected, outline)
    entry = editor.project.keep_whole(editor.selected)
    editor.select(entry)
    corrected(editor, entry)
