import pytest

from rimline import RimlineError, mask_of, open_project, outlines_of

from .acting import SHAPE, User, disc, overlap, rim


@pytest.fixture
def user(volume):
    """With the disc outlined on slices 2, 5 and 9."""
    user = User(volume)
    for index in (2, 5, 9):
        user.project.add(outlines_of(disc())[0], slice=index)
    user.do("go", slice=9)
    return user


def finish(user):
    said = None
    while user.state["filling"]["share"] is not None:
        said = user.do("fill_more")
    return said


def filled(user):
    return [tick["slice"] for tick in user.state["outlined"] if tick["filled"]]


def renewed(user, before):
    return sorted({entry.slice for entry in user.project.entries() if entry not in before})


def test_a_fill_shows_progress_and_is_one_saved_step(user):
    user.do("fill")
    user.do("fill_more")
    assert 0 < user.state["filling"]["share"] < 1 and not filled(user)
    user.do("go", slice=7)
    assert finish(user) == "Filled 5 slices."
    assert filled(user) == [3, 4, 6, 7, 8]
    assert [shape["filled"] for shape in user.shapes.values()] == [True]
    (saved,) = open_project(user.project.path).entries(slice=7)
    assert overlap(saved.outline.mask(SHAPE), disc()) > 0.95
    user.do("undo")
    assert not filled(user)


@pytest.mark.parametrize("action", ["stop_filling", "undo"])
def test_a_stopped_fill_leaves_nothing(user, action):
    user.do("fill", beyond=True)
    user.do("fill_more")
    user.do(action)
    assert finish(user) is None and not filled(user)


def test_an_outline_drawn_during_a_fill_is_one_of_its_keys(user):
    user.do("fill")
    user.do("fill_more")
    user.do("go", slice=11)
    user.polygon(*(rim(angle) for angle in range(0, 360, 30)))
    finish(user)
    assert filled(user) == [3, 4, 6, 7, 8, 10]


def test_a_corrected_slice_becomes_a_key_and_refreshes_its_neighbours(user):
    user.do("fill")
    finish(user)
    user.do("go", slice=7)
    user.do("select_next")
    before = user.project.entries()
    user.do("snap")
    assert finish(user) == "Refreshed 2 slices."
    assert renewed(user, before) == [6, 7, 8] and filled(user) == [3, 4, 6, 8]


def test_a_deleted_filled_outline_stays_away_and_a_deleted_key_is_filled(user):
    user.do("fill")
    finish(user)
    for index, left in ((3, [4, 6, 7, 8]), (5, [3, 4, 5, 6, 7, 8])):
        user.do("go", slice=index)
        user.do("select_next")
        user.do("remove")
        finish(user)
        assert filled(user) == left


def test_keeping_the_least_certain_slice_leads_to_another(user):
    with pytest.raises(RimlineError, match="no slice"):
        user.do("go_to_doubt")
    user.do("fill")
    finish(user)
    user.do("go_to_doubt")
    first = user.state["frame"]["index"]
    assert first in filled(user) and user.state["selection"]
    user.do("approve_slice")
    finish(user)
    user.do("go_to_doubt")
    assert first not in filled(user) and user.state["frame"]["index"] in filled(user)


def test_a_copy_is_snapped_and_never_replaces_the_users_outline(volume):
    user = User(volume)
    user.project.add(outlines_of(disc(39))[0], slice=10)
    user.do("copy_on")
    assert user.state["frame"]["index"] == 11 and not filled(user)
    assert overlap(mask_of(user.outlines[1:], SHAPE), disc()) > 0.95
    with pytest.raises(RimlineError, match="your own outline"):
        user.do("copy_on", way=-1)
    user.do("go", slice=3)
    with pytest.raises(RimlineError, match="no outline"):
        user.do("copy_on")
