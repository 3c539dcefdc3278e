"""Plots from tables. Each returns a matplotlib `Figure`, and with `output` saves it for a paper.

The keywords are those of `evalkit.compare` and `evalkit.correlate`. `output` ends in .svg, .png
or .pdf.
"""

import math
from collections.abc import Iterable, Sequence

from matplotlib.figure import Figure

from evalkit.errors import InputError, notify
from evalkit.formats.files import PathLike
from evalkit.names import Names
from evalkit.output import check_output
from evalkit.report.plots import drawing
from evalkit.report.plots.style import form_of, save
from evalkit.report.standings import leading_measure, verdicts
from evalkit.scoring.scores import Scores
from evalkit.scoring.stored import Stored, read_scores, several
from evalkit.study.choices import choose_one, kept_systems
from evalkit.study.correlations import correlations
from evalkit.study.merging import turned
from evalkit.study.pairing import line_up
from evalkit.study.plan import Plan
from evalkit.study.regression import regression


def plot_intervals(
    scores: Stored,
    measure: str | None = None,
    *,
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    resamples: int | None = None,
    seed: int | None = None,
    output: PathLike | None = None,
) -> Figure:
    """The systems in order of their means on a measure, with 95% intervals."""
    [table] = turned([_loaded(scores, [], output, systems, exclude)], lower_is_better)
    measure = leading_measure(table, measure)
    standing = table.only([measure]).resampled(resamples, seed).standing(measure)
    return _finished(drawing.draw_intervals(table.systems, standing), output)


def plot_differences(
    scores: Stored,
    measure: str | None = None,
    *,
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    output: PathLike | None = None,
) -> Figure:
    """A grid of the pairs of systems, which marks those that `compare` finds to differ."""
    [table] = turned([_loaded(scores, [], output, systems, exclude)], lower_is_better)
    measure = leading_measure(table, measure)
    standing = (table := table.only([measure]).resampled(resamples, seed)).standing(measure)
    if (found := verdicts(table, standing, authors)) is None:
        raise InputError(
            f"{table.name} has nothing to test: it takes a measure that ranks, resamples, and two "
            "systems with a row for each of two topics or more (evalkit score --per-summary)"
        )
    figure = drawing.draw_differences(table.systems, found, bool(standing.higher_is_better))
    return _finished(figure, output, found.caveats)


def plot_scatter(
    scores: Stored,
    human: Stored | Sequence[Stored],
    measure: str | None = None,
    judgment: str | None = None,
    *,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    output: PathLike | None = None,
) -> Figure:
    """The systems' mean scores against their mean judgments, named, with the regression line."""
    table = _loaded(scores, human, output)
    measure = leading_measure(table, measure)
    chosen = None if judgment is None else [judgment]
    study = line_up(
        table, human, judgments=chosen, systems=systems, exclude=exclude, authors=authors
    )
    return _finished(
        drawing.draw_scatter(regression(study, measure, judgment)), output, study.notes
    )


def plot_correlations(
    scores: Stored,
    human: Stored | Sequence[Stored],
    judgment: str | None = None,
    *,
    measures: Names | None = None,
    level: str = "system",
    method: str = "pearson",
    constant_topics: str = "skip",
    lower_is_better: Names | None = None,
    systems: Names | None = None,
    exclude: Names | None = None,
    authors: bool = False,
    resamples: int | None = None,
    seed: int | None = None,
    output: PathLike | None = None,
) -> Figure:
    """The measures in order of their correlation with a judgment, with 95% intervals."""
    table = _loaded(scores, human, output)
    table = table.resampled(resamples, seed)
    plan = Plan([level], [method], constant_topics, table.resamples, table.seed)
    study = line_up(
        table,
        human,
        metrics=measures,
        judgments=None if judgment is None else [judgment],
        systems=systems,
        exclude=exclude,
        authors=authors,
        lower_is_better=lower_is_better,
    )
    choose_one("judgment", None, study.judgments)
    found = correlations(study, plan)
    if not (rows := [row for row in found.rows if not math.isnan(row.value)]):
        raise InputError(f"there is no correlation to draw. {' '.join(found.caveats)}")
    turn = -1 if rows[0].judgment in study.penalties else 1
    signs = {metric: turn * sign for metric, sign in study.signs.items()}
    return _finished(drawing.draw_correlations(rows, signs), output, found.caveats)


def _loaded(
    scores: Stored,
    human: Stored | Sequence[Stored],
    output: PathLike | None,
    systems: Names | None = None,
    exclude: Names | None = None,
) -> Scores:
    """The table, once it is clear that the plot can be saved."""
    if output is not None:
        form_of(output)
        check_output(output, [scores, *several(human)])
    table = read_scores(scores)
    return table.only_systems(kept_systems(table.systems, systems, exclude))


def _finished(figure: Figure, output: PathLike | None, caveats: Iterable[str] = ()) -> Figure:
    for caveat in caveats:
        notify(caveat)
    if output is not None:
        save(figure, output)
    return figure
