"""Actions of Grow, Wire and Marks: making an outline, from the first click to accepting it."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from rimline.editor.actions import action
from rimline.editor.cursor import TOUCH, Cursor, Stroke, clamped
from rimline.editor.propagating import corrected
from rimline.editor.state import Editor
from rimline.errors import RimlineError
from rimline.outline import Outline
from rimline.project import Draft, Mark
from rimline.tracing.wire import Wire


def closes_wire(editor: Editor, cursor: Cursor) -> bool:
    """Whether the cursor is on the first anchor of a wire that has gone far enough to close."""
    draft = editor.draft
    if not draft or draft.tool != "wire" or not draft.outline:
        return False
    x, y = clamped(cursor.point, editor.frame)
    gaps = Cursor((x, y), cursor.scale).gaps(draft.outline.points, editor.frame)
    return bool(gaps[0] <= TOUCH < gaps.max() / 2)


def click_on_boundary(editor: Editor, cursor: Cursor) -> None:
    point = cursor.on_image(editor.frame)
    if point is None:
        return
    if editor.tool == "wire" and closes_wire(editor, cursor):
        accept(editor, straight=cursor.alt)
        return
    draft = _draft_to_carry_on(editor)
    tracer = editor.tracers.of(draft)
    if isinstance(tracer, Wire):
        tracer.click(point, straight=cursor.alt)
    else:
        tracer.click(point)
    editor.tracers.store(draft, tracer)


@action
def draw(editor: Editor, points: Stroke) -> None:
    """Add a freehand stretch to the wire."""
    editor.tool = "wire"
    draft = _draft_to_carry_on(editor)
    wire = editor.tracers.of(draft)
    assert isinstance(wire, Wire)
    wire.draw(clamped(points, editor.frame))
    editor.tracers.store(draft, wire)


@action
def drop_anchor(editor: Editor) -> None:
    """Anchor the wire where it has settled, if it still has."""
    if editor.settling.point is not None:
        x, y = editor.settling.point
        click_on_boundary(editor, Cursor((x, y), scale=TOUCH))


@action
def double_click(editor: Editor) -> None:
    """The second click of a pair closes a wire, and in the other tools does nothing."""
    draft = editor.draft
    if draft and draft.tool == editor.tool == "wire" and len(draft.clicks) > 1:
        accept(editor)


@action
def mark(
    editor: Editor, points: Stroke, inside: bool, radius: Annotated[float, Meta(ge=0, le=1e4)] = 0
) -> None:
    stroke = tuple(map(tuple, clamped(points, editor.frame).tolist()))
    _set_marks(editor, (*editor.project.marks(editor.slice), Mark(stroke, inside, radius)))


@action
def clear_marks(editor: Editor) -> None:
    _set_marks(editor, ())


@action
def accept(editor: Editor, straight: bool = False) -> None:
    """Close the unfinished outline and keep it."""
    draft = editor.project.draft
    if draft is None:
        editor.select(None)
    elif draft.outline and draft.outline.closed:
        _keep(editor, draft, draft.outline)
    else:
        tracer = editor.tracers.of(draft)
        outline = tracer.close(straight=straight) if isinstance(tracer, Wire) else tracer.close()
        if outline.area < 0.5:
            raise RimlineError("this would enclose nothing: click further round the boundary first")
        _keep(editor, draft, outline)


@action
def finish_open(editor: Editor) -> None:
    """Keep the wire as a line, with a length and no area."""
    draft = editor.project.draft
    if draft and isinstance(wire := editor.tracers.of(draft), Wire):
        _keep(editor, draft, wire.finish())


@action
def cancel(editor: Editor) -> None:
    if editor.selection:
        editor.select(None)
    else:
        editor.project.draft = None


def take_back_click(editor: Editor) -> None:
    if draft := editor.draft:
        tracer = editor.tracers.of(draft)
        tracer.undo()
        editor.tracers.store(draft, tracer)


def put_draft_aside(editor: Editor) -> None:
    """The user has moved on: keep an outline that is whole, and drop a lone click."""
    draft = editor.project.draft
    if draft and draft.outline and draft.outline.closed:
        accept(editor)
    elif draft and len(draft.clicks) < 2:
        editor.project.draft = None


def _draft_to_carry_on(editor: Editor) -> Draft:
    if editor.draft and editor.draft.tool == editor.tool:
        return editor.draft
    put_draft_aside(editor)
    if other := editor.project.draft:
        where = "" if editor.draft else f" on slice {other.slice + 1}"
        raise RimlineError(f"first close (Enter) or cancel (Esc) the unfinished outline{where}")
    variant = editor.settings.method if editor.tool == "grow" else editor.settings.criterion
    return Draft(editor.slice, editor.label, editor.tool, variant)


def _keep(editor: Editor, draft: Draft, outline: Outline) -> None:
    entry = editor.project.add(outline, label=draft.label, slice=draft.slice)
    corrected(editor, editor.project.keep_whole(entry.id))
    editor.project.draft = None
    # The marks described this object, and would mislead the next.
    editor.project.set_marks(draft.slice, ())


def _set_marks(editor: Editor, marks: tuple[Mark, ...]) -> None:
    editor.project.set_marks(editor.slice, marks)
    if (draft := editor.draft) and draft.tool == "grow":
        editor.tracers.store(draft, editor.tracers.of(draft))
