"""Weighted correlations of many short samples, such as each topic's systems."""

import numpy as np

from evalkit.stats.arrays import Floats, Terms

# These methods look at all pairs of points. Up to here that is quicker than sorting, and the sums
# of whole numbers that they make are exact in single precision.
MOST_POINTS = 250


def moments(x: Floats, y: Floats, weights: Floats) -> Floats:
    """The weighted sums of 1, x, y, xy, xx and yy down each column: 6 × resamples × columns."""
    present = ~np.isnan(x)
    x, y = np.where(present, x, 0), np.where(present, y, 0)
    sums: Floats = weights @ np.stack([present, x, y, x * y, x * x, y * y])
    return sums


def pearson_terms(sums: Floats) -> Terms:
    """Pearson's terms from the `moments` of centred values."""
    n, x, y, xy, xx, yy = sums
    terms = np.stack([n * xy - x * y, n * xx - x * x, n * yy - y * y])
    # A resample of equal values has no spread but what the subtraction leaves.
    terms[1] *= terms[1] > 1e-13 * n * xx
    terms[2] *= terms[2] > 1e-13 * n * yy
    return terms


def _signs(left: Floats, right: Floats) -> Floats:
    """The sign of left - right; 0 where either is missing."""
    return ((left > right).view(np.int8) - (left < right).view(np.int8)).astype(np.float32)


def spearman_by_column(x: Floats, y: Floats, weights: Floats) -> Terms:
    """Terms for each row of weights (resamples × points) and column (points × columns)."""
    weights = weights.astype(np.float32)
    shape = (len(weights), *x.shape)
    # The weight below a point less the weight above it is twice its rank, centred.
    a, b = (
        (weights @ _signs(v[None], v[:, None]).reshape(len(v), -1)).reshape(shape) for v in (x, y)
    )
    rows = weights[:, None]
    return np.stack([(rows @ (u * v))[:, 0] for u, v in ((a, b), (a, a), (b, b))], dtype=float)


def pair_weights(weights: Floats) -> Floats:
    first, second = np.triu_indices(weights.shape[1], 1)
    weights = weights.astype(np.float32)
    return weights[:, first] * weights[:, second]


def kendall_by_column(x: Floats, y: Floats, pairs: Floats) -> Terms:
    """Terms for each row of `pair_weights` and column (points × columns)."""
    first, second = np.triu_indices(len(x), 1)
    a, b = _signs(x[first], x[second]), _signs(y[first], y[second])
    return np.stack([pairs @ (a * b), pairs @ (a * a), pairs @ (b * b)], dtype=float)


def terms_by_row(x: Floats, y: Floats, weights: Floats, method: str) -> Terms:
    """Terms where each resample has values of its own: all three are resamples × points."""
    if method == "pearson":
        # Measured from a point that is in the resample, equal values are exactly 0.
        anchor = weights.argmax(1)[:, None]
        a, b = (np.where(weights > 0, v - np.take_along_axis(v, anchor, 1), 0) for v in (x, y))
        a, b = (v / np.abs(v).max(1, keepdims=True, initial=np.finfo(float).tiny) for v in (a, b))
        products = (1, a, b, a * b, a * a, b * b)
        return pearson_terms(np.stack([(weights * product).sum(1) for product in products]))
    a, b = (_signs(v[:, :, None], v[:, None]) for v in (x, y))
    column = weights[:, :, None].astype(np.float32)
    if method == "spearman":
        a, b = a @ column, b @ column
        by_point = [a * b, a * a, b * b]
    else:
        by_point = [(a * b) @ column, (a * a) @ column, (b * b) @ column]
    terms: Terms = (np.stack(by_point)[..., 0] * weights).sum(-1)
    return terms
