"""Masks lie on the same place in the patient, and the DICOM objects are valid."""

import shutil
import subprocess
from copy import deepcopy

import highdicom
import nibabel
import numpy as np
import pydicom
import pytest
import SimpleITK as sitk
from scenes import OBLIQUE, ORIGIN, SPACING, imported, masks, project_on, series, square

import rimline
from rimline import Outline, RimlineError

PIXEL = ORIGIN + np.array([7 * SPACING[0], 3 * SPACING[1], 2.4]) @ OBLIQUE  # (7, 3) on slice 1


@pytest.fixture
def project(tmp_path):
    return project_on(series(tmp_path / "ct"), [square(7, 3, 1)], slice=1)


def places(path):
    image = sitk.ReadImage(path)
    voxels = np.argwhere(sitk.GetArrayFromImage(image))[:, ::-1].tolist()
    return [image.TransformIndexToPhysicalPoint(voxel) for voxel in voxels]


@pytest.mark.parametrize("name", ["mask.nii", "mask.nii.gz", "mask.nrrd"])
def test_label_volumes_of_an_oblique_series(project, tmp_path, name):
    rimline.export(project, tmp_path / name)
    np.testing.assert_allclose(places(tmp_path / name), [PIXEL], atol=1e-3)


def test_seg_keeps_the_slice_spacing_when_slices_are_skipped(project, tmp_path):
    project.add(square(1, 1, 1), slice=3)
    rimline.export(project, tmp_path / "a.seg.dcm")
    seg = highdicom.seg.segread(tmp_path / "a.seg.dcm")
    volume = seg.get_volume(combine_segments=True)
    np.testing.assert_allclose(volume.spacing, (2.4, *SPACING[::-1]), atol=1e-4)
    found = volume.map_indices_to_reference(np.argwhere(volume.array))
    assert np.linalg.norm(found - PIXEL, axis=1).min() < 1e-3
    source = project.stack.header(1)
    assert seg.get_pixels_by_source_instance([source.SOPInstanceUID])[0, 3, 7, 0] == 1
    assert seg.PatientName == "Søren^Secret"


def test_another_library_finds_each_segment_of_a_seg_with_its_colour(project, tmp_path):
    project.add_label("高", "#c81e64")
    for index in (0, 1, 3):
        project.add(square(index, 2, 9), label="高", slice=index)
    seg = highdicom.seg.segread(rimline.export(project, tmp_path / "a.dcm").path)
    images = [project.stack.header(index).SOPInstanceUID for index in (0, 1, 3)]
    found = seg.get_pixels_by_source_instance(images)
    for number, label in enumerate(project.labels):
        assert np.array_equal(found[..., number], masks(project, label.name)[[0, 1, 3]])
        segment = seg.SegmentSequence[number]
        colour = highdicom.color.CIELabColor.from_dicom_value(segment.RecommendedDisplayCIELabValue)
        assert segment.SegmentLabel == label.name
        np.testing.assert_allclose(colour.to_rgb(clip=True), label.rgb, atol=1)


@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_dicom_carries_the_patient_in_any_character_set(tmp_path, name):
    other = pydicom.Dataset()
    other.PatientID = "Å-1"
    scan = series(tmp_path / "ct", OtherPatientIDsSequence=[other], StudyDescription="Lever, Ø")
    written = rimline.export(project_on(scan, [square(1, 1, 2)]), tmp_path / name)
    dataset = pydicom.dcmread(written.path)
    assert (dataset.PatientName, dataset.StudyDescription) == ("Søren^Secret", "Lever, Ø")
    assert dataset.OtherPatientIDsSequence[0].PatientID == "Å-1"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
@pytest.mark.parametrize("name", ["mask.nii.gz", "mask.nrrd"])
def test_a_nifti_source_keeps_its_own_grid(tmp_path, order, name):
    affine = np.eye(4)
    affine[:3] = np.column_stack([np.diag([0.5, 0.6, -3.0])[:, order], (9, 8, 7)])
    voxels = np.zeros((6, 7, 8), "i2")
    voxels[1, 2, 5] = 100
    nibabel.save(nibabel.Nifti1Image(voxels, affine), tmp_path / "scan.nii")
    project = project_on(tmp_path / "scan.nii")
    ((index, y, x),) = np.argwhere(np.array(list(project.stack))).tolist()
    project.add(square(x, y, 1), slice=index)
    rimline.export(project, tmp_path / name)
    np.testing.assert_allclose(places(tmp_path / name), places(tmp_path / "scan.nii"), atol=1e-5)
    assert np.array_equal(sitk.GetArrayFromImage(sitk.ReadImage(tmp_path / name)).T, voxels > 0)
    assert np.array_equal(masks(imported(project.stack, tmp_path / name)), masks(project))


