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
    mean,
    standardized,
    system_means,
    tie_noise,
    varies,
)
from evalkit.stats.bins import BINS, Binned, binned

LEVELS = ("system", "summary", "pooled")
METHODS = ("pearson", "spearman", "kendall")
AUC = "auc"  # the area under the ROC curve, which comes from the same terms as Kendall's tau


@dataclass(frozen=True)
class Coefficient:
    """Which correlation.

    Attributes:
        constant_is_zero: Counts a topic where only the metric is constant.
        coarse: Lets a long pooled sample be ranked in bins, which is close enough for resamples.
    """

    level: str
    method: str
    constant_is_zero: bool = False
    coarse: bool = False

    @property
    def chance(self) -> float:
        """Its value where the metric tells nothing."""
        return 0.5 if self.method == AUC else 0


def correlation(
    x: Floats, y: Floats, coefficient: Coefficient, control: Floats | None = None
) -> float:
    """The correlation of a metric x with a judgment y, which lack the same summaries; or NaN."""
    if not x.size:
        return np.nan
    systems, topics = np.ones((1, x.shape[0])), np.ones((1, x.shape[1]))
    return float(weighted(x, y, coefficient, systems, topics, control)[0])


def weighted(
    x: Floats,
    y: Floats,
    coefficient: Coefficient,
    systems: Floats,
    topics: Floats,
    control: Floats | None = None,
    tables: list[Binned] | None = None,
) -> Floats:
    """The correlation with each system and topic repeated as often as a row of weights says.

    `systems` and `topics` have a row for each resample, or one row for all. With `control`, it is
    the partial correlation. Calls that differ only in the coefficient may share a list of `tables`.
    """
    level, method = coefficient.level, coefficient.method
    if control is not None and method == "kendall":
        # Kendall's own partial tau is not 0 where the control explains everything.
        x, y, control = residuals(x, control, level), residuals(y, control, level), None
        tables = None
    pairs = [(x, y)] if control is None else [(x, y), (x, control), (y, control)]
    if level == "summary":
        return _summary_level(pairs, coefficient, systems, topics)
    count = max(len(systems), len(topics))
    systems, topics = (np.broadcast_to(w, (count, w.shape[1])) for w in (systems, topics))
    if is_binned(x, coefficient):
        tables = [] if tables is None else tables
        tables[:] = tables or [binned(*pair, systems, topics) for pair in pairs]
        return _value(_partial(*(table.terms(method) for table in tables)), method)
    terms = _system_terms if level == "system" else _pooled_terms
    return _value(_partial(*(terms(*pair, method, systems, topics) for pair in pairs)), method)


def is_binned(x: Floats, coefficient: Coefficient) -> bool:
    ranks_all = coefficient.level == "pooled" and coefficient.method != "pearson"
    return coefficient.coarse and ranks_all and int(np.count_nonzero(~np.isnan(x))) > 2 * BINS**2


def residuals(values: Floats, control: Floats, level: str) -> Floats:
    """The values less their least-squares line on the control, as fitted at a level."""
    axis = 0 if level == "summary" else None
    v, z = (system_means(values), system_means(control)) if level == "system" else (values, control)
    z = (z - mean(z, axis)) * varies(z, axis)
    slope = np.nan_to_num(divide(mean(z * v, axis), mean(z * z, axis)))
    left: Floats = values - slope * control
    return left


def _partial(terms: Terms, *with_control: Terms) -> Terms:
    """The terms with a control held fixed, given each side's terms with it, if there are any."""
    if not with_control:
        return terms
    r, a, b = (np.nan_to_num(_value(one, "pearson")) for one in (terms, *with_control))
    left = np.stack([1 - a * a, 1 - b * b])
    return np.stack([r - a * b, *(left * (left > 1e-6) * (terms[1:] > 0))])


def _value(terms: Terms, method: str) -> Floats:
    if method == AUC:
        return np.clip((1 + divide(terms[0], terms[2])) / 2, 0, 1)
    return np.clip(divide(terms[0], np.sqrt(np.maximum(terms[1] * terms[2], 0))), -1, 1)


def _flattened(values: Floats, axis: int | None) -> Floats:
    """Values that differ by nothing but rounding are constant: their order means nothing."""
    return values * varies(values, axis)


def _system_terms(x: Floats, y: Floats, method: str, systems: Floats, topics: Floats) -> Terms:
    present = ~np.isnan(x)
    counts = topics.sum(1, keepdims=True) if present.all() else topics @ present.T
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
    pairs: list[tuple[Floats, Floats]], coefficient: Coefficient, systems: Floats, topics: Floats
) -> Floats:
    total, count = np.zeros((2, max(len(systems), len(topics))))
    each_pair = (_topic_terms(*pair, coefficient.method, systems) for pair in pairs)
    for found in zip(*each_pair, strict=True):
        columns, terms = found[0][0], _partial(*(terms for _, terms in found))
        values = _value(terms, coefficient.method)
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
