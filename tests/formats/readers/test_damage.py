"""Whatever is wrong with a file, the user gets one line that names it."""

import gzip
import struct
import subprocess
import sys
import zlib
from functools import partial

import imagecodecs
import nibabel
import nrrd
import numpy as np
import pytest
import tifffile
from formats.readers.making import dicom, enhanced, noise, save, write
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pydicom import uid
from pydicom.encaps import encapsulate

import rimline

pytestmark = pytest.mark.filterwarnings("ignore")
VOLUME = noise(5, 16, 24, dtype=np.uint8)


def compressed_dicom(syntax, encode, path):
    made = dicom(VOLUME)
    made.PixelData = encapsulate([encode(frame) for frame in VOLUME])
    made.file_meta.TransferSyntaxUID = syntax
    save(made, path)


def photograph(path):
    Image.fromarray(VOLUME[:3].T).save(path)


def nifti(path):
    nibabel.save(nibabel.Nifti1Image(VOLUME.T, np.eye(4)), path)


def placed_nrrd(encoding, path):
    header = {"encoding": encoding, "space": "LPS", "space directions": np.eye(3)}
    nrrd.write(str(path), VOLUME.T, header)


def pillow_tiff(path):
    first, *others = map(Image.fromarray, VOLUME)
    first.save(path, save_all=True, append_images=others, compression="tiff_lzw")


WRITERS = {
    "plain.dcm": lambda path: save(dicom(VOLUME[0]), path),
    "enhanced.dcm": lambda path: save(enhanced(VOLUME, range(5), [1] * 5), path),
    "jpeg.dcm": partial(compressed_dicom, uid.JPEGBaseline8Bit, imagecodecs.jpeg8_encode),
    "j2k.dcm": partial(
        compressed_dicom,
        uid.JPEG2000Lossless,
        partial(imagecodecs.jpeg2k_encode, codecformat="j2k"),
    ),
    "a.nii": nifti,
    "a.nii.gz": nifti,
    "raw.nrrd": partial(placed_nrrd, "raw"),
    "gzip.nrrd": partial(placed_nrrd, "gzip"),
    "plain.tif": lambda path: tifffile.imwrite(path, VOLUME, metadata=None),
    "shaped.tif": lambda path: tifffile.imwrite(path, VOLUME),
    "lzw.tif": pillow_tiff,
    "imagej.tif": lambda path: tifffile.imwrite(
        path, VOLUME, imagej=True, metadata={"axes": "ZYX"}
    ),
    "a.ome.tif": lambda path: tifffile.imwrite(path, VOLUME, metadata={"axes": "ZYX"}),
    "deep.png": lambda path: path.write_bytes(imagecodecs.png_encode(noise(16, 24, 3))),
    **dict.fromkeys(["a.png", "a.jpg", "a.webp", "a.bmp", "a.gif"], photograph),
}


@pytest.fixture(scope="module", params=WRITERS)
def sound(request, tmp_path_factory):
    """A file's path, its bytes and its slices."""
    path = tmp_path_factory.mktemp("damage") / request.param
    WRITERS[request.param](path)
    return path, path.read_bytes(), list(rimline.read(path))


def slices_or_refusal(path):
    try:
        return list(rimline.read(path))
    except rimline.RimlineError as error:
        assert path.name in str(error) and str(error).isprintable()
        return None


@given(st.data())
def test_a_changed_file_opens_or_is_refused_in_one_line(sound, data):
    path, content, _ = sound
    changed = bytearray(content)
    places = st.integers(0, len(content) - 1)
    for place, byte in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=6)):
        changed[place] = byte
    path.write_bytes(changed)
    for image in slices_or_refusal(path) or []:
        assert image.ndim in (2, 3) and image.size


def test_a_truncated_file_is_refused_unless_all_its_pixels_are_there(sound):
    path, content, slices = sound
    for kept in np.linspace(0, len(content) - 1, 40, dtype=int):
        path.write_bytes(content[:kept])
        found = slices_or_refusal(path)
        assert found is None or np.array_equal(found, slices), kept


def test_a_file_that_goes_missing_after_opening_is_named(sound):
    path, content, _ = sound
    path.write_bytes(content)
    stack = rimline.read(path)
    path.unlink()
    with pytest.raises(rimline.RimlineError, match=path.name):
        stack[0]


def png_header(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    size = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(size) + chunk(b"IDAT")


@pytest.mark.parametrize("side", [16_001, 30_000])
def test_an_oversize_slice_is_refused_from_its_header(tmp_path, side):
    (tmp_path / "a.png").write_bytes(png_header(side))
    made = dicom(VOLUME[0])
    made.Rows = made.Columns = side
    save(made, tmp_path / "a.dcm")
    header = nibabel.Nifti1Header()
    header.set_data_shape((side, side, 2))
    (tmp_path / "a.nii.gz").write_bytes(gzip.compress(header.binaryblock + bytes(4)))
    text = f"NRRD0004\ntype: uchar\ndimension: 2\nsizes: {side} {side}\nencoding: raw\n\n"
    (tmp_path / "a.nrrd").write_bytes(text.encode())
    tifffile.imwrite(tmp_path / "a.tif", VOLUME[0], metadata=None)
    with tifffile.TiffFile(tmp_path / "a.tif", mode="r+b") as tiff:
        for tag in ("ImageWidth", "ImageLength", "RowsPerStrip"):
            tiff.pages[0].tags[tag].overwrite(side)
    for path in tmp_path.iterdir():
        with pytest.raises(rimline.RimlineError, match=f"{path.name} is over the limit of 256"):
            rimline.read(path)


def test_a_header_that_claims_endless_frames_is_refused(tmp_path):
    made = dicom(VOLUME)
    made.NumberOfFrames = 2_000_000_000
    with pytest.raises(rimline.RimlineError, match="2000000000 frames"):
        rimline.read(save(made, tmp_path / "a.dcm"))


def test_one_truncated_slice_does_not_close_the_others(tmp_path):
    paths = [write(tmp_path / f"{z}.dcm", z, z=z) for z in range(3)]
    paths[1].write_bytes(paths[1].read_bytes()[:-9])
    stack = rimline.read(tmp_path)
    with pytest.raises(rimline.RimlineError, match=r"1\.dcm is cut short"):
        stack[1]
    assert stack[2][0, 0] == 2


@pytest.mark.parametrize(
    ("name", "needed"), [("a.jpg", ""), ("raw.nrrd", "nrrd"), ("plain.tif", "tifffile")]
)
def test_only_the_formats_own_library_is_imported(tmp_path, name, needed):
    WRITERS[name](tmp_path / name)
    script = "import sys, rimline; rimline.read(sys.argv[1])[0]; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / name], text=True)
    heavy = {"pydicom", "nibabel", "nrrd", "tifffile", "scipy", "skimage", "numba", "shapely"}
    assert heavy & set(loaded.split()) == set(needed.split())
