"""Each system's mean over topics, with its 95% interval."""

import math

import numpy as np

from evalkit.arrays import owners
from evalkit.errors import check_whole
from evalkit.stats.arrays import Floats, blocks, varies
from evalkit.stats.student import t_point

MOST_RESAMPLES = 1_000_000
# With fewer topics, even the scores' whole range holds their median less than 95% of the time.
FEWEST_TOPICS = 6

_Z = 1.959963984540054  # the normal distribution's 97.5% point
_TOPICS_AT_ONCE = 1 << 12
_DRAWS_AT_ONCE = 1 << 17


def check_resampling(resamples: object, seed: object) -> None:
    check_whole("resamples", resamples, 0, MOST_RESAMPLES)
    check_whole("seed", seed, 0, 2**64)


def mean_interval(scores: Floats) -> tuple[float, float]:
    """Student's interval, lengthened on the side of the longer tail by Johnson's (1978) term.

    Scores are skewed, and a small sample that misses the tail has both a low mean and a low
    spread. Too few scores, or equal ones, tell nothing of the tail, and have no interval.
    """
    count = len(scores)
    if count < FEWEST_TOPICS or not varies(scores, None):
        return math.nan, math.nan
    mean, least, most = map(float, (scores.mean(), scores.min(), scores.max()))
    centred = (scores - mean) / (most - least)  # so that no power overflows
    squares = centred * centred
    spread = math.sqrt(squares.sum() / (count - 1))
    skewness = float((squares * centred).sum()) / spread**3 * count / (count - 1) / (count - 2)
    t = t_point(_Z, count - 2)  # the skewness takes a degree of freedom
    lean = skewness * (2 * t * t + 1) / (6 * math.sqrt(count))
    error = (most - least) * spread / math.sqrt(count)
    low, high = mean - (t + max(-lean, 0)) * error, mean + (t + max(lean, 0)) * error
    if least >= 0:  # a count or a share
        low, high = max(low, 0), min(high, 1 if most <= 1 else math.inf)
    return low, high


def percentile_interval(scores: Floats, resamples: int, seed: int) -> tuple[float, float]:
    """The bootstrap interval that a signature of evalkit 0.1.0 stands for, draw for draw."""
    parts = np.split(scores, range(_TOPICS_AT_ONCE, len(scores), _TOPICS_AT_ONCE))
    dealer = np.random.default_rng(seed)
    draws = dealer.multinomial(len(scores), [len(p) / len(scores) for p in parts], resamples)
    sums = np.zeros(resamples)
    for part, counts, random in zip(parts, draws.T, dealer.spawn(len(parts)), strict=True):
        for some in blocks(resamples, len(part), _DRAWS_AT_ONCE):
            owner = owners(counts[some])
            drawn = part[random.integers(len(part), size=len(owner), dtype=np.uint16)]
            sums[some] += np.bincount(owner, drawn, len(counts[some]))
    low, high = np.quantile(sums / len(scores), [0.025, 0.975])
    return float(low), float(high)
