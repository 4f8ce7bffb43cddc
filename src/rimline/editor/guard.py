"""Keeping patients' images from other users of the machine and from other web pages."""

from __future__ import annotations

import re
import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

# Any port, because a tunnel may change it. Any other name may be a rebound DNS entry.
_OWN_HOST = re.compile(r"(127\.0\.0\.1|localhost)(:\d+)?")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "form-action 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def new_token() -> str:
    return secrets.token_urlsafe(18)


class Guard:
    """Lets through only requests from our own page, whose path starts with this run's token.

    Other users can read a browser's command line, so the browser is started with `invitation`
    instead. That leads to the real address only until the first tab has connected.
    """

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token
        self.invitation: str | None = new_token()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._handler(scope)(scope, receive, send_with_headers)

    def _handler(self, scope: Scope) -> ASGIApp:
        headers, socket = Headers(scope=scope), scope["type"] == "websocket"
        host = headers.get("host", "")
        own = f"http://{host}"
        # Browsers leave Origin out of plain GETs, but never out of a socket's handshake.
        if _OWN_HOST.fullmatch(host) and headers.get("origin", None if socket else own) == own:
            if _starts_with(scope, self._token):
                if not socket:
                    return self._app
                if scope["path"] == f"/{self._token}/socket":
                    self.invitation = None
                    return self._app
            elif not socket and self.invitation and _starts_with(scope, self.invitation):
                return RedirectResponse(f"/{self._token}/")
        refusal = PlainTextResponse("Open the address that rimline printed when it started.", 403)
        return WebSocketClose() if socket else refusal


def _starts_with(scope: Scope, token: str) -> bool:
    first = scope["path"].removeprefix("/").partition("/")[0]
    return secrets.compare_digest(first.encode(errors="replace"), token.encode())
