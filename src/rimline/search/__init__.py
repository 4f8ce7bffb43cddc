"""Cheapest paths on the 8-connected grid. This package knows arrays and nothing else."""

import rimline.kernel_cache  # noqa: F401
from rimline.search.dijkstra import Rule, Search
from rimline.search.field import Box, Field, Pixel
from rimline.search.kernel import ANGLES, NO_DIRECTION, STEPS

__all__ = ["ANGLES", "NO_DIRECTION", "STEPS", "Box", "Field", "Pixel", "Rule", "Search"]
