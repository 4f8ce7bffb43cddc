import imagecodecs
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from formats.readers.making import dicom, enhanced, noise, save, values, write
from pydicom import uid
from pydicom.data import get_testdata_file
from pydicom.encaps import encapsulate
from scipy.spatial.transform import Rotation

import rimline


def test_an_oblique_shuffled_series_lies_where_simpleitk_puts_it(tmp_path):
    x, y, normal = Rotation.from_euler("xyz", [20, -35, 50], degrees=True).as_matrix().T
    volume = noise(5, 7, 11)
    for index, name in enumerate("dbeac"):
        made = dicom(
            volume[index],
            ImageOrientationPatient=[*x.round(8), *y.round(8)],
            ImagePositionPatient=list(((10, -20, 30) + 2.4 * index * normal).round(6)),
            InstanceNumber=5 - index,
        )
        save(made, tmp_path / name)
    stack = rimline.read(tmp_path)
    oracle = sitk.ReadImage(sitk.ImageSeriesReader.GetGDCMSeriesFileNames(str(tmp_path)))
    assert np.array_equal(list(stack), sitk.GetArrayFromImage(oracle))
    there = pytest.approx(oracle.TransformIndexToPhysicalPoint((10, 3, 4)), abs=1e-4)
    assert (stack.affine @ (10, 3, 4, 1))[:3] == there
    assert stack.slices[4].plane.to_patient([(10, 3)])[0] == there
    assert stack.spacing == (0.75, 0.5)
    assert stack.header(0).InstanceNumber == 5


def test_depths_follow_the_positions_and_not_the_thickness(tmp_path):
    for index in range(5):
        write(tmp_path / f"{index}.dcm", z=round(2.4 * index, 1), SliceThickness=1.2)
    assert rimline.read(tmp_path).depths == pytest.approx([2.4] * 5)
    (tmp_path / "2.dcm").unlink()
    gapped = rimline.read(tmp_path)
    assert gapped.depths == pytest.approx([2.4, 3.6, 3.6, 2.4])
    assert gapped.affine is None


def test_a_tilted_gantry_shears_the_affine(tmp_path):
    for index in range(3):
        write(tmp_path / str(index), z=5 * index, ImageOrientationPatient=[1, 0, 0, 0, 0.8, 0.6])
    stack = rimline.read(tmp_path)
    assert stack.affine[:3, 2] == pytest.approx([0, 0, 5])
    assert stack.depths == pytest.approx([4] * 3)


def test_orientations_that_differ_in_their_last_decimals_are_one_series(tmp_path):
    for index, wobble in enumerate([0.00049, 0.00051, 0.0005]):
        write(tmp_path / str(index), z=index, ImageOrientationPatient=[1, wobble, 0, 0, 1, 0])
    assert len(rimline.read(tmp_path)) == 3


def test_each_slice_is_rescaled_by_its_own_slope(tmp_path):
    for z, slope in enumerate([1, 0.4]):
        write(tmp_path / str(z), 100, z=z, RescaleSlope=slope, RescaleIntercept=-1024)
    stack = rimline.read(tmp_path)
    assert (values(stack), stack.unit) == ([-924, -984], "HU")


def test_an_enhanced_file_is_sorted_and_rescaled_by_frame(tmp_path):
    volume = np.arange(1, 4, dtype=np.int16)[:, None, None] * np.ones((4, 6), np.int16)
    stack = rimline.read(save(enhanced(volume, [4, 0, 2], [1, 10, 100]), tmp_path / "ct"))
    assert values(stack) == [10, 290, -9]
    assert [each.frame for each in stack.slices] == [1, 2, 0]
    assert np.diag(stack.affine) == pytest.approx([0.75, 0.5, 2, 1])


def test_a_multi_frame_file_with_one_position_is_a_film(tmp_path):
    film = noise(3, 4, 6)
    stack = rimline.read(save(dicom(film), tmp_path / "film"))
    assert np.array_equal(list(stack), film)
    assert stack.depths is stack.affine is None


def test_monochrome1_changes_the_display_and_not_the_values(tmp_path):
    ramp = np.arange(24, dtype=np.uint16).reshape(4, 6)
    one, two = (
        rimline.read(save(dicom(ramp, photometric=name), tmp_path / name))
        for name in ("MONOCHROME1", "MONOCHROME2")
    )
    assert (one.inverted, two.inverted) == (True, False)
    assert np.array_equal(one[0], ramp) and np.array_equal(two[0], ramp)


@pytest.mark.parametrize("spacing", [None, "", [0, 0], [0.5], [-1, 1]])
def test_no_millimetre_is_invented(tmp_path, spacing):
    stack = rimline.read(write(tmp_path / "a", PixelSpacing=spacing))
    assert stack.spacing is stack.affine is None


