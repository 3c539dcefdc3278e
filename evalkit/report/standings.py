"""Which systems differ, as every view shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Floats, Ints
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.stats.significance import LEVEL
from evalkit.study.choices import choose
from evalkit.study.comparisons import comparisons
from evalkit.study.entrants import entrants

SIGNIFICANT = LEVEL
MOST_COMPARED = 60  # systems, which is as many as a grid or a plot can show


def leading_measure(table: Scores, measure: str | None) -> str:
    """The one asked for, or else the one by which `evalkit score` ranks."""
    if measure is None:
        return table.leader
    filled = [name for name, values in table.columns.items() if not np.isnan(values).all()]
    return table.only(choose("measure", [measure], filled or table.columns)).leader


@dataclass(frozen=True)
class Verdicts:
    """Square arrays over `systems`, best first: each row's system less each column's.

    `finding` has the verdict of `evalkit compare`, in plain sentences.
    """

    measure: str
    systems: list[int]
    difference: Floats
    low: Floats
    high: Floats
    p: Floats
    topics: Ints
    finding: Sequence[str]
    method: Sequence[str]
    caveats: Sequence[str]
    correction: str = "Holm"

    @cached_property
    def signs(self) -> Ints:
        """1 where the row's system is significantly higher, -1 where it is lower, or else 0."""
        return np.where(self.p < SIGNIFICANT, np.sign(self.difference), 0).astype(np.int64)


def verdicts(table: Scores, standing: Standing, authors: bool) -> Verdicts | None:
    """The tests of `evalkit compare`. None where there is nothing to test."""
    taking_part = [at for at in standing.scored if authors or not standing.is_author[at]]
    chosen = taking_part[:MOST_COMPARED]
    if standing.higher_is_better is None:
        return None
    if len(chosen) < 2 or len(table.topics) < 2 or not table.resamples:
        return None
    place = {table.systems[system]: at for at, system in enumerate(chosen)}
    field = entrants(table, [standing.measure], systems=list(place), authors=authors)
    results = comparisons(field, table.resamples, table.seed)
    grid = np.full((4, len(chosen), len(chosen)), np.nan)
    topics = np.zeros(grid.shape[1:], np.int64)
    for row in results.rows:
        a, b = place[row.system], place[row.other]
        grid[:, a, b] = row.difference, row.low, row.high, row.p
        grid[:, b, a] = -row.difference, -row.high, -row.low, row.p
        topics[a, b] = topics[b, a] = row.topics
    caveats = [*results.caveats]
    if len(chosen) < len(taking_part):
        caveats.append(f"Only the best {len(chosen)} of {len(taking_part):,} systems are compared.")
    difference, low, high, p = grid
    finding = results.findings["verdict"].splitlines()
    return Verdicts(
        standing.measure, chosen, difference, low, high, p, topics, finding, results.method, caveats
    )
