"""An SVG of one slice's outlines, the size of the image, with a path for each object."""

from __future__ import annotations

from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from rimline.formats.exchange.job import CORNER_SHIFT, Job
from rimline.outline import Outline


def write(job: Job, path: Path) -> None:
    rows, columns = map(str, job.stack.slices[job.slices[0]].shape)
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=columns, height=rows)
    svg.set("viewBox", f"0 0 {columns} {rows}")
    for region in job.regions():
        colour = job.project.label(region.label).colour
        attributes = {
            "id": f"outline-{region.id}",
            "fill": colour if region.closed else "none",
            "fill-opacity": "0.3",
            "fill-rule": "evenodd",
            "stroke": colour,
            "stroke-linejoin": "round",
            "vector-effect": "non-scaling-stroke",
            "d": " ".join(map(_steps, region.outlines)),
        }
        SubElement(SubElement(svg, "path", attributes), "title").text = region.label
    indent(svg)
    ElementTree(svg).write(path, "utf-8", xml_declaration=True)


def _steps(outline: Outline) -> str:
    pairs = (f"{x:.12g},{y:.12g}" for x, y in (outline.points + CORNER_SHIFT).tolist())
    return "M" + " ".join(pairs) + "Z" * outline.closed
