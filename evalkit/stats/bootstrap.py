"""Seeded percentile intervals."""

import numpy as np

from evalkit.stats.arrays import Floats, blocks
from evalkit.stats.levels import Coefficient, weighted
from evalkit.stats.short_samples import MOST_POINTS

# Weights, of all kinds together, in one batch of resamples.
BATCH = 1 << 22


def multiplicities(random: np.random.Generator, resamples: int, size: int) -> Floats:
    """How often each of `size` items is drawn in each resample."""
    drawn = random.integers(size, size=(resamples, size))
    drawn += size * np.arange(resamples)[:, None]
    return np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape).astype(float)


def interval(values: Floats) -> tuple[float, float]:
    """The middle 95% of the resamples that have a value."""
    values = values[~np.isnan(values)]
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    return float(low), float(high)


def correlation_interval(
    x: Floats, y: Floats, coefficient: Coefficient, resamples: int, seed: int
) -> tuple[float, float]:
    """The 95% interval of a correlation, resampling systems and topics together."""
    # A stream for each axis makes the draws the same however they are batched.
    streams = list(zip(np.random.default_rng(seed).spawn(2), x.shape, strict=True))
    values = np.empty(resamples)
    for some in blocks(resamples, weights_in_resample(x.shape), BATCH):
        drawn = (multiplicities(random, len(values[some]), size) for random, size in streams)
        values[some] = weighted(x, y, coefficient, *drawn)
    return interval(values)


def weights_in_resample(shape: tuple[int, ...]) -> int:
    """A weight for each topic, and at most one for each pair of systems."""
    systems, topics = shape
    return topics + systems * min(systems, MOST_POINTS) // 2
