"""Whether one metric agrees with people better than another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Unpack

lazy from pandas import DataFrame

from evalkit.errors import InputError, check_choice, counted
from evalkit.names import Names, listed
from evalkit.progress import progress_bar
from evalkit.scoring.stored import Stored
from evalkit.stats.arrays import shared, standardized
from evalkit.stats.levels import Coefficient, correlation
from evalkit.stats.permutation import SWAPS, swap_p, swapped_axes
from evalkit.stats.significance import williams_p
from evalkit.study.choices import choose_one
from evalkit.study.pairing import Choices, Study, line_up
from evalkit.study.plan import (
    Plan,
    independent_points,
    points,
    sample_size,
    usable_topics,
    why_undefined,
)
from evalkit.study.results import Results, about_pairs, gathered


@dataclass(frozen=True)
class Contest:
    """The correlation of `metric` less that of `other`, with both tests' two-sided p-values."""

    metric: str
    other: str
    judgment: str
    level: str
    method: str
    difference: float
    p: float
    williams: float
    n: int
    reason: str
    is_ranked: bool  # neither metric only describes


def compare_metrics(
    scores: Stored | Sequence[Stored],
    human: Stored | Sequence[Stored],
    *,
    versus: str | None = None,
    swap: str = "both",
    levels: Names | None = None,
    methods: Names | None = None,
    constant_topics: str = "skip",
    resamples: int = 1000,
    seed: int = 0,
    **choices: Unpack[Choices],
) -> DataFrame:
    """Test each metric's correlations against those of `versus`, or every pair of metrics.

    The other arguments are those of `correlate`. The result has the columns metric, other,
    judgment, level, method, difference, p (the permutation test's), williams and n.
    """
    plan = Plan(levels, methods, constant_topics, resamples, seed)
    choices["metrics"] = with_rival(choices.get("metrics"), versus)
    return contests(line_up(scores, human, **choices), plan, versus, swap).to_frame()


def with_rival(metrics: Names | None, versus: str | None) -> Names | None:
    """The metrics to read: `versus` need not be named twice."""
    return metrics if metrics is None or versus is None else [*listed(metrics), versus]


def contests(study: Study, plan: Plan, versus: str | None, swap: str) -> Results[Contest]:
    """The rows behind `compare_metrics`, without pandas."""
    check_choice("swap", swap, SWAPS)
    if study.control:
        raise InputError(
            "the test between two metrics cannot hold a measure fixed: drop --control, or drop "
            "--versus and see which metrics the grid marks as unbeaten"
        )
    pairs = list(combinations(study.metrics, 2))
    if not pairs:
        raise InputError(f"{', '.join(study.metrics)} is the only metric: give another to test")
    if versus is not None:
        versus = choose_one("metric", versus, study.metrics)
        pairs = [(metric, versus) for metric in study.metrics if metric != versus]
    cases = [
        (*pair, judgment, coefficient)
        for pair in pairs
        for judgment in study.judgments
        for coefficient in plan.coefficients(study, judgment)
    ]
    rows = []
    with progress_bar(len(cases), "tests") as advance:
        for case in cases:
            rows.append(_contest(study, *case, plan, swap))
            advance(1)
    swapped = "systems and, below the system level, topics, taking the larger p"
    swapped = swapped if swap == "both" else swap
    method = [
        "Each difference is over the summaries, and topics, that both metrics have.",
        f"p: two-sided permutation test that swaps {swapped} ({plan.resamples:,} resamples, "
        f"seed {plan.seed}). Neither test is corrected for the number of metrics.",
        "Williams's test is for Pearson and Spearman, at the system and pooled levels.",
        *["Kendall's coefficient is tau-b."] * any(row.method == "kendall" for row in rows),
    ]
    if lower := study.lower_is_better:
        method.append(f"Negated, since lower is better: {', '.join(lower)}.")
    remarks = {(m, j): plan.remarks(study, m, j) for m in study.metrics for j in study.judgments}
    reasons = gathered((f"{r.metric} against {r.other} × {r.judgment}", r.reason) for r in rows)
    return Results(rows, method, [*study.notes, *about_pairs(remarks), *reasons], study.signature)


def _contest(
    study: Study,
    metric: str,
    other: str,
    judgment: str,
    coefficient: Coefficient,
    plan: Plan,
    swap: str,
) -> Contest:
    level, method = coefficient.level, coefficient.method
    signs = study.signs[metric], study.signs[other], -1 if judgment in study.penalties else 1
    paired = study.paired(metric, other, judgment=judgment)
    a, b, y = (scores * (sign or 1) for scores, sign in zip(paired, signs, strict=True))
    if level == "summary":
        usable = usable_topics(a, y, coefficient) & usable_topics(b, y, coefficient)
        if usable.any():
            a, b, y = shared(a[:, usable], b[:, usable], y[:, usable])
    first, second = correlation(a, y, coefficient), correlation(b, y, coefficient)
    difference = 0.0 if abs(first - second) < 1e-14 else first - second
    n = min(sample_size(a, y, coefficient), sample_size(b, y, coefficient))
    p = williams = math.nan
    reason = ""
    if level == "summary" and not usable.any():
        difference, n, reason = math.nan, 0, "no topic has a correlation for both metrics"
    elif math.isnan(difference):
        reason = why_undefined(a if math.isnan(first) else b, y, level)
    else:
        if swap == "topics" and judgment in study.by_system:
            reason = "no p, as there are no topics to swap"
        elif plan.resamples:
            p = swap_p(a, b, y, coefficient, swap, int(plan.resamples), plan.seed)
            for axis in swapped_axes(swap, level):
                if 2.0 ** (1 - y.shape[axis]) >= 0.05:
                    few = counted(y.shape[axis], ("system", "topic")[axis])
                    reason = f"p cannot fall below 0.05 with {few} to swap (see --swap)"
        if level != "summary" and method in ("pearson", "spearman"):
            gaps = standardized(a, None) - standardized(b, None)
            worth = min(independent_points(v, y, coefficient) for v in (a, b, gaps))
            williams = williams_p(
                points(a, level), points(b, level), points(y, level), method, worth
            )
            if math.isnan(williams):
                cause = (
                    "it needs four independent points"
                    if worth < 4
                    else "the scores determine each other"
                )
                reason = f"no {level}-level Williams's test, as {cause}"
    return Contest(
        metric, other, judgment, level, method, difference, p, williams, n, reason, all(signs)
    )
