"""`evalkit agreement`."""

from typing import Any

import click

from evalkit.cli.common import choose_format, print_table
from evalkit.cli.study_options import judgment_options, resampling_options
lazy from evalkit.report.studies import long_table
lazy from evalkit.study.annotators import alphas


@click.command("agreement")
@click.argument("tables", metavar="JUDGMENTS...", nargs=-1, required=True, type=click.Path())
@click.option(
    "--scale",
    type=click.Choice(["nominal", "ordinal", "interval"]),
    help="Default: nominal for words, ordinal for whole numbers, and otherwise interval.",
)
@judgment_options
@resampling_options
def command(tables: tuple[str, ...], form: str | None, output: str | None, **options: Any) -> None:
    """Measure how well annotators agree, by Krippendorff's alpha.

    JUDGMENTS has a row for each annotator and summary: the columns system, topic and annotator,
    and one for each judgment. Or give a file from each annotator. Ratings may be missing.
    """
    form = choose_format(form, output, tables)
    print_table(long_table(alphas([*dict.fromkeys(tables)], **options)), form, output)
