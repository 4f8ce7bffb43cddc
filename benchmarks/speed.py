"""How long the default Wire keeps its user waiting, beside OpenCV's scissors in the same run.

A step is a click and the 30 previews of the next 120 px of boundary. Each figure is the median over
the cases. A smaller image is mirrored outwards to the size. With no FOLDER, cases are generated.
"""

import argparse
from pathlib import Path
from time import perf_counter

import numpy as np

import rimline
from benchmarks import inputs
from benchmarks.measuring import Timed, print_table
from benchmarks.peers import Scissors, windowed
from rimline.evaluation.cases import Case, find_cases, load_case

TITLE = "The wire beside OpenCV"
HEADING = ("set", "side, px", "wait", "rimline, ms", "OpenCV, ms", "times as fast")
WAITS = ("first wire", "step", "longest wait")
SIDES = (512, 2048)
STEPS, PREVIEWS, MOVE, CASES = 4, 30, 4, 4


def waits(tool, image, case, side):
    extra = np.maximum(side - np.array(image.shape), 0) * (np.arange(image.ndim) < 2)
    image = np.pad(image, [(0, each) for each in extra], "symmetric")
    start = perf_counter()
    wire = Timed(tool(image))
    opening = 1000 * (perf_counter() - start)
    for step in range(np.clip(len(case.boundary) // (PREVIEWS * MOVE), 1, STEPS)):
        wire.click(case.click_at(step * PREVIEWS * MOVE))
        for move in range(1, PREVIEWS + 1):
            wire.preview(case.click_at((step * PREVIEWS + move) * MOVE))
    clicks, previews = wire.times["click"], wire.times["preview"]
    calls = clicks + previews
    return opening + clicks[0] + previews[0], sum(calls) / len(clicks), max(calls)


def sets(folders):
    for folder in folders:
        paths = find_cases(folder)
        yield folder.name, list(map(load_case, paths[:: max(1, len(paths) // CASES)][:CASES]))
    if not folders:
        shape = (512, 512)
        images = inputs.ct(shape), inputs.photograph(shape)
        yield "generated", [Case.of("generated", each, inputs.inside(shape)) for each in images]


def rows(folders=()):
    for name, cases in sets(folders):
        waits(rimline.Wire, cases[0].image, cases[0], 0)  # compiles
        for side in SIDES:
            ours = np.median([waits(rimline.Wire, c.image, c, side) for c in cases], axis=0)
            theirs = np.median([waits(Scissors, windowed(c), c, side) for c in cases], axis=0)
            for row in zip(WAITS, ours, theirs, theirs / ours, strict=True):
                yield name, side, *row


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="*", metavar="FOLDER")
    print_table(TITLE, HEADING, rows(parser.parse_args().folders))
