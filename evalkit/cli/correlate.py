"""`evalkit correlate`."""

from dataclasses import fields
from typing import Any

import click

from evalkit.cli.common import MACHINE_FORMATS, choose_format, print_table
from evalkit.cli.study_options import judgment_options, study_options
lazy from evalkit.report.studies import contests_table, correlation_grid, long_table
lazy from evalkit.study.correlations import correlations
lazy from evalkit.study.metric_comparisons import contests, with_rival
lazy from evalkit.study.pairing import line_up
lazy from evalkit.study.plan import Plan
lazy from evalkit.study.regression import regression


@click.command("correlate")
@click.argument("scores", nargs=-1, required=True, type=click.Path())
@click.option(
    "--human",
    type=click.Path(),
    multiple=True,
    required=True,
    help="Judgments: a table, one of NIST's, or a folder of .label files. May be repeated.",
)
@click.option(
    "--levels",
    metavar="LIST",
    help="Of system, summary and pooled. Default: all that the tables allow.",
)
@click.option(
    "--methods",
    metavar="LIST",
    help="Of pearson, spearman, kendall (tau-b) and, for a yes-or-no judgment, auc. Default: all.",
)
@click.option("--metrics", metavar="LIST", help="Only these columns of SCORES.")
@judgment_options
@click.option(
    "--constant-topics",
    type=click.Choice(["skip", "zero"]),
    default="skip",
    show_default=True,
    help="Leave out a topic on which the metric is constant, or count its correlation as 0.",
)
@click.option(
    "--versus", metavar="METRIC", help="Test each metric's correlations against this one's."
)
@click.option(
    "--swap",
    type=click.Choice(["both", "systems", "topics"]),
    help="What the permutation test of --versus swaps. Default: both.",
)
@click.option("--predict", is_flag=True, help="Fit a line from one metric to one judgment instead.")
@study_options
def command(
    scores: tuple[str, ...],
    human: tuple[str, ...],
    metrics: str | None,
    versus: str | None,
    swap: str | None,
    predict: bool,
    form: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Correlate metrics with human judgments.

    SCORES and each --human table have the column system, usually topic, and numeric columns, as
    from `evalkit score --per-summary`. The system level correlates systems' means; the summary
    level correlates systems within each topic, and averages; the pooled level takes all summaries.
    """
    if predict and versus is not None:
        raise click.UsageError("--predict and --versus print different tables: give one")
    if predict and options["control"]:
        raise click.UsageError("--predict fits a line to one metric alone: drop --control")
    if swap and versus is None:
        raise click.UsageError("--swap is an option of the test between metrics: add --versus")
    form = choose_format(form, output, [*scores, *human])
    plan = Plan(**{one.name: options.pop(one.name) for one in fields(Plan)})
    study = line_up(scores, human, metrics=with_rival(metrics, versus), **options)
    if predict:
        table = long_table(regression(study, None, None).predictions)
    elif versus is not None:
        tests = contests(study, plan, versus, swap or "both")
        table = long_table(tests) if form in MACHINE_FORMATS else contests_table(tests)
    else:
        found = correlations(study, plan)
        table = long_table(found) if form in MACHINE_FORMATS else correlation_grid(found)
    print_table(table, form, output)
