"""What a click means: the wire, the grower, and edits to a finished outline."""

import rimline.kernel_cache  # noqa: F401
