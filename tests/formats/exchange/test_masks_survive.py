"""The same pixels come out of every format, for someone else's reader and for ours."""

import json
import re
from xml.etree import ElementTree

import cv2
import highdicom
import nibabel
import numpy as np
import pydicom
import pytest
import roifile
import shapely
import SimpleITK as sitk
from hypothesis import given
from hypothesis.extra.numpy import arrays
from pycocotools.coco import COCO
from scenes import OBLIQUE, ORIGIN, SHAPE, SPACING, box, imported, masks, project_on, series, square
from skimage.measure import points_in_poly

import rimline
from rimline import Outline
from rimline.formats.exchange import FORMATS

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation")  # in pycocotools

SLICE = 2
CENTRES = np.indices(SHAPE)[::-1].reshape(2, -1).T.astype(float)
TURNS = np.linspace(0, 2 * np.pi, 90, endpoint=False)
FLOWER = (12.3 + 11.2j) + (7 + 2.5 * np.sin(5 * TURNS)) * np.exp(1j * TURNS)
CASES = {
    "hole": ([square(3, 5, 10), square(6, 8, 4)], 84),
    "island": ([square(1, 1, 15), square(3, 3, 11), square(6, 6, 3)], 225 - 121 + 9),
    "three holes": ([square(1, 1, 20), *(square(x, 5, 2) for x in (3, 8, 14))], 388),
    "two parts": ([square(1, 1, 3), square(20, 9, 4)], 25),
    "1x1": (rimline.outlines_of([[1]]), 1),
    "1x2": (rimline.outlines_of([[1, 1]]), 2),
    "2x2": (rimline.outlines_of(np.ones((2, 2))), 4),
    "corner": (rimline.outlines_of(np.ones((10, 10))), 100),
    "2.6 to 7.6": ([box(2.6, 2.6, 7.6, 7.6)], 25),
    "over the frame": ([box(26.5, 19.5, 40, 30)], 12),
    "bow tie": ([Outline([(1.5, 1.4), (11.5, 11.4), (11.5, 1.4), (1.5, 11.4)])], 50),
    "curved": ([Outline(np.column_stack([FLOWER.real, FLOWER.imag]))], None),
}


def filled(rings, shift=0.5):
    inside = [points_in_poly(CENTRES + shift, np.array(ring, float)) for ring in rings]
    return np.logical_xor.reduce(inside).reshape(SHAPE)


def by_coco(path):
    coco = COCO(path)
    return sum(coco.annToMask(each) for each in coco.anns.values())


def by_shapely(path):
    shapes = shapely.from_geojson(path.read_text())
    assert all(part.is_valid for part in shapes.geoms)
    return sum(shapely.contains_xy(part, CENTRES + 0.5) for part in shapes.geoms).reshape(SHAPE)


def by_pydicom(path):
    contours = pydicom.dcmread(path).ROIContourSequence[0].ContourSequence
    rings = [(np.reshape(c.ContourData, (-1, 3)) - ORIGIN) @ OBLIQUE.T for c in contours]
    assert all(np.allclose(ring[:, 2], 2.4 * SLICE, atol=1e-4) for ring in rings)
    return sum(filled([ring[:, :2] / SPACING], 0) for ring in rings)


def by_xml(path):
    paths = [each.get("d") for each in ElementTree.parse(path).findall("{*}path")]
    rings = [[re.findall(r"([-\d.]+),([-\d.]+)", part) for part in d.split("M")[1:]] for d in paths]
    return sum(map(filled, rings))


ORACLES = {
    "png": lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED),
    "tiff": lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED),
    "nifti": lambda path: np.asarray(nibabel.load(path).dataobj).T[SLICE],
    "nrrd": lambda path: sitk.GetArrayFromImage(sitk.ReadImage(path))[SLICE],
    "seg": lambda path: highdicom.seg.segread(path).pixel_array,
    "rtstruct": by_pydicom,
    "coco": by_coco,
    "labelme": lambda path: sum(
        filled([s["points"]]) for s in json.loads(path.read_text())["shapes"]
    ),
    "geojson": by_shapely,
    "imagej": lambda path: sum(filled(r.coordinates(multi=True)) for r in roifile.roiread(path)),
    "svg": by_xml,
    "cutout": lambda path: cv2.imread(path, cv2.IMREAD_UNCHANGED)[..., 3] / 255,
}
HOLD_MASKS = [each for each in FORMATS if each.name in ORACLES]


@pytest.fixture(scope="module")
def ct(tmp_path_factory):
    return series(tmp_path_factory.mktemp("scan") / "ct")


def check(project, format, path):
    expected = masks(project)
    rimline.export(project, path, slice=SLICE, overwrite=True)
    np.testing.assert_array_equal(ORACLES[format.name](path), expected[SLICE])
    if format.imports:
        where = SLICE if format.name in ("png", "tiff", "labelme") else None
        np.testing.assert_array_equal(masks(imported(project.stack, path, slice=where)), expected)


@pytest.mark.parametrize("format", HOLD_MASKS, ids=lambda each: each.name)
@pytest.mark.parametrize("case", CASES)
def test_known_shapes(ct, tmp_path, format, case):
    outlines, pixels = CASES[case]
    project = project_on(ct, outlines, slice=SLICE)
    assert pixels in (None, masks(project).sum())
    check(project, format, tmp_path / f"out{format.suffix}")


@pytest.mark.parametrize("name", ["coco", "rtstruct", "labelme", "geojson", "imagej"])
@given(mask=arrays(bool, (7, 9)).filter(np.any))
def test_any_mask(ct, name, mask):
    format = next(each for each in FORMATS if each.name == name)
    project = project_on(ct, rimline.outlines_of(mask), slice=SLICE)
    check(project, format, ct.parent / f"any{format.suffix}")


@pytest.mark.parametrize("format", [f for f in FORMATS if f.imports], ids=lambda each: each.name)
def test_whole_volumes_come_back_on_their_slices(ct, tmp_path, format):
    project = project_on(ct, [square(1, 1, 5)], slice=0)
    project.add(box(4, 4, 9, 12), slice=2)  # its border runs through pixel centres
    project.add(square(9, 2, 6), slice=3, label="other")
    path = rimline.export(project, tmp_path / f"out{format.suffix}").path
    back = imported(project.stack, path)
    assert len(back.labels) == 2
    for ours, theirs in zip(project.labels, back.labels, strict=True):
        np.testing.assert_array_equal(masks(back, theirs.name), masks(project, ours.name))


@pytest.mark.parametrize("suffix", [".seg.dcm", ".rtstruct.dcm", ".nii.gz"])
def test_a_real_liver_passes_unchanged(data, tmp_path, suffix):
    folder = data / "volumes" / "chaos03"
    project = imported(rimline.read(folder), folder / "masks", label="liver")
    files = [folder / "masks" / f"{each.file.stem}.png" for each in project.stack.slices]
    truth = np.array([cv2.imread(file, cv2.IMREAD_GRAYSCALE) > 0 for file in files])
    rimline.export(project, tmp_path / f"liver{suffix}")
    assert np.array_equal(masks(imported(project.stack, tmp_path / f"liver{suffix}")), truth)
