"""Clocks, a gauge of memory, and Markdown tables."""

import threading
import time
from collections import defaultdict
from contextlib import suppress
from numbers import Real

import psutil

FIGURES = ("measure", "figure", "unit")  # the heading for rows of one figure each


class Meter:
    """The `seconds` that a block takes, and the `peak` of a process's resident memory, in MB.

    Memory is sampled every 10 ms, which any system allows, so a briefer peak can be missed.
    """

    def __init__(self, pid=None):
        self._process, self._done, self.peak = psutil.Process(pid), threading.Event(), 0

    def __enter__(self):
        self._sample()
        self.before = self.peak
        self._watcher = threading.Thread(target=self._watch)
        self._watcher.start()
        self._start = time.perf_counter()
        return self

    def __exit__(self, *_):
        self.seconds = time.perf_counter() - self._start
        self._done.set()
        self._watcher.join()
        self._sample()

    def _watch(self):
        while not self._done.wait(0.01):
            self._sample()

    def _sample(self):
        with suppress(psutil.NoSuchProcess):
            self.peak = max(self.peak, self._process.memory_info().rss / 1e6)


def metered(steps, pid=None):
    """Run each `(name, step)`, and give its name with its seconds and its peak."""
    for name, step in steps:
        with Meter(pid) as meter:
            step()
        yield name, (meter.seconds, meter.peak)


class Timed:
    """A tool, with the milliseconds of each call of its methods kept in `times`, by name."""

    def __init__(self, tool):
        self.tool, self.times = tool, defaultdict(list)

    def __getattr__(self, name):
        method = getattr(self.tool, name)

        def call(*arguments):
            start = time.perf_counter()
            result = method(*arguments)
            self.times[name].append(1000 * (time.perf_counter() - start))
            return result

        return call


def figure(value):
    """Three digits, and never an exponent."""
    if not isinstance(value, Real):
        return "-" if value is None else str(value)
    if value >= 100 or isinstance(value, int):
        return f"{value:,.0f}"
    return f"{value:.{1 if value >= 10 else 2 if value >= 0.1 else 3}f}"


def print_table(title, heading, rows):
    """Each row is printed as soon as it comes."""
    print(f"### {title}\n\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(figure, row))} |", flush=True)
    print()
