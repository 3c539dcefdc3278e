"""How the measures agree with people: grids of correlations, and scatter plots."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from evalkit.errors import InputError
from evalkit.report.plots.drawing import draw_scatter
from evalkit.report.plots.style import inline_svg
from evalkit.study.correlations import Correlation, correlations
from evalkit.study.pairing import Study
from evalkit.study.plan import Plan
from evalkit.study.regression import regression

_MOST_RESAMPLED = 40_000  # summaries times measures times judgments, for all to have intervals
_MOST_PLOTS = 12


@dataclass(frozen=True)
class Grid:
    """A row for each measure and a column for each judgment."""

    level: str
    method: str
    judgments: list[str]
    rows: list[list[Correlation]]

    def is_best(self, cell: Correlation) -> bool:
        column = [row[self.judgments.index(cell.judgment)].value for row in self.rows]
        return len(column) > 1 and not any(value > cell.value for value in column)


@dataclass(frozen=True)
class Agreement:
    grids: list[Grid]
    plots: dict[tuple[str, str], Markup]  # by measure and judgment
    notes: list[str]


def agreement(study: Study, plan: Plan, leader: str) -> Agreement:
    work = max(study.metrics[leader].size, 600) * len(study.metrics) * len(study.judgments)
    if work <= _MOST_RESAMPLED or len(study.metrics) == 1 or not plan.resamples:
        found = correlations(study, plan)
        rows, notes = [*found.rows], found.notes
    else:
        found = correlations(study, replace(plan, resamples=0))
        leading = correlations(replace(study, metrics={leader: study.metrics[leader]}), plan)
        rows = [*found.rows, *leading.rows]
        only = f"Only {leader} has intervals here: evalkit correlate gives them all."
        notes = [only, *leading.method, *found.caveats]
    cells = {(row.level, row.method, row.metric, row.judgment): row for row in rows}
    grids = []
    for level, method in dict.fromkeys(key[:2] for key in cells):
        judgments = [name for name in study.judgments if (level, method, leader, name) in cells]
        grid = [[cells[level, method, m, name] for name in judgments] for m in study.metrics]
        grids.append(Grid(level, method, judgments, grid))
    plots: dict[tuple[str, str], Markup] = {}
    for pair in dict.fromkeys(_worth_drawing(grids[0], leader)):
        if len(plots) < _MOST_PLOTS:
            try:
                figure = draw_scatter(regression(study, *pair))
            except InputError:  # too few systems for a line, which the grid's notes tell
                continue
            about = f"{pair[1]} against {pair[0]}: a point for each system, and their line"
            plots[pair] = Markup(inline_svg(figure, f"scatter{len(plots)}", about))
    return Agreement(grids, plots, notes)


def _worth_drawing(grid: Grid, leader: str) -> Iterator[tuple[str, str]]:
    """For each judgment the leading measure and, if there is room, the one that agrees best."""
    for at, judgment in enumerate(grid.judgments):
        yield leader, judgment
        if 2 * len(grid.judgments) <= _MOST_PLOTS:
            yield _best([row[at] for row in grid.rows]), judgment


def _best(cells: Sequence[Correlation]) -> str:
    return max(cells, key=lambda cell: -2 if math.isnan(cell.value) else cell.value).metric
