"""Each system's means and intervals, and which systems differ: what every view ranks by."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from evalkit.arrays import Floats, Ints
from evalkit.errors import counted
from evalkit.scoring.gathering import ScoreTable
from evalkit.scoring.ranks import Standing
from evalkit.scoring.settings import Settings
from evalkit.scoring.signature import parse_signature
from evalkit.stats.means import mean_intervals
from evalkit.study.comparisons import comparisons
from evalkit.study.results import check_resampling
from evalkit.study.tables import choose

SIGNIFICANT = 0.05
MOST_COMPARED = 60  # systems, which is as many as a grid or a plot can show


@dataclass(frozen=True)
class Resampling:
    resamples: int
    seed: int


def resampling_of(table: ScoreTable, resamples: int | None, seed: int | None) -> Resampling:
    """What is not asked for follows the signature, so that intervals are those of the run."""
    signed = parse_signature(table.signature)[0] if table.signature else {}
    resamples = signed.get("resamples", Settings.resamples) if resamples is None else resamples
    seed = signed.get("seed", Settings.seed) if seed is None else seed
    check_resampling(resamples, seed)
    return Resampling(resamples, seed)


def leading_measure(table: ScoreTable, measure: str | None) -> str:
    """The one asked for, or else the first F, by which `evalkit score` ranks too."""
    filled = [name for name, values in table.columns.items() if not np.isnan(values).all()]
    names = choose("measure", None if measure is None else [measure], filled or table.columns)
    return next((name for name in names if name.endswith("-f")), names[0])


def standings(table: ScoreTable, measures: Sequence[str], resampling: Resampling) -> list[Standing]:
    values = np.stack([table.columns[measure] for measure in measures])
    resamples = resampling.resamples * (len(table.topics) > 1)
    found = mean_intervals(values.reshape(-1, values.shape[2]), resamples, resampling.seed)
    found = found.reshape(len(measures), -1, 3)
    for at, measure in enumerate(measures):
        if not table.topics and measure in table.ends:
            found[at, :, 1:] = np.hstack(table.ends[measure])
    return standings_from(table, measures, found)


def standings_from(table: ScoreTable, measures: Sequence[str], figures: Floats) -> list[Standing]:
    """`figures` is measures by systems by (mean, low, high)."""
    is_author = np.asarray(table.is_author.any(axis=1))
    return [
        Standing(measure, mean, low, high, (~np.isnan(table.columns[measure])).sum(1), is_author)
        for measure, (mean, low, high) in zip(measures, figures.swapaxes(1, 2), strict=True)
    ]


def how_averaged(table: ScoreTable, resampling: Resampling) -> str:
    if not table.topics:
        return "Means and 95% intervals are the table's own." if table.ends else ""
    if len(table.topics) == 1 or not resampling.resamples:
        return "Means over topics."
    return (
        f"Means over topics, with 95% intervals from {counted(resampling.resamples, 'resample')} "
        f"(seed {resampling.seed})."
    )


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


def verdicts(
    table: ScoreTable, standing: Standing, authors: bool, resampling: Resampling
) -> Verdicts | None:
    """The tests of `evalkit compare`. None where there is nothing to test."""
    taking_part = [at for at in standing.scored if authors or not standing.is_author[at]]
    chosen = sorted(taking_part, key=lambda at: -standing.mean[at].round(12))[:MOST_COMPARED]
    if len(chosen) < 2 or len(table.topics) < 2 or not resampling.resamples:
        return None
    place = {table.systems[system]: at for at, system in enumerate(chosen)}
    results = comparisons(
        table,
        standing.measure,
        systems=list(place),
        authors=authors,
        resamples=resampling.resamples,
        seed=resampling.seed,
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
