"""One DICOM frame's pixels, in real units."""

from __future__ import annotations

import os
import struct
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pydicom
from pydicom import Dataset, uid
from pydicom.pixels.decoders.base import get_decoder
from pydicom.pixels.processing import apply_color_lut, apply_modality_lut
from pydicom.pixels.utils import as_pixel_options

from rimline.formats.readers.checks import Unreadable
from rimline.formats.readers.dicom_codecs import plugin_for
from rimline.formats.readers.raw import CUT_SHORT
from rimline.stack import Pixels

_UNDEFINED = 0xFFFFFFFF  # the length of compressed pixels
_PIXEL_KEYWORDS = {0x10: "PixelData", 0x08: "FloatPixelData", 0x09: "DoubleFloatPixelData"}


@dataclass(frozen=True)
class PixelSource:
    """A file's header and where its pixels start, so that a frame costs no more than itself."""

    path: Path
    header: Dataset
    offset: int
    size: int

    def stored(self, frame: int) -> Pixels:
        if self.path.stat().st_size != self.size:
            raise Unreadable("has changed since it was opened")
        syntax = self._syntax()
        try:
            decoder = get_decoder(syntax)
        except NotImplementedError:
            raise Unreadable(f"is compressed as {syntax.name}, which is not supported") from None
        if syntax.is_deflated:
            return decoder.as_array(pydicom.dcmread(self.path), index=frame)[0]
        with self.path.open("rb") as file:
            file.seek(self.offset)
            order = "<" if syntax.is_little_endian else ">"
            if self.size - self.offset < 10:
                raise Unreadable(CUT_SHORT)
            _, element, vr = struct.unpack(order + "HH2s", file.read(6))
            # Some files misstate whether they name their VRs. No even length starts like one.
            file.seek(2 if vr in (b"OB", b"OW", b"OF", b"OD", b"UN") else -2, os.SEEK_CUR)
            (length,) = struct.unpack(order + "L", file.read(4))
            if self.size - file.tell() < length < _UNDEFINED:
                raise Unreadable(CUT_SHORT)
            options = as_pixel_options(
                self.header, pixel_keyword=_PIXEL_KEYWORDS[element], transfer_syntax_uid=syntax
            )
            if not syntax.is_little_endian:
                options["pixel_vr"] = vr.decode()
            return decoder.as_array(
                file, index=frame, decoding_plugin=plugin_for(syntax), **options
            )[0]

    def _syntax(self) -> uid.UID:
        # Only a file without a preamble leaves it out, and such a file is not compressed.
        return uid.UID(self.header.file_meta.get("TransferSyntaxUID") or uid.ImplicitVRLittleEndian)


@dataclass(frozen=True)
class Scale:
    """The way from one frame's stored values to real ones."""

    header: Dataset
    slope: float
    intercept: float

    def __call__(self, stored: Pixels) -> Pixels:
        if stored.ndim == 3:
            return stored
        if self.header.get("PhotometricInterpretation") == "PALETTE COLOR":
            return apply_color_lut(stored, self.header)[..., :3]
        if self.header.get("ModalityLUTSequence"):
            return apply_modality_lut(stored, self.header)
        if (self.slope, self.intercept) == (1, 0):
            return stored
        whole = self.slope == 1 and self.intercept.is_integer() and abs(self.intercept) < 2**30
        if whole and stored.itemsize <= 2:
            return stored.astype(np.int32) + int(self.intercept)
        return stored * np.float64(self.slope) + self.intercept
