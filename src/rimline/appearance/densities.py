"""Tell two kinds of pixel apart without assuming a shape for either's distribution."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter

from rimline.appearance.strips import Values

_BINS = {1: 32, 2: 20, 3: 14}  # along each axis, by the number of axes
_SMOOTHING = 0.8  # bins
_FLOOR = 0.02  # of an even density; keeps a value that neither side has shown at even chances


class Densities:
    """Smoothed histograms of two samples of `(n, channels)` pixels.

    The axes are the samples' first three principal components, and the bins hold equal shares of
    the samples. So the image's range, its outliers and its number of channels do not matter.
    """

    def __init__(self, first: Values, second: Values) -> None:
        both = np.concatenate([first, second])
        self._centre = both.mean(axis=0)
        centred = both - self._centre
        self._axes = np.linalg.eigh(centred.T @ centred)[1][:, -3:]
        self._shape = (_BINS[self._axes.shape[1]],) * self._axes.shape[1]
        self._ranks = []
        for along in (centred @ self._axes).T:
            levels, counts = np.unique(along, return_counts=True)
            self._ranks.append((levels, (counts.cumsum() - counts / 2) / len(both)))
        of_first, of_second = self._density(first), self._density(second)
        self._chances = of_first / (of_first + of_second)

    def chance_of_first(self, values: Values) -> NDArray[np.float64]:
        """For `(..., channels)` pixels; one half where there is no data."""
        missing = np.isnan(values[..., 0])
        bins = self._bins(np.where(missing[..., None], self._centre, values))
        return np.where(missing, 0.5, self._chances[bins])

    def _bins(self, values: Values) -> NDArray[np.intp]:
        along = np.moveaxis((values - self._centre) @ self._axes, -1, 0)
        shares = np.array([np.interp(a, *r) for a, r in zip(along, self._ranks, strict=True)])
        cells = (shares * self._shape[0]).astype(np.intp)
        return np.asarray(np.ravel_multi_index(tuple(cells), self._shape))

    def _density(self, sample: Values) -> NDArray[np.float64]:
        cells = int(np.prod(self._shape))
        counts = np.bincount(self._bins(sample), minlength=cells).reshape(self._shape)
        density = gaussian_filter(counts * (cells / max(len(sample), 1)), _SMOOTHING)
        return np.ravel(density) + _FLOOR
