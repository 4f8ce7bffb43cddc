"""How quickly the editor answers in a real Chromium, and whether it keeps its work and memory."""

import gc
import random
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from websockets.exceptions import ConnectionClosed

import rimline
from benchmarks.client import Client
from benchmarks.inputs import ct, rim, write_photograph, write_volume
from tests.editor.acting import User, write_discs
from tests.editor.driving import Process, Tab, chromium
from tests.editor.wandering import wander

# Each moves the cursor or turns a slice, and times it until the canvas has been drawn on.
TIME_WIRE = """async (places) => {
    const { on, pointer } = await import("./store.js");
    const stage = document.getElementById("stage"), times = [];
    let drawn = () => {};
    on(["pointer"], () => pointer.hover?.preview && drawn());
    for (const [clientX, clientY] of places) {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        await new Promise((resolve) => {
            drawn = resolve;
            stage.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
        });
        times.push(performance.now() - start);
    }
    return times;
}"""
TIME_SLICES = """async (count) => {
    const stage = document.getElementById("stage"), times = [];
    let drawn = () => {};
    const observer = new MutationObserver(() => drawn());
    observer.observe(stage, { attributeFilter: ["data-slice"] });
    for (let turn = 0; turn < count; turn++) {
        const start = performance.now(), wanted = String(Number(stage.dataset.slice) + 1);
        await new Promise((resolve) => {
            drawn = () => stage.dataset.slice === wanted && resolve();
            stage.dispatchEvent(new WheelEvent("wheel", { deltaY: 100 }));
        });
        times.push(performance.now() - start);
    }
    return times;
}"""


def in_scratch(run):
    """Give a function a temporary folder as its first argument."""

    def wrapped(*arguments):
        with TemporaryDirectory() as folder:
            return run(Path(folder), *arguments)

    return wrapped


@in_scratch
def speed(folder):
    rows = []
    cases = [
        ("CT", write_volume(folder / "ct.nii", (ct(seed=i) for i in range(80))), (512, 512)),
        (
            "48 MP photograph",
            write_photograph(folder / "photograph.jpg", (6000, 8000)),
            (6000, 8000),
        ),
    ]
    with chromium() as browser:
        for name, path, shape in cases:
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            start = time.perf_counter()
            with Process(path, home=folder) as server:
                tab = Tab(page, server.address)
                rows.append((f"{name}: command to image", time.perf_counter() - start, "s"))
                # The whole image is in view, and the cursor goes 4 screen pixels a move.
                places = rim(shape, np.arange(0, 4.8, 0.018))
                tab.press("w")
                tab.click(places[0])
                times = []
                for stretch in np.array_split(places[1:], 6):
                    times += page.evaluate(TIME_WIRE, list(map(tab.on_screen, stretch)))
                    tab.click(stretch[-1])
                rows.append((f"{name}: move to wire, median", np.median(times), "ms"))
                rows.append(
                    (f"{name}: move to wire, 95th percentile", np.percentile(times, 95), "ms")
                )
                if name == "CT":
                    times = page.evaluate(TIME_SLICES, 35)
                    rows.append(("CT: next slice, 95th percentile", np.percentile(times, 95), "ms"))
            page.close()
    return rows


@in_scratch
def kills(folder, count=100):
    """Kill our server at a random moment in a stream of saves, and look for what it confirmed."""
    image, chance = write_discs(folder / "killed.tif"), random.Random(0)
    user = User(image)
    for _ in range(200):  # a project of about a megabyte, so that most of the time goes on saving
        user.project.add(rimline.Outline(rim((128, 160), np.linspace(0, 6, 150))))
    user.project.save()
    confirmed, lost, number = set(), set(), 0
    for _ in range(count):
        with Client(image, folder) as client:
            killer = threading.Timer(chance.uniform(0.05, 0.3), client.server.kill)
            killer.start()
            with suppress(ConnectionClosed):
                while True:
                    number += 1
                    point = (float(number % 160), float(number // 160 % 128))
                    client.do("mark", points=[point], inside=True)
                    confirmed.add(point)
            killer.join()
        project = rimline.open_project(user.project.path)
        assert len(project.entries()) == 200
        lost |= confirmed - {mark.points[0] for mark in project.marks(0)}
    return [
        (f"{count} kills: changes confirmed", len(confirmed), ""),
        (f"{count} kills: confirmed changes lost", len(lost), ""),
    ]


@in_scratch
def endurance(folder, actions=10_000):
    """Resident memory through a random run that checks every undo."""
    rows = []

    def watch(step):
        if (step + 1) % (actions // 5) == 0:
            gc.collect()
            megabytes = psutil.Process().memory_info().rss / 1e6
            rows.append((f"memory after {step + 1:,} random actions", megabytes, "MB"))

    rimline.warm_up()
    wander(write_discs(folder / "wandered.tif", slices=21), actions, watch=watch)
    return rows
