import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scenes import square

from rimline import Project, RimlineError, Stack
from rimline.project import Draft, Mark
from rimline.project.history import UNDO_STEPS

STACK = Stack.from_array(np.zeros((3, 9, 9)), volume=True)
CHANGES = [
    lambda p, n: p.add(square(n, 1, 2), label=f"kind {n}", slice=n),
    lambda p, n: [p.remove(each.id) for each in p.entries(slice=n)],
    lambda p, n: [p.replace(each.id, square(1, n, 4), label="moved") for each in p.entries()[:1]],
    lambda p, n: [p.edit_label(each.name, name=f"{each.name}+") for each in p.labels[::-1][:1]],
    lambda p, n: [p.remove_label(each.name) for each in p.labels[:1]],
    lambda p, n: p.set_marks(n, [Mark(((1, n),), inside=True)]),
    lambda p, n: setattr(p, "draft", Draft(n, "kind 0", "grow", clicks=((n, 1),))),
]


def state(project):
    return project.labels, project.entries(), project.draft, [project.marks(i) for i in range(3)]


@given(st.lists(st.tuples(st.sampled_from(CHANGES), st.integers(0, 2)), max_size=12))
def test_undo_and_redo_retrace_every_change(changes):
    project = Project(STACK)
    states = [state(project)]
    for change, number in changes:
        try:
            with project.change():
                project.add(square(0, 0, 1))
                change(project, number)
            states.append(state(project))
        except RimlineError:
            assert state(project) == states[-1]
    for expected in states[-2::-1]:
        assert project.undo() and state(project) == expected
    assert not project.undo()
    for expected in states[1:]:
        assert project.redo() and state(project) == expected
    assert not project.redo()


def test_the_history_is_bounded_and_a_new_change_ends_redo():
    project = Project(STACK)
    for _ in range(UNDO_STEPS + 5):
        project.add(square(0, 0, 1))
    while project.undo():
        pass
    assert len(project.entries()) == 5
    project.add(square(0, 0, 1))
    assert not project.can_redo


def test_a_corrected_outline_is_no_longer_filled():
    project = Project(STACK)
    entry = project.add(square(0, 0, 1), filled=True)
    assert project.replace(entry.id, label="other").filled
    assert not project.replace(entry.id, square(0, 0, 2)).filled


@pytest.mark.parametrize(
    "options", [{"slice": 3}, {"slice": -1}, {"label": " "}, {"label": "a\nb"}]
)
def test_a_refused_change_leaves_nothing(options):
    project = Project(STACK)
    with pytest.raises(RimlineError):
        project.add(square(0, 0, 1), **options)
    assert not project.labels and not project.can_undo
