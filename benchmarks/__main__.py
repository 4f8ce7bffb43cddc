"""Time rimline on generated inputs, and print Markdown tables. It needs no outside data."""

import argparse
from functools import partial

from benchmarks import editor, exchange, features, reading, search, speed, volumes
from benchmarks.measuring import FIGURES, print_table


def feature_table(size):
    title = "Time and peak memory: a photograph of {} px a side, and {} slices".format(*size)
    return title, features.HEADING, partial(features.rows, size)


QUICK = {
    "usual": feature_table(features.USUAL),
    "tenfold": feature_table(features.TENFOLD),
    "start": ("Starting", ("command", "time and peak memory"), features.starting),
    "speed": (speed.TITLE, speed.HEADING, speed.rows),
    "search": ("The path search", FIGURES, search.rows),
}
LONG = {
    "browser": ("The editor in Chromium", FIGURES, editor.speed),
    "reading": ("A new process reads a large image", reading.HEADING, reading.rows),
    "exchange": ("Every format, with 2,000 cells", exchange.HEADING, exchange.rows),
    "volumes": ("Filling long volumes", FIGURES, volumes.scaling),
    "kills": ("Killing the server while it saves", FIGURES, editor.kills),
    "endurance": ("Random actions in the editor", FIGURES, editor.endurance),
}
PARTS = QUICK | LONG


def main():
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    choices = f"by default {', '.join(QUICK)}; on request {', '.join(LONG)}"
    parser.add_argument("parts", nargs="*", default=list(QUICK), metavar="PART", help=choices)
    parts = parser.parse_args().parts
    if unknown := [part for part in parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; there are {', '.join(PARTS)}")
    for part in parts:
        title, heading, rows = PARTS[part]
        print_table(title, heading, rows())


if __name__ == "__main__":
    main()
