"""Slow, plain versions of the statistics, and data to try them on."""

import itertools

import numpy as np
import pandas as pd
from scipy import stats

SCIPY = {"pearson": stats.pearsonr, "spearman": stats.spearmanr, "kendall": stats.kendalltau}


def coefficient(x, y, method):
    both = ~np.isnan(x + y)
    x, y = x[both], y[both]
    return SCIPY[method](x, y).statistic if len(set(x)) > 1 and len(set(y)) > 1 else np.nan


def correlation(x, y, level, method, constant_is_zero=False):
    if level == "pooled":
        return coefficient(x.ravel(), y.ravel(), method)
    if level == "system":
        rows = ~np.isnan(x).all(1)
        return coefficient(*(np.nanmean(v[rows], 1).round(11) for v in (x, y)), method)
    values = []
    for a, b in zip(x.T, y.T, strict=True):
        value = coefficient(a, b, method)
        if not np.isnan(value):
            values.append(value)
        elif constant_is_zero and len(set(b[~np.isnan(b)])) > 1:
            values.append(0)
    return np.mean(values) if values else np.nan


def sign_flip_p(gaps):
    """Exact, for whole numbers: the distribution of the sum is a convolution."""
    chances = np.ones(1)
    for size in np.abs(gaps[gaps != 0]).astype(int):
        chances = np.convolve(chances, [0.5, *[0] * (2 * size - 1), 0.5])
    sums = np.arange(len(chances)) - len(chances) // 2
    return chances[np.abs(sums) >= abs(gaps.sum())].sum()


def scores(systems, topics, seed=0, ties=False, missing=0.0, count=2):
    """Arrays that correlate, and lack the same summaries."""
    random = np.random.default_rng(seed)
    quality = random.normal(size=(systems, 1)) + random.normal(size=(systems, topics))
    absent = random.random((systems, topics)) < missing
    tables = [quality + random.normal(size=quality.shape) for _ in range(count)]
    return [np.where(absent, np.nan, table.round() if ties else table) for table in tables]


def frame(**columns):
    """Systems × topics arrays as a table with a row for each summary."""
    columns = {name: np.array(values, float) for name, values in columns.items()}
    systems, topics = next(iter(columns.values())).shape
    ids = [(f"s{s}", f"t{t}") for s, t in itertools.product(range(systems), range(topics))]
    table = pd.DataFrame(ids, columns=["system", "topic"])
    return table.assign(**{name: values.ravel() for name, values in columns.items()})
