"""Which systems differ, as every view shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Floats, Ints
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.study.choices import choose
from evalkit.study.comparisons import comparisons

SIGNIFICANT = 0.05
MOST_COMPARED = 60  # systems, which is as many as a grid or a plot can show


def leading_measure(table: Scores, measure: str | None) -> str:
    """The one asked for, or else the one by which `evalkit score` ranks."""
    if measure is None:
        return table.leader
    filled = [name for name, values in table.columns.items() if not np.isnan(values).all()]
    return table.only(choose("measure", [measure], filled or table.columns)).leader


@dataclass(frozen=True)
class Verdicts:
    """Square arrays over `systems`, best first: each row's system less each column's."""

    measure: str
    systems: list[int]
    difference: Floats
    low: Floats
    high: Floats
    p: Floats
    method: Sequence[str]
    caveats: Sequence[str]

    @cached_property
    def signs(self) -> Ints:
        """1 where the row's system is significantly higher, -1 where it is lower, or else 0."""
        return np.where(self.p < SIGNIFICANT, np.sign(self.difference), 0).astype(np.int64)


def verdicts(table: Scores, standing: Standing, authors: bool) -> Verdicts | None:
    """The tests of `evalkit compare`. None where there is nothing to test."""
    taking_part = [at for at in standing.scored if authors or not standing.is_author[at]]
    chosen = sorted(taking_part, key=lambda at: -standing.mean[at].round(12))[:MOST_COMPARED]
    if standing.higher_is_better is None:
        return None
    if len(chosen) < 2 or len(table.topics) < 2 or not table.resamples:
        return None
    place = {table.systems[system]: at for at, system in enumerate(chosen)}
    results = comparisons(
        table,
        standing.measure,
        systems=list(place),
        authors=authors,
        resamples=table.resamples,
        seed=table.seed,
    )
    grid = np.full((4, len(chosen), len(chosen)), np.nan)
    for row in results.rows:
        grid[:, place[row.system], place[row.other]] = row.difference, row.low, row.high, row.p
        grid[:, place[row.other], place[row.system]] = -row.difference, -row.high, -row.low, row.p
    caveats = [*results.caveats]
    if len(chosen) < len(taking_part):
        caveats.append(f"Only the best {len(chosen)} of {len(taking_part):,} systems are compared.")
    difference, low, high, p = grid
    return Verdicts(standing.measure, chosen, difference, low, high, p, results.method, caveats)
