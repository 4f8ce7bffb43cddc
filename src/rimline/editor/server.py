"""The thin server between the page and the editor. Its guard is in guard.py."""

from __future__ import annotations

import asyncio
import json
import mimetypes
import threading
from contextlib import suppress
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from rimline.editor import display
from rimline.editor.conversation import Conversation
from rimline.editor.state import Editor
from rimline.errors import RimlineError

TAKEN_OVER = 4000  # as in static/connection.js
_BINARY = "application/octet-stream"

# Windows' registry may call scripts plain text, which browsers refuse to run as modules.
mimetypes.add_type("text/javascript", ".js")


class Server:
    """One tab edits at a time: the newest takes over, so none acts on a stale picture."""

    def __init__(self, editor: Editor) -> None:
        self.editor = editor
        self.image_sent = threading.Event()
        self._tab: WebSocket | None = None
        self._turn = asyncio.Lock()

    def app(self, prefix: str) -> Starlette:
        routes = [
            WebSocketRoute("/socket", self._talk),
            Route("/tiles/{key}/{index:int}/{level:int}/{column:int}/{row:int}", self._tile),
            Route("/uploads/{batch:uuid}", self._upload, methods=["PUT"]),
            Route("/downloads/{key}", self._download),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ]
        refusals = dict.fromkeys([RimlineError, OSError, ClientDisconnect], _refuse)
        return Starlette(routes=[Mount(prefix, routes=routes)], exception_handlers=refusals)

    async def _talk(self, tab: WebSocket) -> None:
        await tab.accept()
        older, self._tab = self._tab, tab
        if older and older.client_state == older.application_state == WebSocketState.CONNECTED:
            with suppress(WebSocketDisconnect):
                await older.close(TAKEN_OVER)
        conversation = Conversation(self.editor)
        message = None
        with suppress(WebSocketDisconnect):
            while self._tab is tab:
                async with self._turn:
                    reply = await run_in_threadpool(conversation.answer, message)
                if self._tab is not tab:
                    break
                await tab.send_text(reply)
                event = await tab.receive()
                if event["type"] == "websocket.disconnect":
                    break
                message = event.get("text") or ""

    def _tile(self, request: Request) -> Response:
        place = dict(request.path_params)
        if place.pop("key") != self.editor.key:
            raise RimlineError("that image is no longer open")
        values = display.tile(self.editor.stack, **place)
        self.image_sent.set()
        layout = json.dumps({"shape": values.shape, "bytes": values.itemsize == 1})
        return Response(values.tobytes(), headers={"Tile": layout}, media_type=_BINARY)

    async def _upload(self, request: Request) -> Response:
        name = request.query_params.get("path", "")
        with self.editor.uploads.place(request.path_params["batch"], name).open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        return Response(status_code=204)

    def _download(self, request: Request) -> Response:
        content = self.editor.downloads.get(request.path_params["key"])
        if content is None:
            raise RimlineError("that export is gone: export again")
        return Response(content, headers={"Content-Disposition": "attachment"}, media_type=_BINARY)


def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 400)
