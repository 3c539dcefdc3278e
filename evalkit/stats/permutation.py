"""The paired permutation test of whether two metrics agree equally well with a judgment."""

import math
from dataclasses import replace

import numpy as np

from evalkit.arrays import Ints
from evalkit.stats.arrays import Floats, blocks, ranks, standardized, system_means, varies
from evalkit.stats.bootstrap import BATCH, weights_in_resample
from evalkit.stats.levels import Coefficient, weighted

SWAPS = ("both", "systems", "topics")


def swapped_axes(swap: str, level: str) -> list[int]:
    """A system's mean already holds its topics' noise, so that level need swap only systems."""
    return {"systems": [0], "topics": [1], "both": [0] if level == "system" else [0, 1]}[swap]


def swap_p(
    x: Floats,
    other: Floats,
    y: Floats,
    coefficient: Coefficient,
    swap: str,
    resamples: int,
    seed: int,
) -> float:
    """The two-sided p-value from swapping the metrics' scores for whole systems or whole topics.

    A metric favours some systems and some topics throughout, so single summaries are not free to
    swap: a test that swaps them finds differences that are not there. `both` is the larger p of the
    two tests.
    """
    axes = swapped_axes(swap, coefficient.level)
    if coefficient.level == "system" and axes == [0]:
        x, other, y = (system_means(scores)[:, None] for scores in (x, other, y))
    x, other = _comparable(x, coefficient), _comparable(other, coefficient)
    return float(np.max([_p(x, other, y, coefficient, axis, resamples, seed) for axis in axes]))


def _comparable(scores: Floats, coefficient: Coefficient) -> Floats:
    """Scores on a scale that any metric shares, with their correlation unchanged."""
    axis = 0 if coefficient.level == "summary" else None
    are_points = coefficient.level != "system" or scores.shape[1] == 1
    if coefficient.method == "pearson" or not are_points:
        return standardized(scores, axis)
    ranked = ranks(scores if axis == 0 else scores.reshape(-1, 1)).reshape(scores.shape)
    return standardized(ranked * varies(scores, axis), axis)


def _p(
    x: Floats,
    other: Floats,
    y: Floats,
    coefficient: Coefficient,
    axis: int,
    resamples: int,
    seed: int,
) -> float:
    both, twice = np.concatenate([x, other], axis), np.concatenate([y, y], axis)
    size, whole = x.shape[axis], np.ones((1, x.shape[1 - axis]))

    def gaps(swapped: Ints) -> Floats:
        chosen = np.block([[1 - swapped, swapped], [swapped, 1 - swapped]]).astype(float)
        weights = (whole, chosen) if axis else (chosen, whole)
        found = weighted(both, twice, replace(coefficient, coarse=True), *weights)
        return np.abs(found[: len(swapped)] - found[len(swapped) :])

    observed = gaps(np.zeros((1, size), np.int64))[0]
    if axis == 0:
        # A correlation centres the systems, so swaps vary by one degree of freedom too little.
        observed *= math.sqrt(1 - 1 / size)
    exact = size <= resamples.bit_length()
    # A swap and its opposite give the same difference, so half of all swaps are enough.
    count = 2 ** (size - 1) if exact else resamples
    random = np.random.default_rng(seed)
    extreme = defined = 0 if exact else 1  # drawn swaps are joined by the one that was observed
    for some in blocks(count, 2 * weights_in_resample(both.shape), BATCH):
        numbers = np.arange(count)[some, None]
        if exact:
            swapped = numbers >> np.arange(size) & 1
        else:
            swapped = random.integers(2, size=(len(numbers), size))
        found = gaps(swapped)
        extreme += int(np.sum(found >= observed - 1e-6))  # the precision of a resampled correlation
        defined += int(np.sum(~np.isnan(found)))
    return extreme / defined if defined else np.nan
