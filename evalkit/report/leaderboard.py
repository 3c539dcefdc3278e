"""`Scores` as tables: for programs, for a paper, and for a terminal."""

import math
import textwrap
from collections.abc import Iterator, Sequence

lazy from tabulate import SEPARATING_LINE, tabulate

from evalkit.errors import counted
from evalkit.metrics.protocol import Measure
from evalkit.scoring.scores import Scores
from evalkit.tables import Table, escape

FORMAT_VERSION = 1  # of the JSON form


def data_table(scores: Scores, per_summary: bool) -> Table:
    """Every column, in natural order of system and then topic."""
    columns, rows = scores.summary_rows() if per_summary else scores.mean_rows()
    return Table(columns, rows, _notes(scores), {"format": FORMAT_VERSION, **scores.about})


def _notes(scores: Scores) -> list[str]:
    return [f"Read {scores.description}.", f"Signature: {scores.signature}"]


def _cell(scores: Scores, measure: str, system: int) -> tuple[str, str]:
    """A mean and its interval. One topic has nothing to resample."""
    mean, low, high = scores.intervals[measure][system]
    if math.isnan(mean):
        return "", ""
    if math.isnan(low) or len(scores.topics) == 1:
        return f"{mean:.4f}", ""
    return f"{mean:.4f}", f"{low:.3f}–{high:.3f}"


def _leader(measures: Sequence[Measure], rank_by: str) -> str:
    """The measure that a group of them is ranked by."""
    return max(
        measures,
        key=lambda m: (m.higher_is_better is not None, m.name.endswith(f"-{rank_by}"), m.leads),
    ).name


def paper_table(scores: Scores, rank_by: str) -> Table:
    """One table for Markdown and LaTeX, ranked by the first metric."""
    leader = _leader(scores.groups[scores.kinds[scores.leader].group or scores.leader], rank_by)
    names, data = scores.mean_rows()
    kept = [name for name in names if not name.endswith(("-low", "-high"))]
    if not any(scores.authors):
        kept.remove("is_author")
    rows = []
    for system in scores.standing(leader).order:
        row = dict(zip(names, data[system], strict=True))
        for measure in scores.measures:
            mean, interval = _cell(scores, measure, system)
            row[measure] = f"{mean} ({interval})" if interval else mean
        rows.append([row[name] for name in kept])
    ranked = f" Ranked by {leader}." * bool(scores.standing(leader).ranks)
    return Table(kept, rows, [scores.how_averaged + ranked, *_notes(scores)])


def terminal_text(scores: Scores, rank_by: str, width: int) -> str:
    """A ranked table for each metric, since all their measures would not fit side by side."""
    read, signature = _notes(scores)
    tables = [
        _block(scores, title, measures, _leader(measures, rank_by), width)
        for title, measures in scores.groups.items()
    ]
    return (
        "\n\n".join([f"{read}\n{scores.how_averaged}", *tables, _folded(signature, width)]) + "\n"
    )


def _folded(signature: str, width: int) -> str:
    """Broken between parts. White space in a signature is ignored, so it can be pasted back."""
    lines = textwrap.wrap(signature.replace("|", "| "), width, break_on_hyphens=False)
    return "\n".join(lines).replace("| ", "|")


def _joined(mean: str, interval: str, stacked: bool) -> str:
    """Without its leading zeros, an interval fits beside its mean in 80 columns."""
    return (f"{mean}\n{interval}" if stacked else f"{mean} {interval.replace('0.', '.')}").strip()


def _block(scores: Scores, title: str, measures: Sequence[Measure], leader: str, width: int) -> str:
    standing = scores.standing(leader)
    systems = [at for at in standing.order if not standing.is_author[at]]
    authors, counts = standing.order[len(systems) :], standing.topics.tolist()
    uneven = len(set(counts)) > 1
    heads = {one.name: escape(one.label or one.name, "table") for one in measures}

    def rows(chosen: list[int], stacked: bool) -> Iterator[list[str]]:
        for system in chosen:
            name = escape(scores.systems[system], "table")
            if stacked:
                name = "\n".join(textwrap.wrap(name, max(width - 55, 10)))
            cells = [_cell(scores, measure, system) for measure in heads]
            yield [
                str(standing.ranks.get(system, "")),
                name,
                *[f"{counts[system]:,}"] * uneven,
                *(_joined(*cell, stacked) for cell in cells),
            ]

    for stacked in (False, True):
        body = [*rows(systems, stacked), *[SEPARATING_LINE] * bool(systems and authors)]
        text = tabulate(
            [*body, *rows(authors, stacked)],
            ["#", "system", *["topics"] * uneven, *heads.values()],
            disable_numparse=True,
            colalign=["right", "left", *["right"] * uneven],
        )
        if len(text.split("\n")[1]) <= width:  # the rule under the header spans the table
            break
    over = "" if uneven else f" over {counted(counts[0], 'topic')}"
    footer = "\nThe rows without a rank are human writers, scored against the other models."
    ranked = f", ranked by {heads[leader]}" if standing.ranks else ""
    return f"{title}{over}{ranked}\n{text}{footer if authors and ranked else ''}"
