"""How well metrics agree with human judgments."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Unpack

import numpy as np
lazy from pandas import DataFrame

from evalkit.names import Names
from evalkit.progress import progress_bar
from evalkit.scoring.stored import Stored
from evalkit.stats.arrays import Floats
from evalkit.stats.bootstrap import bootstrap_p, interval, resampled_correlations
from evalkit.stats.levels import AUC, Coefficient, correlation, residuals
from evalkit.stats.significance import LEVEL, correlation_p
from evalkit.study.pairing import Choices, Study, line_up
from evalkit.study.plan import (
    METHOD_NAMES,
    UNITS,
    Plan,
    independent_points,
    points,
    sample_size,
    why_undefined,
)
from evalkit.study.results import Results, about_pairs, stars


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
    stars: str = ""  # none for a measure that only describes
    is_unbeaten: bool = False  # it has rivals, and none agrees significantly better

    @property
    def method_name(self) -> str:
        return METHOD_NAMES[self.method]


def correlate(
    scores: Stored | Sequence[Stored],
    human: Stored | Sequence[Stored],
    *,
    levels: Names | None = None,
    methods: Names | None = None,
    constant_topics: str = "skip",
    resamples: int = 1000,
    seed: int = 0,
    **choices: Unpack[Choices],
) -> DataFrame:
    """Correlate each metric in `scores` with each judgment in `human`.

    Both are `Scores`, DataFrames with the CSV's columns, or paths, or lists of those. Each option
    of `evalkit correlate` is a keyword, such as `metrics`, `judgments` and `control`.

    Returns:
        The columns metric, judgment, level, method, value, low, high, p and n, with NaN for what
        is undefined. `attrs["unbeaten"]` lists the rows whose metric no other significantly beats.
    """
    plan = Plan(levels, methods, constant_topics, resamples, seed)
    return correlations(line_up(scores, human, **choices), plan).to_frame()


class _Resamples:
    """The resampled correlations of the metrics with one judgment, each worked out once."""

    def __init__(self, study: Study, judgment: str, plan: Plan) -> None:
        self.study, self.judgment, self.plan = study, judgment, plan
        self.coefficients = plan.coefficients(study, judgment)
        self._has = {name: ~np.isnan(scores) for name, scores in study.metrics.items()}
        self._found: dict[tuple[str, bytes], Floats] = {}

    def of(self, metric: str, rival: str) -> Floats:
        """Coefficients by resamples, over the summaries that a rival has too."""
        key = metric, np.packbits(self._has[metric] & self._has[rival]).tobytes()
        if key not in self._found:
            x, _, y, *control = self.study.paired(metric, rival, judgment=self.judgment)
            self._found[key] = np.empty((len(self.coefficients), 0))
            if x.size:
                draws = self.plan.resamples, self.plan.seed
                self._found[key] = resampled_correlations(x, y, self.coefficients, *draws, *control)
        return self._found[key]

    def beats(self, metric: str, rival: str, at: int) -> bool:
        """Whether a metric agrees significantly better than a rival, in the same resamples."""
        signs, chance = self.study.signs, self.coefficients[at].chance
        lead = signs[metric] * (self.of(metric, rival)[at] - chance)
        lead -= signs[rival] * (self.of(rival, metric)[at] - chance)
        lead *= -1 if self.judgment in self.study.penalties else 1
        return bool(bootstrap_p(lead, 0) < LEVEL and np.nanmedian(lead) > 0)


def correlations(study: Study, plan: Plan) -> Results[Correlation]:
    """The rows behind `correlate`, without pandas."""
    found: dict[tuple[str, str], list[Correlation]] = {}
    with progress_bar(len(study.metrics) * len(study.judgments), "pairs") as advance:
        for judgment in study.judgments:
            resamples = _Resamples(study, judgment, plan)
            by_metric = {}
            for metric in study.metrics:
                by_metric[metric] = _rows(metric, resamples)
                advance(1)
            _mark_unbeaten(by_metric, resamples)
            found |= {(metric, judgment): rows for metric, rows in by_metric.items()}
    pairs = list(product(study.metrics, study.judgments))
    remarks = {p: [*plan.remarks(study, *p), *(row.reason for row in found[p])] for p in pairs}
    rows = [row for pair in pairs for row in found[pair]]
    return Results(
        rows,
        _method(rows, study, plan),
        [*study.notes, *about_pairs(remarks)],
        study.signature,
        findings={"unbeaten": [at for at, row in enumerate(rows) if row.is_unbeaten]},
    )


def _rows(metric: str, resamples: _Resamples) -> list[Correlation]:
    study, judgment = resamples.study, resamples.judgment
    x, y, *control = study.paired(metric, judgment=judgment)
    rows = []
    for coefficient, drawn in zip(
        resamples.coefficients, resamples.of(metric, metric), strict=True
    ):
        level, method = coefficient.level, coefficient.method
        value, n = correlation(x, y, coefficient, *control), sample_size(x, y, coefficient)
        low = high = p = math.nan
        reason = ""
        if control and level == "summary" and len(x) == 2:
            value, n = math.nan, 0
            reason = "no summary-level correlation, as a control needs three systems"
        elif math.isnan(value):
            reason = why_undefined(x, y, level)
        elif level != "summary" and n < 3 + len(control):
            few = f"{'three' if control else 'two'} {UNITS[level][1]}"
            reason = f"no {level}-level interval or p, as {few} always lie on a line"
        else:
            p = math.nan if level == "summary" else _p(value, x, y, coefficient, *control)
            low, high = interval(drawn)
            if len(drawn) and math.isnan(low):
                reason = f"no {level}-level interval, as every resample was constant"
            if p < LEVEL and low <= coefficient.chance <= high:
                p = max(bootstrap_p(drawn, coefficient.chance), LEVEL)
        marks = stars(p) * abs(study.signs[metric])
        rows.append(
            Correlation(metric, judgment, level, method, value, low, high, p, n, reason, marks)
        )
    return rows


def _p(
    value: float, x: Floats, y: Floats, coefficient: Coefficient, control: Floats | None = None
) -> float:
    level = coefficient.level
    if coefficient.method == AUC:  # Mann and Whitney's test is that of Spearman's coefficient
        coefficient = Coefficient(level, "spearman")
        value = correlation(x, y, coefficient)
    if control is not None:
        x, y = residuals(x, control, level), residuals(y, control, level)
    worth = independent_points(x, y, coefficient) - (control is not None)
    return correlation_p(value, points(x, level), points(y, level), coefficient.method, worth)


def _mark_unbeaten(by_metric: dict[str, list[Correlation]], resamples: _Resamples) -> None:
    ranked = [metric for metric in by_metric if resamples.study.signs[metric]]
    for at in range(len(resamples.coefficients)):
        rivals = [metric for metric in ranked if not math.isnan(by_metric[metric][at].low)]
        for metric in rivals if len(rivals) > 1 else ():
            if not any(resamples.beats(rival, metric, at) for rival in rivals if rival != metric):
                by_metric[metric][at] = replace(by_metric[metric][at], is_unbeaten=True)


def _method(rows: Sequence[Correlation], study: Study, plan: Plan) -> list[str]:
    used = {name for row in rows if not math.isnan(row.value) for name in (row.level, row.method)}
    drawn = "systems" if study.by_system.issuperset(study.judgments) else "systems and topics"
    lower = study.lower_is_better
    sentences = [
        study.control and f"These are partial correlations, with {study.control[0]} held fixed.",
        plan.resamples
        and f"Intervals are 95%, from {plan.resamples:,} resamples of {drawn} (seed {plan.seed}).",
        "kendall" in used and "Kendall's coefficient is tau-b.",
        AUC in used and "AUC is the area under the ROC curve, where 0.5 is chance.",
        "summary" in used and "The summary level, a mean of correlations, has no p-value.",
        lower and f"Lower is better on {', '.join(lower)}, which reverses the sign of agreement.",
    ]
    return [sentence for sentence in sentences if isinstance(sentence, str)]
