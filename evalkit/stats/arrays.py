"""Types and small helpers that the statistics share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit.arrays import Bools, Ints

Floats = NDArray[np.floating[Any]]  # of either precision

# Every coefficient is cross / sqrt(x_spread * y_spread). These are the three, on the first axis.
Terms = Floats

# Rounding in a mean of millions stays below this share of the values; real differences lie above.
NOISE = 1e-12
# Elements in a working array. It bounds memory, and keeps most of the work in the cache.
BLOCK = 1 << 18


def blocks(count: int, each: int, budget: int = BLOCK) -> Iterator[slice]:
    """Cut `count` items of `each` elements into slices of about `budget` elements."""
    step = max(1, budget // max(1, each))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def divide(top: Floats, bottom: Floats | Ints) -> Floats:
    """The quotient, with NaN where there is nothing to divide by."""
    quotient: Floats = top / np.where(bottom > 0, bottom, np.nan)
    return quotient


def mean(values: Floats, axis: int | None) -> Floats:
    """The mean of the values that are there, or NaN."""
    return divide(np.asarray(np.nansum(values, axis)), np.asarray(np.sum(~np.isnan(values), axis)))


def shared(*tables: Floats) -> list[Floats]:
    """The summaries that every table has, less the systems and topics that are left with none."""
    present = np.logical_and.reduce([~np.isnan(table) for table in tables])
    kept = np.ix_(present.any(1), present.any(0))
    return [np.where(present, table, np.nan)[kept] for table in tables]


def tie_noise(means: Floats, sizes: Floats) -> Floats:
    """Make equal the means, along the last axis, that differ only by rounding.

    `sizes` are the means of the absolute values: terms that cancel leave their rounding behind.
    """
    order = np.argsort(means, axis=-1)
    ranked, sizes = np.take_along_axis(means, order, -1), np.take_along_axis(sizes, order, -1)
    tied = np.zeros(means.shape, bool)
    tied[..., 1:] = np.diff(ranked) <= NOISE * np.maximum(sizes[..., 1:], sizes[..., :-1])
    first = np.maximum.accumulate(np.where(tied, 0, np.arange(means.shape[-1])), axis=-1)
    result = np.empty_like(means)
    np.put_along_axis(result, order, np.take_along_axis(ranked, first, -1), -1)
    return result


def system_means(scores: Floats) -> Floats:
    return tie_noise(mean(scores, 1), mean(np.abs(scores), 1))


def varies(values: Floats, axis: int | None) -> Bools:
    """Whether the values differ by more than rounding."""
    low = np.fmin.reduce(values, axis, initial=np.inf)
    high = np.fmax.reduce(values, axis, initial=-np.inf)
    answer: Bools = high - low > NOISE * np.maximum(np.abs(low), np.abs(high))
    return answer


def standardized(values: Floats, axis: int | None) -> Floats:
    """Mean 0 and variance 1 over all values, or (axis 0) in each column. Constants become 0."""
    centred = values - mean(values, axis)
    # Dividing by the largest first keeps the squares of very large and small scores finite.
    largest = np.fmax.reduce(np.abs(centred), axis, initial=0)
    centred /= np.where(varies(values, axis), largest, np.inf)
    spread = np.sqrt(mean(centred**2, axis))
    result: Floats = centred / np.where(spread > 0, spread, 1)
    return result


def ranks(values: Floats) -> Floats:
    """The ranks within each column. Ties share their mean rank."""
    order = np.argsort(values, axis=0)
    ranked = np.take_along_axis(values, order, 0)
    place = np.arange(len(values))[:, None]
    starts = np.ones(values.shape, bool)
    starts[1:] = ranked[1:] != ranked[:-1]
    first = np.maximum.accumulate(np.where(starts, place, 0))
    last = np.minimum.accumulate(np.where(np.roll(starts, -1, 0), place, len(values))[::-1])[::-1]
    result = np.empty_like(values)
    np.put_along_axis(result, order, np.where(np.isnan(ranked), np.nan, (first + last) / 2 + 1), 0)
    return result
