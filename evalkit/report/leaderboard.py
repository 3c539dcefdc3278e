"""`Scores` as tables: for programs, and for a terminal."""

import math
import re
import textwrap
from collections.abc import Sequence

import numpy as np
lazy from tabulate import SEPARATING_LINE, tabulate

from evalkit.errors import counted
from evalkit.metrics.protocol import Measure
from evalkit.scoring.ranks import Standing
from evalkit.scoring.scores import Scores
from evalkit.tables import Table, decimals_for, escape

FORMAT_VERSION = 1  # of the JSON form
MOST_KEPT = 1_000_000  # scores, beyond which writing them would be a wait that nobody asked for


def data_table(scores: Scores, per_summary: bool, saved: bool = False) -> Table:
    """Every column, in natural order of system and then topic.

    A JSON file of means that is `saved` keeps the scores behind them too, for `evalkit compare`.
    """
    columns, rows = scores.summary_rows() if per_summary else scores.mean_rows()
    appendix = {}
    if saved and not per_summary and scores.has_summary.sum() * len(scores.columns) <= MOST_KEPT:
        appendix["summaries"] = {
            name: np.ma.masked_where(cells != cells, cells).tolist()  # NaN is null
            for name, cells in scores.summary_columns().items()
        }
    about = {"format": FORMAT_VERSION, **scores.about}
    return Table(columns, rows, _notes(scores), about, appendix=appendix)


def _notes(scores: Scores) -> list[str]:
    return [f"Read {scores.description}.", f"Signature: {scores.signature}"]


def _leader(measures: Sequence[Measure], rank_by: str) -> str:
    """The measure that a group of them is ranked by."""
    return max(
        measures,
        key=lambda m: (m.higher_is_better is not None, m.name.endswith(f"-{rank_by}"), m.leads),
    ).name


def leading(scores: Scores, rank_by: str) -> str:
    """The measure that orders a table of all the measures."""
    return _leader(scores.groups[scores.kinds[scores.leader].group or scores.leader], rank_by)


def terminal_text(scores: Scores, rank_by: str, width: int) -> str:
    """A ranked table for each metric, since all their measures would not fit side by side."""
    read, signature = _notes(scores)
    tables = [
        _block(scores, title, measures, scores.standing(_leader(measures, rank_by)), width)
        for title, measures in scores.groups.items()
    ]
    return (
        "\n\n".join([f"{read}\n{scores.how_averaged}", *tables, _folded(signature, width)]) + "\n"
    )


def _folded(signature: str, width: int) -> str:
    """Broken between parts. White space in a signature is ignored, so it can be pasted back."""
    lines = textwrap.wrap(signature.replace("|", "| "), width, break_on_hyphens=False)
    return "\n".join(lines).replace("| ", "|")


def _cells(scores: Scores, measure: str, stacked: bool) -> list[str]:
    """Each system's mean, with its interval beside it or under it."""
    figures = scores.intervals[measure]
    decimals = decimals_for(figures[:, 0])
    fewer = decimals - (decimals > 1)
    cells = []
    for mean, low, high in figures.tolist():
        interval = f"{low:z.{fewer}f}{' to ' if low < 0 else '–'}{high:z.{fewer}f}"
        # Without its leading zeros, an interval fits beside its mean in 80 columns.
        interval = f"\n{interval}" if stacked else " " + re.sub(r"\b0\.", ".", interval)
        number = "" if math.isnan(mean) else f"{mean:z.{decimals}f}"
        cells.append(number if math.isnan(low) else number + interval)
    return cells


def _block(
    scores: Scores, title: str, measures: Sequence[Measure], standing: Standing, width: int
) -> str:
    counts = set(standing.topics.tolist())
    heading = escape(title, "table")
    if len(counts) == 1:
        heading += f" over {counted(min(counts), 'topic')}"
    if standing.ranks:
        heading += f", ranked by {_head(scores.kinds[standing.measure])}"
        heading += "" if standing.higher_is_better else " (lower is better)"
    footers = [standing.why_apart]
    if standing.writers and standing.ranks:
        footers.append("The last rows are human writers, scored against the other models.")
    body = _fitted(scores, measures, standing, width)
    return "\n".join(
        [textwrap.fill(heading, width), body, *textwrap.wrap(" ".join(footers).strip(), width)]
    )


def _head(measure: Measure) -> str:
    return escape(measure.label or measure.name, "table")


def _fitted(scores: Scores, measures: Sequence[Measure], standing: Standing, width: int) -> str:
    """With intervals beside the means if they fit, or else under them, or else in several parts."""
    for stacked in (False, True):
        text = _tabulated(scores, measures, standing, stacked, width)
        if len(text.split("\n")[1]) <= width:  # the rule under the header spans the table
            return text
    if len(measures) == 1:
        return text
    half = (len(measures) + 1) // 2
    parts = measures[:half], measures[half:]
    return "\n\n".join(_fitted(scores, part, standing, width) for part in parts)


def _tabulated(
    scores: Scores, measures: Sequence[Measure], standing: Standing, stacked: bool, width: int
) -> str:
    names = [escape(name, "table") for name in scores.systems]
    if stacked:
        names = [textwrap.fill(name, max(width - 55, 10)) for name in names]
    columns = [("system", names, "left")]
    if standing.ranks:
        columns.insert(
            0, ("#", [str(standing.ranks.get(at, "")) for at in range(len(names))], "right")
        )
    if np.ptp(standing.topics) or standing.apart:
        columns.append(("topics", [f"{count:,}" for count in standing.topics.tolist()], "right"))
    columns += [(_head(one), _cells(scores, one.name, stacked), "left") for one in measures]
    heads, cells, aligned = zip(*columns, strict=True)
    rows: list[Sequence[str]] = []
    for part in filter(None, (standing.comparable, standing.apart, standing.writers)):
        rows += [SEPARATING_LINE, *([column[at] for column in cells] for at in part)]
    return tabulate(rows[1:], heads, disable_numparse=True, colalign=aligned)
