from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage
from shapes import noise
from solids import X, Y, barrel, disc, keys_of, scan, worst_dice

import rimline
from rimline import Outline, RimlineError, Stack, propagate


def from_ends(masks):
    return propagate(scan(masks), keys_of(masks, 0, len(masks) - 1))


def test_the_image_guides_it_and_the_keys_stay():
    masks = barrel()
    keys = keys_of(masks, 0, 8)
    found = propagate(scan(masks), keys)
    assert worst_dice(found, masks) > 0.96
    assert all(found[index][0] is keys[index][0] for index in keys)
    assert found == propagate(list(scan(masks)), keys)


@pytest.mark.parametrize("way", [1, -1])
def test_an_object_splits_or_merges(way):
    masks = [disc(48 - 2.5 * n, 48, 16) | disc(48 + 2.5 * n, 48, 16) for n in range(11)][::way]
    found = from_ends(masks)
    assert worst_dice(found, masks) > 0.94
    assert [len(found[n]) for n in (2, 8)[::way]] == [1, 2]


def test_many_objects_of_one_label():
    masks = [np.hypot((X + n) % 32 - 16, Y % 32 - 16) < 8 + n / 2 for n in range(5)]
    assert worst_dice(from_ends(masks), masks) > 0.93


def test_a_colour_frame_without_data_is_passed_over():
    masks = barrel(5)
    video = scan(masks)[..., None] * (1, 0.5, -1)
    video[1] = np.nan
    assert worst_dice(propagate(video, keys_of(masks, 0, 4)), masks) > 0.7


def test_a_hole_opens():
    masks = [disc(48, 48, 36) ^ disc(48, 48, 3 * (n - 2)) for n in range(10)]
    found = from_ends(masks)
    assert worst_dice(found, masks) > 0.97
    assert [len(found[n]) for n in (1, 5, 6, 7, 8)] == [1, 2, 2, 2, 2]


def test_a_boundary_that_does_not_show_is_interpolated_and_doubted():
    masks = [(X > 20) & (40 + 2 * n > X) & (abs(Y - 48) < 25) for n in range(9)]
    volume = scan([(X > 20) & (abs(Y - 48) < 25)] * 9)
    found = propagate(volume, keys_of(masks, 0, 8))
    assert worst_dice(found, masks) > 0.85
    assert rimline.least_certain(found) in (2, 3, 4, 5, 6)
    assert rimline.least_certain(keys_of(masks, 0)) is None


def test_the_users_margin_is_kept():
    wide = [ndimage.binary_dilation(mask, iterations=3) for mask in barrel()]
    assert worst_dice(propagate(scan(barrel()), keys_of(wide, 0, 8)), wide) > 0.96


def test_a_thin_vessel_is_not_lost():
    masks = [disc(30 + n, 48, 3) for n in range(9)]
    assert worst_dice(from_ends(masks), masks) > 0.7


def test_an_object_on_the_frame_stays_on_it():
    masks = [disc(0, 48, 25 + n) for n in range(7)]
    found = from_ends(masks)
    assert worst_dice(found, masks) > 0.96
    assert all(outlines[0].points[:, 0].min() == -0.5 for outlines in found.values())


def test_it_goes_on_past_the_keys_until_the_object_ends():
    masks = [disc(48, 48, np.sqrt(max(0, 28**2 - (4 * (n - 10)) ** 2))) for n in range(21)]
    volume, keys = scan(masks), keys_of(masks, 9, 11)
    assert list(propagate(volume, keys)) == [9, 10, 11]
    for found in (propagate(volume, keys, beyond=True), propagate(volume, {9: keys[9]})):
        assert list(found) == list(range(4, 17))
        assert worst_dice(found, masks) > 0.9


def test_an_empty_key_ends_the_object():
    masks = [disc(48, 48, 20)] * 8
    found = propagate(scan(masks), keys_of(masks, 4) | {1: []}, beyond=True)
    assert [index for index, outlines in found.items() if outlines] == [2, 3, 4, 5, 6, 7]