@pytest.mark.parametrize("orientation", ["RAS", "SLP", "AIR"])
def test_a_cropped_and_reoriented_mask_is_placed_by_position(project, tmp_path, orientation):
    rimline.export(project, tmp_path / "mask.nrrd")
    image = sitk.DICOMOrient(sitk.ReadImage(tmp_path / "mask.nrrd")[2:20, 1:9, 1:], orientation)
    sitk.WriteImage(image, tmp_path / "other.nii.gz")
    assert np.array_equal(masks(imported(project.stack, tmp_path / "other.nii.gz")), masks(project))


def test_a_gapped_series_has_no_grid_but_goes_through_dicom(tmp_path):
    project = project_on(series(tmp_path / "ct", (0, 9, 9.5, 20)), [square(7, 3, 4)], slice=2)
    with pytest.raises(RimlineError, match="evenly spaced"):
        rimline.export(project, tmp_path / "mask.nii")
    for name in ("a.seg.dcm", "a.rtstruct.dcm"):
        rimline.export(project, tmp_path / name)
        assert np.array_equal(masks(imported(project.stack, tmp_path / name)), masks(project))


@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_the_frames_of_an_enhanced_file_are_referred_to(tmp_path, name):
    images = [pydicom.dcmread(file) for file in sorted(series(tmp_path / "ct").iterdir())]
    enhanced = deepcopy(images[0])
    enhanced.SOPClassUID = pydicom.uid.EnhancedCTImageStorage
    enhanced.set_pixel_data(np.array([each.pixel_array for each in images]), "MONOCHROME2", 16)
    shared, own = pydicom.Dataset(), [pydicom.Dataset() for _ in images]
    shared.PixelMeasuresSequence = highdicom.PixelMeasuresSequence(SPACING[::-1], 1.2)
    shared.PlaneOrientationSequence = highdicom.PlaneOrientationSequence(
        "PATIENT", enhanced.ImageOrientationPatient
    )
    for frame, image in zip(own, images, strict=True):
        frame.PlanePositionSequence = highdicom.PlanePositionSequence(
            "PATIENT", image.ImagePositionPatient
        )
    enhanced.SharedFunctionalGroupsSequence, enhanced.PerFrameFunctionalGroupsSequence = (
        [shared],
        own,
    )
    del enhanced.ImagePositionPatient, enhanced.ImageOrientationPatient, enhanced.PixelSpacing
    enhanced.save_as(tmp_path / "enhanced.dcm")
    project = project_on(tmp_path / "enhanced.dcm", [square(7, 3, 4)], slice=1)
    project.add(square(1, 1, 2), slice=3)
    rimline.export(project, tmp_path / name)
    assert np.array_equal(masks(imported(project.stack, tmp_path / name)), masks(project))
    dataset = pydicom.dcmread(tmp_path / name)
    frames = {e.value for e in dataset.iterall() if e.keyword == "ReferencedFrameNumber"}
    assert {project.stack.slices[i].frame + 1 for i in (1, 3)} <= frames


def test_a_tilted_series_is_not_straightened(tmp_path):
    project = project_on(series(tmp_path / "ct", shear=0.3), [square(7, 3, 1)], slice=1)
    assert "sheared" in rimline.export(project, tmp_path / "mask.nii").notes[0]
    mask = nibabel.load(tmp_path / "mask.nii")
    place = nibabel.affines.apply_affine(mask.affine, (7, 3, 1)) * (-1, -1, 1)
    np.testing.assert_allclose(place, PIXEL + 0.3 * 2.4 * OBLIQUE[1], atol=1e-3)


@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_dicom_holds_overlapping_labels_with_their_names_and_colours(project, tmp_path, name):
    project.add_label("高 tumour", "#c81e64")
    project.add(square(5, 1, 6), label="高 tumour", slice=1)
    rimline.export(project, tmp_path / name)
    back = imported(project.stack, tmp_path / name)
    for label in project.labels:
        assert np.array_equal(masks(back, label.name), masks(project, label.name))
        np.testing.assert_allclose(back.label(label.name).rgb, label.rgb, atol=1)


