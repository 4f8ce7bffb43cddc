"""A real server and a real Chromium, for the page's tests, the benchmark and the animation."""

import os
import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

# Waits until no request is unanswered and the page has drawn the replies.
_IDLE = """async () => {
    const [line, slices, hover] = await Promise.all(
        ["./connection.js", "./slices.js", "./hover.js"].map((name) => import(name)));
    while (line.busy() || slices.paging.running || hover.hovering.running) {
        await new Promise((done) => setTimeout(done, 2));
    }
}"""
_ON_SCREEN = """async (point) => {
    const [x, y] = (await import("./viewport.js")).toScreen(point);
    const { left, top } = document.getElementById("stage").getBoundingClientRect();
    return [left + x, top + y];
}"""


@contextmanager
def chromium():
    """The system's Chromium if there is one, or else Playwright's own."""
    found = shutil.which("chromium") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=found)
        yield browser
        browser.close()


class Process:
    """The `rimline` command, running. `home` stands for the user's rimline folder."""

    def __init__(self, *arguments, home):
        command = [sys.executable, "-c", "from rimline.cli import main; main()"]
        self._process = subprocess.Popen(
            [*command, *map(str, arguments), "--no-browser"],
            env=os.environ | {"RIMLINE_HOME": str(home)},
            stdout=subprocess.PIPE,
            text=True,
        )
        self.address = self._process.stdout.readline().split()[-1]
        self.socket_address = self.address.replace("http", "ws", 1) + "socket"
        self.origin = self.address.rsplit("/", 2)[0]

    def kill(self):
        self._process.kill()
        self._process.communicate()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process.returncode is None:
            self.kill()


class Tab:
    """The editor's page, with the mouse addressed in image pixels."""

    def __init__(self, page, address):
        self.page = page
        page.goto(address)
        self.wait_for_image()

    def wait_for_image(self):
        self.page.wait_for_selector("#stage[data-slice]")

    def idle(self):
        self.page.evaluate(_IDLE)

    def on_screen(self, point):
        return self.page.evaluate(_ON_SCREEN, [float(axis) for axis in point])

    def move(self, point, steps=1):
        self.page.mouse.move(*self.on_screen(point), steps=steps)
        self.idle()

    def click(self, *points):
        for point in points:
            self.drag(point)

    def drag(self, start, *points):
        self.move(start)
        self.page.mouse.down()
        for point in points:
            self.move(point)
        self.page.mouse.up()
        self.idle()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.idle()

    def button(self, name):
        self.page.get_by_role("button", name=name).click()
        self.idle()

    def read(self, expression):
        """Evaluate JavaScript that can use the page's `state`, `shapes` and `pointer`."""
        script = "import('./store.js').then(({ state, shapes, pointer }) => (%s))"
        return self.page.evaluate(script % expression)
