"""Where an outline meets the edge of the image."""

from __future__ import annotations

import numpy as np

from rimline.appearance.strips import Image
from rimline.curves import Points


def out_to_frame(image: Image, pixels: Points) -> Points:
    """Move the outermost pixels' centres out to the frame, so that a mask takes those pixels in."""
    last = np.array(image.shape[1::-1]) - 1
    moved: Points = pixels + 0.5 * (pixels == last) - 0.5 * (pixels == 0)
    return moved
