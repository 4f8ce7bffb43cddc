"""Easy images, and a user who talks to the editor as the page does, but with no browser."""

import json
import uuid

import numpy as np
import tifffile

from rimline import RimlineError, mask_of
from rimline.editor import Editor
from rimline.editor.conversation import Conversation
from rimline.editor.opening import project_at

SHAPE = (128, 160)
CENTRE, RADIUS = np.array([80, 64]), 36


def disc(radius=RADIUS):
    y, x = np.indices(SHAPE)
    return np.hypot(x - CENTRE[0], y - CENTRE[1]) < radius


def rim(degrees, radius=RADIUS):
    angle = np.radians(degrees)
    return tuple((CENTRE + radius * np.array([np.cos(angle), np.sin(angle)])).tolist())


def write_discs(path, slices=1):
    """A TIFF with a bright, slightly noisy disc on each slice."""
    noise = np.random.default_rng(0).normal(0, 4, (slices, *SHAPE))
    images = (60 + 120 * disc() + noise).astype(np.uint8)
    tifffile.imwrite(path, images.squeeze(), photometric="minisblack")
    return path


def overlap(mask, other):
    return (mask & other).sum() / (mask | other).sum()


class User:
    """`state` and `shapes` are built from the replies alone, as the page's are."""

    def __init__(self, path):
        self.path = path
        self.restart()

    def restart(self):
        self.editor = Editor(project_at(self.path))
        self.reload()

    def reload(self):
        self._conversation, self.state, self.shapes = Conversation(self.editor), {}, {}
        self.send(None)

    def send(self, message):
        reply = json.loads(self._conversation.answer(message))
        self.state |= reply.get("changes", {})
        for id in reply.get("drop", []):
            del self.shapes[id]
        self.shapes |= {shape["id"]: shape for shape in reply.get("put", [])}
        return reply

    def do(self, action, **args):
        reply = self.send(json.dumps({"id": 1, "action": action, "args": args}))
        if "error" in reply:
            assert not reply["error"].startswith("rimline failed"), reply["error"]
            raise RimlineError(reply["error"])
        return reply["result"]

    def click(self, *points, alt=False):
        for point in points:
            self.do("click", cursor=cursor(point, alt))

    def hover(self, point, alt=False):
        return self.do("hover", cursor=cursor(point, alt))

    def drag(self, start, end):
        self.do("drag", cursor=cursor(start), to=list(map(float, end)))

    def polygon(self, *corners):
        self.do("use_tool", tool="wire")
        self.click(*corners, corners[0], alt=True)

    def box(self, left, top, right, bottom):
        self.polygon((left, top), (right, top), (right, bottom), (left, bottom))

    def upload(self, action, files, **args):
        batch = uuid.uuid4()
        for name, content in files.items():
            self.editor.uploads.place(batch, name).write_bytes(content)
        return self.do(action, batch=str(batch), **args)

    def export(self, format):
        key = self.do("export", format=format)["key"]
        return self.editor.downloads[key]

    @property
    def project(self):
        return self.editor.project

    @property
    def outlines(self):
        return [entry.outline for entry in self.project.entries()]

    @property
    def mask(self):
        return mask_of(self.outlines, SHAPE)


def cursor(point, alt=False):
    return {"point": list(map(float, point)), "scale": 4, "alt": alt}
