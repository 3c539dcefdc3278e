"""Seeded percentile intervals."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from evalkit.stats.arrays import Floats, blocks
from evalkit.stats.bins import Binned
from evalkit.stats.levels import Coefficient, correlation, is_binned, weighted
from evalkit.stats.short_samples import MOST_POINTS

# Weights, of all kinds together, in one batch of resamples.
BATCH = 1 << 22


def multiplicities(random: np.random.Generator, resamples: int, size: int) -> Floats:
    """How often each of `size` items is drawn in each resample."""
    counts = np.empty((resamples, size))
    for some in blocks(resamples, size, 1 << 15):
        drawn = np.asarray(random.integers(size, size=counts[some].shape))
        drawn += size * np.arange(len(drawn))[:, None]
        counts[some] = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
    return counts


def interval(values: Floats) -> tuple[float, float]:
    """The middle 95% of the resamples that have a value."""
    values = values[~np.isnan(values)]
    low, high = np.percentile(values, [2.5, 97.5]) if len(values) else (np.nan, np.nan)
    return float(low), float(high)


def bootstrap_p(values: Floats, null: float) -> float:
    """Twice the share of the resamples that lie on the thinner side of a value."""
    values = values[~np.isnan(values)]
    # The margin is the precision of a resampled correlation.
    thinner = min(np.sum(values <= null + 1e-6), np.sum(values >= null - 1e-6))
    return min(2 * (int(thinner) + 1) / (len(values) + 1), 1)


def resampled_correlations(
    x: Floats,
    y: Floats,
    coefficients: Sequence[Coefficient],
    resamples: int,
    seed: int,
    control: Floats | None = None,
) -> Floats:
    """Coefficients by resamples, of systems and topics together. Equal shapes draw alike."""
    # A stream for each axis makes the draws the same however they are batched.
    streams = list(zip(np.random.default_rng(seed).spawn(2), x.shape, strict=True))
    coarse = [replace(one, coarse=True) for one in coefficients]
    values = np.empty((len(coarse), resamples))
    for some in blocks(resamples, weights_in_resample(x.shape), BATCH):
        drawn = [multiplicities(random, some.stop - some.start, size) for random, size in streams]
        tables: list[Binned] = []
        for row, one in zip(values, coarse, strict=True):
            row[some] = weighted(x, y, one, drawn[0], drawn[1], control, tables)
    for row, exact, one in zip(values, coefficients, coarse, strict=True):
        if resamples and is_binned(x, one):  # bins keep the resamples' spread, but not their place
            row += correlation(x, y, exact, control) - correlation(x, y, one, control)
    return np.clip(values, -1, 1)


def weights_in_resample(shape: tuple[int, ...]) -> int:
    """A weight for each topic, and at most one for each pair of systems."""
    systems, topics = shape
    return topics + systems * min(systems, MOST_POINTS) // 2
