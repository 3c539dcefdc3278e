"""The script's arithmetic: where it rounds, how it resamples, and the order in which it adds.

Each of them shows in the last printed digit.
"""

import math
from collections.abc import Iterator

import numpy as np

from evalkit.arrays import Floats, Ints
from evalkit.rouge.pooling import f_measure, measures


def rounded(values: Floats) -> Floats:
    """To five decimals, as printing does it. NumPy can go the other way close to a half."""
    result = values.round(5)
    close = np.abs(values * 1e5 % 1 - 0.5) < 1e-4
    result[close] = [round(value, 5) for value in values[close].tolist()]
    return result


def instance_scores(counts: Floats, weight: float, alpha: float) -> Floats:
    """Recall, precision and F by instance. F comes from the other two as they are printed."""
    recall, precision, _ = measures((counts[0], counts[1], counts[2]), weight)
    recall, precision = rounded(recall), rounded(precision)
    return np.array([recall, precision, rounded(f_measure(recall, precision, alpha))])


def pooled_scores(counts: Floats, alpha: float) -> Floats:
    """Recall, precision and F of summed counts: unrounded, and without ROUGE-W's root."""
    recall, precision, _ = measures((counts[0], counts[1], counts[2]))
    return np.array([recall, precision, f_measure(recall, precision, alpha)])


def total(values: Floats) -> Floats:
    """The sum along the last axis, from left to right. `sum` adds in pairs."""
    return values.cumsum(axis=-1)[..., -1]


def resampled_sums(values: Floats, resamples: int) -> Floats:
    """Replace the last axis, of instances, by the sum of each resample of them."""
    rows = np.ascontiguousarray(values.reshape(-1, values.shape[-1]).T)
    sums = np.zeros((resamples, rows.shape[1]))
    for drawn in _draws(len(rows), resamples):
        sums += rows.take(drawn, axis=0)
    return sums.T.reshape(*values.shape[:-1], resamples)


def _draws(instances: int, resamples: int) -> Iterator[Ints]:
    """Every resample's next instance. Resample i has a `drand48` of its own, seeded with i."""
    state = (np.arange(resamples, dtype=np.int64) << 16) + 0x330E
    for _ in range(instances):
        state = (state * 0x5DEECE66D + 11) & ((1 << 48) - 1)
        yield (state * (instances / (1 << 48))).astype(np.int64)


def average_and_interval(samples: Floats, confidence: float) -> Floats:
    """Replace the last axis, of resamples, by their mean and the two ends of their interval."""
    ordered, size = np.sort(samples), samples.shape[-1]
    tail = size * ((100 - confidence) / 2) / 100
    upper = math.trunc(size - tail - 1)
    fraction = size - tail - 1 - upper
    # The script reads a zero past the end.
    padded = np.append(ordered, np.zeros_like(ordered[..., :1]), axis=-1)
    ends = [
        padded[..., at] + (padded[..., at + 1] - padded[..., at]) * fraction
        for at in (math.trunc(tail), upper)
    ]
    return np.stack([total(ordered) / size, *ends], axis=-1)
