"""Paired differences between systems: their means, intervals and sign-flip permutation test."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from evalkit.arrays import Ints
from evalkit.stats.arrays import NOISE, Floats, blocks, divide, mean
from evalkit.stats.bootstrap import BATCH
from evalkit.stats.means import FEWEST_TOPICS
from evalkit.stats.significance import LEVEL
from evalkit.stats.student import SMALLEST, t_point

POWER = 0.8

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
    error: Floats  # the standard error, with its degrees of freedom
    freedom: Floats
    topics: Ints
    higher: Ints  # the topics on which the first system's score is
    lower: Ints

    def detectable(self, level: float) -> Floats:
        """The true difference that a test at this level would find four times in five."""
        freedom = np.where(self.freedom > 0, self.freedom, np.nan)
        critical, power = (
            t_point(NormalDist().inv_cdf(q), freedom) for q in (1 - level / 2, POWER)
        )
        sizes: Floats = (critical + power) * self.error
        return sizes


def paired_differences(
    scores: Floats, first: Ints, second: Ints, resamples: int, seed: int
) -> Differences:
    """Systems `first` less systems `second`, each pair over the topics that both have."""
    scores = scores[:, ~np.isnan(scores).all(0)] if np.isfinite(scores).any() else scores
    means, low, high, p, error = np.full((5, len(first)), np.nan)
    topics, higher, lower = np.zeros((3, len(first)), np.int64)
    for pairs in blocks(len(first), max(scores.shape[1], resamples), BATCH):
        gaps = gaps_between(scores[first[pairs]], scores[second[pairs]])
        average = mean(gaps, 1)
        means[pairs] = np.where(np.abs(average) <= NOISE * mean(np.abs(gaps), 1), 0, average)
        topics[pairs] = np.sum(~np.isnan(gaps), 1)
        higher[pairs], lower[pairs] = np.sum(gaps > 0, 1), np.sum(gaps < 0, 1)
        error[pairs] = np.sqrt(divide(mean((gaps - average[:, None]) ** 2, 1), topics[pairs] - 1))
        if resamples:
            low[pairs], high[pairs], p[pairs] = sign_flip_test(gaps, resamples, seed)
    p[topics < 2] = np.nan
    return Differences(means, low, high, p, error, topics - 1.0, topics, higher, lower)


def gaps_between(a: Floats, b: Floats) -> Floats:
    """a - b, where scores that differ only by rounding are equal."""
    gaps = a - b
    gaps[np.abs(gaps) <= NOISE * np.abs(a)] = 0
    return gaps


def sign_flip_test(gaps: Floats, resamples: int, seed: int) -> tuple[Floats, Floats, Floats]:
    """For each row, the ends of its mean's 95% interval, and its p.

    p is the chance that random signs give a sum as far from 0 as the row's own. The interval has
    the differences that this same test would not reject (Hartigan, 1969), so the two agree.
    """
    random = np.random.default_rng(seed)
    counts = np.sum(~np.isnan(gaps), 1)
    low, high, p = found = np.full((3, len(gaps)), np.nan)
    for count in {*counts[(counts > 0) & (counts <= _MOST_EXACT)].tolist()}:
        patterns = [_all_patterns(count)]
        for some in blocks(len(rows := np.flatnonzero(counts == count)), 2**count, BATCH):
            packed = np.sort(gaps[rows[some]], axis=1)[:, :count]  # which puts NaN last
            found[:, rows[some]] = _flipped(packed, patterns, 0)
    if (many := counts > _MOST_EXACT).any():
        shapes = (
            (s.stop - s.start, gaps.shape[1]) for s in blocks(resamples, gaps.shape[1], BATCH)
        )
        drawn = (random.integers(2, size=shape, dtype=bool).T.astype(float) for shape in shapes)
        found[:, many] = _flipped(gaps[many], drawn, 1)
        closer = _closer_p(np.nan_to_num(gaps[many]), p[many], resamples, random)
        # At the very edge two estimates of p may disagree, and the interval's own then stands.
        at_odds = (closer < LEVEL) & (low[many] <= 0) & (high[many] >= 0)
        p[many] = np.where(at_odds, np.maximum(p[many], LEVEL), closer)
    low[counts < FEWEST_TOPICS] = high[counts < FEWEST_TOPICS] = np.nan
    return low, high, p


def _all_patterns(topics: int) -> Floats:
    """Topics by patterns. Opposite signs give the opposite sum, so the last topic never flips."""
    return (np.arange(2 ** (topics - 1)) >> np.arange(topics)[:, None] & 1).astype(float)


def _flipped(gaps: Floats, batches: Iterable[Floats], observed: int) -> Floats:
    """Low, high and p, from patterns that flip some topics, and `observed` ones that flip none.

    A pattern is as extreme as the data, under any true difference that lies between the mean of
    its flipped topics and the mean of its others.
    """
    filled, present = np.nan_to_num(gaps), ~np.isnan(gaps)
    total, count = filled.sum(1, keepdims=True), present.sum(1, keepdims=True)
    lows, highs = (
        [np.full((len(gaps), observed), -np.inf)],
        [np.full((len(gaps), observed), np.inf)],
    )
    for patterns in batches:
        sums = filled @ patterns
        counts = patterns.sum(0) if present.all() else present @ patterns
        means = divide(sums, counts), divide(total - sums, count - counts)
        # A mean of no topics is NaN: that pattern is the data's own, and always as extreme.
        lows.append(np.fmax(np.minimum(*means), -np.inf))
        highs.append(np.fmin(np.maximum(*means), np.inf))
    low, high = np.concatenate(lows, 1), np.concatenate(highs, 1)
    noise = 1e3 * NOISE * np.abs(filled).sum(1) / count[:, 0]
    p = np.mean((low <= noise[:, None]) & (high >= -noise[:, None]), axis=1)
    place = math.ceil(LEVEL * low.shape[1]) - 1
    low.partition(place)
    high.partition(-1 - place)
    ends = np.stack([low[:, place], high[:, -1 - place]])
    ends[np.abs(ends) <= noise] = 0
    return np.vstack([np.where(np.isfinite(ends), ends, np.nan), p])


def _closer_p(gaps: Floats, p: Floats, resamples: int, random: np.random.Generator) -> Floats:
    """Exact where few topics differ, and drawn again from the tail where p is small.

    A thousand plain draws cannot show a p below 0.001, and Holm's correction multiplies that by
    hundreds of pairs: nothing would ever differ.
    """
    sizes, p = np.abs(gaps), p.copy()
    reach = np.abs(gaps.sum(1)) - 1e3 * NOISE * sizes.sum(1)  # an equal sum counts as reaching it
    few = np.count_nonzero(sizes, axis=1) <= _MOST_EXACT
    if few.any():
        p[few] = _exact_p(np.sort(sizes[few], axis=1)[:, -_MOST_EXACT:], reach[few])
    if (tail := ~few & (p < _TAIL)).any():
        p[tail] = _tail_p(sizes[tail], reach[tail], resamples, random)
    return p


def _exact_p(sizes: Floats, reach: Floats) -> Floats:
    signs = 1 - 2 * _all_patterns(sizes.shape[1])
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
