import numpy as np
import pytest
from scipy import stats
from scipy.cluster.vq import kmeans2

from rimline.appearance.mixtures import Sides


def sample(mean, seed, count=200):
    return np.random.default_rng(seed).normal(mean, 3, (count, 1)).round()


def test_a_side_gains_a_component_only_for_a_new_kind_of_pixel():
    sides = Sides.of(sample(0, 0), sample(100, 1)).adapted(sample(0, 2), sample(160, 3))
    assert sides.left.means.ravel() == pytest.approx([0], abs=1)
    assert sides.right.means.ravel() == pytest.approx([100, 160], abs=1)


def test_components_merge_once_the_gap_between_them_fills():
    sides = Sides.of(sample(-8, 0, 30), sample(100, 1)).adapted(sample(8, 2, 30), sample(100, 3))
    assert len(sides.left.weights) == 2
    filling = np.random.default_rng(4).normal(0, 8, (3000, 1))
    assert len(sides.adapted(filling, sample(100, 5)).left.weights) == 1


def test_the_fit_and_its_density_agree_with_scipy():
    old, new = sample(0, 0), sample(20, 1, 100)
    mixture = Sides.of(old, old + 1).adapted(new, old).left
    pixels = np.concatenate([old, new])
    means, owners = kmeans2(pixels, np.array([[0.0], [20.0]]), minit="matrix")
    assert mixture.means == pytest.approx(means)
    density = sum(
        (owners == j).mean() * stats.norm.pdf(pixels[:, 0], means[j], pixels[owners == j].std())
        for j in range(2)
    )
    assert mixture.log_density(pixels) == pytest.approx(np.log(density), rel=1e-3)
    assert mixture.log_likelihood == pytest.approx(np.log(density).sum(), rel=1e-3)
