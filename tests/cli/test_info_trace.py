import os
import re
import subprocess
import sys

import nibabel
import numpy as np
import pytest
from formats.readers.making import dicom, save, write
from PIL import Image, ImageOps

import rimline
from rimline.cli import app

Y, X = np.mgrid[:80, :100]
DISC = np.hypot(X - 40, Y - 35) < 20
IMAGE = (60 + 120 * DISC + np.random.default_rng(0).normal(0, 5, DISC.shape)).astype(np.uint8)
TWO = ["--click", "60,35", "--click", "59,41"]
FOUR = [word for point in ("60,35", "40,55", "20,35", "40,15") for word in ("--click", point)]


def run(*words):
    app(list(map(str, words)), result_action="return_value", exit_on_error=False)


def run_program(*words, **environment):
    command = [sys.executable, "-c", "from rimline.cli import main; main()", *map(str, words)]
    return subprocess.run(command, capture_output=True, env=os.environ | environment)


def dice(mask):
    return 2 * (DISC & (mask > 0)).sum() / (DISC.sum() + (mask > 0).sum())


@pytest.fixture
def picture(tmp_path):
    Image.fromarray(IMAGE).save(tmp_path / "disc.png")
    return tmp_path / "disc.png"


@pytest.mark.parametrize(
    "options",
    [
        TWO,
        [*TWO, "--method", "supervised"],
        [*FOUR, "--wire"],
        [*FOUR, "--wire", "--method", "normalized", "--inside", "40,35", "--outside", "5,5"],
    ],
)
def test_trace_writes_a_mask_and_an_overlay(picture, options, capsys):
    mask, overlay = picture.with_name("mask.png"), picture.with_name("seen.png")
    run("trace", picture, *options, "--out", mask, "--overlay", overlay)
    assert dice(np.asarray(Image.open(mask))) > 0.93
    assert Image.open(overlay).mode == "RGB"
    area = re.match(r"area (\S+) px\^2, length \S+ px\n", capsys.readouterr().out)[1]
    assert float(area) == pytest.approx(DISC.sum(), rel=0.1)


def test_the_mask_of_a_turned_photograph_matches_what_is_shown(tmp_path):
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(np.rot90(IMAGE)).save(tmp_path / "a.jpg", exif=exif, quality=95)
    run("trace", tmp_path / "a.jpg", *TWO, "--out", tmp_path / "mask.png")
    assert dice(np.asarray(ImageOps.exif_transpose(Image.open(tmp_path / "mask.png")))) > 0.93


def test_a_slice_of_a_volume_is_measured_in_mm_and_masked_on_the_whole_grid(tmp_path, capsys):
    voxels, affine = np.zeros((100, 80, 3), np.uint8), np.diag([0.5, 0.5, 2, 1])
    voxels[:, :, 1] = IMAGE.T[::-1, ::-1]
    nibabel.save(nibabel.Nifti1Image(voxels, affine), tmp_path / "a.nii")
    with pytest.raises(rimline.RimlineError, match="--slice, from 0 to 2"):
        run("trace", tmp_path / "a.nii", *TWO)
    outputs = ["--out", tmp_path / "m.nii.gz", "--out", tmp_path / "m.png"]
    run("trace", tmp_path / "a.nii", *TWO, "--slice", 1, *outputs)
    area = re.match(r"area (\S+) mm\^2", capsys.readouterr().out)[1]
    assert float(area) == pytest.approx(DISC.sum() / 4, rel=0.1)
    mask = nibabel.load(tmp_path / "m.nii.gz")
    assert mask.shape == voxels.shape and np.allclose(mask.affine, affine)
    assert dice(mask.get_fdata()[::-1, ::-1, 1].T) > 0.93
    assert dice(np.asarray(Image.open(tmp_path / "m.png"))) > 0.93


def test_outlines_add_up_in_a_project(picture):
    project = picture.with_name("work.rimline.json")
    for label in ("one", "two"):
        run("trace", picture, *TWO, "--label", label, "--out", project)
    assert [entry.label for entry in rimline.open_project(project).entries()] == ["one", "two"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--click", "60"], "X,Y"),
        (["--click", "60,35"], "two clicks"),
        ([*TWO, "--click", "500,1"], "outside the image"),
        ([*TWO, "--slice", "1"], "no slice 1"),
        ([*TWO, "--method", "traditional"], "supervised"),
    ],
)
def test_a_wrong_request_writes_nothing(picture, options, cause):
    with pytest.raises(rimline.RimlineError, match=cause):
        run("trace", picture, *options, "--out", picture.with_name("mask.png"))
    assert list(picture.parent.iterdir()) == [picture]


def test_the_image_is_never_replaced(picture):
    with pytest.raises(rimline.RimlineError, match="never replaced"):
        run("trace", picture, *TWO, "--out", picture, "--overwrite")
    assert np.array_equal(Image.open(picture), IMAGE)


def test_info_describes_a_series(tmp_path, capsys):
    for z in (0, 2, 6):
        write(tmp_path / str(z), 1000, z=z, RescaleSlope=1, RescaleIntercept=-1024)
    run("info", tmp_path)
    assert capsys.readouterr().out.splitlines() == [
        "format   DICOM CT",
        "size     6 x 4 pixels",
        "slices   3, numbered 0 to 2, unevenly spaced: 2 to 4 mm apart",
        "spacing  0.75 x 0.5 mm",
        "plane    axial",
        "values   grey, int32, -24 to -24 HU on slice 1",
    ]


def test_info_counts_time_points(tmp_path, capsys):
    nibabel.save(nibabel.Nifti1Image(np.zeros((4, 5, 6, 7)), np.eye(4)), tmp_path / "a.nii")
    run("info", tmp_path / "a.nii")
    assert "time     7 points" in capsys.readouterr().out


@pytest.mark.parametrize(("command", "status"), [(["info"], 0), (["trace", *TWO], 1)])
def test_series_are_listed_in_any_locale(tmp_path, command, status):
    folder = tmp_path / "København 肺"
    for number in (1, 2):
        made = dicom(IMAGE, SeriesInstanceUID=f"1.{number}", SeriesNumber=number)
        save(made, folder / str(number))
    done = run_program(*command, folder, LC_ALL="C", PYTHONUTF8="0", PYTHONIOENCODING="ascii")
    assert done.returncode == status
    assert b"   1  CT, scanner's number 2" in done.stdout + done.stderr


def test_a_damaged_file_costs_one_line(tmp_path):
    (tmp_path / "a.tif").write_bytes(b"II*\0\xff\xff\0\0" + bytes(50))
    done = run_program("info", tmp_path / "a.tif")
    assert done.returncode == 1
    assert re.fullmatch(rb"rimline: .*a\.tif is damaged.*\s+", done.stderr)