def test_two_separate_objects_are_not_joined_by_a_ghost():
    masks = [disc(20, 20, 12)] * 2 + [disc(0, 0, 0)] * 5 + [disc(75, 75, 12)] * 2
    found = from_ends(masks)
    assert list(found) == [0, 1, 7, 8]
    assert worst_dice(found, masks) > 0.9


@pytest.mark.parametrize(("frames", "turn"), [(12, 0.25), (80, 0.1)])
def test_a_ball_on_a_curved_path_in_a_colour_video(frames, turn):
    masks = [
        disc(48 + 28 * np.cos(turn * n), 48 + 28 * np.sin(turn * n), 12) for n in range(frames)
    ]
    ground = 120 + ndimage.gaussian_filter(noise(200, 3, (96, 96, 3)), (2, 2, 0))
    video = np.where(np.array(masks)[..., None], (200, 70, 40), ground)
    video = np.uint8(np.clip(video + noise(4, 4, video.shape), 0, 255))
    assert worst_dice(propagate(video, keys_of(masks, 0, frames - 1)), masks) > 0.9


def test_a_stack_is_read_only_where_needed_and_its_padding_is_no_edge():
    masks, read = barrel(), set()
    volume = np.where(X > 80, -3000, scan(masks + masks))

    def lazy(index, about):
        return replace(about, padding=(-3000, -3000), load=lambda: read.add(index) or volume[index])

    stack = Stack([lazy(*each) for each in enumerate(Stack.from_array(volume, volume=True).slices)])
    found = propagate(stack, keys_of(masks, 0, 8))
    assert read == set(range(9))
    assert found == propagate(np.where(X > 80, np.nan, volume), keys_of(masks, 0, 8))
    assert worst_dice(found, masks) > 0.96


def test_progress_rises_to_one_and_can_cancel():
    masks, shares = barrel(), []
    propagate(scan(masks), keys_of(masks, 2, 6), beyond=True, progress=shares.append)
    assert shares == sorted(shares) and len(shares) > 7 and 0 < shares[0] < shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        propagate(scan(masks), keys_of(masks, 0, 8), progress=lambda share: 1 / 0)


def test_a_real_liver_beats_copying_and_a_bad_slice_is_named(data):
    folder = data / "volumes" / "chaos03"
    truth = np.array(list(rimline.read(folder / "masks"))) > 0
    stack = rimline.read(folder)
    if stack.names[0] > stack.names[-1]:
        truth = truth[::-1]
    found = propagate(stack, keys_of(truth, 30, 40, 50))
    errors = {n: (rimline.mask_of(found[n], (512, 512)) ^ truth[n]).sum() for n in found}
    copies = sum((truth[n] ^ truth[round(n, -1)]).sum() for n in found)
    assert sum(errors.values()) < copies / 3
    assert errors[rimline.least_certain(found)] > np.median(list(errors.values()))


SQUARE = Outline([(2, 2), (9, 2), (9, 9), (2, 9)])


@pytest.mark.parametrize(
    ("volume", "keys", "cause"),
    [
        (np.zeros((12, 12)), {0: [SQUARE]}, "a volume is"),
        (np.zeros((3, 12, 12)), {}, "at least one"),
        (np.zeros((3, 12, 12)), {3: [SQUARE]}, "no slice 3"),
        (np.zeros((3, 12, 12)), {-1: [SQUARE]}, "no slice -1"),
        (np.zeros((3, 12, 12)), {0: SQUARE}, "list of"),
        (np.zeros((3, 12, 12)), {0: [Outline(SQUARE.points + 50)]}, "enclose nothing"),
        ([np.zeros((12, 12)), np.zeros((12, 13))], {0: [SQUARE]}, "slice 1 differs in size"),
    ],
)
def test_bad_input_is_named(volume, keys, cause):
    with pytest.raises(RimlineError, match=cause):
        propagate(volume, keys)


@pytest.mark.parametrize("value", [0, np.nan])
@pytest.mark.parametrize("side", [3, 12])
def test_blank_slices_get_the_blended_shape(value, side):
    found = propagate(np.full((3, side, side), value), {0: [SQUARE], 2: [SQUARE]}, beyond=True)
    assert side == 3 or found[1][0].mask((12, 12))[5, 5]
    assert found[0] == found[2] == [SQUARE]
