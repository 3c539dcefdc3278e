"""`evalkit crossval`."""

from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import choose_format, print_table, table_options
from evalkit.cli.options import settings_options
from evalkit.cli.summarizing import (
    EPILOG,
    as_keywords,
    corpus_options,
    max_sentences_option,
    seed_option,
)
from evalkit.errors import InputError
lazy from evalkit.output import replacing
lazy from evalkit.report.leaderboard import data_table
lazy from evalkit.tables import write_table
lazy from summarizers import crossval
lazy from summarizers.corpora import corpus_inputs


@click.command("crossval", epilog=EPILOG)
@click.option(
    "--systems",
    metavar="LIST",
    help="Default: Kaur's seven SVMs, with random, lead and oracle.",
)
@click.option("--folds", type=click.IntRange(2), default=10, show_default=True, metavar="N")
@seed_option
@max_sentences_option
@click.option(
    "--measures",
    metavar="LIST",
    help="The table's measures. Default: rouge-su4-f, or all those of --metrics.",
)
@click.option("--pyramids", metavar="DIR|FILE|auto", help="As for `evalkit score`.")
@click.option(
    "--scores",
    type=click.Path(dir_okay=False),
    help="Save each topic's scores here, as CSV or .json, for `evalkit compare`.",
)
@click.option(
    "--peers", type=click.Path(file_okay=False), help="Save the summaries in this folder."
)
@corpus_options
@table_options
@settings_options
def command(scores: str | None, form: str | None, output: str | None, **options: Any) -> None:
    """Cross-validate reference summarisers over the topics of CORPUS.

    Each row has the mean over all topics and the standard deviation of the folds' means.
    The options from --metrics on are those of `evalkit score`, but --max-words also sets the
    budget, and --metrics defaults to rouge-su4.
    """
    given = as_keywords(options)
    inputs = [*corpus_inputs(given["corpus"], given), options["pyramids"]]
    form = choose_format(form, output, inputs)
    scores_form = "json" if choose_format(None, scores, inputs) == "json" else "csv"
    if scores and output and Path(scores).resolve() == Path(output).resolve():
        raise InputError(f"--scores and -o are both {output}: give two files")
    result = crossval(**given)
    if scores is not None:
        with replacing(scores) as file:
            write_table(data_table(result.scores, per_summary=True), scores_form, file)
    print_table(result.table(), form, output)
