"""Student's t distribution. SciPy has it, but takes longer to import than a whole study to run."""

import math

import numpy as np

from evalkit.stats.arrays import Floats

# No p-value is 0. One too small for a float is given as this.
SMALLEST = float(np.finfo(float).tiny)


def t_point[Freedom: (float, Floats)](z: float, freedom: Freedom) -> Freedom:
    """The quantile that matches the normal one z, by Fisher's series: good from 4 degrees on."""
    first = (z**3 + z) / 4
    second = (5 * z**5 + 16 * z**3 + 3 * z) / 96
    third = (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384
    fourth = (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160
    return z + (first + (second + (third + fourth / freedom) / freedom) / freedom) / freedom


def t_p(t: float, freedom: float) -> float:
    """The two-sided p-value, which is an incomplete beta function."""
    x, rest = freedom / (freedom + t * t), t * t / (freedom + t * t)
    if not rest:
        return 1
    if not x:
        return SMALLEST
    a, b = freedom / 2, 0.5
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    front = math.exp(a * math.log(x) + b * math.log(rest) - log_beta)
    if x < (a + 1) / (a + b + 2):  # where the fraction converges; elsewhere its mirror does
        return max(front / a / _fraction(a, b, x), SMALLEST)
    return 1 - front / b / _fraction(b, a, rest)


def _fraction(a: float, b: float, x: float) -> float:
    """The incomplete beta function's continued fraction, from its far end."""
    value = 1.0
    for m in range(100, 0, -1):
        value = 1 - (a + m) * (a + b + m) * x / ((a + 2 * m) * (a + 2 * m + 1)) / value
        value = 1 + m * (b - m) * x / ((a + 2 * m - 1) * (a + 2 * m)) / value
    return 1 - (a + b) * x / (a + 1) / value
