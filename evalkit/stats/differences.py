"""Paired differences between systems: their means, intervals and sign-flip permutation test."""

import math
from dataclasses import dataclass

import numpy as np

from evalkit.arrays import Ints
from evalkit.stats.arrays import NOISE, Floats, blocks, divide, mean
from evalkit.stats.bootstrap import BATCH, interval, multiplicities
from evalkit.stats.significance import SMALLEST

_MOST_EXACT = 15  # topics, up to which every pattern of signs is tried
_TAIL = 0.1  # below this, a p-value is worth a closer look
_NEGLIGIBLE = 1e-20  # below this, an upper bound will do


@dataclass(frozen=True)
class Differences:
    """An entry for each pair of systems. `p` is two-sided, and not yet corrected."""

    mean: Floats
    low: Floats
    high: Floats
    p: Floats
    topics: Ints


def paired_differences(
    scores: Floats, first: Ints, second: Ints, resamples: int, seed: int
) -> Differences:
    """Systems `first` less systems `second`, each pair over the topics that both have."""
    scores = scores[:, ~np.isnan(scores).all(0)] if np.isfinite(scores).any() else scores
    means, low, high, p = np.full((4, len(first)), np.nan)
    topics = np.zeros(len(first), np.intp)
    for pairs in blocks(len(first), max(scores.shape[1], resamples), BATCH):
        a, b = scores[first[pairs]], scores[second[pairs]]
        gaps = a - b
        gaps[np.abs(gaps) <= NOISE * np.abs(a)] = 0
        average = mean(gaps, 1)
        means[pairs] = np.where(np.abs(average) <= NOISE * mean(np.abs(gaps), 1), 0, average)
        topics[pairs] = np.sum(~np.isnan(gaps), 1)
        if resamples:
            low[pairs], high[pairs] = _intervals(gaps, resamples, seed)
            p[pairs] = sign_flip_p(np.nan_to_num(gaps), resamples, seed)
    for unknown in (low, high, p):
        unknown[topics < 2] = np.nan
    return Differences(means, low, high, p, topics)


def _intervals(gaps: Floats, resamples: int, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    present = ~np.isnan(gaps)
    filled, size = np.nan_to_num(gaps), gaps.shape[1]
    means = np.empty((len(gaps), resamples))
    for some in blocks(resamples, size, BATCH):
        weights = multiplicities(random, some.stop - some.start, size).T
        counts = np.array(size) if present.all() else present @ weights
        means[:, some] = divide(filled @ weights, counts)
    ends: Floats = np.percentile(means, [2.5, 97.5], axis=1)
    for pair in np.flatnonzero(np.isnan(ends[0])):  # some resample missed all of its topics
        ends[:, pair] = interval(means[pair])
    return ends


def sign_flip_p(gaps: Floats, resamples: int, seed: int) -> Floats:
    """For each row, the chance that random signs give a sum as far from 0 as the row's own.

    A thousand plain draws cannot show a p below 0.001, and Holm's correction multiplies that by
    hundreds of pairs: nothing would ever differ. So small p-values are drawn again, from the tail.
    """
    sizes = np.abs(gaps)
    reach = np.abs(gaps.sum(1)) - 1e3 * NOISE * sizes.sum(1)  # an equal sum counts as reaching it
    p = np.empty(len(gaps))
    few = np.count_nonzero(sizes, axis=1) <= _MOST_EXACT
    if few.any():
        p[few] = _exact_p(np.sort(sizes[few], axis=1)[:, -_MOST_EXACT:], reach[few])
    random = np.random.default_rng(seed)
    many, extreme = gaps[~few], np.ones(np.sum(~few))
    for some in blocks(resamples, gaps.shape[1], BATCH):
        signs = 2.0 * random.integers(2, size=(some.stop - some.start, gaps.shape[1]), dtype=bool)
        extreme += np.sum(np.abs((signs - 1) @ many.T) >= reach[~few], axis=0)
    p[~few] = extreme / (resamples + 1)
    tail = ~few & (p < _TAIL)
    if tail.any():
        p[tail] = _tail_p(sizes[tail], reach[tail], resamples, random)
    return p


def _exact_p(sizes: Floats, reach: Floats) -> Floats:
    topics = sizes.shape[1]
    # Opposite signs give the opposite sum, so the last topic's sign can stay as it is.
    signs = 1.0 - 2 * (np.arange(2 ** (topics - 1)) >> np.arange(topics)[:, None] & 1)
    p = np.empty(len(sizes))
    for rows in blocks(len(sizes), signs.shape[1]):
        p[rows] = np.mean(np.abs(sizes[rows] @ signs) >= reach[rows, None], axis=1)
    return p


def _tail_p(sizes: Floats, reach: Floats, resamples: int, random: np.random.Generator) -> Floats:
    """Importance sampling: bias the signs so that half the sums get there, and weigh the bias out.

    The estimate is unbiased, and its error is a few percent of p however small p is.
    """
    scale = sizes.max(1)
    sizes, reach = sizes / scale[:, None], reach / scale
    tilt = np.zeros(len(sizes))
    for _ in range(12):  # Newton's method; any tilt is right, and a near one is efficient
        lean = np.tanh(tilt[:, None] * sizes)
        slope = np.sum(sizes**2 * (1 - lean**2), axis=1)
        tilt += (reach - np.sum(sizes * lean, axis=1)) / np.maximum(slope, NOISE)
    tilted = tilt[:, None] * sizes
    log_cosh = tilted + np.log1p(np.exp(-2 * tilted)) - math.log(2)
    bound = 2 * np.exp(log_cosh.sum(1) - tilt * reach)  # Chernoff's
    flip_chance = ((1 - np.tanh(tilted)) / 2).astype(np.float32)
    slack = sizes.sum(1) - reach
    share = np.zeros(len(sizes))
    for some in blocks(resamples, sizes.shape[1]):
        draws = random.random((some.stop - some.start, sizes.shape[1]), np.float32)
        for row in np.flatnonzero(bound > _NEGLIGIBLE):
            beyond = slack[row] - 2 * ((draws < flip_chance[row]) @ sizes[row])
            share[row] += np.exp(-tilt[row] * beyond[beyond >= 0]).sum() / resamples
    least = 2.0 ** (1 - np.count_nonzero(sizes, axis=1))  # the observed signs, and their opposite
    p: Floats = np.clip(bound * np.where(share > 0, share, 1), np.maximum(least, SMALLEST), 1)
    return p
