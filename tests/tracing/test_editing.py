import numpy as np
import pytest
from shapes import DISC, clicked, noisy, on_circle, overlap

from rimline import Outline, Project, RimlineError, Stack, Wire, outlines_of
from rimline.tracing.editing import add_anchor, delete_anchor, move_anchor

IMAGE = noisy(DISC)


@pytest.fixture(scope="module")
def five():
    return clicked(Wire(IMAGE), [on_circle(72 * i) for i in range(5)])


def stretches(outline):
    ends = [*outline.anchors[1:], len(outline.points)]
    return [
        outline.polyline[a : b + 1].tolist() for a, b in zip(outline.anchors, ends, strict=True)
    ]


@pytest.mark.parametrize("index", range(5))
def test_dragging_an_anchor_changes_only_its_two_stretches_and_undo_restores_them(five, index):
    before, place = five.close(), on_circle(72 * index + 20)
    after = move_anchor(IMAGE, before, index, place)
    changed = {i for i in range(5) if stretches(before)[i] != stretches(after)[i]}
    assert changed == {index, (index - 1) % 5}
    assert tuple(after.clicks[index]) == place and overlap(after, DISC) > 0.97

    project = Project(Stack.from_array(IMAGE))
    project.replace(project.add(before).id, after)
    project.undo()
    assert [entry.outline for entry in project.entries()] == [before]


def test_each_stretch_keeps_its_kind():
    wire = clicked(Wire(IMAGE), [on_circle(0), on_circle(80)])
    wire.click(on_circle(150), straight=True)
    wire.draw([on_circle(150 + 10 * i, 40 + 6 * (i % 2)) for i in range(1, 11)])
    outline = wire.close()
    for index, angle in enumerate([10, 90, 155, 255]):
        outline = move_anchor(IMAGE, outline, index, on_circle(angle))
        assert outline.kinds == ("traced", "straight", "freehand", "traced")
        assert [len(points) for points in stretches(outline)[1:3]] == [2, 11]
    teeth = np.hypot(*(np.array(stretches(outline)[2]) - 64).T)
    assert (np.abs(np.diff(teeth)) > 3).all()


def test_finishing_without_closing_gives_a_line():
    line = clicked(Wire(IMAGE), [on_circle(0), on_circle(90), on_circle(180)]).finish()
    assert not line.closed and line.area == 0 and not line.mask(DISC.shape).any()
    assert line.length == pytest.approx(np.pi * 40, rel=0.12)


@pytest.mark.parametrize("index", [0, 2, 4])
def test_deleting_an_anchor_traces_its_two_stretches_as_one(five, index):
    before = five.close()
    after = delete_anchor(IMAGE, before, index)
    assert np.array_equal(after.clicks, np.delete(before.clicks, index, axis=0))
    assert sum(points in stretches(before) for points in stretches(after)) == 3
    assert overlap(after, DISC) > 0.97


def test_an_added_anchor_splits_the_nearest_stretch(five):
    before = five.close()
    after = add_anchor(IMAGE, before, on_circle(110, 44))
    assert np.array_equal(after.clicks, np.insert(before.clicks, 2, on_circle(110, 44), axis=0))
    assert sum(points in stretches(before) for points in stretches(after)) == 4


def test_the_ends_of_an_open_outline(five):
    line = five.finish()
    assert stretches(move_anchor(IMAGE, line, 0, on_circle(10)))[1:] == stretches(line)[1:]
    assert tuple(move_anchor(IMAGE, line, 4, on_circle(300)).points[-1]) == on_circle(300)
    assert np.array_equal(delete_anchor(IMAGE, line, 0).clicks, line.clicks[1:])
    assert np.array_equal(delete_anchor(IMAGE, line, 4).clicks, line.clicks[:-1])


def test_an_outline_from_a_mask_takes_an_anchor_and_keeps_its_shape():
    (outline,) = outlines_of(DISC)
    after = add_anchor(IMAGE, outline, outline.points[50])
    assert outline.points[50].tolist() in after.clicks.tolist()
    assert np.array_equal(after.mask(DISC.shape), DISC)


def test_edits_that_cannot_be_made_are_refused():
    triangle = Outline([(1, 1), (9, 1), (5, 9)], anchors=range(3), kinds=["straight"] * 3)
    with pytest.raises(RimlineError, match="too few"):
        delete_anchor(IMAGE, triangle, 0)
    with pytest.raises(RimlineError, match="no number 3"):
        move_anchor(IMAGE, triangle, 3, (2, 2))
    with pytest.raises(RimlineError, match="outside"):
        add_anchor(IMAGE, triangle, (-5, 2))
