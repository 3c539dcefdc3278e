"""Which systems really differ."""

from dataclasses import dataclass

import numpy as np
lazy from pandas import DataFrame

from evalkit.arrays import Ints
from evalkit.errors import InputError, counted, some
from evalkit.names import Names
from evalkit.scoring.stored import Stored, read_scores
from evalkit.stats.differences import paired_differences
from evalkit.stats.means import check_resampling
from evalkit.stats.significance import holm
from evalkit.study.choices import authors_note, choose_one, kept_systems
from evalkit.study.results import Results, gathered

MOST_PAIRS = 500_000


@dataclass(frozen=True)
class Comparison:
    """The mean of `system` less `other`, over the `topics` that both have. `p` is Holm's."""

    system: str
    other: str
    measure: str
    difference: float
    low: float
    high: float
    p: float
    reason: str
    topics: int


def compare(
    scores: Stored,
    measure: str | None = None,
    *,
    baseline: str | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> DataFrame:
    """Test the differences on a measure between all pairs of systems, or each and `baseline`.

    `scores` is `Scores`, a DataFrame with a row for each summary, or a path. The result has the
    columns system, other, measure, difference, low, high and p, which is corrected by Holm's rule.
    """
    return comparisons(
        scores,
        measure,
        baseline=baseline,
        systems=systems,
        exclude=exclude,
        authors=authors,
        resamples=resamples,
        seed=seed,
    ).to_frame()


def comparisons(
    scores: Stored,
    measure: str | None = None,
    *,
    baseline: str | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> Results[Comparison]:
    """The rows behind `compare`, without pandas."""
    check_resampling(resamples, seed)
    table = read_scores(scores)
    if not table.topics:
        raise InputError(
            f"{table.name} has no topic column, and systems are compared topic by topic: "
            "give a row for each summary (evalkit score --per-summary)"
        )
    measure = choose_one("measure", measure, table.columns)
    kept = kept_systems(table.systems, systems, exclude)
    if baseline is not None:
        baseline = str(baseline)
        kept |= kept_systems(table.systems, [baseline], None)
    table = table.only_systems(kept)
    caveats = [authors_note(table, table.is_author, authors)] if table.is_author.any() else []
    left_out = table.is_author & (not authors)
    values = np.where(left_out, np.nan, table.columns[measure])
    taking_part = np.flatnonzero(~(np.isnan(values).all(1) & left_out.any(1)))
    names = [table.systems[row] for row in taking_part]
    if len(names) < 2 or (baseline is not None and baseline not in names):
        raise InputError(
            f"{table.name} leaves {some(names) or 'no system'} to compare: give two systems or "
            "more, the baseline among them" + "".join(f". {note}" for note in caveats)
        )
    first, second = _pairs(names, baseline)
    found = paired_differences(values[taking_part], first, second, resamples, seed)
    figures = np.stack([found.mean, found.low, found.high, holm(found.p)], axis=1).tolist()
    reasons = {0: "no difference, as they share no topic", 1: "no test, as they share one topic"}
    rows = [
        Comparison(names[a], names[b], measure, difference, low, high, p, reasons.get(n, ""), n)
        for a, b, (difference, low, high, p), n in zip(
            first, second, figures, found.topics.tolist(), strict=True
        )
    ]
    caveats += gathered((f"{row.system} and {row.other}", row.reason) for row in rows)
    tests = int(np.sum(~np.isnan(found.p)))
    fewest, most = int(found.topics.min()), int(found.topics.max())
    if fewest < most:
        caveats.append(f"Each pair is compared on the topics that both have: {fewest} to {most}.")
    if tests and tests * 2.0 ** (1 - most) >= 0.05:
        caveats.append(
            f"With {counted(most, 'topic')} and {counted(tests, 'comparison')}, no difference can "
            "reach p < 0.05, however large: add topics, or compare fewer systems."
        )
    method = [
        f"Intervals are 95% for each pair alone, from {resamples:,} resamples of topics (seed "
        f"{seed}). p: two-sided paired permutation test, with Holm's correction for "
        f"{counted(tests, 'comparison')}."
    ]
    return Results(rows, method if resamples else [], caveats, table.signature)


def _pairs(names: list[str], baseline: str | None) -> tuple[Ints, Ints]:
    if baseline is not None:
        others = np.flatnonzero([name != baseline for name in names])
        return others, np.full_like(others, names.index(baseline))
    if len(names) * (len(names) - 1) // 2 > MOST_PAIRS:
        raise InputError(
            f"{len(names):,} systems make more than {MOST_PAIRS:,} pairs: "
            "name a baseline, or choose fewer systems"
        )
    first, second = np.triu_indices(len(names), 1)
    return first, second
