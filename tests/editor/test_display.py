import numpy as np
import pytest

from rimline import Stack
from rimline.contrast import contrast
from rimline.editor.display import TILE, letters, tile
from rimline.stack import Plane

from .acting import disc


@pytest.mark.parametrize("radius", [3, 36])
def test_a_faint_disc_is_visible_beside_a_hot_pixel(radius):
    image = (1000 + 10 * disc(radius)).astype(np.uint16)
    image[0, 0] = 65535
    window, span = contrast(image, None)
    assert window == (1000, 1010) and span[1] < 1100


@pytest.mark.parametrize("value", [0, -5, 1e20, np.nan])
def test_a_blank_image_has_a_usable_window(value):
    (low, high), _ = contrast(np.full((1, 1), value), None)
    assert low < high


def test_tiles_hold_real_values_and_shrink_by_averaging():
    ramp = np.add.outer(np.arange(600) * 1000, np.arange(1101)) - 5
    stack = Stack.from_array(ramp)
    assert (tile(stack, 0, 0, 2, 1)[..., 0] == ramp[TILE:, 2 * TILE :]).all()
    assert tile(stack, 0, 1, 0, 0)[0, 0] == ramp[:2, :2].mean()
    assert tile(stack, 0, 2, 0, 0).shape == (150, 276, 1)


def test_letters_name_the_patients_directions():
    left, back, up = np.eye(3)
    assert letters(Plane(np.zeros(3), left, back)) == ["R", "A", "L", "P"]
    assert letters(Plane(np.zeros(3), 2 * back + left, -up)) == ["AR", "S", "PL", "I"]
