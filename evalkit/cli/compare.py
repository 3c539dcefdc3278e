"""`evalkit compare`."""

from typing import Any

import click

from evalkit.cli.common import MACHINE_FORMATS, choose_format, print_table
from evalkit.cli.study_options import study_options
lazy from evalkit.report.studies import long_table, tests_table
lazy from evalkit.study.comparisons import comparisons


@click.command("compare")
@click.argument("scores", type=click.Path())
@click.option("--measure", metavar="NAME", help="The column to compare on, such as rouge-2-r.")
@click.option("--baseline", metavar="SYSTEM", help="Compare each with this one, not all pairs.")
@study_options
def command(scores: str, form: str | None, output: str | None, **options: Any) -> None:
    """Test which systems really differ.

    SCORES has a row for each summary, as from `evalkit score --per-summary`. Each difference is
    system less other, paired by topic, with a 95% interval and a permutation p-value that is
    corrected for the number of comparisons (Holm).
    """
    form = choose_format(form, output, [scores])
    results = comparisons(scores, **options)
    table = long_table(results) if form in MACHINE_FORMATS else tests_table(results, form)
    print_table(table, form, output)
