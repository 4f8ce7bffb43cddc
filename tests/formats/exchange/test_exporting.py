"""Whole jobs, users' text, and what an export may replace."""

import base64
import csv
import io
import json
import zipfile
from xml.etree import ElementTree

import numpy as np
import pytest
import roifile
import tifffile
from PIL import ExifTags, Image, ImageOps
from pycocotools.coco import COCO
from scenes import SHAPE, box, imported, masks, picture, project_on, series, square

import rimline
from rimline import Outline, Project, RimlineError, Stack
from rimline.formats.exchange import FORMATS

pytestmark = pytest.mark.filterwarnings("ignore:__array__ implementation")  # in pycocotools


@pytest.fixture
def project(tmp_path):
    return project_on(picture(tmp_path / "photo.png"), [square(2, 2, 10)])


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_ten_photographs_of_different_sizes_make_one_coco_file(tmp_path):
    for n in range(10):
        picture(tmp_path / "photos" / f"img{n + 1}.jpg", (20 + n, 40 - n), n)
    project = project_on(tmp_path / "photos")
    for n in range(9):
        project.add(square(n, 1, n + 2), slice=n, label=("cat", "dog")[n % 2])
    coco = COCO(rimline.export(project, tmp_path / "all.json").path)
    assert [each["file_name"] for each in coco.imgs.values()] == [
        f"img{n}.jpg" for n in range(1, 11)
    ]
    assert len(coco.anns) == 9
    for n, annotation in enumerate(coco.anns.values()):
        assert np.array_equal(
            coco.annToMask(annotation), square(n, 1, n + 2).mask((20 + n, 40 - n))
        )
        assert (annotation["bbox"], annotation["area"]) == ([n, 1, n + 2, n + 2], (n + 2) ** 2)
        assert coco.cats[annotation["category_id"]]["name"] == ("cat", "dog")[n % 2]


@pytest.mark.parametrize("name", ["m.png", "m.tif", "m.labelme.json", "m.geojson", "m.zip"])
def test_a_folder_of_pictures_gets_a_file_for_each(tmp_path, name):
    for n, file in enumerate(["a.1.png", "a.2.png", "a.jpg"]):
        picture(tmp_path / "photos" / file, (20 + n, 30), n)
    project = project_on(tmp_path / "photos", [square(1, 1, 3)], slice=1)
    project.add(square(2, 2, 5), slice=2)
    exported = rimline.export(project, tmp_path / name)
    assert [file.stem for file in exported.files] == ["a.2", "a"]
    back = imported(project.stack, exported.path)
    assert [(m.region.slice, m.pixels) for m in rimline.measurements(back)] == [(1, 9), (2, 25)]


def test_touching_cells_stay_apart(tmp_path):
    cells = [box(2, 2, 9, 9), box(9, 2, 17, 9), box(2, 8.8, 9, 15), square(4, 4, 2)]
    project = project_on(picture(tmp_path / "cells.png"), cells, label="cell")
    for name in ("cells.zip", "cells.json", "cells.csv"):
        rimline.export(project, tmp_path / name)
    assert [r.name for r in roifile.roiread(tmp_path / "cells.zip")] == [
        "cell-1",
        "cell-2",
        "cell-3",
    ]
    assert [each["area"] for each in COCO(tmp_path / "cells.json").anns.values()] == [45, 56, 42]
    rows = [(row["id"], float(row["area_px2"])) for row in table(tmp_path / "cells.csv")]
    assert rows == [("1", 45), ("2", 56), ("3", 43.4)]


def test_two_labels_that_share_a_border_leave_no_gap_and_a_small_one_stays_on_top(
    project, tmp_path
):
    project.add(square(4, 4, 2), label="spot")
    project.add(box(11.5, 1.5, 20, 11.5), label="neighbour")
    project.add(square(0, 0, 23), label="all")
    exported = rimline.export(project, tmp_path / "labels.png")
    row = np.array(Image.open(exported.path))[4, :21].tolist()
    assert row == [4, 4, 1, 1, 2, 2, *[1] * 6, *[3] * 8, 4]
    assert "two labels" in exported.notes[0]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_the_mask_of_a_turned_jpeg_matches_what_is_shown(tmp_path, orientation):
    stored = np.zeros((32, 48), "u1")
    stored[:8, :16] = 255
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    Image.fromarray(stored).save(tmp_path / "a.jpg", exif=exif)
    project = project_on(
        tmp_path / "a.jpg", rimline.outlines_of(rimline.read(tmp_path / "a.jpg")[0] > 127)
    )
    shown = np.array(ImageOps.exif_transpose(Image.open(tmp_path / "a.jpg"))) > 127
    assert np.array_equal(Image.open(rimline.export(project, tmp_path / "m.png").path), shown)


@pytest.mark.parametrize("label", ["=1+1", "<b>x</b>", "../x", "高", 'a "b", 🙂'])
def test_a_label_stays_text(tmp_path, label):
    project = project_on(
        picture(tmp_path / "København 肺" / "a.png"), [square(1, 1, 3)], label=label
    )
    for name in ("a.csv", "a.svg", "a.zip", "a.json", "a.geojson", "a.labelme.json"):
        rimline.export(project, tmp_path / name)
    assert table(tmp_path / "a.csv")[0]["label"] == ("'=1+1" if label == "=1+1" else label)
    assert ElementTree.parse(tmp_path / "a.svg").findtext(".//{*}title") == label
    assert not set("./\\<") & set(zipfile.ZipFile(tmp_path / "a.zip").namelist()[0][:-4])
    for name in ("a.zip", "a.json", "a.geojson", "a.labelme.json"):
        assert imported(project.stack, tmp_path / name).labels[0].name == label


