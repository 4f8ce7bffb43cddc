"""Each side of a boundary as a mixture of Gaussians that gains and loses components."""

from __future__ import annotations

from dataclasses import dataclass

import numba
import numpy as np
from numpy.typing import NDArray

from rimline.appearance.strips import Values

Numbers = NDArray[np.float64]

_ROUNDS = 30  # of k-means, at most
_LEAST_SPREAD = 0.02  # of the first strips' spread; without it a noiseless side has no density


@dataclass(frozen=True, eq=False)
class Mixture:
    """Gaussians with independent channels, fitted by k-means to the pixels seen so far.

    Equal pixels are kept once, with a count, which makes a fit to a grey image quick.
    """

    values: Values
    counts: Numbers
    least_variance: float
    weights: Numbers
    means: Values
    variances: Values
    log_likelihood: float

    @classmethod
    def fit(cls, values: Values, counts: Numbers, least: float, means: Values) -> Mixture:
        return cls(values, counts, least, *_fit(values, counts, least, means))

    def refit(self, means: Values) -> Mixture:
        """The same pixels, with k-means started from other means."""
        return self.fit(self.values, self.counts, self.least_variance, means)

    def including(self, pixels: Values) -> Mixture:
        """A fit with as many components, to these pixels too."""
        values = np.concatenate([self.values, pixels])
        counts = np.concatenate([self.counts, np.ones(len(pixels))])
        order = np.lexsort(values.T)
        values = values[order]
        starts = np.flatnonzero(np.concatenate([[True], (values[1:] != values[:-1]).any(axis=1)]))
        counts = np.add.reduceat(counts[order], starts)
        return self.fit(values[starts], counts, self.least_variance, self.means)

    def merged(self) -> Mixture:
        """A fit in which the two most similar components have become one."""
        return self.refit(_merged_means(self.weights, self.means, self.variances))

    def log_density(self, pixels: Values) -> Numbers:
        """For `(..., channels)` pixels; NaN where there is no data."""
        flat = np.ascontiguousarray(pixels.reshape(-1, pixels.shape[-1]))
        densities: Numbers = _log_density(flat, self.weights, self.means, self.variances)
        return densities.reshape(pixels.shape[:-1])


@dataclass(frozen=True)
class Sides:
    """The mixtures to the left and to the right of a contour."""

    left: Mixture
    right: Mixture

    @classmethod
    def of(cls, left: Values, right: Values) -> Sides:
        """One Gaussian for each of two strips, which must not all be one value."""
        least = _LEAST_SPREAD**2 * float(np.concatenate([left, right]).var(axis=0).mean())
        return cls(*(Mixture.fit(s, np.ones(len(s)), least, s[:1]) for s in (left, right)))

    def including(self, left: Values, right: Values) -> Sides:
        """Fitted to two more strips, with no change in the number of components."""
        return Sides(self.left.including(left), self.right.including(right))

    def adapted(self, left: Values, right: Values) -> Sides:
        """Fitted to two more strips, with the components that give the shortest description."""
        same = self.including(left, right)
        pixels = same.left.counts.sum() + same.right.counts.sum()
        price = (1 + 2 * left.shape[1]) / 2 * np.log(pixels)  # a weight, means and variances
        # The score is a sum over the sides, so the best of the four cases is each side's best.
        return Sides(_best(same.left, left, price), _best(same.right, right, price))


def _best(mixture: Mixture, strip: Values, price: float) -> Mixture:
    def score(candidate: Mixture) -> float:
        return candidate.log_likelihood - price * len(candidate.weights)

    larger = mixture.refit(np.concatenate([mixture.means, strip.mean(axis=0, keepdims=True)]))
    best = max(mixture, larger, key=score)
    while len(best.weights) > 1 and score(smaller := best.merged()) > score(best):
        best = smaller
    return best


@numba.njit(cache=True, nogil=True)
def _fit(
    values: Values, counts: Numbers, least_variance: float, first_means: Values
) -> tuple[Numbers, Values, Values, float]:
    """k-means on counted pixels: weights, means, variances and the log likelihood."""
    means = first_means.copy()
    clusters, channels = means.shape
    owners = np.full(len(values), -1)
    sizes = np.zeros(clusters)
    for _ in range(_ROUNDS):
        changed = False
        sizes[:] = 0
        sums = np.zeros((clusters, channels))
        for i in range(len(values)):
            owner, nearest = 0, np.inf
            for j in range(clusters):
                distance = 0.0
                for c in range(channels):
                    distance += (values[i, c] - means[j, c]) ** 2
                if distance < nearest:
                    owner, nearest = j, distance
            changed |= owner != owners[i]
            owners[i] = owner
            sizes[owner] += counts[i]
            for c in range(channels):
                sums[owner, c] += counts[i] * values[i, c]
        for j in range(clusters):
            for c in range(channels if sizes[j] else 0):
                means[j, c] = sums[j, c] / sizes[j]
        if not changed:
            break
    variances = np.full((clusters, channels), least_variance)
    for i, j in enumerate(owners):
        for c in range(channels):
            variances[j, c] += counts[i] * (values[i, c] - means[j, c]) ** 2 / sizes[j]
    kept = np.flatnonzero(sizes)
    weights, means, variances = sizes[kept] / sizes.sum(), means[kept], variances[kept]
    likelihood = (counts * _log_density(values, weights, means, variances)).sum()
    return weights, means, variances, likelihood


@numba.njit(cache=True, nogil=True)
def _log_density(pixels: Values, weights: Numbers, means: Values, variances: Values) -> Numbers:
    clusters, channels = means.shape
    peaks, terms, result = np.empty(clusters), np.empty(clusters), np.empty(len(pixels))
    for j in range(clusters):
        peaks[j] = np.log(weights[j])
        for c in range(channels):
            peaks[j] -= np.log(2 * np.pi * variances[j, c]) / 2
    for i in range(len(pixels)):
        largest, total = -np.inf, 0.0
        for j in range(clusters):
            terms[j] = peaks[j]
            for c in range(channels):
                terms[j] -= (pixels[i, c] - means[j, c]) ** 2 / (2 * variances[j, c])
            largest = max(largest, terms[j])
        for j in range(clusters):
            total += np.exp(terms[j] - largest)
        result[i] = largest + np.log(total)
    return result


def _merged_means(weights: Numbers, means: Values, variances: Values) -> Values:
    gaps = ((means - means[:, None]) ** 2 / (variances + variances[:, None])).sum(axis=-1)
    np.fill_diagonal(gaps, np.inf)
    i, j = divmod(int(gaps.argmin()), len(gaps))
    merged = means.copy()
    merged[i] = (weights[i] * means[i] + weights[j] * means[j]) / (weights[i] + weights[j])
    return np.delete(merged, j, axis=0)
