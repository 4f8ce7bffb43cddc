"""Noticing that the start of the wire has stopped moving, so that an anchor can drop there."""

from __future__ import annotations

from collections import deque

import numpy as np

from rimline.curves import Points, distances_along

# All in screen pixels.
_STEP = 6  # the cursor's move from one remembered wire to the next
_STEPS = 10  # so the cursor has gone 60 px while the settled part stayed put
_SHORTEST = 70  # from one anchor to the next


class Settling:
    def __init__(self) -> None:
        self._wires: deque[Points] = deque(maxlen=_STEPS)
        self.point: Points | None = None

    def reset(self) -> None:
        self._wires.clear()
        self.point = None

    def watch(self, wire: Points, scale: float) -> None:
        """Take the newest preview. `point` becomes the end of what the recent ones share."""
        if self._wires and np.hypot(*(wire[-1] - self._wires[-1][-1])) * scale < _STEP:
            return
        self._wires.append(wire)
        count = min(map(len, self._wires))
        starts = np.array([each[:count] for each in self._wires])
        agree = np.abs(starts - wire[:count]).max(axis=(0, 2)) <= 1
        shared = wire[:count][np.logical_and.accumulate(agree)]
        settled = len(self._wires) == _STEPS and distances_along(shared)[-1] * scale >= _SHORTEST
        self.point = shared[-1] if settled else None
