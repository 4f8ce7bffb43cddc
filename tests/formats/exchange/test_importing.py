"""Files as other tools write them, and damaged ones."""

import base64
import io
import json

import numpy as np
import pytest
import roifile
from damage import damaged_bytes, damaged_json
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pycocotools import mask as coco_mask
from scenes import SHAPE, imported, masks, picture, project_on, series, square

import rimline
from rimline import Outline, Project, RimlineError
from rimline.formats.exchange import FORMATS


@pytest.fixture
def stack(tmp_path):
    return rimline.read(picture(tmp_path / "photo.png"))


def saved(tmp_path, record, encoding="utf-8"):
    text = json.dumps(record, indent=2, ensure_ascii=False).replace("\n", "\r\n")
    (tmp_path / "theirs.json").write_bytes(text.encode(encoding))
    return tmp_path / "theirs.json"


def coco(*segmentations, name="C:\\data\\PHOTO.jpg", size=SHAPE):
    images = [{"id": 7, "file_name": name, "height": size[0], "width": size[1]}]
    return {
        "images": [*images, {"id": 8, "file_name": "other.jpg"}],
        "categories": [{"id": 18, "name": "高"}],
        "annotations": [
            {"image_id": 7, "category_id": 18, "segmentation": s} for s in segmentations
        ],
    }


def pixel_counts(project):
    return [each.pixels for each in rimline.measurements(project)]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_from_any_editor(stack, tmp_path, encoding):
    project = imported(stack, saved(tmp_path, coco([[0, 0, 10, 0, 10, 10, 0, 10]]), encoding))
    assert (project.labels[0].name, project.labels[0].value) == ("高", 18)
    assert np.array_equal(masks(project)[0], square(0, 0, 10).mask(SHAPE))


@pytest.mark.parametrize("seed", range(4))
def test_compressed_rle(stack, tmp_path, seed):
    mask = np.random.default_rng(seed).random(SHAPE) < (0.02, 0.5, 0.98, 1)[seed]
    rle = coco_mask.encode(np.asfortranarray(mask, "u1"))
    path = saved(tmp_path, coco(rle | {"counts": rle["counts"].decode()}))
    assert np.array_equal(masks(imported(stack, path))[0], mask)


def test_coco_objects_keep_their_parts_and_may_overlap(stack, tmp_path):
    a, b, c = ([x, 0, x + 6, 0, x + 6, 6, x, 6] for x in (0, 4, 20))
    project = imported(stack, saved(tmp_path, coco([a, b, c], [[1, 1, 3, 1, 3, 3, 1, 3]])))
    project = rimline.open_project(project.save())
    assert pixel_counts(project) == [96, 4]
    assert np.sum(Image.open(rimline.export(project, tmp_path / "m.png").path)) == 96 * 18
    project.add(square(22, 2, 2), label="高")
    assert pixel_counts(project) == [92, 4]


def test_labelme_shapes(stack, tmp_path):
    png = io.BytesIO()
    Image.fromarray(np.eye(3, dtype="u1") + np.eye(3, k=1, dtype="u1")).save(png, "PNG")
    shapes = [
        {"shape_type": "rectangle", "points": [[5, 5], [1, 2]]},
        {"shape_type": "circle", "points": [[15, 10], [15, 15]]},
        {"points": [[0, 10], [4, 10], [4, 12], [0, 12]], "group_id": 1},
        {"points": [[0, 20], [4, 20], [4, 22], [0, 22]], "group_id": 1},
        {
            "shape_type": "mask",
            "points": [[25, 2], [27, 4]],
            "mask": base64.b64encode(png.getvalue()).decode(),
        },
        {"shape_type": "point", "points": [[1, 1]]},
    ]
    project = Project(stack)
    path = saved(tmp_path, {"shapes": [shape | {"label": "a"} for shape in shapes]})
    assert "points were left out" in rimline.import_outlines(project, path).notes[0]
    assert pixel_counts(project) == [12, 80, 16, 5]
    assert masks(project)[0, 2, 25]


@pytest.mark.parametrize(
    ("kind", "name"),
    [
        ({"name": "Tumor", "color": [200, 0, 0]}, "Tumor"),
        ({"name": "Tumor", "colorRGB": -3670016}, "Tumor"),
        ({"names": ["Tumor", "Positive"], "color": [200, 0, 0]}, "Tumor: Positive"),
    ],
)
@pytest.mark.parametrize("listed", [False, True])
def test_qupath_features(stack, tmp_path, kind, name, listed):
    geometry = {"type": "Polygon", "coordinates": [[[0, 0], [3, 0], [3, 2], [0, 2], [0, 0]]]}
    feature = {"type": "Feature", "geometry": geometry, "properties": {"classification": kind}}
    project = imported(stack, saved(tmp_path, [feature] if listed else feature))
    assert (project.labels[0].name, project.labels[0].colour) == (name, "#c80000")
    assert masks(project)[0, :2, :3].sum() == masks(project).sum() == 6


def test_imagej_rectangles_ovals_and_whole_number_polygons(stack, tmp_path):
    rois = [
        roifile.ImagejRoi(
            roitype=roifile.ROI_TYPE.RECT, left=1, top=2, right=5, bottom=5, name="a"
        ),
        roifile.ImagejRoi(
            roitype=roifile.ROI_TYPE.OVAL, left=9, top=9, right=19, bottom=19, name="b"
        ),
        roifile.ImagejRoi.frompoints([(20, 0), (25, 0), (25, 2), (20, 2)], name="c"),
    ]
    roifile.roiwrite(tmp_path / "RoiSet.zip", rois)
    project = imported(stack, tmp_path / "RoiSet.zip")
    assert pixel_counts(project) == [12, 80, 10]
    assert masks(project)[0, 2:5, 1:5].all()


