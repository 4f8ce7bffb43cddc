"""How quickly the editor answers in a real Chromium, and whether it keeps its work and its memory.

Run `python benchmarks/editor.py` on a quiet machine. The images are generated.
"""

import argparse
import gc
import json
import random
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import nibabel
import numpy as np
import psutil
from PIL import Image
from scipy.ndimage import gaussian_filter
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

import rimline

sys.path.insert(0, str(Path(__file__).parents[1]))  # for the drivers that the tests use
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


def rim(shape, angles):
    """Points on the boundary of the lobed object that fills the middle of each image."""
    radius = shape[0] * (0.3 + 0.03 * np.sin(5 * angles))
    return (
        np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])
        + np.array(shape[::-1]) / 2
    )


def write_ct(path):
    inside = rimline.Outline(rim((512, 512), np.linspace(0, 2 * np.pi, 999))).mask((512, 512))
    noise = np.random.default_rng(0).normal(0, 20, (512, 512, 80))
    voxels = gaussian_filter(120.0 * inside.T, 1)[..., None] + noise
    nibabel.save(nibabel.Nifti1Image(voxels.astype(np.int16), np.diag([-0.7, -0.7, 2, 1])), path)
    return path


def write_photograph(path, shape=(6000, 8000)):
    inside = rimline.Outline(rim(shape, np.linspace(0, 2 * np.pi, 9999))).mask(shape)
    colours = np.array([(60, 110, 50), (170, 120, 70)], np.uint8)[inside.view(np.uint8)]
    colours += np.random.default_rng(0).integers(0, 40, (*shape, 1), np.uint8)
    Image.fromarray(colours).save(path, quality=85)
    return path


def speed(folder):
    rows = []
    cases = [
        ("CT", write_ct(folder / "ct.nii"), (512, 512)),
        ("48 MP photograph", write_photograph(folder / "photograph.jpg"), (6000, 8000)),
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


def kills(folder, count):
    """Kill our server at a random moment in a stream of saves, and look for what it confirmed."""
    image, chance = write_discs(folder / "killed.tif"), random.Random(0)
    user = User(image)
    for _ in range(200):  # a project of about a megabyte, so that most of the time goes on saving
        user.project.add(rimline.Outline(rim((128, 160), np.linspace(0, 6, 150))))
    user.project.save()
    confirmed, lost, number = set(), set(), 0
    for _ in range(count):
        with (
            Process(image, home=folder) as server,
            connect(server.socket_address, origin=server.origin, proxy=None, max_size=None) as line,
        ):
            line.recv()
            killer = threading.Timer(chance.uniform(0.05, 0.3), server.kill)
            killer.start()
            with suppress(ConnectionClosed):
                while True:
                    number += 1
                    point = (float(number % 160), float(number // 160 % 128))
                    args = {"points": [point], "inside": True}
                    line.send(json.dumps({"id": number, "action": "mark", "args": args}))
                    reply = json.loads(line.recv())
                    assert "error" not in reply
                    assert not reply["changes"].get("saving", {}).get("problem")
                    confirmed.add(point)
            killer.join()
        project = rimline.open_project(user.project.path)
        assert len(project.entries()) == 200
        lost |= confirmed - {mark.points[0] for mark in project.marks(0)}
    return [
        (f"{count} kills: changes confirmed", len(confirmed), ""),
        (f"{count} kills: confirmed changes lost", len(lost), ""),
    ]


def endurance(folder, actions):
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


def figures(parts=("speed", "kills", "endurance"), kill_count=100, actions=10_000):
    """Rows of a name, a figure and its unit."""
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        runs = {
            "speed": lambda: speed(folder),
            "kills": lambda: kills(folder, kill_count),
            "endurance": lambda: endurance(folder, actions),
        }
        for part in parts:
            yield from runs[part]()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["speed", "kills", "endurance"])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--actions", type=int, default=10_000)
    options = parser.parse_args()
    for name, figure, unit in figures(options.parts, options.kills, options.actions):
        print(f"{name:<52}{figure:>9.4g} {unit}", flush=True)


if __name__ == "__main__":
    main()
