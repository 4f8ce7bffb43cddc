import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from PIL import Image

from rimline import RimlineError, measurements

from .acting import CENTRE, User, disc, overlap, rim


def test_two_clicks_grow_an_outline_and_enter_keeps_it(user):
    user.click(rim(0))
    assert "second point" in user.state["hint"]
    user.click(rim(20))
    assert user.state["draft"]["curve"] and not user.shapes
    user.do("accept")
    assert user.state["draft"] is None
    assert overlap(user.mask, disc()) > 0.9


def test_the_wire_previews_what_a_click_adds_and_closes_on_its_first_point(user):
    user.do("use_tool", tool="wire")
    user.click(rim(0), rim(40))
    preview = user.hover(rim(130))["preview"]
    user.click(rim(130))
    assert user.state["draft"]["curve"]["points"][-len(preview) :] == preview
    user.click(rim(220), rim(300))
    assert "close" in user.hover(rim(1))["hint"]
    user.click(rim(1))
    assert overlap(user.mask, disc()) > 0.9


def test_finishing_open_gives_a_length_and_no_area(user):
    user.do("use_tool", tool="wire")
    user.click((10, 10), (40, 50), alt=True)
    user.do("finish_open")
    user.do("select_next")
    assert user.state["labels"][0]["summary"] == "1 line, 50 px"
    assert user.state["selection"]["summary"] == "Length 50 px"
    assert not user.mask.any()


def test_a_wire_that_would_enclose_nothing_stays_in_hand(user):
    user.do("use_tool", tool="wire")
    user.click((10, 10), (40, 10), alt=True)
    with pytest.raises(RimlineError, match="enclose nothing"):
        user.do("accept", straight=True)
    assert len(user.state["draft"]["clicks"]) == 2


def test_anchors_drop_on_the_boundary_once_the_wire_has_settled(user):
    user.do("use_tool", tool="wire")
    user.do("configure", settings={"auto_anchors": True})
    user.click(rim(0), rim(15))
    for degrees in range(18, 300, 3):
        if user.hover(rim(degrees))["settled"]:
            user.do("drop_anchor")
    clicks = np.array(user.state["draft"]["clicks"])
    assert 5 < len(clicks) < 14
    assert np.hypot(*(clicks - CENTRE).T) == pytest.approx(36, abs=2)


@pytest.mark.parametrize("tool", ["grow", "wire"])
def test_backspace_escape_and_undo_step_through_the_clicks(user, tool):
    user.do("use_tool", tool=tool)
    user.click(rim(0), rim(20))
    two = user.state["draft"]
    user.click(rim(120))
    three = user.state["draft"]
    for action, expected in [("remove", two), ("cancel", None), ("undo", two), ("undo", three)]:
        user.do(action)
        assert user.state["draft"] == expected


@pytest.mark.parametrize("tool", ["grow", "wire"])
def test_an_unfinished_outline_carries_on_exactly_after_a_restart(user, tool):
    user.do("use_tool", tool=tool)
    user.click(rim(0), rim(20))
    user.do("mark", points=[[75, 60], [85, 66]], inside=True, radius=2)
    user.click(rim(130))
    expected = user.state["draft"]
    user.do("undo")
    user.restart()
    user.click(rim(130))
    assert user.state["draft"] == expected


@pytest.mark.parametrize("tool", ["grow", "wire"])
def test_marks_tint_the_sides_and_go_with_their_outline(user, tool):
    user.do("use_tool", tool=tool)
    user.do("configure", settings={"show_sides": True})
    user.do("mark", points=[[80, 64]], inside=True, radius=4)
    user.do("mark", points=[[-9, 5], [30, 5]], inside=False, radius=4)
    user.click(rim(0), rim(20), rim(140), rim(260))
    assert user.state["sides"] and len(user.state["marks"]) == 2
    user.do("accept")
    assert user.state["sides"] is None and not user.state["marks"]
    assert overlap(user.mask, disc()) > 0.9


def test_a_click_just_beside_the_image_lands_on_its_edge_and_a_far_one_nowhere(user):
    user.click((-200, 10))
    assert user.state["draft"] is None
    user.box(-3, -3, 9.5, 9.5)
    assert user.mask.sum() == 100 and user.mask[0, 0]


@pytest.mark.parametrize(
    ("action", "args"),
    [("use_tool", {"tool": "edit"}), ("add_label", {}), ("export", {"format": "png"})],
)
def test_moving_on_keeps_a_grown_outline(user, action, args):
    user.click(rim(0), rim(20))
    user.do(action, **args)
    assert [entry.label for entry in user.project.entries()] == ["object"]


def test_a_wire_on_another_slice_is_neither_lost_nor_carried_over(volume):
    user = User(volume)
    user.do("use_tool", tool="wire")
    user.click(rim(0), rim(40))
    user.do("go", slice=3)
    with pytest.raises(RimlineError, match="slice 11"):
        user.click(rim(90))
    user.do("go_to_draft")
    assert len(user.state["draft"]["clicks"]) == 2


def test_undo_shows_the_slice_that_it_changes(volume):
    user = User(volume)
    user.box(10, 10, 30, 30)
    user.do("go", slice=3)
    user.do("undo")
    assert user.state["frame"]["index"] == 10


def test_the_published_variants_can_be_chosen(user):
    user.do("configure", settings={"criterion": "traditional", "method": "supervised"})
    for tool, variant in [("grow", "supervised"), ("wire", "traditional")]:
        user.do("use_tool", tool=tool)
        user.click(rim(0))
        assert user.project.draft.variant == variant
    with pytest.raises(RimlineError, match="one of"):
        user.do("configure", settings={"method": "magic"})


def test_cells_that_overlap_stay_whole_and_a_hole_stays_a_hole(user):
    user.box(9.5, 9.5, 49.5, 49.5)
    user.box(19.5, 19.5, 29.5, 29.5)
    user.box(44.5, 9.5, 84.5, 49.5)
    user.restart()
    assert [each.pixels for each in measurements(user.project)] == [1500, 1600]
    assert np.count_nonzero(Image.open(BytesIO(user.export("png")))) == 75 * 40 - 100
    cells = json.loads(user.export("coco"))["annotations"]
    assert [cell["area"] for cell in cells] == [1500, 1600]
    assert ZipFile(BytesIO(user.export("imagej"))).namelist() == ["object-1.roi", "object-3.roi"]
