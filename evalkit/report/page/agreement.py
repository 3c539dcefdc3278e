"""How the measures agree with people: grids of correlations, and the lines through the systems."""

import math
from dataclasses import dataclass, replace

import numpy as np

from evalkit.errors import InputError, counted
from evalkit.markup import number
from evalkit.study.correlations import Correlation, correlations
from evalkit.study.pairing import Study
from evalkit.study.plan import Plan
from evalkit.study.regression import regression

_MOST_RESAMPLED = 40_000  # summaries times measures times judgments, for all to have intervals
_MOST_POINTS = 20_000  # systems times measures times judgments, for all to be drawn


@dataclass(frozen=True)
class CorrelationGrid:
    """A row for each measure and a column for each judgment."""

    level: str
    method: str
    judgments: list[str]
    rows: list[list[Correlation]]


@dataclass(frozen=True)
class Agreement:
    grids: list[CorrelationGrid]
    notes: list[str]
    data: dict[str, object]  # for the scripts


def agreement(study: Study, plan: Plan, leader: str, systems: list[str]) -> Agreement:
    """The scripts know systems by their place in `systems`."""
    pairs = len(study.metrics) * len(study.judgments)
    work = max(study.metrics[leader].size, 600) * pairs
    if work <= _MOST_RESAMPLED or len(study.metrics) == 1 or not plan.resamples:
        found = correlations(study, plan)
        rows, notes = [*found.rows], found.notes
    else:
        found = correlations(study, replace(plan, resamples=0))
        leading = correlations(replace(study, metrics={leader: study.metrics[leader]}), plan)
        # A star depends on its interval, so none is shown without one.
        rows = [*(replace(row, stars="") for row in found.rows), *leading.rows]
        only = f"Only {leader} has intervals and stars here: evalkit correlate gives them all."
        notes = [only, *leading.method, *found.caveats]
    cells = {(row.level, row.method, row.metric, row.judgment): row for row in rows}
    grids = []
    for level, method in dict.fromkeys(key[:2] for key in cells):
        judgments = [name for name in study.judgments if (level, method, leader, name) in cells]
        grid = [[cells[level, method, m, name] for name in judgments] for m in study.metrics]
        grids.append(CorrelationGrid(level, method, judgments, grid))
    place = {system: at for at, system in enumerate(systems)}
    fits = [
        (measure, [_fit(study, measure, judgment, place) for judgment in study.judgments])
        for measure in (study.metrics if len(systems) * pairs <= _MOST_POINTS else [leader])
    ]
    return Agreement(grids, notes, {"judgments": list(study.judgments), "fits": fits})


def _fit(study: Study, measure: str, judgment: str, place: dict[str, int]) -> object:
    try:
        fit = regression(study, measure, judgment)
    except InputError:  # too few systems for a line
        return None
    rows = [row for row in fit.predictions.rows if not math.isnan(row.judged)]
    x = np.linspace(min(row.score for row in rows), max(row.score for row in rows), 9)
    r = "" if math.isnan(fit.r) else f"; Pearson's r is {number(fit.r, 3)}"
    return {
        "points": [(place[row.system], row.score, row.judged) for row in rows],
        "band": np.stack([x, *fit.predict(x)], axis=1).tolist(),
        "said": f"The means of {counted(len(rows), 'system')} over the judged topics{r}. The line "
        "is the least-squares fit, and the band its 95% interval for a new system.",
    }
