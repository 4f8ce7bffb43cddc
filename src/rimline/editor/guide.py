"""The line that says what the next click will do, and the buttons beside it."""

from __future__ import annotations

from dataclasses import dataclass

from rimline.editor.state import Editor
from rimline.tracing.confidence import next_click

HOVER_HINTS = {
    "anchor": "Drag to move this anchor. Alt-click deletes it.",
    "line": "Click to add an anchor here, or drag the line.",
    "near": "Click to mend the outline through this point.",
    "outline": "Click to select this outline.",
    "nothing": "Click to deselect.",
    "dragging": "Let go to put it here. Esc cancels.",
    "close": "Click to close the outline.",
    "straight": "Click for a straight stretch, or drag to draw freehand.",
    "hole": "Click to start a hole in this outline. For another object, choose another label.",
}


@dataclass(frozen=True)
class Command:
    """A button that calls an action with no arguments. A `key` of one letter is bound to it."""

    action: str
    text: str
    key: str = ""
    primary: bool = False


def hint(editor: Editor) -> str:
    draft = editor.project.draft
    if editor.tool == "marks":
        side = editor.settings.brush
        return f"Brush over what is {side} the object; hold Alt for the other side."
    if editor.tool == "edit":
        if editor.selection:
            return "Drag an anchor, or click on the true boundary to mend the outline."
        if editor.project.entries(slice=editor.slice):
            return "Click an outline to select it."
        return "There is nothing to edit here yet. Make an outline with Grow or Wire."
    if draft and not _in_hand(editor):
        return f"An outline on slice {draft.slice + 1} is unfinished."
    if draft is None:
        if editor.tool == "wire":
            return "Click on the object's boundary to start the wire."
        return "Click on the object's boundary. Two clicks give a whole outline."
    if draft.tool == "wire":
        if len(draft.clicks) > 1:
            return "Click to fix the wire. Click the first point to close it."
        return "Move along the boundary, and click to fix the wire."
    if draft.outline is None:
        return "Click a second point on the same boundary."
    if next_click(draft.outline):
        return "Check the ringed place first. Where it is wrong, click on the true boundary."
    return "Where it is wrong, click on the true boundary. Then accept it."


def commands(editor: Editor) -> list[Command]:
    draft, selection = editor.project.draft, editor.selection
    offered = []
    if selection:
        if selection.outline.closed:
            offered += [Command("snap", "Snap to image", "S"), Command("cut_hole", "Cut a hole")]
        what = "outline" if editor.anchor is None else "anchor"
        return [*offered, Command("remove", f"Delete {what}", "Del")]
    if editor.tool == "marks" and editor.project.marks(editor.slice):
        offered.append(Command("clear_marks", "Clear marks"))
    if draft is None:
        return offered
    if not _in_hand(editor):
        offered.append(Command("go_to_draft", "Back to the outline"))
    offered.append(Command("cancel", "Cancel", "Esc"))
    if len(draft.clicks) > 1 and draft.tool == "wire":
        offered.append(Command("finish_open", "Keep as a line"))
        offered.append(Command("accept", "Close", "Enter", primary=True))
    elif len(draft.clicks) > 1:
        offered.append(Command("accept", "Accept", "Enter", primary=True))
    return offered


def _in_hand(editor: Editor) -> bool:
    return editor.draft is not None and editor.draft.tool == editor.tool
