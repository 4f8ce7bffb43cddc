from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rimline
from rimline.stack import Plane, Slice, Stack


def counting(loads, count):
    def slice_at(index):
        def load():
            loads.append(index)
            return np.full((2, 3), index, ">i2")

        return Slice(str(index), (2, 3), load)

    return Stack([slice_at(index) for index in range(count)])


def test_slices_load_once_on_demand_and_old_ones_are_let_go():
    loads = []
    stack = counting(loads, 100)
    assert (stack.shape, loads) == ((100, 2, 3), [])
    with ThreadPoolExecutor(4) as pool:
        assert [image[0, 0] for image in pool.map(stack.__getitem__, [7, 7, -93, 7])] == [7] * 4
    assert loads == [7]
    assert len(list(stack)) == 100 and stack[7].dtype.isnative
    assert loads.count(7) == 2


def test_a_slice_cannot_be_changed_but_the_users_array_still_can():
    array = np.zeros((4, 5))
    assert not Stack.from_array(array)[0].flags.writeable
    assert array.flags.writeable


@pytest.mark.parametrize(
    ("array", "spacing"),
    [(np.zeros(3), None), (np.zeros((0, 3)), None), ([[1j]], None), ([[1]], (1, 0)), ([[1]], (1,))],
)
def test_what_is_no_image_is_refused(array, spacing):
    with pytest.raises(rimline.RimlineError):
        Stack.from_array(array, spacing=spacing)


def test_the_fingerprint_looks_past_blank_slices():
    volume = np.zeros((3, 4, 5))
    volume[2, 1, 1] = 1
    one, same, other = (Stack.from_array(v, volume=True) for v in (volume, volume.copy(), -volume))
    assert one.fingerprint == same.fingerprint != other.fingerprint


def test_a_plane_goes_to_the_patient_and_back():
    plane = Plane(np.array([1.0, 2, 3]), np.array([0, 0.5, 0]), np.array([0, 0, -2.0]))
    assert plane.to_patient([(4, 1)]).tolist() == [[1, 4, 1]]
    assert plane.from_patient([(0, 4, 1)]).tolist() == [[4, 1, 1]]


def test_the_samples_need_no_download():
    shapes = {name: rimline.samples.read(name)[0].shape for name in rimline.samples.NAMES}
    assert shapes == {"abdomen": (300, 484), "coffee": (400, 600, 3), "coins": (303, 384)}
    with pytest.raises(rimline.RimlineError, match="abdomen, coffee, coins"):
        rimline.samples.path("tea")
