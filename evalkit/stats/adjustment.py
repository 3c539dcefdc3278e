"""Paired differences with another measure, such as length, held fixed: analysis of covariance.

On each topic, score of A less score of B = difference + g(length of A) - g(length of B) + noise.
The curve g is a spline, since a straight line would take its bends for a difference.
"""

import math
from dataclasses import replace

import numpy as np
lazy from scipy.special import stdtrit

from evalkit.arrays import Ints
from evalkit.stats.arrays import NOISE, Floats, varies
from evalkit.stats.differences import Differences, gaps_between, paired_differences
from evalkit.stats.means import FEWEST_TOPICS
from evalkit.stats.significance import LEVEL
from evalkit.stats.student import t_p

_MOST_TERMS = 6
_UNKNOWN = math.nan, math.nan, math.nan, math.nan


def adjusted_differences(scores: Floats, control: Floats, first: Ints, second: Ints) -> Differences:
    """As `paired_differences`, at equal values of `control`. NaN where that cannot be told."""
    scores = np.where(np.isnan(control), np.nan, scores)
    found = np.full((4, len(first)), np.nan)
    for pair, (a, b) in enumerate(zip(first, second, strict=True)):
        if (both := ~np.isnan(scores[a] + scores[b])).sum() >= FEWEST_TOPICS:
            found[:, pair] = _fitted(scores[[a, b]][:, both], control[[a, b]][:, both])
    mean, error, freedom, p = found
    margin = stdtrit(freedom, 1 - LEVEL / 2) * error
    fitted = {"low": mean - margin, "high": mean + margin, "error": error, "freedom": freedom}
    return replace(paired_differences(scores, first, second, 0, 0), mean=mean, p=p, **fitted)


def _fitted(scores: Floats, control: Floats) -> tuple[float, float, float, float]:
    curve = _spline(control)
    found = _intercept(gaps_between(*scores), curve[0] - curve[1])
    # Across a gap in the control, a curve that is less sure than the scores' range tells nothing.
    if control.min(1).max() > control.max(1).min() and 4 * found[1] > np.ptp(scores):
        return _UNKNOWN
    return found


def _spline(values: Floats) -> Floats:
    """The terms of a natural cubic spline, on a new last axis. More topics allow more terms."""
    if not varies(values, None):
        return np.zeros((*values.shape, 1))
    count = min(round(values.shape[1] ** (1 / 3)), _MOST_TERMS)
    x = (values - values.min()) / np.ptp(values)
    knots = np.unique(np.quantile(x, np.linspace(0, 1, count + 1)))
    cubes = np.maximum(x[..., None] - knots[:-1], 0) ** 3 / (1 - knots[:-1])
    return np.concatenate([x[..., None], cubes[..., :-1] - cubes[..., -1:]], axis=-1)


def _intercept(gaps: Floats, terms: Floats) -> tuple[float, float, float, float]:
    """The least-squares intercept, its standard error, its degrees of freedom and its p.

    The error is MacKinnon and White's HC3, which lets some topics be noisier than others.
    """
    basis, sizes, _ = np.linalg.svd(terms, full_matrices=False)
    basis = basis[:, sizes > 1e-9 * sizes[0]]
    own = 1 - basis @ basis.sum(0)  # the part of a constant that the curve cannot stand in for
    if own @ own < 1e-9:
        return _UNKNOWN
    weights = own / (own @ own)
    intercept = float(weights @ gaps)
    residuals = gaps - intercept * own - basis @ (gaps @ basis)
    leverage = np.sum(basis**2, axis=1) + own * weights
    error = float(np.linalg.norm(weights * residuals / np.maximum(1 - leverage, 1e-6)))
    # Satterthwaite's rule: where a few topics carry the estimate, its error rests on those few.
    freedom = min(len(gaps) - basis.shape[1] - 1, float((own @ own) ** 2 / np.sum(own**4)))
    noise = 1e3 * NOISE * float(np.abs(weights) @ np.abs(gaps))
    if abs(intercept) <= noise:
        return 0, error, freedom, 1
    return intercept, error, freedom, t_p(intercept / max(error, noise), freedom)
