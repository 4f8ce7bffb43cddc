"""The editor: its state and actions, which know no UI, a thin server, and the page in static/."""

# Importing a module of actions registers them.
from rimline.editor import drafting, files, labelling, navigating, pointing, propagating, reshaping
from rimline.editor.actions import perform
from rimline.editor.state import Editor

__all__ = [
    "Editor",
    "drafting",
    "files",
    "labelling",
    "navigating",
    "perform",
    "pointing",
    "propagating",
    "reshaping",
]
