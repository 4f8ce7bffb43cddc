"""A seeded random run of the editor that checks itself. The benchmark runs it for longer."""

import random
from collections import Counter, deque
from contextlib import suppress

import numpy as np

from rimline import RimlineError
from rimline.editor.state import Work
from rimline.project.history import UNDO_STEPS

from .acting import SHAPE, User, rim

_MOST_OUTLINES = 30  # keeps the project's size level, so that any growth in memory is a leak


def wander(path, actions, seed=0, watch=lambda step: None):
    """Work on a volume of 21 slices. Returns how often each move changed the project."""
    user, chance, changes = User(path), random.Random(seed), Counter()
    past, future = deque(maxlen=UNDO_STEPS), []

    def place():
        if chance.random() < 0.8:
            return rim(chance.uniform(0, 360))
        return chance.uniform(-20, SHAPE[1] + 20), chance.uniform(-20, SHAPE[0] + 20)

    def drag():
        if user.editor.tool == "edit":
            user.do("select_next")
        if selected := user.editor.selection:
            user.drag(chance.choice(selected.outline.clicks.tolist()), place())

    def restart():
        user.restart()
        past.clear()
        future.clear()

    moves = {
        "click": (30, lambda: user.click(place(), alt=chance.random() < 0.2)),
        "hover": (5, lambda: user.hover(place())),
        "draw": (2, lambda: user.do("draw", points=[place() for _ in range(3)])),
        "mark": (1, lambda: user.do("mark", points=[place()], inside=chance.random() < 0.5)),
        "accept": (8, lambda: user.do("accept")),
        "finish_open": (1, lambda: user.do("finish_open")),
        "cancel": (3, lambda: user.do("cancel")),
        "remove": (3, lambda: user.do("remove")),
        "tool": (8, lambda: user.do("use_tool", tool=chance.choice(["grow", "wire", "edit"]))),
        "go": (3, lambda: user.do("go", slice=chance.randrange(9, 11))),
        "drag": (10, drag),
        "undo": (8, lambda: user.do("undo")),
        "redo": (4, lambda: user.do("redo")),
        "reload": (2, user.reload),
        "restart": (0.5, restart),
    }
    for step in range(actions):
        name = chance.choices(list(moves), [weight for weight, _ in moves.values()])[0]
        if future and chance.random() < 0.3:  # the next change would leave nothing to redo
            name = "redo"
        before = Work.of(user.project)
        with suppress(RimlineError):
            moves[name][1]()
        after = Work.of(user.project)
        changes[name] += after != before
        source, target = (past, future) if name == "undo" else (future, past)
        if name in ("undo", "redo") and source:
            assert after == source.pop(), f"{name} was not exact at step {step}"
            target.append(before)
        elif name in ("undo", "redo"):
            assert after == before, f"{name} had nothing to do at step {step}"
        elif after != before:
            assert name not in ("hover", "go", "reload", "restart"), f"{name} changed the work"
            past.append(before)
            future.clear()
        _check(user)
        if len(after.entries) > _MOST_OUTLINES:
            user.do("remove_label", name=user.state["label"])
            restart()
        watch(step)
    return changes


def _check(user):
    assert not user.editor.unsaved
    shown = user.project.entries(slice=user.state["frame"]["index"])
    assert {e.id: e.outline.points.tolist() for e in shown} == {
        id: shape["points"] for id, shape in user.shapes.items()
    }
    for entry in shown:
        points = entry.outline.clicks  # a bent freehand stretch may swing out of the frame
        assert (points >= -0.5).all() and (points <= np.array(SHAPE[::-1]) - 0.5).all()
        assert np.diff(entry.outline.polyline, axis=0).any(axis=1).all(), "a point is repeated"
