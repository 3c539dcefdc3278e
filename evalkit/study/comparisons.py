"""Which systems really differ."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from numbers import Real

import numpy as np
lazy from pandas import DataFrame

from evalkit.arrays import Bools, Ints
from evalkit.errors import InputError, counted, notify
from evalkit.names import Names
from evalkit.scoring.ranks import SIGNS
from evalkit.scoring.stored import Stored
from evalkit.stats.adjustment import adjusted_differences
from evalkit.stats.arrays import Floats
from evalkit.stats.differences import Differences, paired_differences
from evalkit.stats.means import FEWEST_TOPICS, check_resampling
from evalkit.stats.significance import LEVEL, holm
from evalkit.study.entrants import Entrants, entrants
from evalkit.study.results import Results, gathered
from evalkit.study.verdicts import Comparison, gate_verdict, verdict

MOST_PAIRS = 500_000
_FEWEST_FOR_A_GATE = 100  # resamples, with too few of which no p is ever small


def compare(
    scores: Stored | Sequence[Stored],
    measure: Names | None = None,
    *,
    baseline: str | None = None,
    control: str | None = None,
    fail_if_worse: float | None = None,
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    resamples: int = 1000,
    seed: int = 0,
) -> DataFrame:
    """Test the differences between all pairs of systems, or between each and a baseline.

    Args:
        scores: `Scores`, a DataFrame with a row for each summary, or a path; or a list of those.
        measure: One or several. By default, each metric's main measure, such as `rouge-2-f`.
        baseline: The system to compare each of the others with.
        control: A measure to hold fixed, such as `words`.
        fail_if_worse: A margin. The column `fails` then marks each system that is worse than
            the baseline by more than this, beyond chance, and `attrs["passed"]` says if none is.
        lower_is_better: Measures for which the table does not say so itself.

    Returns:
        The columns system, other, measure, difference, low, high, p (with Holm's correction),
        wins, ties, losses and detectable. `attrs["verdict"]` has the conclusion in words.
    """
    field = entrants(
        scores,
        measure,
        baseline=baseline,
        control=control,
        lower_is_better=lower_is_better,
        systems=systems,
        exclude=exclude,
        authors=authors,
    )
    results = comparisons(field, resamples, seed, fail_if_worse)
    if not results.findings.get("passed", True):
        notify(results.findings["verdict"].splitlines()[-1])
    return results.to_frame()


def comparisons(
    field: Entrants, resamples: int, seed: int, margin: float | None = None
) -> Results[Comparison]:
    """The rows behind `compare`, without pandas."""
    check_resampling(resamples, seed)
    if margin is not None:
        _check_gate(field, resamples, margin)
    table = field.table
    first, second = _pairs(table.systems, field.baseline)

    def differences(scores: Floats) -> Differences:
        if field.control is None:
            return paired_differences(scores, first, second, resamples, seed)
        return adjusted_differences(scores, table[field.control], first, second)

    rows, said = [], []
    for measure in field.measures:
        found = _rows(field, measure, first, second, differences(table[measure]))
        said.append(verdict(found, table, field.baseline, field.control))
        rows += found
    findings: dict[str, object] = {}
    if margin is not None:
        rows = _gated(rows, field, margin, differences)
        said.append(gate_verdict(rows, margin))
        findings["passed"] = not any(row.fails for row in rows)
    return Results(
        rows,
        _method(rows, field, resamples, seed),
        [*field.notes, *_caveats(rows, field)],
        table.signature,
        findings={"verdict": "\n".join(filter(None, said)), **findings},
        omitted=["fails"] * (margin is None),
    )


def _rows(
    field: Entrants, measure: str, first: Ints, second: Ints, found: Differences
) -> list[Comparison]:
    names, sign = field.table.systems, SIGNS[field.table.kinds[measure].higher_is_better]
    tests = max(int(np.sum(~np.isnan(found.p))), 1)
    detectable = found.detectable(LEVEL / tests)
    if field.control is None:
        detectable[~_could_differ(found.topics, tests)] = np.nan
    wins, losses = (found.higher, found.lower)[:: sign or 1]
    tallies = np.stack([wins, found.topics - wins - losses, losses], 1).tolist()
    figures = np.stack([found.mean, found.low, found.high, holm(found.p), detectable], 1).tolist()
    rows = []
    for a, b, (mean, low, high, p, size), tally, topics in zip(
        first, second, figures, tallies, found.topics.tolist(), strict=True
    ):
        won, tied, lost = tally if sign else [None] * 3
        reason = _reason(topics, mean, field.control)
        named = names[a], names[b], measure
        rows.append(
            Comparison(
                *named, mean, low, high, p, won, tied, lost, size, False, reason, topics, sign
            )
        )
    return rows


def _could_differ(topics: Ints | int, tests: int) -> Bools:
    """Whether even a win on every topic would be significant."""
    return np.asarray(np.less(tests * 2.0 ** (1 - topics), LEVEL))


def _reason(topics: int, difference: float, control: str | None) -> str:
    if not topics:
        return "no difference, as they share no topic"
    if topics < FEWEST_TOPICS:
        lacking = "difference" if control else "test" if topics == 1 else "interval"
        return f"no {lacking}, as they share fewer than {FEWEST_TOPICS} topics"
    return f"no difference, as they are too far apart in {control}" * math.isnan(difference)


def _check_gate(field: Entrants, resamples: int, margin: float) -> None:
    if isinstance(margin, bool) or not (isinstance(margin, Real) and 0 <= margin < math.inf):
        raise InputError(f"fail-if-worse is {margin!r}: give a margin of 0 or more, such as 0.01")
    if field.baseline is None:
        raise InputError("--fail-if-worse needs a system to compare with: give --baseline")
    if resamples < _FEWEST_FOR_A_GATE and field.control is None:
        raise InputError(f"--fail-if-worse needs --resamples of {_FEWEST_FOR_A_GATE} or more")
    for measure in field.measures:
        if field.table.kinds[measure].higher_is_better is None:
            raise InputError(
                f"{measure} only describes, so no system is worse on it: leave it out, or give "
                f"--lower-is-better {measure}"
            )
        if np.nanmax(np.abs(field.table[measure]), initial=0) <= 1 <= margin:
            raise InputError(
                f"no system could be worse by {margin:g} on {measure}, whose scores are shares: "
                f"give the margin as a share too, such as {margin / 100:g}"
            )


def _gated(
    rows: list[Comparison],
    field: Entrants,
    margin: float,
    differences: Callable[[Floats], Differences],
) -> list[Comparison]:
    """Test each system against the baseline made worse by the margin, in one family of tests."""
    is_baseline = np.array([[system == field.baseline] for system in field.table.systems])
    signs = [SIGNS[field.table.kinds[measure].higher_is_better] for measure in field.measures]
    found = [
        differences(sign * field.table[measure] - margin * is_baseline)
        for measure, sign in zip(field.measures, signs, strict=True)
    ]
    lead, p = (np.concatenate(parts) for parts in zip(*((f.mean, f.p) for f in found), strict=True))
    for row, ahead, alone in zip(rows, lead, p, strict=True):
        too_few = alone < LEVEL and not (field.control or _could_differ(row.topics, len(rows)))
        if (row.reason or too_few) and not ahead >= 0:  # to pass it would be a guess
            cause = row.reason or f"{row.topics} topics are too few for {len(rows)} tests"
            raise InputError(
                f"cannot tell whether {row.system} is worse than {row.other} on {row.measure} "
                f"({cause}): add topics, or choose fewer --systems or measures"
            )
    fails = ((lead < 0) & (holm(p) < LEVEL)).tolist()
    return [replace(row, fails=failed) for row, failed in zip(rows, fails, strict=True)]


def _tests(rows: list[Comparison]) -> int:
    """The size of the largest family of tests, which is one measure's."""
    return max(Counter(row.measure for row in rows if not math.isnan(row.p)).values(), default=0)


def _method(rows: list[Comparison], field: Entrants, resamples: int, seed: int) -> list[str]:
    if field.control is not None:
        test = f"analysis of covariance, paired by topic, with {field.control} held fixed"
    elif resamples:
        test = f"paired permutation test ({counted(resamples, 'resample')}, seed {seed})"
    else:
        return []
    each = " on each measure" * (len(field.measures) > 1)
    return [
        f"p: two-sided {test}, with Holm's correction for {counted(_tests(rows), 'comparison')}"
        f"{each}. Intervals are 95%, for each pair alone."
    ]


def _caveats(rows: list[Comparison], field: Entrants) -> list[str]:
    caveats = gathered((f"{row.system} and {row.other}", row.reason) for row in rows)
    topics, tests = np.array([row.topics for row in rows]), _tests(rows)
    fewest, most = int(topics.min()), int(topics.max())
    if fewest < most:
        caveats.append(f"Each pair is compared on the topics that both have: {fewest} to {most}.")
    if field.control is not None:
        values = field.table[field.control]
        least, greatest = (
            dict(zip(field.table.systems, end.reduce(values, axis=1), strict=True))
            for end in (np.fmin, np.fmax)
        )
        caveats += gathered(
            (f"{a} and {b}", f"they never have equal {field.control}, so this is an extrapolation")
            for a, b in ((row.system, row.other) for row in rows if not row.reason)
            if least[a] > greatest[b] or least[b] > greatest[a]
        )
    if tests and field.control is None and not _could_differ(topics, tests).any():
        caveats.append(
            f"With {counted(most, 'topic')} and {counted(tests, 'comparison')}, no difference can "
            "reach p < 0.05, however large: add topics, or compare fewer systems."
        )
    return caveats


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
