"""The path search's time for each pixel that it settles, and for a question already answered."""

from timeit import repeat

import numpy as np
from scipy.ndimage import gaussian_filter

from rimline.search import Field, Search

TILE, SIDE = 96, 384
CENTRE, NEARBY = (SIDE // 2, SIDE // 2), (SIDE // 2 + 60, SIDE // 2 + 60)


def rows():
    rng = np.random.default_rng(0)
    noise = rng.normal(size=(TILE, TILE, 8))
    yield from measure("rough costs", np.exp(noise))
    yield from measure("smooth costs", np.exp(8 * gaussian_filter(noise, (2, 2, 1), mode="wrap")))


def measure(name, costs):
    tile = costs.astype(np.float32)
    tile[0, 1, 4] = tile[1, 0, 6] = tile[1, 1, 5] = np.inf  # so (0, 0) is never reached
    field = Field((0, 0, SIDE, SIDE), lambda left, top: tile, size=TILE)
    whole = min(repeat(lambda: Search(field, CENTRE).cost_to((0, 0)), number=1, repeat=20))
    yield f"{name}: a settled pixel", whole / SIDE**2 * 1e9, "ns"
    search = Search(field, CENTRE)
    again = min(repeat(lambda: search.path_to(NEARBY), number=100, repeat=20)) / 100
    yield f"{name}: a path to a settled pixel", again * 1e6, "us"
