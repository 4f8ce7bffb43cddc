"""Actions on labels."""

from __future__ import annotations

from dataclasses import replace
from itertools import count

from rimline.editor.actions import action
from rimline.editor.drafting import put_draft_aside
from rimline.editor.state import Editor


@action
def use_label(editor: Editor, name: str) -> None:
    """Draw with this label from now on. A grown outline keeps its own; a wire in hand changes."""
    if editor.project.label(name).name != editor.label:
        put_draft_aside(editor)
    editor.label = name
    if draft := editor.project.draft:
        editor.project.draft = replace(draft, label=name)


@action
def add_label(editor: Editor) -> None:
    names = (f"label {number}" for number in count(len(editor.project.labels) + 1))
    name = next(name for name in names if not editor.project.has_label(name))
    use_label(editor, editor.project.add_label(name).name)


@action
def rename_label(editor: Editor, name: str, to: str) -> None:
    renamed = editor.project.edit_label(name, name=to.strip())
    if editor.label == name:
        editor.label = renamed.name


@action
def recolor_label(editor: Editor, name: str, color: str) -> None:
    editor.project.edit_label(name, colour=color)


@action
def remove_label(editor: Editor, name: str) -> str:
    editor.project.remove_label(name)
    return f"Deleted “{name}” and its outlines. Undo brings them back."


@action
def relabel(editor: Editor, name: str) -> None:
    """Give the selected outline another label."""
    if entry := editor.selection:
        editor.project.replace(entry.id, label=editor.project.label(name).name)
        editor.project.keep_whole(entry.id)
