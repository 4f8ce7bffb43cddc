import pytest
from scenes import masks as masks_in
from solids import barrel, disc, scan

import rimline
from rimline import Outline, Project, RimlineError, Stack, outlines_of
from rimline.evaluation.measures import dice
from rimline.filling import Filling, filled_slices, key_entries, slice_to_check

MASKS = barrel(11)


@pytest.fixture
def project():
    project = Project(Stack.from_array(scan(MASKS), volume=True))
    for index in (1, 5, 9):
        project.add(outlines_of(MASKS[index])[0], label="a", slice=index)
    project.add(outlines_of(disc(9, 9, 5))[0], label="b", slice=3)
    project.add(Outline([(1, 1), (9, 9)], closed=False), label="a", slice=3)
    return project


def test_filling_is_one_undo_step_that_leaves_the_users_outlines(project):
    own = project.entries()
    for _ in range(2):
        assert rimline.fill(project, "a") == [2, 3, 4, 6, 7, 8]
        assert [entry for entry in project.entries() if not entry.filled] == own
        assert len(project.entries()) == len(own) + 6
    assert dice(masks_in(project, "a")[3], MASKS[3]) > 0.96
    assert slice_to_check(project, "a") in (2, 3, 4, 6, 7, 8)
    assert project.undo() and project.undo() and project.entries() == own


def test_a_corrected_slice_is_a_key_and_renews_only_its_neighbours(project):
    rimline.fill(project, "a", beyond=True)
    before = project.by_slice(label="a")
    corrected = project.replace(before[7][0].id, outlines_of(MASKS[7] | disc(80, 48, 10))[0])
    filling = Filling(project, "a", around={7})
    list(filling)
    assert filling.apply() == [6, 8]
    after = project.by_slice(label="a")
    assert [index for index in before if before[index] != after[index]] == [6, 7, 8]
    assert after[7] == [corrected] and list(key_entries(project, "a")) == [1, 5, 7, 9]


def test_an_outline_drawn_over_a_filled_one_replaces_it_and_a_hole_joins_it(project):
    rimline.fill(project, "a")
    anew = project.add(outlines_of(MASKS[2])[0], label="a", slice=2)
    project.add(outlines_of(disc(48, 48, 5))[0], label="a", slice=7)
    rimline.fill(project, "a")
    assert project.entries(slice=2) == [anew]
    assert [entry.filled for entry in project.entries(slice=7)] == [False, False]
    assert list(filled_slices(project, "a")) == [3, 4, 6, 8]


def test_cancelling_or_a_change_meanwhile_fills_nothing(project):
    before = project.entries()
    with pytest.raises(ZeroDivisionError):
        rimline.fill(project, "a", progress=lambda share: share > 0.5 and 1 / 0)
    filling = Filling(project, "a")
    list(filling)
    project.remove(before[0].id)
    with pytest.raises(RimlineError, match="changed"):
        filling.apply()
    assert project.entries() == before[1:]
    project.add_label("c")
    with pytest.raises(RimlineError, match="at least one slice"):
        rimline.fill(project, "c")
