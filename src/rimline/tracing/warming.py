"""Get the compiled code ready before the user's first click."""

from __future__ import annotations

import numpy as np

from rimline.tracing.grower import Grower
from rimline.tracing.rough.propagation import propagate
from rimline.tracing.wire import Wire


def warm_up() -> None:
    """Compile what the default tools need, or load it from the cache. Safe in a thread."""
    y, x = np.mgrid[-24:24, -24:24]
    disc = np.hypot(x, y) < 14
    noise = np.random.default_rng(0).random(disc.shape)  # some code runs only where nothing shows
    for tracer in (Wire(noise), Grower(noise), Wire(disc), Grower(disc)):
        for point in ((38, 24), (34, 34), (10, 24)):
            tracer.click(point)
        outline = tracer.close()
    propagate(np.stack([disc] * 3), {0: [outline], 2: [outline]})
