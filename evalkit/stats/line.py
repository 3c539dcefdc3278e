"""The least-squares line, and its prediction intervals."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy.special import stdtrit

from evalkit.stats.arrays import Floats


@dataclass(frozen=True)
class Line:
    """y = intercept + slope × x, fitted to `n` points."""

    slope: float
    intercept: float
    n: int
    residual_sd: float
    x_mean: float
    x_squares: float  # the sum of squares about `x_mean`

    def predict(self, x: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The line at x, and the low and high ends of the 95% interval for a new point there."""
        at = np.asarray(x, float)
        fitted = self.intercept + self.slope * at
        error = np.sqrt(1 + 1 / self.n + (at - self.x_mean) ** 2 / self.x_squares)
        margin = stdtrit(self.n - 2, 0.975) * self.residual_sd * error
        return fitted, fitted - margin, fitted + margin


def fit_line(x: Floats, y: Floats) -> Line:
    """The line through three or more points, whose x are not all equal."""
    dx, dy = x - x.mean(), y - y.mean()
    slope = float(dx @ dy / (dx @ dx))
    residual_sd = math.sqrt(np.sum((dy - slope * dx) ** 2) / (len(x) - 2))
    intercept = float(y.mean() - slope * x.mean())
    return Line(slope, intercept, len(x), residual_sd, float(x.mean()), float(dx @ dx))
