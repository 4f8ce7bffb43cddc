"""The published wires' clicks under other values of the two settings that the poster leaves open.

Run `python benchmarks/wire_settings.py FOLDER`, on images with masks. It takes every eighth one.
"""

import sys
from pathlib import Path
from statistics import fmean
from unittest.mock import patch

from rimline.evaluation.cases import STARTS, find_cases, load_case
from rimline.evaluation.experiment import variants
from rimline.tracing.published.criteria import SETTINGS, Settings

TRIED = [(0.5, 1), (0.5, 4), (0.5, 10), (2, 10), (0.5, 20), (2, 20), (2, 40)]


def rows(folder):
    paths = find_cases(folder)[::8]
    cases = [load_case(path).from_start(i % STARTS) for i, path in enumerate(paths)]
    wires = variants(["wire:normalized", "wire:traditional"], marks=True).values()
    for values in TRIED:
        with patch.dict(SETTINGS, dict.fromkeys(SETTINGS, Settings(*values))):
            clicks = [fmean(len(wire(case).clicks) for case in cases) for wire in wires]
        yield *values, *clicks


def main():
    print("stiffness  sharpness  normalized  traditional")
    for row in rows(Path(sys.argv[1])):
        print("{:9}  {:9}  {:10.1f}  {:11.1f}".format(*row))


if __name__ == "__main__":
    main()
