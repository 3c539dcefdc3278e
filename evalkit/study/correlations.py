"""How well metrics agree with human judgments."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

lazy from pandas import DataFrame

from evalkit.names import Names
from evalkit.progress import progress_bar
from evalkit.scoring.stored import Stored
from evalkit.stats.arrays import Floats
from evalkit.stats.bootstrap import correlation_interval
from evalkit.stats.levels import METHODS, Coefficient, correlation
from evalkit.stats.significance import correlation_p
from evalkit.study.pairing import Study, line_up
from evalkit.study.plan import UNITS, Plan, points, sample_size, why_undefined
from evalkit.study.results import Results, about_pairs


@dataclass(frozen=True)
class Correlation:
    """One coefficient. What is undefined is NaN, and `reason` says why."""

    metric: str
    judgment: str
    level: str
    method: str
    value: float
    low: float
    high: float
    p: float
    n: int
    reason: str


def correlate(
    scores: Stored,
    human: Stored | Sequence[Stored],
    *,
    levels: Names | None = None,
    methods: Names = METHODS,
    metrics: Names | None = None,
    judgments: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    constant_topics: str = "skip",
    resamples: int = 1000,
    seed: int = 0,
) -> DataFrame:
    """Correlate each metric in `scores` with each judgment in `human`.

    Both are `Scores`, DataFrames with the CSV's columns, or paths; `human` may be a list of them.
    The keywords are the options of `evalkit correlate`. The result has the columns metric,
    judgment, level, method, value, low, high, p and n, with NaN for what is undefined.
    """
    plan = Plan(levels, methods, constant_topics, resamples, seed)
    study = line_up(
        scores,
        human,
        metrics=metrics,
        judgments=judgments,
        systems=systems,
        exclude=exclude,
        authors=authors,
    )
    return correlations(study, plan).to_frame()


def correlations(study: Study, plan: Plan) -> Results[Correlation]:
    """The rows behind `correlate`, without pandas."""
    rows: list[Correlation] = []
    remarks = {}
    with progress_bar(len(study.metrics) * len(study.judgments), "pairs") as advance:
        for metric in study.metrics:
            for judgment in study.judgments:
                x, y = study.paired(metric, judgment=judgment)
                found = [
                    _correlation(metric, judgment, x, y, coefficient, plan)
                    for coefficient in plan.coefficients(study, judgment)
                ]
                reasons = [row.reason for row in found]
                remarks[metric, judgment] = [*plan.remarks(study, metric, judgment), *reasons]
                rows += found
                advance(1)
    method = []
    if plan.resamples:
        drawn = "systems" if study.by_system.issuperset(study.judgments) else "systems and topics"
        method.append(
            f"Intervals are 95%, from {plan.resamples:,} resamples of {drawn} (seed {plan.seed})."
        )
    if any(row.level == "summary" for row in rows):
        method.append("The summary level, a mean of correlations, has no p-value.")
    if any(row.level == "pooled" for row in rows):
        method.append("The pooled p takes summaries to be independent; the interval does not.")
    return Results(rows, method, [*study.notes, *about_pairs(remarks)], study.signature)


def _correlation(
    metric: str, judgment: str, x: Floats, y: Floats, coefficient: Coefficient, plan: Plan
) -> Correlation:
    level, method = coefficient.level, coefficient.method
    value, n = correlation(x, y, coefficient), sample_size(x, y, coefficient)
    low = high = p = math.nan
    reason = ""
    if math.isnan(value):
        reason = why_undefined(x, y, level)
    elif level != "summary" and n < 3:
        reason = f"no {level}-level interval or p, as two {UNITS[level][1]} always lie on a line"
    else:
        if level != "summary":
            p = correlation_p(value, points(x, level), points(y, level), method)
        if plan.resamples:
            low, high = correlation_interval(x, y, coefficient, plan.resamples, plan.seed)
            if math.isnan(low):
                reason = f"no {level}-level interval, as every resample was constant"
    return Correlation(metric, judgment, level, method, value, low, high, p, n, reason)
