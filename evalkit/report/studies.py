"""The results of studies as tables: long ones for programs, and grids for papers."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from evalkit.errors import counted
from evalkit.study.comparisons import Comparison
from evalkit.study.correlations import Correlation
from evalkit.study.metric_comparisons import Contest
from evalkit.study.plan import UNITS
from evalkit.study.results import Results, stars
from evalkit.tables import Marked, Table

_MARKS = "* p < 0.05, ** p < 0.01."


def long_table(results: Results[Any]) -> Table:
    """A row for each result, at full precision."""
    about = {"format": 1, "signature": results.signature, "notes": results.notes}
    signature = [f"Signature: {results.signature}"] if results.signature else []
    return Table(results.columns, results.cells(), [*results.notes, *signature], about)


def correlation_grid(results: Results[Correlation], form: str) -> Table:
    """Metrics × judgments, in a block of rows for each level and method."""
    rows = results.rows
    metrics = _distinct(row.metric for row in rows)
    judgments = _distinct(row.judgment for row in rows)
    found = {(row.level, row.method, row.metric, row.judgment): row for row in rows}
    grid = [
        [level, method, metric]
        + [_cell(found.get((level, method, metric, judgment)), form) for judgment in judgments]
        for level in _distinct(row.level for row in rows)
        for method in _distinct(row.method for row in rows)
        for metric in metrics
    ]
    notes = [_MARKS, *_sizes(rows), *long_table(results).notes]
    return Table(["level", "method", "metric", *judgments], grid, notes)


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))


def _cell(row: Correlation | None, form: str) -> Marked | None:
    if row is None or math.isnan(row.value):
        return None
    interval = "" if math.isnan(row.low) else f"[{row.low:z.2f}, {row.high:z.2f}]"
    return Marked(f"{row.value:z.3f}", stars(row.p), interval)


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


def _p(p: float, form: str) -> Marked | None:
    if math.isnan(p):
        return None
    return Marked(f"{p:.4f}" if p >= 1e-4 else "<0.0001", stars(p))


def tests_table(results: Results[Comparison] | Results[Contest], form: str) -> Table:
    """The long table for reading: its p-values carry significance marks."""
    table = long_table(results)
    rows = [
        [
            _p(cell, form) if column in ("p", "williams") else cell
            for column, cell in zip(table.columns, row, strict=True)
        ]
        for row in results.cells()
    ]
    return replace(table, rows=rows, notes=[_MARKS, *table.notes])
