"""What the two sides of a boundary look like."""

import rimline.kernel_cache  # noqa: F401
