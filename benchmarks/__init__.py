"""Run these from the repository's root, on a quiet machine: `python -m benchmarks --help`."""
