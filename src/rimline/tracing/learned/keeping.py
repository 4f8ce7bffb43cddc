"""Puts back parts of an old outline that a new path leaves out only because they are longer."""

from __future__ import annotations

import numpy as np

from rimline.curves import Points
from rimline.tracing.learned.ring import Ring

_TOGETHER = 2.5  # view px
_CORRECTED = 10  # view px; a part that comes this near to the click is what the user objects to
_NEARLY, _LEAST_CHANCE = 0.8, 0.2  # of the new part's mean chance; and in any case


def keeping_old_parts(ring: Ring, path: Points, click: Points) -> Points:
    """The path, following the ring wherever it leaves and rejoins a part that is nearly as sure."""
    for old, tree in zip(ring.paths, ring.trees, strict=True):
        gaps, places = tree.query(path, distance_upper_bound=_TOGETHER)
        shared = np.flatnonzero(gaps < np.inf)
        for n in np.flatnonzero(np.diff(shared) > 3)[::-1]:
            leaves, rejoins = shared[n], shared[n + 1]
            part = old[places[leaves] : places[rejoins]]
            if len(part) < 6 or np.hypot(*(part - click).T).min() < _CORRECTED:
                continue
            was, now = (ring.evidence.read(p).chances.mean() for p in (part, path[leaves:rejoins]))
            if was > max(_NEARLY * now, _LEAST_CHANCE):
                path = np.vstack([path[:leaves], part, path[rejoins:]])
    return path
