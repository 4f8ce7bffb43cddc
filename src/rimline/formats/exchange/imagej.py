"""ImageJ ROI sets: a ZIP with one ROI for each object, composite if it has holes or parts."""

from __future__ import annotations

import json
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from roifile import ROI_OPTIONS, ROI_TYPE, ImagejRoi

from rimline.curves import Points
from rimline.errors import RimlineError
from rimline.formats.exchange.figures import ellipse, rectangle
from rimline.formats.exchange.job import CORNER_SHIFT, Found, Job, Source
from rimline.outline import Outline
from rimline.polygons import loops_of, rings_of
from rimline.project.regions import Region

_MOVE, _LINE, _CLOSE = 0, 1, 4  # the steps of a Java path
_LINES = (ROI_TYPE.LINE, ROI_TYPE.POLYLINE, ROI_TYPE.FREELINE, ROI_TYPE.ANGLE)
_LABEL = "rimline label: "  # a property; its value is JSON, since ImageJ's text is narrow
_LARGEST_ROI = 64 << 20  # bytes, unpacked


def write(job: Job, path: Path) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for region in job.regions():
            label = job.project.label(region.label)
            roi = _roi(region)
            # The name is also a file's name. roifile miscounts characters beyond 16 bits.
            roi.name = re.sub(r"[^\w ]|[^\0-\uffff]", "_", label.name[:50]) + f"-{region.id}"
            roi.props = f"{_LABEL}{json.dumps(label.name)}\n"
            roi.stroke_color = bytes([255, *label.rgb])
            if len(job.stack) > 1 and job.stack.format != "folder":
                roi.position = region.slice + 1
            archive.writestr(f"{roi.name}.roi", roi.tobytes())


def _roi(region: Region) -> ImagejRoi:
    # ImageJ puts whole numbers at pixel corners for areas, but at pixel centres for lines.
    rings = [ring + CORNER_SHIFT for ring in rings_of(region.shape)]
    roi = ImagejRoi.frompoints(np.concatenate(rings or [region.outlines[0].points]))
    roi.options = ROI_OPTIONS.SUB_PIXEL_RESOLUTION
    if not region.closed:
        roi.roitype = ROI_TYPE.FREELINE
    elif len(rings) > 1:
        path = np.concatenate([_java_path(ring) for ring in rings], dtype=np.float32)
        box = {side: getattr(roi, side) for side in ("left", "top", "right", "bottom")}
        roi = ImagejRoi(
            roitype=ROI_TYPE.RECT, multi_coordinates=path, shape_roi_size=len(path), **box
        )
    return roi


def _java_path(ring: Points) -> Points:
    steps = np.column_stack([[_MOVE] + [_LINE] * (len(ring) - 1), ring])
    return np.append(steps, _CLOSE)


def read(source: Source) -> Iterator[Found]:
    for roi in map(ImagejRoi.frombytes, _contents(source.path)):
        outlines = _outlines(roi)
        if not outlines:
            source.notes["ROIs that are not areas or lines were left out"] += 1
            continue
        if roi.options & ROI_OPTIONS.SPLINE_FIT or roi.rounded_rect_arc_size:
            source.notes["splines and rounded rectangles came in with straight sides"] += 1
        # A hyperstack's ROI has a z and a t. A plain stack's has a position, 0 for all slices.
        position = max(roi.z_position, roi.t_position) or roi.position
        index = source.place(position - 1 if position > 0 and len(source.stack) > 1 else None)
        stated = re.search(f'^{_LABEL}(".*")', roi.props, re.MULTILINE)
        label = json.loads(stated[1]) if stated else f"group {roi.group}" if roi.group else None
        yield Found(index, outlines, label, roi.hexcolor(roi.stroke_color))


def _contents(path: Path) -> Iterator[bytes]:
    if path.suffix.lower() == ".roi":
        yield path.read_bytes()
        return
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if member.filename.endswith(".roi") and not member.filename.startswith("__MACOSX"):
                if member.file_size > _LARGEST_ROI:
                    raise RimlineError(f"{member.filename!r} is over {_LARGEST_ROI >> 20} MB")
                yield archive.read(member)


def _outlines(roi: ImagejRoi) -> list[Outline]:
    if roi.roitype in _LINES:
        return [Outline(roi.coordinates(), closed=False)]
    if roi.composite or roi.roitype in (ROI_TYPE.POLYGON, ROI_TYPE.FREEHAND, ROI_TYPE.TRACED):
        rings = [np.array(ring, float) for ring in roi.coordinates(multi=True)]
        return [outline for ring in rings for outline in loops_of(ring - CORNER_SHIFT)]
    if roi.roitype not in (ROI_TYPE.RECT, ROI_TYPE.OVAL) or roi.subtype:  # text or an image
        return []
    corners = np.array([(roi.left, roi.top), (roi.right, roi.bottom)], float)
    if roi.subpixelrect:
        corners = np.cumsum([(roi.xd, roi.yd), (roi.widthd, roi.heightd)], axis=0)
    figure = rectangle if roi.roitype == ROI_TYPE.RECT else ellipse
    return [Outline(figure(corners) - CORNER_SHIFT)]
