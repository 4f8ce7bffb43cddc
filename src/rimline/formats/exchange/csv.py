"""Measurements as CSV: a row for each object or line, then one for each label's volume."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from rimline.formats.exchange.job import Job
from rimline.formats.spreadsheet import write_rows
from rimline.measure import Measurement, Volume, measure, volume

_COLOURS = ("red", "green", "blue")


def write(job: Job, path: Path) -> None:
    rows = [_object_row(job, measure(job.stack, region)) for region in job.regions()]
    if len(job.slices) > 1:
        outlined = {row["label"] for row in rows}
        for label in job.labels:
            if label.name in outlined and (measured := volume(job.project, label.name)):
                rows.append(_volume_row(measured))
    write_rows(path, rows)


def _object_row(job: Job, measured: Measurement) -> dict[str, Any]:
    region, unit = measured.region, measured.unit
    about = job.stack.slices[region.slice]
    row: dict[str, Any] = {"kind": "area" if region.closed else "line", "label": region.label}
    row |= {"id": region.id, "slice": region.slice}
    if job.stack.format in ("picture", "folder"):
        row["image"] = about.name
    if not region.closed:
        return row | {f"length_{unit}": measured.length}
    row |= {f"area_{unit}2": measured.area, f"perimeter_{unit}": measured.length}
    row["pixels"] = measured.pixels
    for channel, (mean, deviation) in enumerate(
        zip(measured.mean, measured.deviation, strict=True)
    ):
        name = f"_{_COLOURS[channel] if about.colour else channel}" * (len(measured.mean) > 1)
        row |= {f"mean{name}": mean, f"std{name}": deviation}
    return row | ({"value_unit": job.stack.unit} if job.stack.unit else {})


def _volume_row(measured: Volume) -> dict[str, Any]:
    row = {"kind": "volume", "label": measured.label, "volume_ml": measured.ml}
    row["slices_outlined"] = measured.slices
    if measured.skipped:
        row["slices_skipped"] = measured.skipped
        row["outlined_slices_ml"] = measured.outlined_ml
        row["interpolated_ml"] = measured.estimated_ml
    return row
