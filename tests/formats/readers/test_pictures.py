"""Photographs and TIFF."""

import imagecodecs
import numpy as np
import pytest
import tifffile
from formats.readers.making import noise, values
from PIL import Image, ImageOps

import rimline


@pytest.mark.parametrize("ending", [".jpg", ".png", ".webp", ".tif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_every_orientation_is_shown_upright(tmp_path, ending, orientation):
    path, exif = tmp_path / f"a{ending}", Image.Exif()
    exif[274] = orientation
    Image.fromarray(noise(16, 24, 3, dtype=np.uint8)).save(path, exif=exif)
    stack = rimline.read(path)
    with path.open("rb") as file:
        expected = np.asarray(ImageOps.exif_transpose(Image.open(file)))
    assert np.array_equal(stack[0], expected)
    assert stack.shape == (1, *expected.shape[:2])


@pytest.mark.parametrize(("channels", "kept"), [(1, 0), (2, 0), (3, slice(3)), (4, slice(3))])
def test_a_16_bit_png_keeps_its_depth_and_drops_alpha(tmp_path, channels, kept):
    pixels = noise(5, 6, channels, top=65535)
    (tmp_path / "a.png").write_bytes(imagecodecs.png_encode(pixels))
    stack = rimline.read(tmp_path / "a.png")
    assert np.array_equal(stack[0], pixels[..., kept])
    assert stack.slices[0].colour == (channels > 2)


def test_the_content_counts_and_not_the_name(tmp_path):
    Image.new("L", (3, 2), 9).save(tmp_path / "a.dcm", "PNG")
    assert values(rimline.read(tmp_path / "a.dcm")) == [9]


@pytest.mark.filterwarnings("error")
def test_a_200_megapixel_picture_opens_without_a_warning(tmp_path):
    Image.new("1", (16320, 12240), 1).save(tmp_path / "a.png", compress_level=1)
    assert rimline.read(tmp_path / "a.png")[0][-1, -1] == 255


@pytest.mark.parametrize(
    ("axes", "options"),
    [
        ("TZCYX", {"imagej": True}),
        ("TZCYX", {"imagej": True, "truncate": True, "byteorder": ">"}),
        ("TZCYX", {"imagej": True, "compression": "zlib"}),
        ("CTZYX", {"ome": True, "compression": "lzw", "tile": (16, 16)}),
        ("ZTCYX", {"ome": True, "bigtiff": True}),
        ("TZYXC", {}),
    ],
)
def test_a_hyperstack_gives_slices_of_channels(tmp_path, axes, options):
    stored = noise(2, 5, 20, 24, 3)
    array = stored.transpose(["TZYXC".index(axis) for axis in axes])
    tifffile.imwrite(
        tmp_path / "a.tif", array, photometric="minisblack", metadata={"axes": axes}, **options
    )
    with pytest.raises(rimline.ChoiceNeeded, match="2 time points"):
        rimline.read(tmp_path / "a.tif")
    stack = rimline.read(tmp_path / "a.tif", time=1)
    assert np.array_equal(list(stack), stored[1])
    assert (stack.slices[0].colour, stack.options) == (False, {"time": 1})


@pytest.mark.parametrize("metadata", [None, {}])
def test_pages_of_mixed_sizes_keep_their_order_and_lose_the_thumbnail(tmp_path, metadata):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        for value, rows in enumerate([8, 9, 8]):
            tiff.write(np.full((rows, 6), value, np.uint8), metadata=metadata)
        tiff.write(np.zeros((2, 2), np.uint8), metadata=metadata, subfiletype=1)
    assert values(rimline.read(tmp_path / "a.tif")) == [0, 1, 2]


def test_each_ome_image_is_a_series_with_its_own_spacing(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.ome.tif") as tiff:
        for size in (1, 2):
            sizes = {"PhysicalSizeX": size, "PhysicalSizeY": 500, "PhysicalSizeYUnit": "nm"}
            tiff.write(np.full((8, 8), size, np.uint8), metadata=sizes)
    with pytest.raises(rimline.ChoiceNeeded, match="2 series"):
        rimline.read(tmp_path / "a.ome.tif")
    stack = rimline.read(tmp_path / "a.ome.tif", series=1)
    assert (values(stack), stack.spacing) == ([2], pytest.approx((0.002, 0.0005)))


@pytest.mark.parametrize("mode", ["1", "P", "LA", "RGBA", "CMYK"])
def test_tiff_colours_agree_with_pillow(tmp_path, mode):
    image = Image.fromarray(noise(8, 9, 3, dtype=np.uint8)).convert(mode)
    image.save(tmp_path / "a.tif", dpi=(300, 300))
    stack = rimline.read(tmp_path / "a.tif")
    expected = np.asarray(image.convert("L" if mode in ("1", "LA") else "RGB"), int)
    assert np.abs((stack[0] >> 8 if mode == "P" else stack[0]) - expected).max() <= 1
    assert stack.spacing is None  # dots per inch are a size in print


def test_colours_that_would_be_shown_wrongly_are_refused(tmp_path):
    Image.new("LAB", (4, 4)).save(tmp_path / "a.tif")
    with pytest.raises(rimline.RimlineError, match="CIELAB"):
        rimline.read(tmp_path / "a.tif")[0]


def test_planar_rgb_is_colour(tmp_path):
    planes = noise(3, 8, 9)
    tifffile.imwrite(tmp_path / "a.tif", planes, photometric="rgb", planarconfig="separate")
    assert np.array_equal(rimline.read(tmp_path / "a.tif")[0], np.moveaxis(planes, 0, -1))


def test_an_imagej_lookup_table_leaves_the_values_alone(tmp_path):
    pixels = noise(8, 9, dtype=np.uint8)
    tifffile.imwrite(tmp_path / "a.tif", pixels, imagej=True, colormap=noise(3, 256, top=65535))
    assert np.array_equal(rimline.read(tmp_path / "a.tif")[0], pixels)
