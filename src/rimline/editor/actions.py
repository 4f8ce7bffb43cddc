"""The table of everything that the page can ask for.

To add an action, write a function that takes the editor and annotated arguments, and decorate it
with `@action`. It becomes one undo step and is saved before it is answered. For a button in the
guide, add a row to `guide.commands`.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, get_type_hints

import msgspec

from rimline.editor.state import Editor
from rimline.errors import RimlineError

Function = TypeVar("Function", bound=Callable[..., Any])
Record = TypeVar("Record", bound=msgspec.Struct)

_ACTIONS: dict[str, tuple[Callable[..., Any], type[msgspec.Struct]]] = {}
QUERIES: set[str] = set()


def action(function: Function) -> Function:
    hints = get_type_hints(function, include_extras=True)
    fields: list[Any] = [
        (each.name, hints[each.name], *([] if each.default is each.empty else [each.default]))
        for each in list(inspect.signature(function).parameters.values())[1:]
    ]
    name = function.__name__
    _ACTIONS[name] = function, msgspec.defstruct(name, fields, forbid_unknown_fields=True)
    return function


def query(function: Function) -> Function:
    """An action that changes nothing, so that it need not wait for a save or a new scene."""
    QUERIES.add(function.__name__)
    return action(function)


def perform(editor: Editor, name: str, arguments: Mapping[str, Any] | None = None) -> Any:
    """Check an action's arguments, do it and save. If it raises, the project is as it was."""
    if name not in _ACTIONS:
        raise RimlineError(f"there is no action {name!r}")
    function, signature = _ACTIONS[name]
    values = msgspec.structs.asdict(checked(arguments or {}, signature))
    if name in QUERIES:
        return function(editor, **values)
    try:
        with editor.project.change():
            result = function(editor, **values)
            editor.tidy()
    except BaseException:
        editor.tracers.forget()
        editor.tidy()
        raise
    finally:
        editor.settling.reset()
    editor.autosave()
    return result


def checked(values: object, kind: type[Record]) -> Record:
    try:
        return msgspec.convert(values, kind)
    except msgspec.ValidationError as error:
        raise RimlineError(f"{kind.__name__}: {error}") from error
