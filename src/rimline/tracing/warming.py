"""Get the compiled code ready before the user's first click."""

from __future__ import annotations

import numpy as np

from rimline.tracing.grower import Grower
from rimline.tracing.wire import Wire


def warm_up() -> None:
    """Compile what the default tracers need, or load it from the cache. Safe in a thread."""
    y, x = np.mgrid[-24:24, -24:24]
    disc = np.hypot(x, y) < 14
    for tracer in (Wire(disc), Grower(disc)):
        tracer.click((38, 24))
        tracer.click((34, 34))
        tracer.close()
