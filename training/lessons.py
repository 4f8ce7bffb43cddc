"""Turns a scene into what a user might have told the scorer, and the answer that it should give."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numba import njit
from scipy.ndimage import binary_fill_holes, gaussian_filter1d
from skimage.measure import find_contours, label

from rimline.appearance.scorer import Clues
from rimline.appearance.sides import Sides
from rimline.appearance.view import View
from rimline.curves import left_normals, resample, signed_area
from rimline.outline import Outline
from training.paints import log_uniform

WINDOW = 128
_EASY = 0.15  # how often a place that gives no trouble is taught, against one that does


@dataclass
class Subject:
    view: View
    cover: np.ndarray  # 0 to 255
    ring: np.ndarray  # 1 px apart, with the inside on its left
    trouble: np.ndarray  # along the ring: how far the network's chances have fallen short of 1


@dataclass
class Lesson:
    inputs: np.ndarray
    targets: np.ndarray  # laid out as the network's outputs
    subject: Subject
    corner: np.ndarray

    def note(self, chances):
        """Keep the network's chance of a boundary in each cell, to steer later lessons."""
        cells = np.round((self.subject.ring - self.corner - 0.5) / 2).astype(int)
        seen = ((cells > 3) & (cells < len(chances) - 4)).all(axis=1)
        missed = np.clip(1.3 - 1.6 * chances[cells[seen, 1], cells[seen, 0]], 0, 1)
        self.subject.trouble[seen] = 0.4 * self.subject.trouble[seen] + 0.6 * missed


def subjects_of(image, covers):
    """The largest visible piece of each object, with its holes filled."""
    view = View(image, np.array(image.shape[1::-1]) / 2)
    for cover in covers:
        pieces = label(cover > 0.5, connectivity=1)
        sizes = np.bincount(pieces.ravel(), minlength=2)[1:]
        if sizes.max() < 150:
            continue
        inside = binary_fill_holes(pieces == 1 + sizes.argmax())
        cover = np.where(inside == (cover > 0.5), cover, inside)
        ring = max(find_contours(np.pad(cover, 1), 0.5), key=len)[:, ::-1] - 1
        ring = resample(ring if signed_area(ring) < 0 else ring[::-1])[:-1]
        yield Subject(
            view, (255 * cover.clip(0, 1)).astype(np.uint8), ring, np.full(len(ring), 0.25)
        )


def _wobble(rng, count, size, length):
    knots = rng.normal(0, size, int(count / length) + 2)
    knots[-1] = knots[0]
    return np.interp(np.linspace(0, len(knots) - 1, count), np.arange(len(knots)), knots)[:, None]


def _clicked(rng, points):
    return points + rng.normal(0, rng.choice([0.3, 0.5, 0.9]), points.shape)


def _astray(rng):
    """A window's centre from the boundary. Tiles fall anywhere, and some miss it altogether."""
    return rng.uniform(-1, 1, 2) * (48 if rng.random() < 0.85 else 110)


def _drawn(rng, weights, count=None):
    return rng.choice(len(weights), count, p=weights / weights.sum())


def _likely_anchor(rng, ring, need):
    """People click where a wire fails, which is often at a tip or in a notch."""
    chord = np.hypot(*(np.roll(ring, 7, axis=0) - np.roll(ring, -7, axis=0)).T)
    return _drawn(rng, need * (1 + 6 * np.clip(1 - chord / 12, 0, 1))) + rng.integers(-3, 4)


