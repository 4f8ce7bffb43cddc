"""What the two sides of a boundary look like."""

import os

import rimline.kernel_cache  # noqa: F401

# Or ONNX Runtime, which runs the scorer, keeps a device identifier and reports use to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
