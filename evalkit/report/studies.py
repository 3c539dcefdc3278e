"""The results of studies as tables: long ones for programs, and grids for papers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from evalkit.errors import counted
from evalkit.report.paper import paper_table
from evalkit.study.correlations import Correlation
from evalkit.study.entrants import Entrants
from evalkit.study.metric_comparisons import Contest
from evalkit.study.plan import UNITS
from evalkit.study.results import Results, stars
from evalkit.study.verdicts import Comparison
from evalkit.tables import Marked, Table, decimals_for

_MARKS = "* p < 0.05, ** p < 0.01."


def long_table(results: Results[Any]) -> Table:
    """A row for each result, at full precision."""
    about: dict[str, object] = {"format": 1, "signature": results.signature, "notes": results.notes}
    about |= results.findings
    signature = [f"Signature: {results.signature}"] if results.signature else []
    return Table(results.columns, results.cells(), [*results.notes, *signature], about)


def correlation_grid(results: Results[Correlation]) -> Table:
    """Metrics × judgments, in a block of rows for each level and method that has any value."""
    rows = results.rows
    metrics = _distinct(row.metric for row in rows)
    judgments = _distinct(row.judgment for row in rows)
    found = {(row.level, row.method, row.metric, row.judgment): row for row in rows}
    filled = {(row.level, row.method) for row in rows if not math.isnan(row.value)}
    grid = [
        [level, _method(method), metric]
        + [_cell(found.get((level, method, metric, judgment))) for judgment in judgments]
        for level in _distinct(row.level for row in rows)
        for method in _distinct(row.method for row in rows)
        if (level, method) in filled
        for metric in metrics
    ]
    unbeaten = " † No other metric agrees significantly better." * any(r.is_unbeaten for r in rows)
    notes = [_MARKS + unbeaten, *_sizes(rows), *long_table(results).notes]
    return Table(["level", "method", "metric", *judgments], grid, notes)


def _method(method: str) -> str:
    return "kendall tau-b" if method == "kendall" else method


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _cell(row: Correlation | None) -> Marked | None:
    if row is None or math.isnan(row.value):
        return None
    # An end that is nearly 0 must not seem to be 0 beside a star.
    ends = (f"{end:z.{3 if 0 < abs(end) < 0.005 else 2}f}" for end in (row.low, row.high))
    interval = "" if math.isnan(row.low) else f"[{', '.join(ends)}]"
    return Marked(f"{row.value:z.3f}", row.stars + "†" * row.is_unbeaten, interval)


def _sizes(rows: Sequence[Correlation]) -> list[str]:
    """What n is, for each judgment; one line for judgments that have the same."""
    sizes: dict[str, dict[str, set[int]]] = {}
    for row in rows:
        sizes.setdefault(row.judgment, {}).setdefault(row.level, set()).add(row.n)
    lines: dict[str, list[str]] = {}
    for judgment, by_level in sizes.items():
        said = [
            f"{min(n):,} to " * (len(n) > 1) + counted(max(n), *UNITS[level])
            for level, n in by_level.items()
        ]
        lines.setdefault(", ".join(said), []).append(judgment)
    return [f"n for {', '.join(judgments)}: {said}." for said, judgments in lines.items()]


def _p(p: float, is_ranked: bool) -> Marked | None:
    if math.isnan(p):
        return None
    return Marked(f"{p:.4f}" if p >= 1e-4 else "<0.0001", stars(p) * is_ranked)


def contests_table(results: Results[Contest]) -> Table:
    """The long table for reading: its p-values carry significance marks."""
    table = long_table(results)
    rows = [
        [
            *(row.metric, row.other, row.judgment, row.level, _method(row.method), row.difference),
            *(_p(row.p, row.is_ranked), _p(row.williams, row.is_ranked), row.n),
        ]
        for row in results.rows
    ]
    return replace(table, rows=rows, notes=[_MARKS, *table.notes])


def comparisons_table(results: Results[Comparison]) -> Table:
    """For a terminal: a row for each pair of systems, and the verdict last."""
    decimals = {
        measure: decimals_for(row.difference for row in rows)
        for measure, rows in groupby(results.rows, lambda row: row.measure)
    }

    def cells(row: Comparison) -> list[object]:
        figures = [
            None if math.isnan(value) else f"{value:z.{decimals[row.measure]}f}"
            for value in (row.difference, row.low, row.high)
        ]
        tally = f"{row.wins}/{row.ties}/{row.losses}" if row.sign else None
        return [row.system, row.other, row.measure, *figures, _p(row.p, bool(row.sign)), tally]

    columns = ["system", "other", "measure", "difference", "low", "high", "p", "w/t/l"]
    notes = [f"{_MARKS} w/t/l: the topics that the system wins, ties and loses."]
    notes += [*long_table(results).notes, "", *results.findings["verdict"].splitlines()]
    return Table(columns, [*map(cells, results.rows)], notes)


def comparisons_for_paper(results: Results[Comparison], field: Entrants) -> Table:
    """The systems' means, marked where they differ from the baseline's."""
    table = field.table.only(field.measures)
    if field.baseline is None:
        return paper_table(table, table.leader)
    marks = {
        (row.system, row.measure): {1: "†", -1: "‡", 0: ""}[row.outcome(row.system)]
        for row in results.rows
        if row.sign
    }
    test = f"analysis of covariance with {field.control} held fixed"
    test = test if field.control else "paired permutation test"
    about = (
        f"† and ‡: significantly better and worse than {field.baseline} "
        f"({test}, Holm's correction, 5% level)."
    )
    return paper_table(table, table.leader, marks, about * bool(results.method))
