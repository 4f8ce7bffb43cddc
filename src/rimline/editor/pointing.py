"""What a click does, and the hover that says so beforehand."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from rimline.curves import Points
from rimline.editor import guide
from rimline.editor.actions import action, query
from rimline.editor.cursor import Cursor, Place
from rimline.editor.drafting import click_on_boundary, closes_wire
from rimline.editor.reshaping import click_on_outline, dragged, target_of
from rimline.editor.state import Editor
from rimline.tracing.wire import Wire


@dataclass
class Hover:
    value: str
    hint: str = ""  # in place of the guide's own
    target: str = ""
    outline: int | None = None  # the entry to highlight
    spot: Points | None = None
    preview: Points | None = None
    settled: bool = False


@action
def click(editor: Editor, cursor: Cursor) -> None:
    if editor.tool == "edit":
        click_on_outline(editor, cursor)
    elif editor.tool != "marks":
        click_on_boundary(editor, cursor)


@query
def hover(editor: Editor, cursor: Cursor, grabbed: Place | None = None) -> Hover:
    """`grabbed` is where a drag of the selected outline began."""
    seen = Hover(_readout(editor, cursor.point))
    if grabbed:
        outline = dragged(editor, Cursor(grabbed, cursor.scale), cursor.point)
        seen.preview = outline.polyline if outline else None
        seen.hint = guide.HOVER_HINTS["dragging"]
    elif editor.tool == "edit":
        target = target_of(editor, cursor)
        seen.target, seen.spot = target.kind, target.spot
        if target.entry and target.entry is not editor.selection:
            seen.outline = target.entry.id
        within = target.kind == "outline" and target.entry is editor.selection
        if editor.selection and not within:
            seen.hint = guide.HOVER_HINTS[target.kind]
    elif editor.draft and editor.draft.tool == editor.tool == "wire":
        _follow_with_wire(editor, cursor, seen)
    elif editor.tool != "marks" and not editor.project.draft:
        around = editor.shapes.around(np.array(cursor.point))
        if sum(entry.label == editor.label for entry in around) % 2:
            seen.hint = guide.HOVER_HINTS["hole"]
    return seen


def _follow_with_wire(editor: Editor, cursor: Cursor, seen: Hover) -> None:
    draft, end = editor.draft, cursor.on_image(editor.frame)
    if end is None or draft is None or not isinstance(wire := editor.tracers.of(draft), Wire):
        return
    if closes_wire(editor, cursor):
        seen.spot = end = np.array(draft.clicks[0])
        seen.hint = guide.HOVER_HINTS["close"]
    if cursor.alt:
        seen.preview = np.array([draft.clicks[-1], end])
        seen.hint = seen.hint or guide.HOVER_HINTS["straight"]
        return
    seen.preview = wire.preview(end)
    if editor.settings.auto_anchors:
        editor.settling.watch(seen.preview, cursor.scale)
        seen.settled = editor.settling.point is not None


def _readout(editor: Editor, point: Place) -> str:
    x, y = (int(np.floor(axis + 0.5)) for axis in point)
    rows, columns = editor.frame.shape
    if not (0 <= x < columns and 0 <= y < rows):
        return ""
    values = np.atleast_1d(editor.stack[editor.slice][y, x]).tolist()
    text = " ".join(
        f"{value:.6g}" if isinstance(value, float) else f"{value:d}" for value in values
    )
    return f"x {x}, y {y}: {text} {editor.stack.unit or ''}".rstrip()
