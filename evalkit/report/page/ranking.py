"""The leaderboard, and which of its differences are significant."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup

from evalkit.report.plots.drawing import draw_intervals
from evalkit.report.plots.style import inline_svg
from evalkit.report.standings import MOST_COMPARED, Verdicts, verdicts
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores

_MOST_PLOTS = 18
_MOST_GAPS = 10_000_000  # pairs times topics times measures, up to which all measures are tested
_PARTS = {"-r": "recall", "-p": "precision", "-f": "F"}


@dataclass(frozen=True, eq=False)
class Board:
    """A measure. Past the limits, only the leading one has tests and a plot."""

    standing: Standing
    verdicts: Verdicts | None
    plot: Markup | None

    @property
    def measure(self) -> str:
        return self.standing.measure

    @property
    def part(self) -> str:
        """`recall`, `precision` or `F`, if it is one of those."""
        return _PARTS.get(self.measure[-2:], "")

    def beaten(self, system: int) -> list[int] | None:
        """The systems that this one is significantly ahead of, if it was tested."""
        if self.verdicts is None or system not in (tested := self.verdicts.systems):
            return None
        ahead = self.verdicts.signs[tested.index(system)] == (self.standing.higher_is_better or -1)
        return [tested[at] for at in np.flatnonzero(ahead)]

    def beats(self, system: int) -> str:
        if self.verdicts is None or (beaten := self.beaten(system)) is None:
            return ""
        return f"{len(beaten)} of {len(self.verdicts.systems) - 1}"

    @property
    def is_uneven(self) -> bool:
        """Whether systems' means are over different numbers of topics. Writers take turns."""
        return len(set(self.standing.topics[~self.standing.is_author].tolist())) > 1

    def data(self) -> dict[str, object]:
        """For the scripts: difference, low, high and p of each pair in the grid's upper half."""
        if (found := self.verdicts) is None:
            return {"measure": self.measure, "systems": []}
        upper = np.triu_indices(len(found.systems), 1)
        grids = found.difference, found.low, found.high, found.p
        return {
            "measure": self.measure,
            "systems": found.systems,
            "signs": found.signs[upper].tolist(),
            "tests": [rounded(grid[upper].tolist()) for grid in grids],
            "notes": [*found.method, *found.caveats],
        }


def rounded(values: Iterable[float]) -> list[float | None]:
    """Numbers for JSON, with more digits than the page shows."""
    return [None if math.isnan(value) else float(f"{value:.7g}") for value in values]


def columns(table: Scores, leader: str, authors: bool) -> list[Board]:
    measures = list(table.columns)
    pairs = math.comb(min(len(table.systems), MOST_COMPARED), 2)
    tests_all = pairs * len(measures) * max(len(table.topics), 300) <= _MOST_GAPS
    plots_all = len(measures) <= _MOST_PLOTS and len(table.systems) <= MOST_COMPARED
    found = []
    for at, standing in enumerate(map(table.standing, measures)):
        leads, tests, plot = standing.measure == leader, None, None
        if leads or tests_all:
            tests = verdicts(table, standing, authors)
        if leads or plots_all:
            about = f"The systems' means of {standing.measure}, as in the leaderboard"
            figure = draw_intervals(table.systems, standing)
            plot = Markup(inline_svg(figure, f"means{at}", about))
        found.append(Board(standing, tests, plot))
    return found