def _overruled(rng, ring, place):
    """The ring with a smooth bump or dent, as when the user knows better than the image."""
    width = rng.uniform(6, 24)
    offsets = (np.arange(len(ring)) - place + len(ring) // 2) % len(ring) - len(ring) // 2
    share = np.exp(-(np.abs((offsets + rng.normal(0, width / 3)) / width) ** 3))[:, None]
    calm = gaussian_filter1d(ring, width / 2, axis=0, mode="wrap")
    calm += left_normals(calm, closed=True) * rng.choice([-1, 1]) * rng.uniform(3, 3 + width / 4)
    return ring + share * (calm - ring)


def _first_click(rng, view, ring, need):
    click = _clicked(rng, ring[:1])
    clues = Clues(view, Sides.around(view, click[0]), click, left_is_inside=True)
    return clues, ring, ring[0] + rng.normal(0, 5, 2)


def _wire(rng, view, ring, need):
    """The path so far ends at ring[-1]; the window lies somewhere ahead."""
    share = log_uniform(rng, 0.01, 0.2) if rng.random() < 0.35 else rng.uniform(0.1, 0.9)
    count = max(9, int(share * len(ring)))
    path = ring[-count:] + left_normals(ring[-count:]) * _wobble(rng, count, rng.uniform(0, 1), 15)
    normals = left_normals(path)
    trust = 1 + 3 * np.exp(-np.arange(count)[::-1] / 60)
    clicks = _clicked(rng, path[[0, -1, *rng.integers(0, count, count // 100)]])
    ahead = _drawn(rng, (need * np.exp(-np.arange(len(ring)) / 120))[:-count])
    clues = Clues(view, Sides.beside(view, path, normals, trust), clicks, path, normals)
    if count < 25:  # a guess at the boundary round a first click, and no more than that
        clues = replace(
            clues, clicks=_clicked(rng, path[[count // 2]]), path=path[:0], normals=normals[:0]
        )
    if rng.random() < 0.45:
        return clues, ring, ring[ahead] + _astray(rng)
    cursor = min(ahead + rng.integers(4, 36), len(ring) - count - 1)  # it is on the boundary too
    if rng.random() < 0.2 and cursor > 15:
        ring = _overruled(rng, ring, cursor)
    clues = replace(clues, clicks=np.vstack([clues.clicks, _clicked(rng, ring[[cursor]])]))
    if len(wire := ring[: max(0, cursor - rng.integers(55, 110))]) > 2:  # as found at first sight
        wire = wire + left_normals(wire) * _wobble(rng, len(wire), log_uniform(rng, 0.3, 4), 30)
        clues = clues.along(wire, left_normals(wire))
    return clues, ring, ring[max(0, cursor - 25)] + rng.normal(0, 16, 2)


def _grower(rng, view, ring, need):
    """Scattered clicks, joined by stretches of which some cut corners or leak."""
    places = np.unique([0, *_drawn(rng, need, rng.integers(1, 3 + len(ring) // 80))])
    for place in places[rng.random(len(places)) < 0.12]:
        ring = _overruled(rng, ring, place)
    guess, trust, mistrust = ring.copy(), np.ones(len(ring)), rng.uniform(0.05, 0.6)
    for start, stop in zip(places, [*places[1:], len(ring)], strict=True):
        if stop - start > 30 and rng.random() < 0.4:
            start, stop = (
                start + rng.integers(5, (stop - start) // 2),
                stop - rng.integers(5, (stop - start) // 2),
            )
            chord = np.linspace(ring[start], ring[stop], stop - start)
            bulge = np.sin(np.linspace(0, np.pi, stop - start))[:, None] * rng.normal(0, 0.2)
            guess[start:stop] = chord + bulge * (stop - start) * left_normals(chord)
            trust[start:stop] = mistrust
    gaps = np.abs(np.arange(len(ring)) - np.append(places, len(ring))[:, None]).min(axis=0)
    trust *= rng.choice([0.02, 0.3, 1]) + 2 * np.exp(-gaps / 12)
    sides = Sides.beside(view, guess, left_normals(guess, closed=True), trust)
    clues = Clues(view, sides, _clicked(rng, ring[places]), left_is_inside=True)
    return clues, ring, ring[_drawn(rng, need)] + _astray(rng)


def _rough_mask(rng, view, ring, need):
    """A mask that is nearly right, with sides learnt from itself or from a neighbouring slice."""
    error = log_uniform(rng, 1, 7)
    rough = gaussian_filter1d(ring, rng.uniform(1, 4 + 2 * error), axis=0, mode="wrap")
    swelling = _wobble(rng, len(ring), error, rng.uniform(30, 150)) + rng.normal(0, 2)
    swelling += _wobble(rng, len(ring), rng.uniform(0, 1.5), 7)
    rough = rough + left_normals(rough, 8, closed=True) * swelling + rng.normal(0, 1.7, 2)
    teacher = rough if rng.random() < 0.6 else ring
    normals = left_normals(teacher, 4, closed=True)
    sides = Sides.beside(view, teacher, normals, np.ones(len(ring)), near=4.0)
    clues = Clues(view, sides, rough=(rough,), left_is_inside=True)
    return clues, ring, ring[0] + _astray(rng)


def lesson(rng, subject):
    """Most of a boundary is easy, so windows and clicks go mostly where it has given trouble."""
    situation = rng.choice([_first_click, _wire, _grower, _rough_mask], p=[0.03, 0.58, 0.26, 0.13])
    is_reversed = situation is _wire and rng.random() < 0.25
    need = _EASY + subject.trouble
    order = np.roll(np.arange(len(need)), -_likely_anchor(rng, subject.ring, need))
    order = order[::-1] if is_reversed else order
    ring = subject.ring[order]
    clues, meant, centre = situation(rng, subject.view, ring, need[order])
    if situation is _wire:
        clues = replace(clues, left_is_inside=rng.random() < (0.04 if is_reversed else 0.67))
    left, top = corner = np.round(centre - WINDOW / 2).astype(int)

    targets = np.zeros((13, WINDOW // 2, WINDOW // 2), np.float32)
    _headings(meant - (left + 0.5, top + 0.5), left_normals(meant, closed=True), targets)
    cover = np.zeros((WINDOW, WINDOW), np.float32)
    part = subject.cover[max(top, 0) : max(top + WINDOW, 0), max(left, 0) : max(left + WINDOW, 0)]
    cover[max(-top, 0) :, max(-left, 0) :][: part.shape[0], : part.shape[1]] = part / 255
    if meant is not ring:
        seen, wanted = (Outline(r - (left, top)).mask(cover.shape) for r in (ring, meant))
        cover = np.where(cv2.dilate(np.uint8(seen != wanted), None), wanted, cover)
    on_left = 1 - cover if is_reversed else cover
    targets[8:12] = on_left[::2, ::2], on_left[::2, 1::2], on_left[1::2, ::2], on_left[1::2, 1::2]
    targets[12] = not is_reversed
    return Lesson(clues.inputs(left, top, WINDOW, WINDOW), targets, subject, corner)


@njit(cache=True)
def _headings(ring, normals, out):
    """1 in a band along the boundary, in the directions near its own; fading to 0 outside."""
    for n in range(len(ring)):
        px, py = ring[n]
        for y in range(max(0, int((py - 3) / 2)), min(out.shape[1], int((py + 3) / 2) + 1)):
            for x in range(max(0, int((px - 3) / 2)), min(out.shape[2], int((px + 3) / 2) + 1)):
                nearness = min(1.0, (3 - np.hypot(2 * x - px, 2 * y - py)) / 1.5)
                for k in range(8):
                    cosine = normals[n, 0] * np.sin(k * np.pi / 4) - normals[n, 1] * np.cos(
                        k * np.pi / 4
                    )
                    out[k, y, x] = max(
                        out[k, y, x], max(nearness, 0) * min(1.0, (cosine - 0.3) / 0.5)
                    )
