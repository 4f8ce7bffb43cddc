"""Labels, outlines by slice, undo and the saved file."""

from rimline.project.annotations import DEFAULT_LABEL
from rimline.project.places import SUFFIX, is_project, project_path
from rimline.project.project import Project, ProjectConflict
from rimline.project.records import Draft, Entry, Label, Mark

__all__ = [
    "DEFAULT_LABEL",
    "SUFFIX",
    "Draft",
    "Entry",
    "Label",
    "Mark",
    "Project",
    "ProjectConflict",
    "is_project",
    "project_path",
]
