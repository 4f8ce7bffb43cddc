"""The guard and the protocol, against a server of our own on loopback."""

import asyncio
import json
import uuid

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from rimline.editor.guard import Guard

from .acting import write_discs
from .driving import Process


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("served")


@pytest.fixture(scope="module")
def server(folder):
    with Process(write_discs(folder / "disc.tif"), home=folder / "home") as process:
        yield process


@pytest.fixture(scope="module")
def http():
    with httpx.Client(trust_env=False) as client:
        yield client


def talk(server):
    return connect(server.socket_address, origin=server.origin, proxy=None)


def test_the_page_is_served_on_loopback_and_may_load_nothing_else(server, http):
    response = http.get(server.address)
    assert server.address.startswith("http://127.0.0.1:")
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]
    assert response.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("path", ["/", "/main.js", "/wrong/", "/%C3%A9/", "/tiles/x/0/0/0/0"])
def test_nothing_is_served_without_the_token(server, http, path):
    assert http.get(server.origin + path).status_code == 403


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.invalid"},
        {"Host": "localhost.other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "null"},
    ],
)
def test_another_host_or_origin_is_refused(server, http, headers):
    assert http.get(server.address, headers=headers).status_code == 403


def test_the_socket_needs_the_token_and_our_origin(server):
    tokenless = server.origin.replace("http", "ws") + "/socket"
    for address, origin in [
        (server.socket_address, None),
        (server.socket_address, "http://127.0.0.1:1"),
        (tokenless, server.origin),
    ]:
        with pytest.raises(InvalidStatus, match="403"):
            connect(address, origin=origin, proxy=None)


@pytest.mark.parametrize("path", ["%2e%2e/server.py", "downloads/x", "tiles/x/0/0/0/0"])
def test_nothing_but_the_page_and_the_open_image_is_served(server, http, path):
    assert http.get(server.address + path).status_code in (400, 404)


@pytest.mark.parametrize("name", ["", "../x", "a/../../x", "..\\x", "C:x", "a\0"])
def test_an_upload_stays_in_its_folder(server, http, folder, name):
    address = f"{server.address}uploads/{uuid.uuid4()}"
    assert http.put(address, params={"path": name}, content=b"x").status_code == 400
    assert not list(folder.rglob("x"))


def test_a_malformed_message_gets_an_error_and_the_server_carries_on(server):
    def request(action, **args):
        return json.dumps({"id": 1, "action": action, "args": args})

    with talk(server) as socket:
        socket.recv()
        for message in [
            b"\xff",
            "{",
            "[]",
            request("no such action"),
            request("go", slice="one"),
            request("go", slice=-1),
            request("undo", twice=True),
            request("click", cursor={"point": [float("nan"), 1]}),
            request("hover", cursor={"point": [1, 1], "scale": 0}),
            request("draw", points=[]),
            request("save_as", path="\0"),
            request("import_upload", batch=str(uuid.uuid4())),
        ]:
            socket.send(message)
            assert "rimline failed" not in json.loads(socket.recv())["error"]
        socket.send(request("hover", cursor={"point": [3, 4]}))
        assert json.loads(socket.recv())["result"]["value"].startswith("x 3, y 4")


def test_the_newest_tab_takes_over(server):
    with talk(server) as first:
        first.recv()
        with talk(server) as second:
            assert "source" in json.loads(second.recv())["changes"]
            with pytest.raises(ConnectionClosed, match="4000"):
                first.recv()


def test_the_address_on_the_browsers_command_line_dies_once_a_tab_has_connected():
    sent = []

    async def note(message, *_):
        sent.append(message)

    def visit(kind, path):
        headers = [(b"host", b"localhost"), (b"origin", b"http://localhost")]
        sent.clear()
        asyncio.run(guard({"type": kind, "path": path, "headers": headers}, None, note))
        return sent[0]

    guard = Guard(note, "token")
    invitation = f"/{guard.invitation}"
    assert (b"location", b"/token/") in visit("http", invitation)["headers"]
    visit("websocket", "/token/socket")
    assert visit("http", invitation)["status"] == 403
