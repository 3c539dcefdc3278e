"""Each system's mean over topics, with a seeded percentile bootstrap interval."""

from functools import cache
from itertools import starmap
from typing import Any

import numpy as np
lazy from threadpoolctl import ThreadpoolController

from evalkit.arrays import Floats, Ints
from evalkit.errors import check_whole
from evalkit.parallel import spread

MOST_RESAMPLES = 1_000_000
_TOPICS_AT_ONCE = 1 << 12
_DRAWS_AT_ONCE = 1 << 17


def check_resampling(resamples: object, seed: object) -> None:
    check_whole("resamples", resamples, 0, MOST_RESAMPLES)
    check_whole("seed", seed, 0, 2**64)


def mean_intervals(values: Floats, resamples: int, seed: int, jobs: int = 1) -> Floats:
    """The mean and its 95% interval's ends, for each row of scores by topic. NaN is left out.

    A row's interval does not depend on the other rows.
    """
    found = np.full((len(values), 3), np.nan)
    present = ~np.isnan(values)
    alike: dict[bytes, list[int]] = {}
    for at, row in enumerate(present):
        alike.setdefault(np.packbits(row).tobytes(), []).append(at)
    for rows in alike.values():
        if not (topics := present[rows[0]]).any():
            continue
        whole = len(rows) == len(values) and topics.all()
        scores = values if whole else values[np.ix_(rows, topics)]
        found[rows, 0] = scores.mean(axis=1)
        if resamples:
            means = np.sort(_resampled_means(scores, resamples, seed, jobs), axis=0)
            ends = [_quantile(means, 0.025), _quantile(means, 0.975)]
            # Rounding must not give a constant score an interval.
            constant = scores.min(axis=1) == scores.max(axis=1)
            found[rows, 1:] = np.where(constant, found[rows, 0], ends).T
    return found


def _quantile(ordered: Floats, share: float) -> Floats:
    """As `numpy.quantile`, whose first call imports more than a small run takes."""
    place = share * (len(ordered) - 1)
    below, above = ordered[int(place)], ordered[min(int(place) + 1, len(ordered) - 1)]
    between: Floats = below + (place % 1) * (above - below)
    return between


def _resampled_means(scores: Floats, resamples: int, seed: int, jobs: int) -> Floats:
    """A resample's draws are dealt to blocks of topics first, so that each block fits the cache."""
    topics = scores.shape[1]
    starts = range(0, topics, _TOPICS_AT_ONCE)
    sizes = np.diff([*starts, topics])
    dealer = np.random.default_rng(seed)
    draws = dealer.multinomial(topics, sizes / topics, resamples)
    blocks = (scores[:, start : start + _TOPICS_AT_ONCE] for start in starts)
    tasks = zip(blocks, draws.T, dealer.spawn(len(sizes)), strict=True)
    sums = (
        spread(_on_one_thread, tasks, jobs) if len(sizes) > 1 else starmap(_resampled_sums, tasks)
    )
    total: Floats = sum(sums, np.zeros((resamples, len(scores))))
    return total / topics


@cache
def _blas() -> Any:
    return ThreadpoolController()


def _on_one_thread(block: Floats, draws: Ints, generator: np.random.Generator) -> Floats:
    """On many small products, BLAS's own threads spend more time waiting than working."""
    with _blas().limit(limits=1, user_api="blas"):
        return _resampled_sums(block, draws, generator)


def _resampled_sums(block: Floats, draws: Ints, generator: np.random.Generator) -> Floats:
    topics = block.shape[1]
    step, by_topic, sums = _DRAWS_AT_ONCE // topics, block.T.copy(), []
    for start in range(0, len(draws), step):
        counts = draws[start : start + step]
        cells = np.repeat(np.arange(len(counts)) * topics, counts)
        cells += generator.integers(topics, size=len(cells), dtype=np.uint16)
        times = np.bincount(cells, minlength=len(counts) * topics).reshape(-1, topics)
        sums.append(times.astype(np.float64) @ by_topic)
    return np.concatenate(sums)
