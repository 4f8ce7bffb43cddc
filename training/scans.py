"""Scenes made from real scans under CC BY 4.0. docs/training.md credits them."""

import cv2
import numpy as np

from training.paints import blur, grain, log_uniform, warped, waves

HELD_OUT_PATIENTS = ("pbtcv10", "pbtcv28")


def _pair(mask_path):
    image = cv2.imread(str(mask_path).replace(".mask", ""), cv2.IMREAD_ANYDEPTH)
    mask = cv2.imread(str(mask_path), cv2.IMREAD_GRAYSCALE) > 127
    return image.astype(np.float32), blur(mask.astype(np.float32), 0.8)


def load_livers(data):
    masks = sorted((data / "liver_ct").glob("pbtcv*.mask.png"))
    return [_pair(path) for path in masks if not path.name.startswith(HELD_OUT_PATIENTS)]


def load_heads(data):
    """Every third one, from the first, is held out."""
    masks = sorted((data / "fetal_head_us").glob("*.mask.png"))
    return [_pair(path) for n, path in enumerate(masks) if n % 3]


def _distorted(rng, pair, zoom, bend):
    """The object and its surroundings, turned, mirrored, stretched and bent."""
    x, y, width, height = cv2.boundingRect((pair[1] > 0.5).astype(np.uint8))
    side = int(max(width, height) * zoom * 1.25) + 110
    angle = rng.uniform(0, 7)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    mapping = turn * np.exp(rng.normal(0, 0.1, 2)) * [1, rng.choice([-1, 1])] / zoom
    v, u = np.indices((side, side), np.float32) - side / 2
    u, v = (
        a + bend * zoom * (waves(rng, a.shape, 90 * zoom) + 0.25 * waves(rng, a.shape, 25 * zoom))
        for a in (u, v)
    )
    source = cv2.transform(
        cv2.merge([u, v]), np.column_stack([mapping, (x + width / 2, y + height / 2)])
    )
    image = blur(pair[0], 0.35 / zoom if zoom < 0.8 else 0)
    image = cv2.remap(image, source, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
    return image, cv2.remap(pair[1], source, None, cv2.INTER_LINEAR)


def liver(rng, pairs):
    """As CT, as a windowed picture, or with its tissues' greys dealt anew, as in MRI."""
    style = rng.choice(["CT", "picture", "MRI"], p=[0.45, 0.12, 0.43])
    zoom = log_uniform(rng, 0.38, 0.8 if style == "MRI" else 1.35)
    image, cover = _distorted(rng, pairs[rng.integers(len(pairs))], zoom, rng.uniform(2, 9))
    units = image - 1024
    organ = float(np.median(units[cover > 0.5]))
    if style == "picture":
        units = np.clip(units, rng.uniform(-250, -50), rng.uniform(200, 400))
    elif style == "MRI":
        tissues = [-900, -400, -110, -30, min(40, organ - 15), organ, organ + 100, organ + 300]
        fat, muscle = rng.uniform(120, 420), rng.uniform(70, 170)
        seam = rng.choice([(fat + muscle) / 2, rng.uniform(20, 100)])
        greys = [0, 20, fat, seam, muscle, muscle + rng.uniform(10, 70), *rng.uniform(30, 280, 2)]
        units = np.interp(blur(units, 0.7), tissues, greys).astype(np.float32)
        units *= np.exp(rng.uniform(0, 0.2) * waves(rng, units.shape, 120))
        both = cv2.merge([units, cover])  # a thick slice mixes in its neighbours
        both += sum(warped(rng, both, rng.uniform(0, 2), 45) for _ in range(2))
        units, cover = cv2.split(both / 3)
        cover = np.clip(3 * cover - 0.7, 0, 1)
    else:  # another phase of contrast
        units += rng.uniform(-0.4, 0.6) * (organ - 45) * blur(cover, 1) * (units > 0)
    units += rng.uniform(0, 8) * waves(rng, units.shape, 50)
    return units + log_uniform(rng, 2, 22) * grain(rng, units.shape, rng.uniform(0.3, 1)), [cover]


def head(rng, pairs):
    zoom = log_uniform(rng, 0.25, 1)
    image, cover = _distorted(rng, pairs[rng.integers(len(pairs))], zoom, rng.uniform(0, 4))
    image = (np.maximum(image, 0) / 255) ** rng.uniform(0.6, 1.4)
    image *= np.exp(0.2 * waves(rng, image.shape, 90))
    return image + log_uniform(rng, 0.001, 0.02) * grain(rng, image.shape, 0.6), [cover]
