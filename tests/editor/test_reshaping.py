from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from rimline import Outline, outlines_of
from rimline.editor import summaries
from rimline.project import encoding
from rimline.tracing.stretches import stretches_of

from .acting import cursor, disc, overlap, rim


def label_image(user):
    return np.array(Image.open(BytesIO(user.export("png"))))


@pytest.mark.parametrize("number", range(5))
def test_dragging_an_anchor_changes_only_its_two_stretches_and_undo_is_exact(user, number):
    user.do("use_tool", tool="wire")
    user.click(*map(rim, range(0, 361, 72)))
    (before,) = user.outlines
    user.do("select_next")
    start, end = rim(72 * number), rim(72 * number + 15)
    preview = user.do("hover", cursor=cursor(end), grabbed=start)["preview"]
    user.drag(start, end)
    (after,) = user.outlines
    pairs = zip(stretches_of(before), stretches_of(after), strict=True)
    changed = {i for i, (a, b) in enumerate(pairs) if not np.array_equal(a.points, b.points)}
    assert changed == {number, (number - 1) % 5}
    assert after.polyline.tolist() == preview
    user.do("undo")
    assert user.outlines == [before]


def test_stretches_keep_their_kinds_when_anchors_move(user):
    user.do("use_tool", tool="wire")
    user.click(rim(0), rim(90))
    user.click(rim(180), alt=True)
    user.do("draw", points=[rim(200, 45), rim(240, 45), rim(270)])
    user.do("accept")
    user.do("select_next")
    for degrees in (90, 180, 270):
        user.drag(rim(degrees), rim(degrees + 8))
    (outline,) = user.outlines
    assert outline.kinds == ("traced", "straight", "freehand", "traced")
    assert outline.clicks[2] == pytest.approx(rim(188), abs=0.02)


def test_anchors_and_outlines_are_added_and_deleted(user):
    user.box(10, 10, 50, 50)
    user.do("use_tool", tool="edit")
    user.click((30, 30))
    assert user.hover((30, 10.5))["target"] == "line"
    user.click((30, 10.5))
    assert [30, 10] in user.outlines[0].clicks.tolist()
    user.click((50, 50), alt=True)
    user.click((30, 10))
    user.do("remove")
    assert user.outlines[0].clicks.tolist() == [[10, 10], [50, 10], [10, 50]]
    user.do("remove")
    assert not user.shapes and user.state["selection"] is None


def test_a_rough_outline_snaps_to_the_image_in_one_step(user):
    user.polygon(*(rim(degrees, 40) for degrees in range(0, 360, 30)))
    rough = user.outlines
    assert overlap(user.mask, disc()) < 0.87
    user.do("select_next")
    user.do("snap")
    assert overlap(user.mask, disc()) > 0.92 and user.state["selection"]
    user.do("undo")
    assert user.outlines == rough


def test_a_click_beside_an_imported_outline_mends_it_there(user):
    dented = disc()
    dented[:, 108:] = False
    user.project.add(outlines_of(dented)[0])
    user.do("select_next")
    assert user.hover(rim(0))["target"] == "near"
    user.click(rim(0))
    assert overlap(user.mask, disc()) > 0.97 > overlap(dented, disc())
    assert (user.mask == dented)[:, :70].all()


def test_doubts_are_shown_on_the_selected_outline_only(user):
    points = [rim(degrees) for degrees in range(360)]
    user.project.add(Outline(points, confidence=[1] * 80 + [0] * 21 + [1] * 259))
    user.do("select_next")
    assert user.state["doubts"]["next"] == pytest.approx(rim(90), abs=1)
    assert len(user.state["doubts"]["stretches"]) == 1
    user.do("cancel")
    assert user.state["doubts"] == {"stretches": [], "next": None}


def test_a_click_in_a_close_neighbour_selects_it(user):
    user.box(10, 10, 30, 30)
    user.box(32, 10, 52, 30)
    before = user.outlines
    user.do("select_next")
    user.click((38, 20))
    assert user.state["selection"]["id"] == max(user.shapes)
    assert user.outlines == before


def test_a_hole_is_cut_in_the_selected_outline_whatever_label_was_in_use(user):
    user.box(9.5, 9.5, 29.5, 29.5)
    user.do("add_label")
    user.do("select_next")
    user.do("cut_hole")
    assert "hole" in user.hover((15, 15))["hint"]
    user.box(14.5, 14.5, 24.5, 24.5)
    assert np.count_nonzero(label_image(user)) == 300
    assert user.state["labels"][0]["summary"] == "1 object, 300 px²"


def test_touching_objects_leave_no_gap_and_no_overlap(user):
    user.polygon((9.5, 9.5), (20, 9.5), (40, 29.5), (9.5, 29.5))
    user.do("add_label")
    user.polygon((49.5, 9.5), (20, 9.5), (40, 29.5), (49.5, 29.5))
    assert "two labels" not in str(user.do("export", format="png")["notes"])
    labels = label_image(user)
    assert np.count_nonzero(labels) == np.count_nonzero(labels[10:30, 10:50]) == 800
    assert set(labels[10:30, 10:50].flat) == {1, 2}


def test_labels_are_renamed_recoloured_reassigned_and_deleted(user):
    user.box(10, 10, 30, 30)
    user.do("add_label")
    user.do("rename_label", name="label 2", to="高")
    user.do("recolor_label", name="高", color="#123456")
    user.do("select_next")
    user.do("relabel", name="高")
    assert user.state["labels"][1] == {
        "name": "高",
        "color": "#123456",
        "summary": "1 object, 400 px²",
    }
    user.do("remove_label", name="高")
    assert not user.shapes and user.state["label"] == "object"
    user.do("undo")
    assert [shape["label"] for shape in user.shapes.values()] == ["高"]


def test_among_2000_outlines_only_the_new_one_is_measured_encoded_and_sent(user, monkeypatch):
    for x, y in np.ndindex(50, 40):
        user.project.add(Outline(np.array([(0, 0), (1, 0), (0, 1)]) + np.array([x, y]) * 2))
    user.do("use_tool", tool="wire")
    user.click((120, 100), (150, 100), (150, 120), alt=True)
    calls = []
    for module, name in [(summaries, "measure"), (encoding, "entry_line")]:
        work = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, work=work: calls.append(1) or work(*a))
    reply = user.send('{"id": 1, "action": "accept"}')
    assert (len(reply["put"]), len(calls), len(user.shapes)) == (1, 2, 2001)
