"""`evalkit compare`."""

from typing import Any

import click

from evalkit.cli.common import MACHINE_FORMATS, choose_format, print_table
from evalkit.cli.study_options import study_options
lazy from evalkit.report.studies import comparisons_for_paper, comparisons_table, long_table
lazy from evalkit.study.comparisons import comparisons
lazy from evalkit.study.entrants import entrants
lazy from evalkit.tables import escape


@click.command("compare")
@click.argument("scores", nargs=-1, required=True, type=click.Path())
@click.option(
    "--measure",
    metavar="LIST",
    multiple=True,
    help="The columns to compare on. Default: each metric's main one, such as rouge-2-f.",
)
@click.option("--baseline", metavar="SYSTEM", help="Compare each with this one, not all pairs.")
@click.option(
    "--fail-if-worse",
    metavar="MARGIN",
    type=float,
    help="Exit with 1 if a system is worse than the baseline by more than this, beyond chance.",
)
@study_options
def command(
    scores: tuple[str, ...],
    measure: tuple[str, ...],
    fail_if_worse: float | None,
    resamples: int,
    seed: int,
    form: str | None,
    output: str | None,
    **choices: Any,
) -> None:
    """Test which systems really differ, and give a verdict.

    SCORES are files from `evalkit score -o scores.json`, or any tables with a row for each summary.
    Each difference is system less other, paired by topic, with a 95% interval and a p-value that
    is corrected for the number of comparisons. Markdown and LaTeX give a table for a paper.
    """
    form = choose_format(form, output, scores)
    field = entrants(scores, ",".join(measure) if measure else None, **choices)
    results = comparisons(field, resamples, seed, fail_if_worse)
    if form == "table":
        table = comparisons_table(results)
    elif form in MACHINE_FORMATS:
        table = long_table(results)
    else:
        table = comparisons_for_paper(results, field)
    print_table(table, form, output)
    if output or form != "table":
        caveats = results.caveats if table.caption else []
        for line in (*caveats, *results.findings["verdict"].splitlines()):
            click.echo(escape(line, "table"), err=True)
    if not results.findings.get("passed", True):
        raise click.exceptions.Exit(1)
