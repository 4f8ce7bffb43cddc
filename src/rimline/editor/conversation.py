"""The protocol with one tab: a request names an action, and the reply holds what changed."""

from __future__ import annotations

import json
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import msgspec

from rimline.editor import scene
from rimline.editor.actions import QUERIES, perform
from rimline.editor.state import Editor
from rimline.errors import RimlineError
from rimline.project import Entry


class Request(msgspec.Struct):
    id: int
    action: str
    args: dict[str, Any] = {}


class Conversation:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._scene = scene.Scene(editor)
        self._parts: dict[str, Any] = {}
        self._entries: dict[int, Entry] = {}

    def answer(self, message: str | None) -> str:
        """The reply to a message, whatever it holds. `None` asks for the opening scene."""
        reply: dict[str, Any] = {}
        name = None
        if message is not None:
            with _errors_into(reply):
                request = msgspec.json.decode(message, type=Request)
                reply["id"], name = request.id, request.action
                reply["result"] = _plain(perform(self._editor, name, request.args))
        if name not in QUERIES:
            with _errors_into(reply):
                reply |= self._changes()
        # This encoder, unlike msgspec's, can write a file name that is not Unicode.
        return json.dumps(reply)

    def _changes(self) -> dict[str, Any]:
        parts = _plain(self._scene.parts())
        changes = {name: part for name, part in parts.items() if part != self._parts.get(name, ...)}
        entries = {e.id: e for e in self._editor.project.entries(slice=self._editor.slice)}
        put = [scene.shape(e) for e in entries.values() if e is not self._entries.get(e.id)]
        drop = [id for id in self._entries if id not in entries]
        self._parts, self._entries = parts, entries
        return {"changes": changes, "put": put, "drop": drop}


@contextmanager
def _errors_into(reply: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except (RimlineError, OSError, msgspec.DecodeError) as error:
        reply["error"] = str(error)
    except Exception as error:  # a fault of ours must not stop the editor
        logging.getLogger(__name__).exception("the editor failed")
        reply["error"] = f"rimline failed ({error!r}); the terminal has the details"


def _plain(value: Any) -> Any:
    """As lists, dictionaries and numbers; bytes become base64."""
    return msgspec.to_builtins(value, enc_hook=lambda array: array.tolist())
