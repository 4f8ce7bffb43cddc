"""Actions that move about: among slices, tools, settings and the history."""

from __future__ import annotations

from collections.abc import Callable

from msgspec import structs

from rimline.editor.actions import action, checked
from rimline.editor.drafting import put_draft_aside
from rimline.editor.state import Editor, Settings, Tool, Work
from rimline.errors import RimlineError
from rimline.tracing.grower import DEFAULT_METHOD, GROWTHS
from rimline.tracing.wire import DEFAULT_CRITERION, GUIDES

VARIANTS = {
    "method": list(dict.fromkeys([DEFAULT_METHOD, *GROWTHS])),
    "criterion": list(dict.fromkeys([DEFAULT_CRITERION, *GUIDES])),
}


@action
def go(editor: Editor, slice: int) -> None:
    if not 0 <= slice < len(editor.stack):
        raise RimlineError(f"there is no slice {slice + 1}")
    editor.stack[slice]  # a slice that cannot be read is refused before anything changes
    editor.slice = slice


@action
def go_to_draft(editor: Editor) -> None:
    if draft := editor.project.draft:
        go(editor, draft.slice)
        editor.tool = "wire" if draft.tool == "wire" else "grow"


@action
def use_tool(editor: Editor, tool: Tool) -> None:
    draft = editor.project.draft
    if draft and tool not in (draft.tool, "marks"):
        put_draft_aside(editor)
    editor.tool = tool


@action
def configure(editor: Editor, settings: dict[str, str | bool]) -> None:
    """Change some of the settings."""
    changed = checked(structs.asdict(editor.settings) | settings, Settings)
    for name, variants in VARIANTS.items():
        if getattr(changed, name) not in variants:
            raise RimlineError(f"the {name} is one of {', '.join(variants)}")
    editor.settings = changed


@action
def undo(editor: Editor) -> None:
    _travel(editor, editor.project.undo)


@action
def redo(editor: Editor) -> None:
    _travel(editor, editor.project.redo)


def _travel(editor: Editor, step: Callable[[], bool]) -> None:
    """Take a step in the history, and show a slice that it changed."""
    editor.fillings.clear()  # finishing one would discard what can be redone
    before = Work.of(editor.project)
    step()
    after = Work.of(editor.project)
    was, now = ({id(entry): entry for entry in work.entries} for work in (before, after))
    either = was | now
    changed = {either[key].slice for key in was.keys() ^ now.keys()}
    changed |= {i for i, marks in enumerate(after.marks) if marks != before.marks[i]}
    if before.draft != after.draft:
        changed |= {draft.slice for draft in (before.draft, after.draft) if draft}
        go_to_draft(editor)
    if changed and editor.slice not in changed:
        editor.slice = min(changed, key=lambda index: abs(index - editor.slice))
    editor.anchor = None