@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_outlines_of_another_scan_are_refused(project, tmp_path, name):
    rimline.export(project, tmp_path / name)
    with pytest.raises(RimlineError, match="another scan"):
        imported(rimline.read(series(tmp_path / "other")), tmp_path / name)


@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_an_export_into_the_series_folder_leaves_the_project_usable(project, tmp_path, name):
    rimline.export(project, tmp_path / "ct" / name)
    assert rimline.open_project(project.save()).entries() == project.entries()


@pytest.mark.skipif(not shutil.which("dciodvfy"), reason="dicom3tools is not installed")
@pytest.mark.parametrize("name", ["a.seg.dcm", "a.rtstruct.dcm"])
def test_dciodvfy_finds_no_error(project, tmp_path, name):
    project.add(square(5, 1, 9), label="a\\b" + "高" * 40, slice=2)
    project.add(square(7, 3, 2), label="a\\b" + "高" * 40, slice=2)
    project.add(Outline([(1, 1), (5, 9)], closed=False))
    rimline.export(project, tmp_path / name)
    report = subprocess.run(["dciodvfy", tmp_path / name], capture_output=True).stderr
    assert b"Segmentation" in report or b"RTStructureSet" in report
    assert [line for line in report.splitlines() if line.startswith(b"Error")] == []


def test_a_long_contour_fits_and_no_number_is_too_long(project, tmp_path):
    turns = np.linspace(0, 2 * np.pi, 5000, endpoint=False)
    project.add(Outline(11 + 7 * np.column_stack([np.cos(turns), np.sin(turns)])), slice=3)
    rimline.export(project, tmp_path / "rtstruct.dcm")
    contour = pydicom.dcmread(tmp_path / "rtstruct.dcm").ROIContourSequence[0].ContourSequence[1]
    assert len(contour.ContourData) == 3 * contour.NumberOfContourPoints == 15000
    assert max(len(str(number)) for number in contour.ContourData) <= 16


@pytest.mark.parametrize("kind", ["CLOSED_PLANAR", "CLOSEDPLANAR_XOR"])
def test_nested_contours_with_rounded_positions_make_a_hole(tmp_path, kind):
    project = project_on(series(tmp_path / "ct"), [square(3, 5, 10)], slice=1)
    project.add(square(6, 8, 4), slice=1, label="hole")
    rimline.export(project, tmp_path / "rtstruct.dcm")
    dataset = pydicom.dcmread(tmp_path / "rtstruct.dcm")
    outer, hole = dataset.ROIContourSequence
    outer.ContourSequence.append(hole.ContourSequence.pop())
    for contour in outer.ContourSequence:
        contour.ContourGeometricType = kind
        contour.ContourData = [f"{number:.1f}" for number in contour.ContourData]
        del contour.ContourImageSequence
    dataset.save_as(tmp_path / "RS1")
    assert masks(imported(project.stack, tmp_path / "RS1"))[1].sum() == 84


@pytest.mark.parametrize("kind", ["FRACTIONAL", "LABELMAP"])
def test_other_kinds_of_seg(project, tmp_path, kind):
    ours = highdicom.seg.segread(rimline.export(project, tmp_path / "a.dcm").path)
    headers = [project.stack.header(index) for index in range(4)]
    for header in headers:
        header.update({e.tag: e for e in ours.group_dataset(0x10)})
        header.update(dict.fromkeys(("AccessionNumber", "StudyID", "StudyDate", "StudyTime"), ""))
    pixels = masks(project) * 0.6 + 0.2 if kind == "FRACTIONAL" else masks(project)
    ids = (highdicom.UID(), 1, highdicom.UID(), 1, "a", "b", "c", "d")
    seg = highdicom.seg.Segmentation(headers, pixels, kind, ours.SegmentSequence, *ids)
    seg.save_as(tmp_path / "b.dcm")
    assert np.array_equal(masks(imported(project.stack, tmp_path / "b.dcm")), masks(project))


def test_a_mask_between_the_slices_is_refused(project, tmp_path):
    rimline.export(project, tmp_path / "mask.nii")
    with pytest.raises(RimlineError, match="lies on no slice"):
        imported(rimline.read(series(tmp_path / "b", (1.2, 3.6, 6))), tmp_path / "mask.nii")
