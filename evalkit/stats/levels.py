"""The correlation of a metric with a judgment at the system, summary and pooled levels."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from evalkit.arrays import Ints
from evalkit.stats import long_sample, short_samples
from evalkit.stats.arrays import (
    BLOCK,
    Floats,
    Terms,
    blocks,
    divide,
    standardized,
    tie_noise,
    varies,
)

LEVELS = ("system", "summary", "pooled")
METHODS = ("pearson", "spearman", "kendall")


@dataclass(frozen=True)
class Coefficient:
    """Which correlation. `constant_is_zero` counts a topic where only the metric is constant."""

    level: str
    method: str
    constant_is_zero: bool = False


def correlation(x: Floats, y: Floats, coefficient: Coefficient) -> float:
    """The correlation of a metric x with a judgment y, which lack the same summaries; or NaN."""
    if not x.size:
        return np.nan
    systems, topics = np.ones((1, x.shape[0])), np.ones((1, x.shape[1]))
    return float(weighted(x, y, coefficient, systems, topics)[0])


def weighted(
    x: Floats, y: Floats, coefficient: Coefficient, systems: Floats, topics: Floats
) -> Floats:
    """The correlation with each system and topic repeated as often as a row of weights says.

    `systems` and `topics` have a row for each resample, or one row for all.
    """
    if coefficient.level == "summary":
        return _summary_level(x, y, coefficient, systems, topics)
    count = max(len(systems), len(topics))
    systems, topics = (np.broadcast_to(w, (count, w.shape[1])) for w in (systems, topics))
    terms = _system_terms if coefficient.level == "system" else _pooled_terms
    return _ratio(terms(x, y, coefficient.method, systems, topics))


def _ratio(terms: Terms) -> Floats:
    return np.clip(divide(terms[0], np.sqrt(np.maximum(terms[1] * terms[2], 0))), -1, 1)


def _flattened(values: Floats, axis: int | None) -> Floats:
    """Values that differ by nothing but rounding are constant: their order means nothing."""
    return values * varies(values, axis)


def _system_terms(x: Floats, y: Floats, method: str, systems: Floats, topics: Floats) -> Terms:
    counts = topics @ ~np.isnan(x).T
    systems = systems * (counts > 0)
    x, y = (
        tie_noise(divide(topics @ v, counts), divide(topics @ np.abs(v), counts))
        for v in (np.nan_to_num(x).T, np.nan_to_num(y).T)
    )
    count, size = systems.shape
    if method != "pearson" and size > short_samples.MOST_POINTS:
        samples = zip(x[:, :, None], y[:, :, None], systems[:, None], strict=True)
        parts = [_pooled_terms(a, b, method, w, np.ones((1, 1))) for a, b, w in samples]
    else:
        rows = blocks(count, size if method == "pearson" else size * size)
        parts = [short_samples.terms_by_row(x[r], y[r], systems[r], method) for r in rows]
    return np.concatenate(parts, axis=1)


def _summary_level(
    x: Floats, y: Floats, coefficient: Coefficient, systems: Floats, topics: Floats
) -> Floats:
    total, count = np.zeros((2, max(len(systems), len(topics))))
    for columns, terms in _topic_terms(x, y, coefficient.method, systems):
        values = _ratio(terms)
        undefined = np.isnan(values)
        values[undefined] = 0
        counted = terms[2] > 0 if coefficient.constant_is_zero else ~undefined
        total += (values * topics[:, columns]).sum(1)
        count += (counted * topics[:, columns]).sum(1)
    return divide(total, count)


def _topic_terms(
    x: Floats, y: Floats, method: str, systems: Floats
) -> Iterator[tuple[slice, Terms]]:
    """Terms (3 × resamples × topics), for a few topics at a time."""
    count, size = systems.shape
    if method == "pearson":
        x, y = standardized(x, 0), standardized(y, 0)
        for some in blocks(x.shape[1], 16 * max(count, size)):
            sums = short_samples.moments(x[:, some], y[:, some], systems)
            yield some, short_samples.pearson_terms(sums)
        return
    x, y = _flattened(x, 0), _flattened(y, 0)
    if size > short_samples.MOST_POINTS:
        for one in blocks(x.shape[1], 1, 1):
            terms = _pooled_terms(x[:, one], y[:, one], method, systems, np.ones((count, 1)))
            yield one, terms[:, :, None]
    elif method == "spearman":
        for some in blocks(x.shape[1], size * max(count, size), max(BLOCK, 16 * size * count)):
            yield some, short_samples.spearman_by_column(x[:, some], y[:, some], systems)
    else:
        pairs = short_samples.pair_weights(systems)
        for some in blocks(x.shape[1], max(8 * count, size * size // 4)):
            yield some, short_samples.kendall_by_column(x[:, some], y[:, some], pairs)


def _pooled_terms(x: Floats, y: Floats, method: str, systems: Floats, topics: Floats) -> Terms:
    count = len(systems)
    if method == "pearson":
        x, y = standardized(x, None), standardized(y, None)
        sums = np.zeros((6, count))
        for some in blocks(x.shape[1], 16 * max(systems.shape)):
            by_topic = short_samples.moments(x[:, some], y[:, some], systems)
            sums += np.einsum("mrt,rt->mr", by_topic, topics[:, some])
        return short_samples.pearson_terms(sums)
    rows, columns = np.nonzero(~np.isnan(x))
    if not len(rows):
        return np.zeros((3, count))
    x, y = (_flattened(v[rows, columns], None) for v in (x, y))
    terms = long_sample.rank_terms(x, y, method)
    # Single precision is twice as quick. It moves a resample by about 1e-6, and no estimate.
    kind: type[np.floating[Any]] = np.float32 if count > 1 else np.float64

    def weigh(some: slice, points: Ints) -> Floats:
        by_system, by_topic = (w[some].T.astype(kind, order="C") for w in (systems, topics))
        weights: Floats = by_system[rows[points]]
        weights *= by_topic[columns[points]]
        return weights

    budget = max(BLOCK, min(64 * len(rows), 32 * BLOCK))
    return np.concatenate([terms(partial(weigh, r)) for r in blocks(count, len(rows), budget)], 1)
