"""The training lessons and the shipped scorer must agree on what each input and output means."""

import numpy as np
import pytest

from rimline.appearance.scorer import _network
from training import scenes
from training.lessons import lesson, subjects_of
from training.photographs import photograph


@pytest.mark.parametrize(
    "scene", [photograph, scenes.anatomy, scenes.tissue, scenes.haze, scenes.diagram]
)
def test_the_scorer_finds_the_sides_in_new_lessons(scene):
    rng = np.random.default_rng(2**40)  # training seeds are step numbers, which are far smaller
    subjects = [subject for _ in range(4) for subject in subjects_of(*scene(rng))]
    right = []
    for taught in (lesson(rng, subject) for subject in subjects for _ in range(4)):
        scores = _network().run(None, {"clues": taught.inputs[None]})[0][0].transpose(2, 0, 1)
        near = taught.targets[:8].max(axis=0) > 0
        right += list(((scores[8] > 0) == (taught.targets[8] > 0.5))[near])
    assert np.mean(right) > 0.7
