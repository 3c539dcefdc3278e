"""Krippendorff's alpha: one less the disagreement within units over that expected by chance."""

from collections.abc import Iterable

import numpy as np
lazy from scipy.sparse import csr_array

from evalkit.arrays import Ints
from evalkit.stats.arrays import Floats, blocks, divide, standardized
from evalkit.stats.bootstrap import BATCH, interval, multiplicities

SCALES = ("nominal", "ordinal", "interval")


class Reliability:
    """Ratings, each with the number of its unit. Every unit has two ratings or more."""

    def __init__(self, ratings: Floats, unit: Ints, scale: str) -> None:
        distinct, value = np.unique(ratings, return_inverse=True)
        self._values, self._scale = standardized(distinct, None)[:, None], scale
        self._counts = csr_array((np.ones(len(unit)), (unit, value)))  # units × values
        self._sizes = np.bincount(unit)[:, None]

    @property
    def alpha(self) -> float:
        return float(self._weighted(np.ones(self._sizes.shape))[0])

    def interval(self, groupings: Iterable[Ints], resamples: int, seed: int) -> tuple[float, float]:
        """The outermost ends of the 95% intervals from resampling each grouping of the units."""
        random, ends = np.random.default_rng(seed), [(np.nan, np.nan)]
        for group in groupings:
            values = np.empty(resamples)
            for some in blocks(resamples, self._counts.nnz, BATCH // 8):
                drawn = multiplicities(random, some.stop - some.start, int(group.max()) + 1)
                values[some] = self._weighted(drawn.T[group])
            ends.append(interval(values))
        lows, highs = np.array(ends).T
        return float(np.fmin.reduce(lows)), float(np.fmax.reduce(highs))

    def _weighted(self, weights: Floats) -> Floats:
        """Alpha with each unit repeated as often as a column of weights says."""
        counts, sizes = self._counts, self._sizes
        totals = counts.T @ weights
        total = totals.sum(0)
        if self._scale == "nominal":
            within = sizes**2 - counts.power(2).sum(1)[:, None]
            between = total**2 - np.sum(totals**2, 0)
        else:
            # The ordinal distance between two values is that between their mid-ranks.
            at = self._values if self._scale == "interval" else np.cumsum(totals, 0) - totals / 2
            at = at - np.sum(totals * at, 0) / total
            within = sizes * (counts @ at**2) - (counts @ at) ** 2
            between = total * np.sum(totals * at**2, 0)
        between *= np.count_nonzero(totals, axis=0) > 1
        observed = np.sum(weights * within / (sizes - 1), 0)
        alpha: Floats = np.minimum(1 - (total - 1) * divide(observed, between), 1)
        return alpha
