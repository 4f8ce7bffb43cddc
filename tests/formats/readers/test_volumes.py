"""NIfTI and NRRD, with SimpleITK and nibabel to say where each voxel lies."""

import itertools

import nibabel
import nrrd
import numpy as np
import pytest
import SimpleITK as sitk
from formats.readers.making import noise
from scipy.spatial.transform import Rotation

import rimline

VOXELS = np.arange(4 * 5 * 6, dtype=np.int16).reshape(4, 5, 6)
TILT = Rotation.from_euler("xyz", [10, -15, 20], degrees=True).as_matrix()
# The patient directions (LPS) of x and y in the axial, coronal and sagittal views.
VIEWS = [[(1, 0, 0), (0, 1, 0)], [(1, 0, 0), (0, 0, -1)], [(0, 1, 0), (0, 0, -1)]]


def nifti(path, voxels, affine):
    nibabel.save(nibabel.Nifti1Image(voxels, affine), path)
    return path


@pytest.mark.parametrize("ending", [".nii", ".nii.gz", ".nrrd", ".nhdr"])
def test_every_orientation_is_shown_upright_and_keeps_its_place(tmp_path, ending):
    image = sitk.GetImageFromArray(VOXELS)
    image.SetSpacing((0.8, 0.9, 1.1))
    image.SetOrigin((10, -20, 30))
    path = tmp_path / f"volume{ending}"
    for order in itertools.permutations(range(3)):
        for signs in itertools.product((1, -1), repeat=3):
            image.SetDirection((TILT @ np.eye(3)[:, order] * signs).ravel())
            sitk.WriteImage(image, path, useCompression=signs[0] > 0)
            stack = rimline.read(path)
            shown = np.array(list(stack))
            assert np.array_equal(stack.grid.to_source(shown), VOXELS.T)
            for x, y, index in [(0, 0, 0), (3, 1, 2)]:
                place = (stack.affine @ (x, y, index, 1))[:3]
                assert image[image.TransformPhysicalPointToIndex(place)] == shown[index, y, x]
            corner = (stack.grid.affine @ (5, 4, 3, 1))[:3]
            assert corner == pytest.approx(image.TransformIndexToPhysicalPoint((5, 4, 3)), abs=1e-4)
            directions = (stack.affine[:3, :2] / stack.spacing).T
            assert np.array_equal(directions.round(), VIEWS[2 - order[2]])


def test_thick_slices_are_shown_whole_whichever_axis_holds_them(tmp_path):
    stack = rimline.read(nifti(tmp_path / "a.nii.gz", VOXELS, np.diag([5, 1, 1, 1])))
    assert (stack.shape, stack.spacing, stack.depths[0]) == ((4, 6, 5), (1, 1), 5)


@pytest.mark.parametrize("name", ["a.nii", "A.NII.GZ", "a.img"])
def test_a_time_point_is_scaled_as_nibabel_scales_it(tmp_path, name):
    image = nibabel.Nifti1Image(noise(4, 5, 6, 3) / 7 - 3, np.eye(4))
    image.set_data_dtype(np.int16)
    nibabel.save(image, tmp_path / name)
    with pytest.raises(rimline.ChoiceNeeded, match="3 time points"):
        rimline.read(tmp_path / name)
    stack = rimline.read(tmp_path / name, time=2)
    backwards = np.array([stack[index] for index in range(5, -1, -1)])
    expected = nibabel.load(tmp_path / name).get_fdata()[..., 2]
    assert np.allclose(stack.grid.to_source(backwards[::-1]), expected)
    assert set(stack.files) == set(tmp_path.iterdir())


def test_microns_become_millimetres(tmp_path):
    image = nibabel.Nifti1Image(VOXELS, np.diag([2, 2, 4, 1]))
    image.header.set_xyzt_units("micron", "sec")
    nibabel.save(image, tmp_path / "a.nii")
    assert rimline.read(tmp_path / "a.nii").spacing == pytest.approx((0.002, 0.002))


def test_a_volume_without_geometry_is_shown_as_stored_in_pixels(tmp_path):
    nrrd.write(str(tmp_path / "a.nrrd"), VOXELS)
    for path in (tmp_path / "a.nrrd", nifti(tmp_path / "a.nii", VOXELS, None)):
        stack = rimline.read(path)
        assert np.array_equal(list(stack), VOXELS.T)
        assert stack.spacing is stack.affine is stack.depths is None


@pytest.mark.parametrize("ending", [".nii.gz", ".nrrd"])
@pytest.mark.parametrize(
    ("shape", "vector"), [((5, 6), False), ((5, 6, 3), True), ((4, 5, 6, 2), True)]
)
def test_flat_and_vector_images(tmp_path, ending, shape, vector):
    pixels = noise(*shape, dtype=np.uint8)
    image = sitk.GetImageFromArray(pixels, isVector=vector)
    image.SetSpacing((0.5, 0.7, 2)[: image.GetDimension()])
    sitk.WriteImage(image, tmp_path / f"a{ending}")
    stack = rimline.read(tmp_path / f"a{ending}")
    assert np.array_equal(np.squeeze(list(stack)), pixels)
    assert stack.spacing == pytest.approx((0.5, 0.7))


def test_rgb_nifti_is_colour(tmp_path):
    pixels = noise(4, 5, 6, 3, dtype=np.uint8)
    records = pixels.view([(name, "u1") for name in "RGB"])[..., 0]
    stack = rimline.read(nifti(tmp_path / "a.nii", records, np.diag([-1, -1, 1, 1])))
    assert stack.slices[0].colour and np.array_equal(stack[2], pixels[:, :, 2].swapaxes(0, 1))


@pytest.mark.parametrize("encoding", ["raw", "gzip", "bzip2", "ascii"])
def test_an_nrrd_sequence_in_ras_space(tmp_path, encoding):
    voxels = noise(2, 4, 5, 6)
    header = {
        "encoding": encoding,
        "space": "right-anterior-superior",
        "kinds": ["list", "domain", "domain", "domain"],
        "space directions": [[np.nan] * 3, [1, 0, 0], [0, 1, 0], [0, 0, 2]],
        "space origin": [1, 2, 3],
    }
    nrrd.write(str(tmp_path / "a.nrrd"), voxels, header)
    stack = rimline.read(tmp_path / "a.nrrd", time=1)
    assert np.array_equal(list(stack), voxels[1, ::-1, ::-1].T)
    assert stack.grid.affine[:3, 3] == pytest.approx([-1, -2, 3])


def test_a_four_dimensional_nrrd_from_simpleitk(tmp_path):
    voxels = noise(2, 4, 5, 6)
    image = sitk.GetImageFromArray(voxels, isVector=False)
    image.SetSpacing((0.5, 0.5, 2, 1))
    sitk.WriteImage(image, tmp_path / "a.nrrd")
    stack = rimline.read(tmp_path / "a.nrrd", time=1)
    assert np.array_equal(list(stack), voxels[1]) and stack.depths[0] == 2
