"""A slice as a picture, with its outlines drawn on it in their labels' colours."""

from __future__ import annotations

from pathlib import Path

from PIL import Image, ImageDraw

from rimline.contrast import displayed
from rimline.formats.exchange import png
from rimline.formats.exchange.job import Job
from rimline.project.regions import by_label, label_pixels

_TINT = 48  # of 255
_PIXELS_A_LINE_WIDTH = 500


def write(job: Job, path: Path) -> None:
    index = job.slices[0]
    picture = Image.fromarray(displayed(job.stack, index)).convert("RGB")
    for name, entries in by_label(job.entries[index]).items():
        (rows, columns), inside = label_pixels(entries, picture.size[::-1])
        tint = Image.fromarray(inside.view("u1") * _TINT)
        picture.paste(job.project.label(name).rgb, (int(columns.start), int(rows.start)), tint)
    pen, width = ImageDraw.Draw(picture), 1 + max(picture.size) // _PIXELS_A_LINE_WIDTH
    for entry in job.entries[index]:
        line = entry.outline.polyline.round().ravel().tolist()
        pen.line(line, job.project.label(entry.label).rgb, width, joint="curve")
    png.save(picture, path)
