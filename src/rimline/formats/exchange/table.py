"""The formats that outlines are exported to and imported from."""

from __future__ import annotations

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Literal

from rimline.errors import RimlineError

if TYPE_CHECKING:
    from rimline.stack import Stack


@dataclass(frozen=True)
class Format:
    """The module of the same name has `write(job, path)` and, if `imports`, `read(source)`."""

    name: str
    title: str
    endings: tuple[str, ...]  # of file names; the first is the usual one
    # What one file holds. A "picture" is a whole volume, but one image of a folder of pictures.
    holds: Literal["slice", "picture", "stack"]
    imports: bool = True
    lines: bool = False  # whether it can hold open outlines
    needs: Literal["grid", "dicom", None] = None

    @property
    def suffix(self) -> str:
        return "." + self.endings[0].lstrip(".")

    @property
    def module(self) -> ModuleType:
        return import_module(f"{__package__}.{self.name}")

    def file_per_slice(self, stack: Stack) -> bool:
        if self.holds == "picture":
            return len(stack) > 1 and stack.format == "folder"
        return len(stack) > 1 and self.holds == "slice"

    def refusal(self, stack: Stack) -> str | None:
        """Why outlines on this image cannot be written in this format, if they cannot."""
        placed = all(each.plane for each in stack.slices)
        if self.needs == "dicom" and not (stack.format == "dicom" and placed):
            return f"{self.title} needs a DICOM image that states its position in the patient"
        if self.needs and not stack.uniform:
            return f"{self.title} needs slices that all have one size"
        if self.needs == "grid" and placed and stack.affine is None:
            return f"{self.title} needs evenly spaced, parallel slices: use SEG, RTSTRUCT or TIFF"
        return None


FORMATS = (
    Format("png", "PNG label image", (".png",), "slice"),
    Format("tiff", "TIFF label image", (".tif", ".tiff"), "picture"),
    Format("nifti", "NIfTI label image", (".nii.gz", ".nii"), "stack", needs="grid"),
    Format("nrrd", "NRRD label image", (".nrrd",), "stack", needs="grid"),
    Format("seg", "DICOM SEG", (".seg.dcm", ".dcm"), "stack", needs="dicom"),
    Format("rtstruct", "DICOM RTSTRUCT", ("rtstruct.dcm",), "stack", lines=True, needs="dicom"),
    Format("coco", "COCO", (".coco.json", ".json"), "stack"),
    Format("labelme", "LabelMe", ("labelme.json",), "slice", lines=True),
    Format("geojson", "GeoJSON for QuPath", (".geojson",), "picture", lines=True),
    Format("imagej", "ImageJ ROI set", (".zip",), "picture", lines=True),
    Format("svg", "SVG", (".svg",), "slice", imports=False, lines=True),
    Format("csv", "CSV of measurements", (".csv",), "stack", imports=False, lines=True),
    Format("cutout", "Cut-out PNG", ("cutout.png",), "slice", imports=False),
    Format("overlay", "Overlay picture", ("overlay.png",), "slice", imports=False, lines=True),
)


def format_named(name: str) -> Format:
    for format in FORMATS:
        if format.name == name.lower():
            return format
    raise RimlineError(f"no format {name!r}: choose from {', '.join(f.name for f in FORMATS)}")


def format_ending(path: Path) -> Format | None:
    """The format with the longest ending that fits the file's name."""
    name = path.name.lower()
    fits = {len(end): format for format in FORMATS for end in format.endings if name.endswith(end)}
    return fits[max(fits)] if fits else None
