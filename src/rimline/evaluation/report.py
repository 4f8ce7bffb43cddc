"""An evaluation's results as a spreadsheet and as a picture."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

import rimline
from rimline.contrast import displayed
from rimline.curves import looped
from rimline.evaluation.cases import load_case
from rimline.evaluation.experiment import Result
from rimline.formats.spreadsheet import write_rows

_COLUMNS = ("case", "variant", "start", "clicks", "finished", "error_px", "dice", "consistency_px")
_SHEET_CASES = 24
_PANEL = 2.6  # inches
_PANEL_PIXELS = 600  # a larger crop is thinned out, so the sheet's memory ignores image size


def write_csv(results: Sequence[Result], path: Path) -> None:
    """A row for each case, variant and starting point."""
    rows = []
    for r in results:
        clicks = [len(attempt.clicks) for attempt in r.attempts]
        for start, figures in enumerate(zip(clicks, r.finished, r.errors, r.dices, strict=True)):
            cells = (r.case, r.variant, start, *figures, r.consistency)
            rows.append(dict(zip(_COLUMNS, cells, strict=True)))
    write_rows(path, rows)


def write_sheet(results: Sequence[Result], images: Sequence[Path], path: Path) -> None:
    """A row for each case and a column for each variant, from the most clicks to the fewest.

    A large set is shown by an even sample of that order.
    """
    totals = Counter[str]()
    for result in results:
        totals[result.case] += sum(len(attempt.clicks) for attempt in result.attempts)
    ranked = [name for name, _ in totals.most_common()]
    picks = np.linspace(0, len(ranked) - 1, min(len(ranked), _SHEET_CASES)).round().astype(int)
    columns = len(results) // len(ranked)
    figure = Figure(figsize=(_PANEL * columns, _PANEL * len(picks)), layout="constrained")
    image_of = {image.stem: image for image in images}
    for row, pick in zip(figure.subplots(len(picks), columns, squeeze=False), picks, strict=True):
        own = [result for result in results if result.case == ranked[pick]]
        _draw_row(row, own, image_of[ranked[pick]])
    figure.savefig(path, dpi=110)


def _draw_row(row: Sequence[Axes], results: Sequence[Result], image: Path) -> None:
    """The truth in green, the three outlines in red, and the first start's clicks in yellow."""
    truth, picture = load_case(image).boundary, displayed(rimline.read(image), 0)
    margin = 5 + np.ptp(truth, axis=0).max() / 10
    left, top = np.maximum(truth.min(axis=0) - margin, 0).astype(int)
    right, bottom = np.minimum(truth.max(axis=0) + margin, picture.shape[1::-1]).astype(int)
    every = 1 + max(right - left, bottom - top) // _PANEL_PIXELS
    crop = picture[top:bottom:every, left:right:every].copy()
    extent = (left - 0.5, right - 0.5, bottom - 0.5, top - 0.5)
    for axes, result in zip(row, results, strict=True):
        axes.imshow(crop, cmap="gray", extent=extent)
        axes.plot(*looped(truth).T, color="lime", linewidth=0.6)
        for attempt in result.attempts:
            axes.plot(*attempt.outline.polyline.T, color="red", linewidth=0.5)
        axes.plot(*np.transpose(result.attempts[0].clicks), ".", color="yellow", markersize=3)
        clicks = ", ".join(str(len(attempt.clicks)) for attempt in result.attempts)
        axes.set_title(f"{result.case}\n{result.variant}: {clicks}", fontsize=7, parse_math=False)
        axes.axis(extent)
        axes.set_axis_off()
