"""Time saving, measuring, and each export and import, on a volume and on a crowded image.

    python -m benchmarks.exchange [SERIES]

SERIES is a DICOM folder with a `masks` folder in it, which holds a PNG named after each file.
Without it, only the made-up image is timed.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

import rimline
from benchmarks.measuring import metered, print_table
from rimline.formats.exchange import FORMATS

HEADING = ("case", "step", "seconds", "peak, MB")


def crowded(count):
    """`count` round cells of 200 points each, on a grid."""
    side = int(np.ceil(np.sqrt(count)))
    image = np.random.default_rng(0).integers(0, 256, (side * 40, side * 40), np.uint8)
    project = rimline.Project(rimline.Stack.from_array(image))
    turns = np.linspace(0, 2 * np.pi, 200, endpoint=False)
    circle = np.round(np.column_stack([np.cos(turns), np.sin(turns)]) * 19 * 64) / 64
    for cell in range(count):
        project.add(rimline.Outline(circle + 20 + 40 * np.array(divmod(cell, side))), label="cell")
    return project


def steps(project, folder):
    def change_and_save():
        project.replace(project.entries()[0].id, filled=False)
        project.save()

    yield "first save", partial(project.save, folder / "a.rimline.json")
    yield "change and save", change_and_save
    yield "open", partial(rimline.Project.load, project.path, project.stack)
    yield "measure", partial(rimline.measurements, project)
    for format in FORMATS:
        if not format.refusal(project.stack):
            path = folder / (format.name + format.suffix)
            yield f"export {format.name}", partial(rimline.export, project, path)
            path = path.with_suffix("") if format.file_per_slice(project.stack) else path
            if format.imports:
                empty = rimline.Project(project.stack)
                yield f"import {format.name}", partial(rimline.import_outlines, empty, path)


def rows(series=None, cells=2000):
    """Rows of figures. A format's first use includes importing its library."""
    projects = {}
    if series:
        volume = rimline.Project(rimline.read(series))
        rimline.import_outlines(volume, Path(series) / "masks")
        projects[f"{len(volume.stack)} slices"] = volume
    projects[f"{cells} cells"] = crowded(cells)
    for case, project in projects.items():
        with tempfile.TemporaryDirectory() as folder:
            for name, (seconds, peak) in metered(steps(project, Path(folder))):
                yield case, name, seconds, peak


if __name__ == "__main__":
    print_table("Every format", HEADING, rows(*sys.argv[1:2]))
