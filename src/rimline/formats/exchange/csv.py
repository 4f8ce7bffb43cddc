"""Measurements as CSV: a row for each object or line, then one for each label's volume."""

from __future__ import annotations

import csv
from pathlib import Path
from typing import Any

from rimline.formats.exchange.job import Job
from rimline.measure import Measurement, Volume, measure, volume

_COLOURS = ("red", "green", "blue")


def write(job: Job, path: Path) -> None:
    rows = [_object_row(job, measure(job.stack, region)) for region in job.regions()]
    if len(job.slices) > 1:
        outlined = {row["label"] for row in rows}
        for label in job.labels:
            if label.name in outlined and (measured := volume(job.project, label.name)):
                rows.append(_volume_row(measured))
    # The byte order mark is what tells a spreadsheet that the text is UTF-8.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list({column: None for row in rows for column in row}))
        writer.writeheader()
        writer.writerows({column: _cell(value) for column, value in row.items()} for row in rows)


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


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:.8g}"
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return "'" + value  # or a spreadsheet would run it as a formula
    return value
