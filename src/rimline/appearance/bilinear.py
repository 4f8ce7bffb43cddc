"""Reading between pixels. Kernels inline this, so delete their caches after changing it."""

from __future__ import annotations

import numpy as np
from numba import njit
from numpy.typing import NDArray


@njit(inline="always")
def between(plane: NDArray[np.float32], x: float, y: float) -> float:
    """The plane's value at a point. Beyond its edges, they repeat."""
    x, y = min(max(x, 0.0), plane.shape[1] - 1.001), min(max(y, 0.0), plane.shape[0] - 1.001)
    u, v = int(x), int(y)
    upper = plane[v, u] + (x - u) * (plane[v, u + 1] - plane[v, u])
    lower = plane[v + 1, u] + (x - u) * (plane[v + 1, u + 1] - plane[v + 1, u])
    return float(upper + (y - v) * (lower - upper))
