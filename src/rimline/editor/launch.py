"""Running the editor's server on loopback until the user stops it."""

from __future__ import annotations

import socket
import threading
import webbrowser
from contextlib import suppress

import uvicorn

from rimline.editor.guard import Guard, new_token
from rimline.editor.server import Server
from rimline.editor.state import Editor
from rimline.project import Project
from rimline.tracing.warming import warm_up


def serve(project: Project, *, port: int = 0, browser: bool = True) -> None:
    server, token = Server(Editor(project)), new_token()
    app = Guard(server.app(f"/{token}"), token)
    # The socket listens from here on, so a browser that comes early waits and is not refused.
    listener = socket.create_server(("127.0.0.1", port))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(f"rimline is at {origin}/{token}/\nPress Ctrl+C to stop it.", flush=True)
    if browser:
        address = f"{origin}/{app.invitation}"
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
    else:
        app.invitation = None
    threading.Thread(target=_warm_up_after, args=[server.image_sent], daemon=True).start()
    config = uvicorn.Config(
        app,
        log_level="warning",
        lifespan="off",
        proxy_headers=False,
        ws="websockets-sansio",
        ws_per_message_deflate=False,
        ws_ping_interval=None,
        timeout_graceful_shutdown=2,
    )
    with suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _warm_up_after(image_sent: threading.Event) -> None:
    """Compiling holds Python's lock, so the first image goes ahead of it."""
    image_sent.wait(timeout=2)
    warm_up()
