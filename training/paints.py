"""Random noise and textures, and ways to lay them on."""

from functools import cache

import cv2
import numpy as np

TEXTURE_SIDE, TEXTURES = 256, 400


def log_uniform(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def blur(image, sigma):
    if sigma > 5:  # wide blurs are as good from a small copy, and much quicker
        small = cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA)
        return cv2.resize(blur(small, sigma / 4), image.shape[1::-1])
    return cv2.GaussianBlur(image, (0, 0), sigma) if sigma > 0.2 else image


def waves(rng, shape, length):
    """Smooth noise of about unit spread that changes over `length` pixels."""
    grid = rng.standard_normal([int(n / length) + 2 for n in shape[:2]], dtype=np.float32)
    return cv2.resize(grid, (shape[1], shape[0]), interpolation=cv2.INTER_CUBIC)


def grain(rng, shape, sigma):
    """Noise of unit spread, correlated over `sigma` pixels."""
    return standardised(blur(rng.standard_normal(shape, dtype=np.float32), sigma))


def standardised(values):
    return ((values - values.mean()) / (values.std() + 1e-6)).astype(np.float32)


def distance_inside(mask):
    """From the edge, and 0 outside."""
    return cv2.distanceTransform(mask.astype(np.uint8), cv2.DIST_L2, 5)


def depth_in(cover):
    """The distance from the edge, smoothed, and negative outside."""
    return blur((distance_inside(cover > 0.5) - distance_inside(cover <= 0.5)).clip(-400, 400), 1)


def speckled(rng, echo):
    speckle = np.hypot(*(grain(rng, echo.shape, 1.0) for _ in range(2)))
    return echo * cv2.blur(speckle, rng.integers(1, 6, 2)) ** rng.uniform(0.3, 1)


def warped(rng, image, shift, length):
    """Pushed about by up to some `shift` pixels, smoothly."""
    y, x = np.indices(image.shape[:2], np.float32)
    dx, dy = (np.float32(shift) * waves(rng, image.shape, length) for _ in range(2))
    return cv2.remap(image, x + dx, y + dy, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)


def _clouds(rng):
    frequency = np.hypot(np.fft.fftfreq(TEXTURE_SIDE)[:, None], np.fft.rfftfreq(TEXTURE_SIDE))
    phases = np.fft.rfft2(rng.standard_normal((TEXTURE_SIDE,) * 2))
    falloff = (frequency + log_uniform(rng, 0.004, 0.1)) ** -rng.uniform(0.6, 2.0)
    clouds = standardised(np.fft.irfft2(phases * falloff))
    return [clouds, np.abs(clouds), np.tanh(3 * clouds), np.exp(clouds / 2)][rng.integers(4)]


def _spots(rng):
    field = waves(rng, (TEXTURE_SIDE,) * 2, rng.uniform(2.5, 9))
    field = standardised(field - blur(field, 4))
    return np.tanh(rng.uniform(2, 6) * (field - rng.uniform(0, 1.3))) + 0.15 * _clouds(rng)


def _stripes(rng):
    x = np.arange(TEXTURE_SIDE, dtype=np.float32) * rng.uniform(0.25, 1.1)
    phase = x + rng.uniform(0, 4) * waves(rng, (TEXTURE_SIDE,) * 2, rng.uniform(12, 50))
    return np.tanh(rng.uniform(1, 5) * (np.sin(phase) - rng.uniform(0, 0.8))) + 0.15 * _clouds(rng)


def _leaves(rng):
    canvas = np.full((2 * TEXTURE_SIDE,) * 2, 40, np.uint8)
    size, slim = rng.uniform(3, 14), rng.uniform(0.2, 1)
    for _ in range(int(90000 / size**2 / slim**0.5)):
        radius = size * log_uniform(rng, 0.4, 2)
        box = (rng.uniform(0, len(canvas), 2), (2 * radius, 2 * radius * slim), rng.uniform(0, 180))
        cv2.ellipse(canvas, box, int(255 * rng.random() ** 1.5), -1)
    return cv2.pyrDown(canvas) / 60 + 0.3 * _clouds(rng)


def _strokes(rng):
    canvas = np.full((TEXTURE_SIDE,) * 2, 110, np.uint8)
    length, spread = log_uniform(rng, 5, 70), log_uniform(rng, 0.1, 2)
    for _ in range(int(log_uniform(rng, 4000, 50000) / length)):
        start, angle = rng.uniform(0, TEXTURE_SIDE, 2), rng.normal(0, spread)
        end = start + length * rng.uniform(0.4, 1.5) * np.array([np.cos(angle), np.sin(angle)])
        tone, width = int(rng.integers(256)), int(rng.choice([1, 1, 1, 2, 3]))
        cv2.line(canvas, start.astype(int), end.astype(int), tone, width, cv2.LINE_AA)
    return warped(rng, canvas / np.float32(50), 2, 25) + 0.3 * _clouds(rng)


def _masonry(rng):
    y, x = np.indices((TEXTURE_SIDE,) * 2)
    height, width = rng.integers(5, 22), rng.integers(6, 60)
    x = x + y // height * rng.choice([0, width // 2])
    joints = (y % height < rng.integers(1, height // 2 + 1)) | (x % width < rng.integers(0, 7))
    tones = rng.normal(0, 0.25, (64, 64))[y // height % 64, x // width % 64]
    return np.where(joints, 1, tones) + 0.1 * _clouds(rng)


@cache
def _textures():
    rng = np.random.default_rng(0)
    kinds = [_clouds] * 4 + [_leaves] * 2 + [_strokes] * 2 + [_spots, _stripes, _masonry]
    return [standardised(kinds[n % len(kinds)](rng)) for n in range(TEXTURES)]


def texture(rng, shape, zoom=None, which=None):
    """One of the textures, turned, stretched and placed at random, with about unit spread."""
    zoom, angle = zoom or log_uniform(rng, 0.6, 2.6), rng.uniform(0, 2 * np.pi)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    stretch = np.diag([1 / zoom, 1 / zoom / rng.choice([1, 1, 1.5, 3])])
    mapping = np.column_stack([stretch @ turn, rng.uniform(0, TEXTURE_SIDE, 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    chosen = _textures()[rng.integers(TEXTURES) if which is None else which]
    pattern = cv2.warpAffine(
        chosen, mapping, shape[1::-1], flags=flags, borderMode=cv2.BORDER_REFLECT
    )
    return pattern if which is not None or rng.random() < 0.5 else -pattern


def lay(canvas, paint, cover):
    """Paint over the canvas in place, as far as `cover` says."""
    if canvas.ndim == 3:
        cover = cv2.merge([cover] * 3)
    canvas += (paint - canvas) * cover
