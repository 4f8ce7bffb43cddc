"""Each feature through Python, the command line and the editor, at two sizes.

A photograph is traced, with a wire of 8 clicks and 240 previews, and a grower of 5 clicks. A rough
outline on it is mended and snapped. A volume is read, filled from every tenth slice, saved after a
change, and exported and imported as NIfTI. Python and the editor are timed warm, apart from the
editor's "read", which starts its server. A command is timed from start to end, and has no previews.
"""

import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import numpy as np

import rimline
from benchmarks import inputs
from benchmarks.client import Client
from benchmarks.measuring import Meter, figure, metered
from benchmarks.volumes import Tube

USUAL, TENFOLD = (512, 12), (1620, 120)  # the photograph's side, and the volume's slices
FEATURES = ("read", "wire", "grow", "mend", "snap", "propagate", "save", "export", "import")
HEADING = ("feature", "Python", "command line", "editor")
RIMLINE = ("-c", "from rimline.cli import main; main()")


class Job:
    """The files and the clicks, in a folder of their own."""

    def __init__(self, folder, side, slices):
        self.folder, shape, tube = Path(folder), (side, side), Tube(slices)
        self.photograph = inputs.write_photograph(self.folder / "photograph.jpg", shape)
        self.volume = inputs.write_volume(self.folder / "ct.nii", (tube[i] for i in range(slices)))
        self.labels = self.folder / "labels.nii.gz"

        angles = np.linspace(-np.pi, np.pi, 2 * side, endpoint=False)
        shift = 2 + 12 * np.exp(-((angles / 0.15) ** 2))  # a dent, where the mend clicks
        self.rough = rimline.Outline(inputs.rim(shape, angles) - np.outer(shift, (1, 0)))
        self.route = inputs.rim(shape, np.linspace(0, 2 * np.pi, 241)).round().tolist()
        self.clicks = [self.route[place] for place in (0, 3, 120, 60, 180)]

        project = rimline.Project.for_image(rimline.read(self.photograph))
        project.add(self.rough)
        project.save()
        rimline.export(project, self.folder / "rough.png")
        project = rimline.Project.for_image(rimline.read(self.volume))
        for key in {*range(0, slices, 10), slices - 1}:
            project.add(rimline.outlines_of(tube.mask(key))[0], slice=key)
        self.project = project.save()

    def lead(self, click, preview):
        for place, point in enumerate(self.route):
            if place:
                preview(point)
            if place % 30 == 0 and place < 240:
                click(point)


def python_steps(job):
    yield "read", lambda: rimline.read(job.volume)[0]
    image = rimline.read(job.photograph)[0]

    def wire():
        wire = rimline.Wire(image)
        job.lead(wire.click, wire.preview)
        wire.close()

    def grow():
        grower = rimline.Grower(image)
        for point in job.clicks:
            grower.click(point)

    yield "wire", wire
    yield "grow", grow
    yield "mend", partial(rimline.mend, image, job.rough, job.route[0])
    yield "snap", partial(rimline.snap, image, [job.rough])
    project = rimline.open_project(job.project)
    yield "propagate", partial(rimline.fill, project, project.labels[0].name)
    project.save()
    project.replace(project.entries()[-1].id, filled=False)
    yield "save", project.save
    yield "export", partial(rimline.export, project, job.labels)
    yield "import", partial(rimline.import_outlines, rimline.Project(project.stack), job.labels)


def in_python(job):
    with TemporaryDirectory() as folder:  # a rehearsal, which compiles and imports
        dict(metered(python_steps(Job(folder, 128, 3))))
    return dict(metered(python_steps(job)))


def through_python(job):
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:  # so that its memory is its own
        return fresh.submit(in_python, job).result()


def command(*arguments):
    """Run Python anew: its seconds, and its peak in MB."""
    line = [sys.executable, *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        with Meter(process.pid) as meter:
            printed, _ = process.communicate()
        if process.returncode:
            raise RuntimeError(f"{line} failed: {printed.decode()}")
    return meter.seconds, meter.peak


def through_commands(job):
    def trace(points):
        return "trace", job.photograph, *(f"--click={x},{y}" for x, y in points)

    rough, snapped = job.folder / "rough.png", job.folder / "snapped.png"
    commands = {
        "read": ("info", job.volume),
        "wire": (*trace(job.route[:-1:30]), "--wire"),
        "grow": trace(job.clicks),
        "snap": ("refine", job.photograph, rough, "--out", snapped),
        "propagate": ("propagate", job.project),
        "export": ("export", job.project, "--out", job.labels),
        "import": ("import", job.volume, job.labels, "--project", job.folder / "new.rimline.json"),
    }
    return {name: command(*RIMLINE, *arguments) for name, arguments in commands.items()}


def photograph_steps(job, client):
    def wire():
        job.lead(partial(client.point, "click"), partial(client.point, "hover"))
        client.do("accept")

    def grow():
        for point in job.clicks:
            client.point("click", point)
        client.do("accept")

    client.do("select_next")
    yield "mend", partial(client.point, "click", job.route[0])
    client.do("undo")
    yield "snap", partial(client.do, "snap")
    for name, step in (("wire", wire), ("grow", grow)):
        client.do("use_tool", tool=name)
        yield name, step


def volume_steps(job, client):
    def propagate():
        client.do("fill")
        while not client.do("fill_more"):
            pass

    yield "propagate", propagate
    yield "save", partial(client.do, "mark", points=[(1, 1)], inside=False)
    yield "export", lambda: job.labels.write_bytes(client.download("nifti"))
    yield "import", partial(client.upload, "import_upload", job.labels)


def through_editor(job):
    """Over the page's protocol, to a real server. `editor.speed` adds a real browser."""
    found = {}
    for image, steps in ((job.photograph, photograph_steps), (job.volume, volume_steps)):
        start = perf_counter()
        with Client(image, job.folder) as client:
            client.first_tile()
            found["read"] = perf_counter() - start, client.server.memory_info().rss / 1e6
            client.wait_until_idle()
            found |= metered(steps(job, client), client.server.pid)
    return found


def rows(size):
    columns = []
    for way in (through_python, through_commands, through_editor):
        with TemporaryDirectory() as folder:
            columns.append(way(Job(folder, *size)))
    for name in FEATURES:
        yield name, *(cell(*column[name]) if name in column else None for column in columns)


def cell(seconds, peak):
    return f"{figure(1000 * seconds)} ms, {peak:.0f} MB"


def starting():
    for name, arguments in [
        ("import rimline", ("-c", "import rimline")),
        ("rimline --help", (*RIMLINE, "--help")),
    ]:
        yield name, cell(*min(command(*arguments) for _ in range(3)))
