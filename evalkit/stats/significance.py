"""P-values that come from a formula. All are two-sided, and NaN where there is none.

`scipy.stats` has some of them, but takes longer to import than a whole study takes to run.
"""

import math
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from evalkit.stats.arrays import Floats, mean, ranks, standardized
from evalkit.stats.student import SMALLEST, t_p

LEVEL = 0.05  # below which a p-value is significant

_MOST_EXACT = 9  # points, up to which every order is tried


def correlation_p(
    value: float, x: Floats, y: Floats, method: str, points: float | None = None
) -> float:
    """The p-value of the correlation of two samples, which may be worth fewer `points`."""
    n = len(x)
    points = n if points is None else points
    if not points > 2 or math.isnan(value):
        return math.nan
    if method != "pearson" and points == n <= _MOST_EXACT:
        sizes, chances = _exact_chances(_pattern(x), _pattern(y), method)
        p = chances[np.searchsorted(sizes[:-1], abs(value) - 1e-9)]
    elif method == "kendall":
        p = _kendall_p(value, _tie_sizes(x), _tie_sizes(y), points)
    elif method == "spearman" and abs(value) > 1 - 1e-14 and points == n:
        p = _perfect_order_p(x)
    else:
        unexplained = (1 - value) * (1 + value)
        p = t_p(value * math.sqrt((points - 2) / unexplained), points - 2) if unexplained else 0
    return min(max(float(p), SMALLEST), 1)


def effective_points(x: Floats, y: Floats) -> float:
    """How many independent points two systems × topics arrays are worth, to their correlation.

    Summaries share systems and topics. Shuffling the names of both gives a correlation a known
    variance, and so many independent points would give it the same (Clifford and others, 1989).
    """
    present = ~np.isnan(x)
    count, variance = int(present.sum()), 0.0
    if 1 in x.shape:
        return count
    x, y = standardized(x, None), standardized(y, None)
    unexplained, freedom = np.ones(2), count - 1
    for axis in (0, 1):
        sizes = present.sum(axis)
        shares = np.array([sizes @ mean(v, axis) ** 2 / count for v in (x, y)])
        variance += shares.prod() / (count**2 / (sizes @ sizes) - 1)
        unexplained, freedom = unexplained - shares, freedom - len(sizes) + 1
    if freedom > 0:
        variance += np.maximum(unexplained, 0).prod() / freedom
    return min(1 + 1 / float(variance), count) if variance else count


def _pattern(values: Floats) -> tuple[float, ...]:
    return tuple(np.sort(ranks(values[:, None])[:, 0]).tolist())


@cache
def _orders(n: int) -> NDArray[np.int8]:
    """Every order of n points, as a column."""
    if n == 1:
        return np.zeros((1, 1), np.int8)
    return np.hstack([np.insert(_orders(n - 1), at, n - 1, axis=0) for at in range(n)])


@lru_cache(256)
def _exact_chances(x: tuple[float, ...], y: tuple[float, ...], method: str) -> Floats:
    """The sizes that these ranks' coefficient can have, and the share of orders reaching each."""
    a, b = ((2 * np.array(v) - len(v) - 1).astype(np.int8) for v in (x, y))
    shuffled = b[_orders(len(x))]
    if method == "kendall":
        first, second = np.triu_indices(len(x), 1)
        a, shuffled = (np.sign(v[first] - v[second]) for v in (a, shuffled))
    cross = np.abs(np.sum(a[:, None] * shuffled, axis=0, dtype=np.int16))
    scale = np.linalg.norm(a) * np.linalg.norm(shuffled[:, 0])
    reaching = np.cumsum(np.bincount(cross)[::-1])[::-1] / len(cross)
    return np.stack([np.arange(len(reaching)) / scale, reaching])


def _tie_sizes(values: Floats) -> Floats:
    return np.unique(values, return_counts=True)[1].astype(float)


def _perfect_order_p(x: Floats) -> float:
    """The share of orders that agree perfectly. The usual t approximation says 0 here."""
    sizes = _tie_sizes(x)
    share = math.exp(sum(map(math.lgamma, sizes + 1)) - math.lgamma(len(x) + 1))
    return share * (2 if np.array_equal(sizes, sizes[::-1]) else 1)


def _kendall_p(tau: float, t: Floats, u: Floats, points: float) -> float:
    """Exact for a small sample without ties; otherwise normal, with the variance under ties."""
    n = int(t.sum())
    pairs = n * (n - 1) / 2
    t2, u2 = t * (t - 1), u * (u - 1)
    excess = abs(tau) * math.sqrt((pairs - t2.sum() / 2) * (pairs - u2.sum() / 2))
    inversions = round((pairs - excess) / 2)
    if len(t) == len(u) == points and n <= 33:
        chances = np.ones(1)
        for size in range(2, n + 1):
            chances = np.convolve(chances, np.full(size, 1 / size))[: inversions + 1]
        return float(2 * chances.sum())
    if len(t) == len(u) == points and inversions <= 1:
        return 2 * math.exp(-math.lgamma(n + 1 - inversions))
    variance = (
        (2 * pairs * (2 * n + 5) - t2 @ (2 * t + 5) - u2 @ (2 * u + 5)) / 18
        + t2.sum() * u2.sum() / (4 * pairs)
        + (t2 @ (t - 2)) * (u2 @ (u - 2)) / (18 * pairs * (n - 2))
    )
    return math.erfc(excess / math.sqrt(2 * variance * (n - 1) / (points - 1)))


def williams_p(x: Floats, other: Floats, y: Floats, method: str, n: float) -> float:
    """Williams's (1959) test that samples x and `other`, worth n points, correlate alike with y."""
    if n < 4 or method not in ("pearson", "spearman"):
        return math.nan
    samples = np.stack([x, other, y], axis=1)
    samples = standardized(ranks(samples) if method == "spearman" else samples, 0)
    r = samples.T @ samples / len(y)
    first, second, between = r[0, 2], r[1, 2], r[0, 1]
    spread = 2 * np.linalg.det(r) * (n - 1) / (n - 3)
    spread += (first + second) ** 2 / 4 * (1 - between) ** 3
    if spread < 1e-13:  # one of the three follows from the others, so t is 0 / 0
        return math.nan
    if method == "spearman":  # which varies more than Pearson's r (Bonett and Wright, 2000)
        spread *= 1 + (first**2 + second**2) / 4
    t = (first - second) * math.sqrt((n - 1) * (1 + between) / spread)
    return t_p(t, n - 3)


def holm(p: Floats) -> Floats:
    """Holm's correction of a family of p-values. A NaN is no test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = p.copy()
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
