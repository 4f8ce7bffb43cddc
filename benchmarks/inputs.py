"""Generated images, each with one lobed object in its middle."""

import nibabel
import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

import rimline


def rim(shape, angles):
    """Points on the object's boundary."""
    radius = shape[0] * (0.3 + 0.03 * np.sin(5 * angles))
    return (
        np.column_stack([radius * np.cos(angles), radius * np.sin(angles)])
        + np.array(shape[::-1]) / 2
    )


def inside(shape):
    return rimline.Outline(rim(shape, np.linspace(0, 2 * np.pi, 9999))).mask(shape)


def ct(shape=(512, 512), seed=0):
    noise = np.random.default_rng(seed).normal(0, 20, shape)
    return (gaussian_filter(120.0 * inside(shape), 1) + noise).astype(np.int16)


def photograph(shape):
    colours = np.array([(60, 110, 50), (170, 120, 70)], np.uint8)[inside(shape).view(np.uint8)]
    return colours + np.random.default_rng(0).integers(0, 40, (*shape, 1), np.uint8)


def write_volume(path, slices):
    voxels = np.array(list(slices), np.int16).T
    nibabel.save(nibabel.Nifti1Image(voxels, np.diag([-0.7, -0.7, 2, 1])), path)
    return path


def write_photograph(path, shape):
    Image.fromarray(photograph(shape)).save(path, quality=85)
    return path
