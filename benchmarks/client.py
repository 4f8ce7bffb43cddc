"""A real server of the editor, spoken to as its page does, but with no browser."""

import json
import uuid
from contextlib import ExitStack

import httpx
import psutil
from websockets.sync.client import connect

from tests.editor.driving import Process


class Client(ExitStack):
    def __init__(self, image, home):
        super().__init__()
        self._image, self._home = image, home

    def __enter__(self):
        with ExitStack() as opened:
            process = opened.enter_context(Process(self._image, home=self._home))
            self.server = psutil.Process(process._process.pid)
            line = connect(process.socket_address, origin=process.origin, proxy=None, max_size=None)
            self._line = opened.enter_context(line)
            web = httpx.Client(
                base_url=process.address, headers={"Origin": process.origin}, trust_env=False
            )
            self._web = opened.enter_context(web)
            self._scene = json.loads(self._line.recv())["changes"]
            self.push(opened.pop_all())
        return self

    def do(self, action, **args):
        """The action's result, once it is saved."""
        self._line.send(json.dumps({"id": 1, "action": action, "args": args}))
        reply = json.loads(self._line.recv())
        if problem := reply.get("error") or reply.get("changes", {}).get("saving", {}).get(
            "problem"
        ):
            raise RuntimeError(f"{action}: {problem}")
        return reply["result"]

    def point(self, action, point):
        return self.do(action, cursor={"point": point, "scale": 2})

    def first_tile(self):
        self._web.get(f"tiles/{self._scene['source']['key']}/0/0/0/0").raise_for_status()

    def wait_until_idle(self):
        """The server warms its tracers up after the first tile."""
        while self.server.cpu_percent(0.2) > 5:
            pass

    def download(self, format):
        key = self.do("export", format=format)["key"]
        return self._web.get(f"downloads/{key}").raise_for_status().content

    def upload(self, action, path):
        batch = str(uuid.uuid4())
        sent = self._web.put(
            f"uploads/{batch}", params={"path": path.name}, content=path.read_bytes()
        )
        sent.raise_for_status()
        return self.do(action, batch=batch)