@pytest.mark.parametrize("format", [f for f in FORMATS if f.imports], ids=lambda each: each.name)
def test_a_line_survives_or_the_export_says_so(tmp_path, format):
    line = Outline([(1, 1), (4, 5), (9.25, 5)], closed=False)
    project = project_on(series(tmp_path / "ct"), [square(9, 9, 3), line])
    exported = rimline.export(project, tmp_path / f"out{format.suffix}")
    lines = [
        e.outline for e in imported(project.stack, exported.path).entries() if not e.outline.closed
    ]
    assert lines == [line] * format.lines
    assert any("open lines" in note for note in exported.notes) != format.lines


def test_a_tiff_is_calibrated_and_holds_large_values(tmp_path):
    project = Project(Stack.from_array(np.zeros((3, 9, 9)), volume=True, spacing=(0.5, 0.25, 2)))
    project.add_label("a", value=300)
    project.add(square(1, 1, 2), label="a", slice=1)
    with tifffile.TiffFile(rimline.export(project, tmp_path / "a.tif").path) as tiff:
        assert np.array_equal(tiff.asarray(), masks(project) * 300)
        assert (tiff.pages[0].resolution, tiff.imagej_metadata["spacing"]) == ((2, 4), 2)


def test_a_cutout_keeps_the_inside_and_nothing_else(project, tmp_path):
    cutout = np.array(Image.open(rimline.export(project, tmp_path / "dog_cutout.png").path))
    inside = masks(project)[0]
    assert np.array_equal(cutout[inside, :3], project.stack[0][inside])
    assert not cutout[~inside].any()


def test_an_overlay_draws_the_outline_on_the_picture(tmp_path):
    project = project_on(picture(tmp_path / "a.png"), [box(2, 2, 9, 9)])
    overlay = np.array(Image.open(rimline.export(project, tmp_path / "overlay.png").path))
    assert tuple(overlay[2, 5]) == project.labels[0].rgb
    assert np.array_equal(overlay[10:], project.stack[0][10:])


def test_labelme_carries_its_picture(project, tmp_path):
    record = json.loads(rimline.export(project, tmp_path / "a.labelme.json").path.read_text())
    assert record["imagePath"] == "photo.png"
    assert np.array_equal(
        Image.open(io.BytesIO(base64.b64decode(record["imageData"]))), project.stack[0]
    )


def test_another_file_is_replaced_only_when_asked(project, tmp_path):
    (tmp_path / "a.png").write_text("mine")
    with pytest.raises(RimlineError, match="already exists"):
        rimline.export(project, tmp_path / "a.png")
    assert (tmp_path / "a.png").read_text() == "mine"
    rimline.export(project, tmp_path / "a.png", overwrite=True)
    assert Image.open(tmp_path / "a.png").size == SHAPE[::-1]


@pytest.mark.parametrize("name", ["photo.png", "link.png", "work.json", "photo.png.rimline.json"])
def test_the_image_and_projects_are_never_replaced(project, tmp_path, name):
    project.save()
    project.save(tmp_path / "work.json")
    (tmp_path / "link.png").hardlink_to(tmp_path / "photo.png")
    before = (tmp_path / name).read_bytes()
    with pytest.raises(RimlineError, match=r"never replaced|kept for projects"):
        rimline.export(project, tmp_path / name, overwrite=True)
    assert (tmp_path / name).read_bytes() == before


def test_a_folder_of_masks_never_lands_on_the_pictures(tmp_path):
    for name in "ab":
        picture(tmp_path / "photos" / f"{name}.png")
    project = project_on(tmp_path / "photos", [square(1, 1, 3)])
    with pytest.raises(RimlineError, match="part of the image"):
        rimline.export(project, tmp_path / "photos.png", overwrite=True)


def test_exporting_again_leaves_no_mask_of_a_removed_outline(tmp_path):
    project = project_on(series(tmp_path / "ct"), [square(1, 1, 3)])
    entry = project.add(square(1, 1, 3), slice=2)
    rimline.export(project, tmp_path / "masks.png")
    project.remove(entry.id)
    rimline.export(project, tmp_path / "masks.png", overwrite=True)
    assert [file.name for file in (tmp_path / "masks").iterdir()] == ["slice_0000.png"]


def test_a_failed_export_leaves_the_old_file_and_no_litter(project, tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (tmp_path / "a.svg").write_text("old")
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(RimlineError, match="No space left"):
        rimline.export(project, tmp_path / "a.svg", overwrite=True)
    assert (tmp_path / "a.svg").read_text() == "old"
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a.svg", "photo.png"]


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("a.xyz", {}, "must end in"),
        ("a.dcm", {}, "needs a DICOM image"),
        ("a.png", {"slice": 3}, "no slice 3"),
        ("a.png", {"label": "liver"}, "no label 'liver'"),
        ("a.png", {"format": "gif"}, "no format"),
    ],
)
def test_a_refusal_names_its_cause(project, tmp_path, name, options, cause):
    with pytest.raises(RimlineError, match=cause):
        rimline.export(project, tmp_path / name, **options)
