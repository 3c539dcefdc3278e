"""P-values that come from a formula. All are two-sided, and NaN where there is none.

`scipy.stats` has the first three, but takes longer to import than a whole study takes to run.
"""

import math

import numpy as np
lazy from scipy.special import stdtr

from evalkit.stats.arrays import Floats, ranks, standardized

# No p-value is 0. One too small for a float is given as this.
SMALLEST = float(np.finfo(float).tiny)


def correlation_p(value: float, x: Floats, y: Floats, method: str) -> float:
    """The p-value of the correlation that was found between two samples."""
    n = len(x)
    if n < 3 or math.isnan(value):
        return math.nan
    if method == "kendall":
        p = _kendall_p(value, _tie_sizes(x), _tie_sizes(y))
    elif method == "spearman" and abs(value) > 1 - 1e-14:
        p = _perfect_order_p(x)
    else:
        unexplained = (1 - value) * (1 + value)
        p = _t_p(value * math.sqrt((n - 2) / unexplained), n - 2) if unexplained else 0
    return min(max(p, SMALLEST), 1)


def _t_p(t: float, freedom: int) -> float:
    return float(2 * stdtr(freedom, -abs(t)))


def _tie_sizes(values: Floats) -> Floats:
    return np.unique(values, return_counts=True)[1].astype(float)


def _perfect_order_p(x: Floats) -> float:
    """The share of orders that agree perfectly. The usual t approximation says 0 here."""
    sizes = _tie_sizes(x)
    share = math.exp(sum(map(math.lgamma, sizes + 1)) - math.lgamma(len(x) + 1))
    return share * (2 if np.array_equal(sizes, sizes[::-1]) else 1)


def _kendall_p(tau: float, t: Floats, u: Floats) -> float:
    """Exact for a small sample without ties; otherwise normal, with the variance under ties."""
    n = int(t.sum())
    pairs = n * (n - 1) / 2
    t2, u2 = t * (t - 1), u * (u - 1)
    excess = abs(tau) * math.sqrt((pairs - t2.sum() / 2) * (pairs - u2.sum() / 2))
    inversions = round((pairs - excess) / 2)
    if len(t) == len(u) == n and n <= 33:
        chances = np.ones(1)
        for size in range(2, n + 1):
            chances = np.convolve(chances, np.full(size, 1 / size))[: inversions + 1]
        return float(2 * chances.sum())
    if len(t) == len(u) == n and inversions <= 1:
        return 2 * math.exp(-math.lgamma(n + 1 - inversions))
    variance = (
        (2 * pairs * (2 * n + 5) - t2 @ (2 * t + 5) - u2 @ (2 * u + 5)) / 18
        + t2.sum() * u2.sum() / (4 * pairs)
        + (t2 @ (t - 2)) * (u2 @ (u - 2)) / (18 * pairs * (n - 2))
    )
    return math.erfc(excess / math.sqrt(2 * variance))


def williams_p(x: Floats, other: Floats, y: Floats, method: str) -> float:
    """Williams's (1959) test that samples x and `other` correlate equally with y."""
    n = len(y)
    if n < 4 or method == "kendall":
        return math.nan
    samples = np.stack([x, other, y], axis=1)
    samples = standardized(ranks(samples) if method == "spearman" else samples, 0)
    r = samples.T @ samples / n
    first, second, between = r[0, 2], r[1, 2], r[0, 1]
    spread = 2 * np.linalg.det(r) * (n - 1) / (n - 3)
    spread += (first + second) ** 2 / 4 * (1 - between) ** 3
    if spread < 1e-13:  # one of the three follows from the others, so t is 0 / 0
        return math.nan
    t = (first - second) * math.sqrt((n - 1) * (1 + between) / spread)
    return max(_t_p(t, n - 3), SMALLEST)


def holm(p: Floats) -> Floats:
    """Holm's correction of a family of p-values. A NaN is no test, and stays NaN."""
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    corrected = p.copy()
    corrected[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return corrected