@pytest.mark.parametrize(
    ("vr", "stated", "syntax"),
    [
        ("SS", -2000, uid.ExplicitVRLittleEndian),
        ("US", 63536, uid.ExplicitVRLittleEndian),
        ("SS", -2000, uid.ImplicitVRLittleEndian),
    ],
)
def test_padding_is_a_stored_value(tmp_path, vr, stated, syntax):
    made = dicom(np.array([[-2000, 0, -976]], np.int16), RescaleSlope=1, RescaleIntercept=-1024)
    made.add_new("PixelPaddingValue", vr, stated)
    made.file_meta.TransferSyntaxUID = syntax
    stack = rimline.read(save(made, tmp_path / "a"))
    assert stack[0].tolist() == [[-3024, -1024, -2000]]
    assert np.isnan(stack.without_padding(0)).tolist() == [[True, False, False]]


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize(
    ("syntax", "encode"),
    [
        (uid.JPEGLSLossless, imagecodecs.jpegls_encode),
        (
            uid.JPEG2000Lossless,
            lambda a: imagecodecs.jpeg2k_encode(a, codecformat="j2k", mct=False),
        ),
        (uid.JPEGLosslessSV1, lambda a: imagecodecs.jpeg8_encode(a, lossless=True)),
    ],
)
def test_compressed_frames_come_back_exactly(tmp_path, syntax, encode, colour):
    film = noise(2, 40, 48, 3, dtype=np.uint8) if colour else noise(2, 40, 48, top=4000)
    made = dicom(film, photometric="RGB" if colour else "MONOCHROME2")
    made.PixelData = encapsulate([encode(frame) for frame in film])
    made.file_meta.TransferSyntaxUID = syntax
    assert np.array_equal(list(rimline.read(save(made, tmp_path / "a"))), film)


def test_an_old_file_without_a_preamble_opens(tmp_path):
    made = dicom(noise(4, 6))
    del made.file_meta
    pydicom.dcmwrite(tmp_path / "old", made, implicit_vr=True, little_endian=True)
    assert np.array_equal(rimline.read(tmp_path)[0], noise(4, 6))


def test_a_file_that_misstates_its_encoding_opens():
    path = get_testdata_file("SC_rgb_jpeg.dcm")
    with pytest.warns(UserWarning, match="implicit VR"):
        assert np.array_equal(rimline.read(path)[0], pydicom.dcmread(path).pixel_array)


def test_video_is_refused_by_name(tmp_path):
    made = dicom(noise(4, 6))
    made.PixelData = encapsulate([bytes(20)])
    made.file_meta.TransferSyntaxUID = uid.MPEG4HP41
    with pytest.raises(rimline.RimlineError, match="MPEG-4"):
        rimline.read(save(made, tmp_path / "a"))[0]


def test_a_segmentation_points_to_import(tmp_path):
    with pytest.raises(rimline.RimlineError, match="rimline import"):
        rimline.read(write(tmp_path / "a.dcm", Modality="SEG"))


def write_times(folder):
    for time in range(3):
        for z in range(4):
            write(folder / f"{z}-{2 - time}", 10 * time + z, z=z, TemporalPositionIdentifier=time)


def test_repeated_positions_are_time_points(tmp_path):
    write_times(tmp_path)
    with pytest.raises(rimline.ChoiceNeeded) as asked:
        rimline.read(tmp_path)
    assert (asked.value.option, len(asked.value.choices)) == ("time", 3)
    stack = rimline.read(tmp_path, time=1)
    assert (values(stack), stack.options) == ([10, 11, 12, 13], {"time": 1})


def test_a_missing_file_does_not_mix_time_points(tmp_path):
    write_times(tmp_path)
    (tmp_path / "1-2").unlink()
    assert values(rimline.read(tmp_path, time=0)) == [0, 2, 3]
    assert values(rimline.read(tmp_path, time=1)) == [10, 11, 12, 13]


def test_a_film_of_one_plane_opens_as_slices_without_a_volume(tmp_path):
    for name, number in zip("abc", [3, 1, 2], strict=True):
        write(tmp_path / name, number, InstanceNumber=number, SliceThickness=8)
    stack = rimline.read(tmp_path)
    assert (values(stack), stack.depths) == ([1, 2, 3], None)


def test_files_that_share_an_identifier_but_not_their_pixels_all_stay(tmp_path):
    for value in range(3):
        write(tmp_path / str(value), value, SOPInstanceUID="1.2", ImagePositionPatient=None)
    assert values(rimline.read(tmp_path)) == [0, 1, 2]
