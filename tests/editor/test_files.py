import shutil
import zipfile
from io import BytesIO

import nibabel
import numpy as np
import pytest
from PIL import Image

from rimline import RimlineError, open_project, samples

from .acting import SHAPE, User, disc, write_discs


def png(array):
    file = BytesIO()
    Image.fromarray(array).save(file, "PNG")
    return file.getvalue()


def test_only_looking_leaves_no_file(user, image):
    user.hover((5, 5))
    user.do("use_tool", tool="edit")
    assert list(image.parent.iterdir()) == [image]
    assert not user.state["saving"]["written"]


def test_three_outlines_come_back_editable_from_the_image_or_the_project(user):
    for left in (10, 40, 70):
        user.box(left, 10, left + 20, 30)
    assert User(user.project.path).outlines == user.outlines
    user.restart()
    user.do("select_next")
    user.drag((10, 10), (5, 5))
    assert len(user.shapes) == 3 and user.outlines[0].clicks[0].tolist() == [5, 5]


def test_a_closed_folder_is_reported_first_and_the_spare_place_is_found_again(image, monkeypatch):
    with monkeypatch.context() as patch:  # permissions would not stop root

        def refuse(**_):
            raise PermissionError(13, "Permission denied")

        patch.setattr("tempfile.TemporaryFile", refuse)
        user = User(image)
    assert "Permission denied" in user.state["saving"]["problem"]
    user.do("save_as", path=user.state["saving"]["suggestion"])
    user.box(10, 10, 30, 30)
    user.restart()
    assert len(user.shapes) == 1 and not list(image.parent.glob("*.json"))


def test_work_survives_its_folder_going_away(tmp_path):
    (tmp_path / "stick").mkdir()
    user = User(write_discs(tmp_path / "stick" / "disc.tif"))
    shutil.rmtree(tmp_path / "stick")
    (tmp_path / "stick").touch()
    user.box(10, 10, 30, 30)
    assert user.state["saving"]["problem"]
    with pytest.raises(RimlineError, match="not saved"):
        user.do("open_sample", name="coins")
    user.do("save_as", path=str(tmp_path))
    assert not user.state["saving"]["problem"]
    assert b'"straight"' in (tmp_path / "disc.tif.rimline.json").read_bytes()


def test_a_second_editor_never_overwrites_the_first(user, image):
    second = User(image)
    user.box(10, 10, 30, 30)
    second.box(50, 50, 90, 90)
    assert second.state["saving"]["problem"]
    with pytest.raises(RimlineError, match="exists"):
        second.do("save_as", path=str(user.project.path))
    assert User(image).outlines == user.outlines


def test_work_on_a_sample_is_kept_at_home(user, home):
    for name in samples.NAMES:
        user.do("open_sample", name=name)
        user.box(10, 10, 30, 30)
        assert len(open_project(home / f"{name}.rimline.json").entries()) == 1


def test_a_dropped_file_is_kept_and_finds_its_work_again(user, home):
    files = {"København 肺.png": png(disc())}
    user.upload("open_upload", files)
    user.box(10, 10, 30, 30)
    assert home in user.project.path.parents
    assert len(open_project(user.project.path).entries()) == 1
    user.restart()
    user.upload("open_upload", files)
    assert len(user.shapes) == 1


def test_a_dropped_folder_opens_as_one_stack_and_exports_a_zip(user):
    user.upload("open_upload", {"trip/a.png": png(disc()), "trip/b.png": png(disc()[:50])})
    user.do("go", slice=1)
    assert (user.state["source"]["name"], user.state["frame"]["height"]) == ("trip", 50)
    user.box(10, 10, 30, 30)
    assert zipfile.ZipFile(BytesIO(user.export("png"))).namelist() == ["b.png"]


def test_a_dropped_file_that_is_no_image_changes_nothing_and_is_not_kept(user, home):
    with pytest.raises(RimlineError, match=r"^notes\.txt"):
        user.upload("open_upload", {"notes.txt": b"hello"})
    assert user.state["source"]["name"] == "disc.tif"
    assert not list(home.rglob("*.txt"))


def test_the_page_is_asked_which_time_to_open(user):
    voxels = np.arange(8 * 8 * 4 * 3, dtype=np.int16).reshape(8, 8, 4, 3)
    user.upload("open_upload", {"cine.nii": nibabel.Nifti1Image(voxels, np.eye(4)).to_bytes()})
    assert len(user.state["choice"]["choices"]) == 3
    user.do("open_choice", value=2)
    assert user.state["choice"] is None and user.editor.stack.options == {"time": 2}


def test_an_imported_mask_is_exact_and_one_undo_step(user):
    user.upload("import_upload", {"mask.png": png(disc())})
    assert (user.mask == disc()).all()
    user.do("undo")
    assert not user.shapes and user.state["label"] == "object"


def test_a_mask_that_names_no_slice_goes_onto_this_one_on_request(volume):
    user, files = User(volume), {"mask.png": png(disc())}
    with pytest.raises(RimlineError, match="onto this slice"):
        user.upload("import_upload", files)
    user.upload("import_upload", files, here=True)
    assert user.state["outlined"] == [{"slice": 10, "filled": False}]


def test_every_format_on_offer_gives_a_file(user):
    user.box(10, 10, 30, 30)
    offered = [each["name"] for each in user.state["source"]["formats"] if not each["refusal"]]
    assert len(offered) > 10 and "seg" not in offered
    assert all(user.export(name) for name in offered)
    assert Image.open(BytesIO(user.export("png"))).size == SHAPE[::-1]
