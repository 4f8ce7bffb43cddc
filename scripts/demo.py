"""Make the README's animation, docs/images/demo.gif, by driving the real editor on a sample."""

import os
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image, ImageDraw

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT))
from tests.editor.driving import Process, Tab, chromium  # noqa: E402

ARROW = np.array([(0, 0), (0, 17), (4, 13), (7, 20), (10, 19), (7, 12), (12, 12)])
GROWN = {"liver": [(72, 111), (99, 183)]}
WIRED = {"spleen": [(378, 121), (399, 174), (374, 223), (366, 185), (368, 168), (378, 121)]}


class Film:
    def __init__(self, tab):
        self.tab, self.frames, self.durations = tab, [], []
        self.place = np.array([200.0, 60.0])

    def shoot(self, milliseconds):
        frame = Image.open(BytesIO(self.tab.page.screenshot())).convert("RGB")
        arrow = ARROW + self.tab.on_screen(self.place)
        ImageDraw.Draw(frame).polygon(arrow.ravel().tolist(), "white", "black")
        self.frames.append(frame)
        self.durations.append(milliseconds)

    def click(self, point, pause):
        way = np.linspace(self.place, point, 8)[1:]
        for place in way:
            self.place = place
            self.tab.move(place)
            self.shoot(60)
        self.tab.click(point)
        self.shoot(pause)

    def name_label(self, name):
        self.tab.page.locator("#labels [type=text]").last.fill(name)
        self.tab.press("Enter")

    def save(self, path):
        # One palette and no dithering keep still pixels still, so each frame holds little.
        some = Image.fromarray(
            np.vstack([f for f, ms in zip(self.frames, self.durations, strict=True) if ms > 100])
        )
        palette = some.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=2)
        first, *rest = (f.quantize(palette=palette, dither=Image.Dither.NONE) for f in self.frames)
        first.save(path, save_all=True, append_images=rest, duration=self.durations, loop=0)


def main():
    with chromium() as browser, TemporaryDirectory() as user:
        os.environ["HOME"] = user  # so that the page shows ~/rimline
        with Process(home=Path(user, "rimline")) as server:
            tab = Tab(browser.new_page(viewport={"width": 1040, "height": 590}), server.address)
            tab.button("Open")
            tab.button("Abdomen")
            tab.page.wait_for_load_state("networkidle")
            film = Film(tab)
            for key, objects, pause in [("g", GROWN, 800), ("w", WIRED, 250)]:
                for name, clicks in objects.items():
                    if film.frames:
                        tab.button("New label")
                    film.name_label(name)
                    tab.press(key)
                    for point in clicks:
                        film.click(point, pause)
                    tab.press("Enter")
                    film.shoot(900)
            film.shoot(1800)
    path = ROOT / "docs" / "images" / "demo.gif"
    film.save(path)
    print(f"{path}: {path.stat().st_size / 1000:.0f} kB")


if __name__ == "__main__":
    main()
