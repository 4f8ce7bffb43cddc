"""A pydicom decoder plugin on imagecodecs, which covers every JPEG family with no GPL code."""

from __future__ import annotations

from typing import Any

from pydicom import uid
from pydicom.pixels.decoders.base import get_decoder

_JPEG = (uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLossless, uid.JPEGLosslessSV1)
_JPEG_LS = (uid.JPEGLSLossless, uid.JPEGLSNearLossless)
_JPEG_2000 = (
    uid.JPEG2000Lossless,
    uid.JPEG2000,
    uid.HTJ2KLossless,
    uid.HTJ2KLosslessRPCL,
    uid.HTJ2K,
)
_END_OF_IMAGE = b"\xff\xd9"

# pydicom looks for this name and for is_available in a plugin's module.
DECODER_DEPENDENCIES = dict.fromkeys(_JPEG + _JPEG_LS + _JPEG_2000, ("imagecodecs",))
_NAME = "rimline"


def is_available(syntax: str) -> bool:
    return syntax in DECODER_DEPENDENCIES


def plugin_for(syntax: uid.UID) -> str:
    """The name of the plugin that decodes a transfer syntax; empty leaves the choice to pydicom."""
    return _NAME if is_available(syntax) else ""


def decode_frame(encoded: bytes, runner: Any) -> bytes:
    import imagecodecs

    if _END_OF_IMAGE not in encoded:  # libjpeg would paint the rest grey
        raise ValueError("the compressed pixels are cut short")
    if runner.transfer_syntax in _JPEG:
        # The same space in and out leaves the samples as stored, for pydicom to convert.
        space = "RGB" if runner.samples_per_pixel == 3 else None
        pixels = imagecodecs.jpeg_decode(encoded, colorspace=space, outcolorspace=space)
    elif runner.transfer_syntax in _JPEG_LS:
        pixels = imagecodecs.jpegls_decode(encoded)
    else:
        pixels = imagecodecs.jpeg2k_decode(encoded)
        if runner.photometric_interpretation in ("YBR_ICT", "YBR_RCT"):
            runner.set_option("photometric_interpretation", "RGB")
    runner.set_option("bits_allocated", 8 * pixels.itemsize)
    runner.set_option("planar_configuration", 0)
    return pixels.tobytes()


for _syntax in DECODER_DEPENDENCIES:
    get_decoder(_syntax).add_plugin(_NAME, (__name__, decode_frame.__name__))