def test_label_images_by_value_by_colour_and_as_instances(stack, tmp_path):
    values = np.zeros(SHAPE, "u2")
    values[:4, :4], values[:4, 4:6] = 300, 7
    Image.fromarray(values).save(tmp_path / "values.png")
    assert [each.value for each in imported(stack, tmp_path / "values.png").labels] == [7, 300]
    assert pixel_counts(imported(stack, tmp_path / "values.png", label="cell")) == [8, 16]
    colours = np.dstack([values == 7, values == 300, values * 0]).astype("u1") * 255
    Image.fromarray(colours).save(tmp_path / "colours.png")
    found = imported(stack, tmp_path / "colours.png").labels
    assert {each.colour for each in found} == {"#ff0000", "#00ff00"}


@pytest.mark.parametrize("name", ["m.png", "m.json"])
def test_importing_twice_does_not_cancel_and_is_one_undo_step(stack, tmp_path, name):
    path = rimline.export(project_on(stack.path, [square(1, 1, 3)]), tmp_path / name).path
    project = imported(stack, path, label="a")
    assert "'a 2'" in rimline.import_outlines(project, path, label="a").notes[0]
    assert masks(project, "a").sum() == masks(project, "a 2").sum() == 9
    project.undo()
    assert [each.name for each in project.labels] == ["a"]


def test_masks_that_overlap_under_one_label_do_not_cancel(stack, tmp_path):
    for n in (0, 1):
        rimline.export(project_on(stack.path, [square(n, 0, 4)]), tmp_path / "masks" / f"{n}.png")
    out = rimline.export(imported(stack, tmp_path / "masks"), tmp_path / "both.png").path
    assert np.sum(Image.open(out)) == 20


def test_a_folder_in_which_labelme_files_lie_among_their_pictures(tmp_path):
    for side, name in enumerate("ab", 2):
        project = project_on(picture(tmp_path / "set" / f"{name}.png"), [square(1, 1, side)])
        rimline.export(project, tmp_path / "set" / f"{name}.json", format="labelme")
    assert pixel_counts(imported(rimline.read(tmp_path / "set"), tmp_path / "set")) == [4, 9]
    assert pixel_counts(imported(project.stack, tmp_path / "set")) == [9]


def test_refusals_name_the_file_and_the_cause(stack, tmp_path):
    def refused(path, cause, stack=stack):
        with pytest.raises(RimlineError, match=f"{path.name}.*{cause}"):
            imported(stack, path)

    triangle = [[0, 0, 9, 0, 9, 9]]
    refused(saved(tmp_path, coco(triangle, size=SHAPE[::-1])), "made for 23 x 31")
    refused(saved(tmp_path, coco(triangle, name="third.jpg")), "other images")
    refused(saved(tmp_path, coco([[90, 90, 99, 90, 99, 99]])), "outside the image")
    refused(saved(tmp_path, {"a": 1}), "not COCO")
    refused(saved(tmp_path, coco(triangle, size=("9", "9"))), "made for 9 x 9")
    refused(saved(tmp_path, {"type": "polygon"}), "'polygon' is not")
    refused(saved(tmp_path, {"shapes": [{"shape_type": "blob", "points": [[1, 1]]}]}), "'blob'")
    refused(stack.path, "the image itself")
    large = [picture(tmp_path / f"{seed}.png", (200, 200), seed) for seed in (1, 2)]
    refused(large[0], "not a label image", rimline.read(large[1]))
    refused(tmp_path / "none.png", "no such file")
    Image.fromarray(np.full(SHAPE, 0.7, "f4")).save(tmp_path / "chance.tif")
    refused(tmp_path / "chance.tif", "threshold")
    Image.fromarray(np.ones(SHAPE, "u1")).save(tmp_path / "mask.png")
    refused(tmp_path / "mask.png", "--slice", rimline.read(series(tmp_path / "ct")))


@pytest.fixture(scope="module")
def exports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("exports")
    outlines = [square(3, 5, 10), square(6, 8, 4), square(20, 1, 3)]
    project = project_on(
        series(folder / "ct"), [*outlines, Outline([(1, 1), (5, 2)], closed=False)]
    )
    for format in FORMATS:
        rimline.export(project, folder / f"good{format.suffix}", slice=0)
    return project.stack, folder


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", [f for f in FORMATS if f.imports], ids=lambda each: each.name)
@given(data=st.data())
def test_a_damaged_file_gives_one_line_and_changes_nothing(exports, format, data):
    stack, folder = exports
    good, bad = (folder / f"good{format.suffix}").read_bytes(), folder / f"bad{format.suffix}"
    is_json = format.suffix.endswith("json")
    bad.write_bytes(data.draw(damaged_json(good) if is_json else damaged_bytes(good)))
    project = Project(stack)
    try:
        rimline.import_outlines(project, bad, slice=0 if format.holds != "stack" else None)
    except RimlineError as error:
        assert bad.name in str(error) and "\n" not in str(error)
        assert not project.entries() and not project.labels
    else:
        assert rimline.measurements(project)
