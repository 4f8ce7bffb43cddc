"""How far curves are from each other."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from rimline.curves import Points, looped, resample
from rimline.outline import Mask


def nearest(points: Points, others: Points) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """For each point, the distance to the nearest of the others, and which that is."""
    distances, indices = KDTree(others, balanced_tree=False, compact_nodes=False).query(points)
    return distances, indices


def stays_within(path: Points, truth: Points, tolerance: float) -> bool:
    """Whether a path neither strays from a stretch of boundary nor misses any of it."""
    dense = resample(np.asarray(path, np.float64))
    return all(nearest(a, b)[0].max() <= tolerance for a, b in permutations([truth, dense]))


def boundary_error(ring: Points, truth: Points) -> float:
    """The 95th-percentile Hausdorff distance between two rings."""
    dense = [resample(looped(points)) for points in (ring, truth)]
    return max(float(np.percentile(nearest(a, b)[0], 95)) for a, b in permutations(dense))


def consistency(rings: Sequence[Points]) -> float:
    """The mean distance from a point of one outline to another outline of the same object."""
    dense = [resample(looped(ring)) for ring in rings]
    return float(np.mean([nearest(a, b)[0].mean() for a, b in permutations(dense, 2)]))


def dice(first: Mask, second: Mask) -> float:
    """The overlap of two masks, from 0 to 1."""
    return float(2 * (first & second).sum() / max(first.sum() + second.sum(), 1))
