"""`evalkit score`."""

import shutil
from pathlib import Path
from typing import Any

import click

from evalkit.cli.common import (
    MACHINE_FORMATS,
    choose_format,
    opened,
    print_table,
    table_options,
)
from evalkit.cli.inputs import input_paths, text_options
from evalkit.cli.options import settings_options
lazy from evalkit.report.leaderboard import data_table, leading, terminal_text
lazy from evalkit.report.paper import paper_table
lazy from evalkit.scoring.batch import score
lazy from evalkit.scoring.claims import claims_table, in_brief


@click.command("score")
@text_options
@settings_options
@click.option("--per-summary", is_flag=True, help="A row for each summary, not each system.")
@click.option(
    "--per-sentence",
    is_flag=True,
    help="With --metrics faithfulness: a row for each sentence, the least supported first.",
)
@click.option(
    "--resamples", type=int, help="For a report's tests; 0 drops the intervals too. Default: 1000."
)
@click.option("--seed", type=int, help="Of the resamples. Default: 0.")
@click.option(
    "--rank-by",
    type=click.Choice(["r", "p", "f"]),
    default="f",
    help="Rank printed tables by recall, precision or F. Default: f.",
)
@click.option(
    "--jobs",
    type=int,
    callback=lambda _context, _option, jobs: "auto" if jobs is None else jobs,
    help="Processes to use; -1 for all cores. Default: several for a large run.",
)
@click.option("--cluster", metavar="ADDRESS", help="A Dask scheduler whose workers do the work.")
@table_options
def command(
    peers: tuple[Path, ...],
    models: tuple[Path, ...],
    per_summary: bool,
    per_sentence: bool,
    rank_by: str,
    form: str | None,
    output: str | None,
    **options: Any,
) -> None:
    """Score peers against models with ROUGE and pyramid metrics.

    With a TABLE (CSV, JSON, Parquet or Excel), --peers, --models and --sources name its columns,
    and each column of peers is a system.

    Otherwise the layout is recognised from the files' names: DUC's names, a folder for each system,
    a file for each topic, a summary a line, records (JSON Lines, JSON, CSV, TSV) or DUCView files.
    """
    if not peers and options["data"] is None:
        raise click.UsageError("Missing option '--peers'.")
    form = choose_format(form, output, [*peers, *models, *input_paths(options)])

    if per_sentence:
        if per_summary or not options["metrics"]:
            raise click.UsageError(
                "--per-sentence needs --metrics faithfulness, and no --per-summary."
            )
        del options["jobs"], options["cluster"]
        claims = claims_table(peers=peers or None, models=models or None, **options)
        print_table(in_brief(claims) if form == "table" else claims, form, output)
        return
    scores = score(peers=peers or None, models=models or None, **options)
    if per_summary or form in MACHINE_FORMATS:
        print_table(data_table(scores, per_summary, bool(output) and form == "json"), form, output)
    elif form == "table":
        text = terminal_text(scores, rank_by, max(shutil.get_terminal_size().columns, 60))
        with opened(output) as out:
            out.write(text)
    else:
        print_table(paper_table(scores, leading(scores, rank_by)), form, output)
