"""Predicting a manual score from an automatic one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
lazy from pandas import DataFrame

from evalkit.errors import InputError, counted
from evalkit.names import Names
from evalkit.scoring.stored import Stored
from evalkit.stats.arrays import Floats, mean, system_means, varies
from evalkit.stats.levels import Coefficient, correlation
from evalkit.stats.line import Line, fit_line
from evalkit.study.choices import choose_one
from evalkit.study.pairing import Study, line_up
from evalkit.study.results import Results, gathered


@dataclass(frozen=True)
class Prediction:
    """A system's mean `score`, its mean judgment (NaN if nobody judged it), and the line's."""

    system: str
    metric: str
    judgment: str
    score: float
    judged: float
    predicted: float
    low: float
    high: float
    reason: str


@dataclass(frozen=True)
class Regression:
    """The least-squares line from systems' mean scores to their mean judgments."""

    metric: str
    judgment: str
    line: Line
    r: float
    predictions: Results[Prediction]

    @property
    def slope(self) -> float:
        return self.line.slope

    @property
    def intercept(self) -> float:
        return self.line.intercept

    def predict(self, score: ArrayLike) -> tuple[Floats, Floats, Floats]:
        """The judgment of a new system with this mean score, and its 95% interval's two ends."""
        return self.line.predict(score)

    def to_frame(self) -> DataFrame:
        """A row for each system: metric, judgment, score, judged, predicted, low and high."""
        return self.predictions.to_frame()


def regress(
    scores: Stored | Sequence[Stored],
    human: Stored | Sequence[Stored],
    *,
    metric: str | None = None,
    judgment: str | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    topic_field: str | None = None,
    system_field: str | None = None,
    encoding: str | None = None,
) -> Regression:
    """Fit a judgment to a metric over the judged systems, and predict it for every system.

    The arguments are those of `correlate`. A table's only column need not be named.
    """
    study = line_up(
        scores,
        human,
        metrics=None if metric is None else [metric],
        judgments=None if judgment is None else [judgment],
        systems=systems,
        exclude=exclude,
        authors=authors,
        topic_field=topic_field,
        system_field=system_field,
        encoding=encoding,
    )
    return regression(study, metric, judgment)


def regression(study: Study, metric: str | None, judgment: str | None) -> Regression:
    metric = choose_one("metric", metric, study.metrics)
    judgment = choose_one("judgment", judgment, study.judgments)
    x, y = study.metric_for(metric, judgment), study.judgments[judgment]
    both = ~np.isnan(x + y)
    fitted = np.asarray(both.any(1))
    # Topics differ in difficulty, so a system that nobody judged is placed by the judged topics.
    score = mean(np.where(np.where(fitted[:, None], both, both.any(0)), x, np.nan), 1)
    judged = system_means(np.where(both, y, np.nan))
    if fitted.sum() < 3 or not varies(score[fitted], None):
        raise InputError(
            f"there is no line from {metric} to {judgment}: it needs three judged systems whose "
            f"scores are not all equal, and has {counted(int(fitted.sum()), 'system')}"
        )
    line = fit_line(score[fitted], judged[fitted])
    r = correlation(score[fitted, None], judged[fitted, None], Coefficient("system", "pearson"))
    reasons = np.select(
        [np.isnan(score), (score < score[fitted].min()) | (score > score[fitted].max())],
        [
            "no prediction, as it has no score on a judged topic",
            "beyond the scores of the judged systems, where the line may not hold",
        ],
        "",
    )
    figures = np.stack([score, judged, *line.predict(score), reasons], 1, dtype=object).tolist()
    rows = [
        Prediction(study.systems[at], metric, judgment, *figures[at])
        for at in np.flatnonzero(~np.isnan(x).all(1)).tolist()
    ]
    sign = "-" if line.slope < 0 else "+"
    fit = f"{line.n} systems" if math.isnan(r) else f"{line.n} systems, r = {r:.3f}"
    method = [
        f"{judgment} = {line.intercept:.4g} {sign} {abs(line.slope):.4g} × {metric} ({fit}).",
        "Means are over the judged topics. Intervals are 95%, for a system outside the fit.",
    ]
    caveats = [*study.notes, *gathered((row.system, row.reason) for row in rows)]
    return Regression(metric, judgment, line, r, Results(rows, method, caveats, study.signature))
