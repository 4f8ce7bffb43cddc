import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import csgraph

from rimline.search import NO_DIRECTION, STEPS, Field, Rule, Search

ROWS, COLUMNS = 23, 31
PIXELS = [(x, y) for y in range(ROWS) for x in range(COLUMNS)]


def random_costs(seed, blocked=0.3):
    rng = np.random.default_rng(seed)
    costs = rng.uniform(0.01, 1, (ROWS, COLUMNS, 8)).astype(np.float32)
    return np.where(rng.random(costs.shape) < blocked, np.float32(np.inf), costs)


def tiled(costs, size, origin=(3, -2)):
    padded = np.pad(costs, [(size, size), (size, size), (0, 0)])

    def fill(left, top):
        return padded[top + size : top + 2 * size, left + size : left + 2 * size]

    return Field((0, 0, COLUMNS, ROWS), fill, size=size, origin=origin)


def graph_of(costs):
    y, x, k = np.nonzero(np.isfinite(costs))
    to_x, to_y = x + STEPS[k, 0], y + STEPS[k, 1]
    ok = (to_x >= 0) & (to_x < COLUMNS) & (to_y >= 0) & (to_y < ROWS)
    ends = (y * COLUMNS + x)[ok], (to_y * COLUMNS + to_x)[ok]
    return sparse.csr_array((costs[y, x, k][ok].astype(float), ends), shape=[len(PIXELS)] * 2)


def directions(path):
    return [STEPS.tolist().index(step) for step in np.diff(path, axis=0).tolist()]


def price(costs, path):
    x, y = path[:-1].astype(int).T
    return costs[y, x, directions(path)].sum()


@pytest.mark.parametrize("backwards", [False, True])
@pytest.mark.parametrize("size", [1, 5, 16, 96])
def test_costs_and_paths_agree_with_scipy(size, backwards):
    costs = random_costs(size, blocked=0.55)
    graph = graph_of(costs)
    expected = csgraph.dijkstra(graph.T if backwards else graph, indices=PIXELS.index((9, 7)))
    assert np.isinf(expected).any() and np.isfinite(expected).mean() > 0.5
    search = Search(tiled(costs, size), (9, 7), backwards=backwards)
    assert [search.cost_to(p) for p in PIXELS] == pytest.approx(expected, rel=1e-5)
    for pixel, cost in zip(PIXELS, expected, strict=True):
        path = search.path_to(pixel)
        if np.isinf(cost):
            assert path is None
            continue
        ends = [pixel, (9, 7)] if backwards else [(9, 7), pixel]
        assert np.array_equal(path[[0, -1]], ends)
        assert price(costs, path) == pytest.approx(cost, rel=1e-5)


@pytest.mark.parametrize("rule", [None, Rule(normalise=True)])
def test_ties_fall_the_same_way_whatever_was_asked_before(rule):
    field = tiled(np.floor(3 * random_costs(0, blocked=0)), 7)
    Search(field, (30, 22)).path_to((0, 0))
    used = Search(field, (4, 4), rule=rule)
    for index in np.random.default_rng(0).permutation(len(PIXELS))[:60]:
        fresh = Search(field, (4, 4), rule=rule)
        assert np.array_equal(used.path_to(PIXELS[index]), fresh.path_to(PIXELS[index]))


def test_a_search_gives_up_at_its_limit_and_can_carry_on():
    search = Search(Field.of(np.ones((5, 40, 8)), origin=(-10, 100)), (-10, 100))
    assert search.cost_to((20, 100), 29.5) == np.inf
    assert search.cost_to((20, 100), 30) == 30
    assert search.cost_to((20, 100), 29.5) == np.inf


def test_only_the_tiles_that_a_step_leaves_are_filled_and_only_once():
    filled = []

    def fill(left, top):
        filled.append((left, top))
        return np.ones((32, 32, 8), np.float32)

    field = Field((0, 0, 8000, 6000), fill, size=32, origin=(4000, 3000))
    assert Search(field, (4016, 3016)).cost_to((4031, 3016)) == 15
    assert filled == [(4000, 3000)]
    assert Search(field, (4016, 3016)).cost_to((4036, 3016)) == 20
    assert len(filled) == len(set(filled)) == 9


def test_a_wide_frontier_outgrows_the_first_heap():
    costs = np.random.default_rng(0).uniform(1, 2, (3, 3000, 8))
    costs[1, :, 0] = 0

    def fill(left, top):
        return np.resize(costs[:, left : left + 3], (3, 3, 8))

    search = Search(Field((0, 0, 3000, 3), fill, size=3), (0, 1))
    assert search.cost_to((2999, 0)) == pytest.approx(min(costs[1, 2999, 6], costs[1, 2998, 7]))


def test_bad_input_is_refused():
    with pytest.raises(ValueError, match="negative"):
        Search(Field.of(-np.ones((3, 3, 8))), (0, 0)).path_to((2, 2))
    with pytest.raises(ValueError, match="outside"):
        Search(Field.of(np.ones((3, 3, 8))), (0, 0)).path_to((3, 0))


@pytest.mark.parametrize("normalise", [False, True])
def test_a_ruled_path_costs_what_the_formula_says(normalise):
    costs = 3 * random_costs(1, blocked=0)
    prior = np.random.default_rng(1).dirichlet(np.ones(8) * 5, 9)
    rule = Rule(-np.log(prior), heading=2, normalise=normalise)
    search = Search(tiled(costs, 6), (3, 3), rule=rule)
    path = search.path_to((28, 20))
    total, before, alpha = 0, 2, np.eye(8)[2]
    for (x, y), k in zip(path[:-1].astype(int), directions(path), strict=True):
        likelihood = np.exp(-costs[y, x])
        alpha = alpha @ prior[:8] * likelihood
        share = likelihood[k] * prior[before, k] / (alpha.sum() if normalise else 1)
        total, before, alpha = total - np.log(min(share, 1)), k, alpha / alpha.sum()
    assert search.cost_to((28, 20)) == pytest.approx(total, rel=1e-4)


def test_the_best_path_of_a_length_follows_a_table_for_each_pixel():
    tables = np.full((9, 9, 9, 8), 5.0)
    tables[:, :, NO_DIRECTION, 0] = 1
    for k in range(8):
        tables[:, :, k, (k + 1) % 8] = 1
    search = Search(Field.of(tables.reshape(9, 9, 72)), (4, 2), rule=Rule())
    assert directions(search.best_path_of(4)) == [0, 1, 2, 3]
    assert search.best_path_of(500) is None
    assert directions(search.best_path_of(3)) == [0, 1, 2]
